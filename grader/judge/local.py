"""Judge a function in this very process, as a learner's notebook does."""

from typing import Any

from grader.exercises.definition import Exercise
from grader.judge.diagnose import Verdict
from grader.judge.examiner import Examiner, StandIns
from grader.run.probe import Trial, probe


def judge_here(exercise: Exercise, answer: Any, seed: int | None = None) -> Verdict:
    """The verdict on the visible inputs and, given a seed, on fresh ones too."""
    notebook = getattr(answer, "__globals__", {})

    def call(asked: Exercise, inputs: list[tuple[Any, ...]], stand_ins: StandIns) -> Trial:
        function = answer if asked is exercise else notebook.get(asked.name)
        return probe(function, inputs, asked.rules, asked.allowed, stand_ins)

    return Examiner(call).fresh(exercise, [] if seed is None else exercise.fresh_cases(seed))
