"""Decide what to try on a student's functions, so that one mistake costs its points once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from grader.exercises.definition import Case, Exercise
from grader.judge.diagnose import Verdict, diagnose
from grader.run.probe import Trial

StandIns = Mapping[str, Callable[..., Any]]
# Calls the student's answer to an exercise on some inputs, in this process or in another.
Caller = Callable[[Exercise, list[tuple[Any, ...]], StandIns], Trial]


class Examiner:
    """Judges one student's answers."""

    def __init__(self, call: Caller) -> None:
        self._call = call
        self._verdicts: dict[str, Verdict] = {}
        self._stand_ins: dict[str, StandIns] = {}
        self._helpers: dict[str, list[Exercise]] = {}

    def visible(self, exercise: Exercise) -> Verdict:
        """The verdict on the inputs that every student can see."""
        if exercise.name not in self._verdicts:
            self._verdicts[exercise.name] = self._judge_visible(exercise)
        return self._verdicts[exercise.name]

    def fresh(self, exercise: Exercise, cases: Sequence[Case]) -> Verdict:
        """The final verdict. It holds nothing that the student's code said about `cases`."""
        verdict = self.visible(exercise)
        if not verdict.passed or not cases:
            return verdict
        stand_ins = self._stand_ins.get(exercise.name, {})
        found, _ = self._try(exercise, cases, stand_ins)
        # A helper may be wrong on fresh inputs alone; that too costs only its own points.
        helpers = self._helpers[exercise.name]
        if not found.passed and helpers:
            found, _ = self._try(exercise, cases, {each.name: each.answer for each in helpers})
        if found.passed:
            return verdict
        for mistake in exercise.mistakes:
            if mistake.name == found.fault:
                return Verdict(mistake.name, mistake.message)
        return Verdict(
            "fresh inputs",
            "Your function passes on the visible inputs, but not on fresh ones of the same "
            "kind. It has to work out its result from its arguments, whatever they are.",
        )

    def _judge_visible(self, exercise: Exercise) -> Verdict:
        verdict, trial = self._try(exercise, exercise.visible_cases, {})
        helpers = self._helpers[exercise.name] = [
            earlier
            for earlier in exercise.earlier
            # A function that hung could not say which helpers it uses.
            if (earlier.name in trial.helpers or (trial.stopped and not trial.helpers))
            and earlier.name not in exercise.off_limits
        ]
        if verdict.passed:
            return verdict
        faulty = {each.name: each.answer for each in helpers if not self.visible(each).passed}
        if not faulty:
            return verdict
        self._stand_ins[exercise.name] = faulty
        verdict, trial = self._try(exercise, exercise.visible_cases, faulty)
        if trial.stopped:
            return verdict
        names = " and ".join(f"`{name}`" for name in faulty)
        note = f"(Checked with the course's {names} in place of yours, which is not right yet.)"
        return replace(verdict, message=f"{verdict.message} {note}".strip())

    def _try(
        self, exercise: Exercise, cases: Sequence[Case], stand_ins: StandIns
    ) -> tuple[Verdict, Trial]:
        trial = self._call(exercise, [case.arguments for case in cases], stand_ins)
        return diagnose(exercise, cases, trial), trial
