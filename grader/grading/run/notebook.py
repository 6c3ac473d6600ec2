"""Run a notebook's cells in order, then call its answers. A hang or crash costs only its cell."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from grader.checks.endless import ENDLESS
from grader.checks.examiner import Examiner, StandIns
from grader.checks.exercise import Exercise
from grader.checks.probe import Outcome, Trial
from grader.checks.tutor.causes import Finding
from grader.checks.tutor.explain import Explanation
from grader.checks.tutor.program import LONGEST_SOURCE
from grader.checks.tutor.target import Target
from grader.checks.values import decode
from grader.course.limits import OUTPUT_PER_NOTEBOOK
from grader.grading.run.connection import MALFORMED, Connection, Deferred, Lost, packed
from grader.grading.run.launcher import Launcher
from grader.grading.run.obstacles import Obstacle
from grader.grading.run.outputs import Output, checked_output, safe_text

HURRIED_SECONDS = 0.5  # for a cell that has used up its time once already
MOST_RESTARTS = 8  # after these, the cells that a student added are passed over
CRASHED = "crashed Python, or went past a limit on memory, files or threads"


@dataclass(frozen=True)
class Step:
    """A cell to run: the instructor's ("given", "test") or the student's ("answer", "added").

    An answer that was left as released is "blank", and stops at its first error.
    """

    source: str
    kind: Literal["given", "test", "answer", "added", "blank"]
    checks: tuple[tuple[str, str], ...] = ()  # (exercise, expression) to hold on to at this point


@dataclass
class Ran:
    outputs: list[Output] = field(default_factory=list)
    finished: bool = False  # for a test: it reached its end without an error
    credit: float | None = None  # for a test: the number on its last line
    stopped: str = ""  # how it hung or crashed, in the grader's own words
    obstacles: list[Obstacle] = field(default_factory=list)


class NotebookRun:
    """Runs `steps` at once; `ran` holds what each did.

    `answers` are the names that students define. `modules` are the instructor's Python files, and
    `helpers` those of them that no student may change. `folder` names the working directory.
    """

    def __init__(
        self,
        launcher: Launcher,
        steps: Sequence[Step],
        files: Mapping[str, Path | bytes],
        answers: Sequence[str] = (),
        helpers: Sequence[str] = (),
        modules: Sequence[str] = (),
        folder: str = "work",
    ) -> None:
        self._launcher, self.steps, self._files = launcher, steps, files
        self._folder = folder
        # Only asserts, which run beside the student's code, need guarding from it.
        guarded = any(step.kind == "test" and step.source.strip() for step in steps)
        self._setup = {
            "answers": answers,
            "helpers": helpers,
            "modules": modules,
            "guarded": guarded,
        }
        self._limits = launcher.limits
        self._fatal: set[int] = set()
        self._time_for_added = 2 * self._limits.seconds
        self._room = OUTPUT_PER_NOTEBOOK
        self.ran: list[Ran] = []
        self.met_by: dict[str, list[Obstacle]] = {}  # by the answer that was being called
        self._connection: Connection | None = self._replay()

    def probe(
        self,
        name: str,
        inputs: Sequence[Sequence[Any]],
        off_limits: Sequence[str],
        allowed: Sequence[str],
        stand_ins: Mapping[str, Callable[..., Any]],
    ) -> Trial:
        """Call the answer that a step held on to as `name` (see grader.checks.probe)."""
        connection = self._connection = self._connection or self._replay()
        seconds = self._limits.check_seconds
        details = {"off_limits": off_limits, "allowed": allowed, "stand_ins": stand_ins}
        trial = None
        try:
            trial = _trial(
                connection.ask("probe", seconds, name=name, inputs=packed(inputs), **details)
            )
        except Deferred:
            self._launcher.load_deferred()
            self._connection = None
            return self.probe(name, inputs, off_limits, allowed, stand_ins)
        except (Lost, *MALFORMED):
            self._connection = None
            self._launcher.stop()
        self.met_by.setdefault(name, []).extend(self._obstacles(connection, lost=trial is None))
        if trial and not connection.stopwatch.overrun:
            return trial
        if not connection.stopwatch.overrun and (loop := endless_in(connection.obstacles)):
            return Trial(stopped=loop, endless=True)
        return Trial(stopped=f"Your function {_how_it_ended(connection, seconds)}.")

    def explain(self, exercise: Exercise, target: Target, stand_ins: StandIns) -> Explanation:
        """Let the tutor study an answer, there. What it runs into counts against nobody."""
        connection = self._connection = self._connection or self._replay()
        details = {"name": exercise.name, "target": target, "stand_ins": stand_ins}
        try:
            return _explanation(connection.ask("explain", self._limits.check_seconds, **details))
        except (Lost, *MALFORMED):
            self._connection = None
            self._launcher.stop()
            return Explanation()

    def all_obstacles(self) -> list[Obstacle]:
        lists = [*(ran.obstacles for ran in self.ran), *self.met_by.values()]
        return [obstacle for each in lists for obstacle in each]

    def modules(self) -> list[str]:
        """The modules that the notebook imported. Ask this of the instructor's own code only."""
        return self._connection.ask("modules", 10)["modules"] if self._connection else []

    def _replay(self) -> Connection:
        """Run every step in a new process, starting again without any step that kills it."""
        while True:
            connection = self._launcher.start(self._files, self._folder)
            with suppress(Lost):  # the first step then finds the process gone
                connection.ask("begin", 60, **self._setup)
            try:
                if all(self._survives(connection, index) for index in range(len(self.steps))):
                    return connection
            except Deferred:
                self._launcher.load_deferred()

    def _survives(self, connection: Connection, index: int) -> bool:
        step, alive = self.steps[index], True
        seconds, ran = self._seconds_for(index, step), Ran(obstacles=[Obstacle("crash")])
        if seconds:
            try:
                ran = self._run(connection, step, seconds)
            except (Lost, *MALFORMED):
                ran.stopped = _how_it_ended(connection, seconds)
                ran.obstacles, alive = self._obstacles(connection, lost=True), False
                self._fatal.add(index)
        if index == len(self.ran):
            self.ran.append(self._within_room(ran))
            if seconds and step.kind == "added" and step.source.strip():
                self._time_for_added -= connection.stopwatch.spent
        elif seconds:  # later steps now stand on this replay
            known = self.ran[index].obstacles
            known += [each for each in ran.obstacles if each not in known]
        return alive

    def _obstacles(self, connection: Connection, lost: bool) -> list[Obstacle]:
        """Those of the last request, with nearby paths as the notebook would say them."""
        if connection.stopwatch.overrun or (lost and not endless_in(connection.obstacles)):
            return [Obstacle(connection.stopwatch.overrun or "crash")]
        scratch = self._launcher.scratch
        return [
            each._replace(detail=os.path.relpath(each.detail, scratch))
            if Path(each.detail).is_relative_to(self._launcher.home)
            else each
            for each in connection.obstacles
        ]

    def _seconds_for(self, index: int, step: Step) -> float:
        added = step.kind == "added"
        if index in self._fatal or (added and len(self._fatal) >= MOST_RESTARTS):
            return 0
        if index < len(self.ran) and self.ran[index].stopped:
            return HURRIED_SECONDS
        if added and self._time_for_added <= 0:
            return HURRIED_SECONDS
        return self._limits.seconds

    def _run(self, connection: Connection, step: Step, seconds: float) -> Ran:
        ran = Ran(finished=True)
        if step.source.strip():
            reply = connection.ask("cell", seconds, source=step.source, kind=step.kind)
            credit = None if reply["credit"] is None else float(reply["credit"])
            ran = Ran(
                [checked_output(*item) for item in reply["outputs"]], reply["finished"], credit
            )
            ran.obstacles = self._obstacles(connection, lost=False)
            if connection.stopwatch.overrun:
                ran.finished, ran.stopped = False, _how_it_ended(connection, seconds)
        for name, expression in step.checks:
            if expression.isidentifier():  # to look up a name can neither hang nor crash
                connection.tell("keep", name=name, expression=expression)
            else:
                connection.ask("keep", seconds, name=name, expression=expression)
        return ran

    def _within_room(self, ran: Ran) -> Ran:
        self._room -= sum(len(each.text) + len(each.data) + 100 for each in ran.outputs)
        if self._room < 0 and ran.outputs:
            errors = [Output("error", o.text[:2000]) for o in ran.outputs if o.kind == "error"]
            ran.outputs = [
                Output("stdout", "[Output cut: the notebook has too much.]"),
                *errors[:1],
            ]
        return ran


def endless_in(met: list[Obstacle]) -> str:
    """Which loop was proved never to end, or ""."""
    return next((each.detail[:200] for each in met if each.kind == ENDLESS), "")


def _how_it_ended(connection: Connection, seconds: float) -> str:
    if connection.stopwatch.overrun:
        return f"did not finish within {seconds:g} s"
    return "was stopped in an endless loop" if endless_in(connection.obstacles) else CRASHED


def _trial(reply: dict[str, Any]) -> Trial:
    def words(key: str) -> list[str]:
        return [safe_text(word)[:100] for word in reply[key]]

    outcomes = [
        Outcome(
            decode(value),
            safe_text(error)[:500] if error else "",
            safe_text(where)[:700] if where else "",
            [*map(int, changed)],
            bool(printed),
        )
        for value, error, where, changed, printed in reply["outcomes"]
    ]
    return Trial(
        outcomes,
        safe_text(reply["broken_rule"])[:100],
        words("helpers"),
        words("global_data"),
        words("unused"),
        safe_text(reply["stopped"])[:200],
        bool(reply["endless"]),
    )


def _explanation(reply: dict[str, Any]) -> Explanation:
    source = safe_text(reply["source"])[:LONGEST_SOURCE]
    rows = range(1, source.count("\n") + 1)
    findings = [
        Finding(
            safe_text(each["cause"])[:100],
            safe_text(each["message"])[:700],
            tuple(int(line) for line in each["lines"][:10] if line in rows),
        )
        for each in reply["findings"][:6]
    ]
    return Explanation(findings, source, bool(reply["verified"]))


def examiner_of(run: NotebookRun) -> Examiner:
    """Judges here the answers that run there."""

    def call(exercise: Exercise, inputs: list[tuple[Any, ...]], stand_ins: StandIns) -> Trial:
        return run.probe(exercise.name, inputs, exercise.rules, exercise.allowed, stand_ins)

    return Examiner(call)
