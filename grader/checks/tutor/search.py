"""Look for the likeliest few edits that make an answer right on every visible input."""

import ast
import heapq
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from grader.checks.compare import agree
from grader.checks.tutor.edits.every import edits_after
from grader.checks.tutor.flow import bypasses
from grader.checks.tutor.machine import Machine
from grader.checks.tutor.permitted import OutOfWork, Refused
from grader.checks.tutor.program import Program
from grader.checks.tutor.target import ALMOST, RIGHT, RIGHT_SHAPE, Target, nearness
from grader.checks.tutor.trace import Trace
from grader.checks.tutor.trees import Edit, apply, parents_in, settled
from grader.checks.values import identical, plain

MOST_EDITS = 3
DEAREST = 7.6  # unlikely edits in a row can make any code right, and explain nothing
LONGEST_RUN = 40_000  # of the answer as it is, on one input
# The search's own work, in the machine's steps:
PER_RUN, PER_EDIT_MADE, PER_RESULT, PER_PART, PER_ACCEPT = 115, 28, 90, 25, 200
FOR_SINGLE_EDITS = 0.4  # the share of the work that is spent before edits are combined
FOR_RIVALS = 0.25  # edits that cost this much more than a mend are tried as well

FAILED = object()


@dataclass
class Candidate:
    """The answer after some edits."""

    tree: ast.Module
    edits: tuple[Edit, ...] = ()
    passes: frozenset[int] = frozenset()
    focus: int = 0  # the input on which it was found wanting
    score: float = 0.0  # how near it came there
    mistake: str = ""  # the known mistake that it behaves like
    promise: float = 0.0  # the lower, the sooner it is edited further
    parents: dict[Any, Any] = field(default_factory=dict)
    rivals: list[Edit] = field(default_factory=list)  # other single edits that mend it

    @property
    def cost(self) -> float:
        return sum(edit.cost for edit in self.edits)


class Search:
    def __init__(self, program: Program, target: Target) -> None:
        self.program, self.target, self.left = program, target, target.work
        self.traces: dict[int, Trace] = {}  # of the answer as it is, by input
        self.results: dict[int, Any] = {}
        self.partial: list[Candidate] = []  # not right, but on the way by more than chance
        self.refused = ""  # the name that kept the answer from being run here
        self._seen: set[Any] = set()
        self._queue: list[tuple[float, int, Candidate, Iterator[Edit] | None]] = []
        self._turn = count()
        self.needed: frozenset[int] = frozenset()  # the inputs on which a mend has to be right
        self._nearness: dict[Any, tuple[float, str]] = {}

    def follow(self) -> bool:
        """Run the answer as it is. False unless it fails here just as it really did."""
        cut_off = None
        for index, sample in enumerate(self.target.samples):
            if self.left < (0.8 if self.wrong else 0.6) * self.target.work:
                break
            trace = Trace(self.program, self.program.tree, LONGEST_RUN)
            try:
                result = plain(trace.run(sample.arguments))
            except Refused as refusal:
                self.refused = str(refusal)
                return False
            except OutOfWork:
                cut_off = cut_off or (None if sample.right else trace)
                continue
            except Exception:
                result = FAILED
            finally:
                self.left -= 3 * trace.work
            right = result is not FAILED and self._is_right(index, result, trace)
            if bool(sample.error) != (result is FAILED) or (right and not sample.right):
                return False
            self.traces[index], self.results[index] = trace, result
        if cut_off and not self.wrong:  # the fault may be what makes it so slow
            cut_off.work = LONGEST_RUN // 20
            for index, sample in enumerate(self.target.samples):
                if not (sample.right or sample.edge):
                    self.traces[index], self.results[index] = cut_off, FAILED
        return bool(self.wrong)

    @property
    def wrong(self) -> list[int]:
        return [index for index in self.traces if not self.target.samples[index].right]

    def _is_right(self, index: int, result: Any, machine: Machine) -> bool:
        self.left -= PER_ACCEPT if self.target.accepts else PER_RESULT
        if self.target.changes_argument:
            pairs = zip(self.target.samples[index].arguments, machine.arguments, strict=True)
            if not all(callable(old) or identical(old, new) for old, new in pairs):
                return False
        return self.target.is_right(index, result)

    def mend(self) -> Candidate | None:
        passes = frozenset(self.traces) - frozenset(self.wrong)
        ordinary = frozenset(i for i in self.traces if not self.target.samples[i].edge)
        # An unusual input may show a further fault, which the learner has not been told of yet.
        self.needed = frozenset(self.traces) if ordinary <= passes else ordinary | passes
        start = Candidate(self.program.tree, passes=passes, focus=self._focus(passes))
        start.score, start.mistake, mark = self._judge(start.tree, start.focus)
        self._seen.add(mark)
        self.start, edits = start, self._edits(start)
        floor, found = self.left - FOR_SINGLE_EDITS * self.target.work, None
        for edit in edits:
            if found and edit.cost > found.cost + FOR_RIVALS:
                return found
            if self.left < floor:
                self._push(edit.cost, start, iter([edit, *edits]))
                break
            if found and not _is_rival(edit, found.edits[0]):
                continue
            if mended := self._try(start, edit):
                found = found or mended
                found.rivals += [edit] * (found is not mended)
        while not found and self._queue and self.left > 0:
            _, _, candidate, pending = heapq.heappop(self._queue)
            edits = pending or self._edits(candidate)
            for edit in edits:
                if found := self._try(candidate, edit):
                    return self._fewest(found)
                later = candidate.promise + edit.cost
                if self.left < 0 or (self._queue and later > self._queue[0][0] + 0.3):
                    self._push(later, candidate, edits)
                    break
        return found

    def _push(self, promise: float, candidate: Candidate, edits: Iterator[Edit] | None) -> None:
        heapq.heappush(self._queue, (promise, next(self._turn), candidate, edits))

    def _focus(self, passes: frozenset[int]) -> int:
        """A failing input that is quick to run, and ordinary if there is one."""
        failing = [index for index in self.traces if index not in passes]
        failing = [i for i in failing if not self.target.samples[i].edge] or failing
        least = min(self.traces[index].work for index in failing)
        quick = [index for index in failing if self.traces[index].work <= 2 * least]
        # Round numbers agree by chance, and hide the patterns that lead the way.
        return min(
            quick, key=lambda index: _lead(self.target.samples[index].expected) * 240 % 1 == 0
        )

    def _limit(self, index: int) -> int:
        trace = self.traces[index]
        return max(8 * trace.work + 2000, 12_000 if trace.failed else 0)

    def _edits(self, candidate: Candidate) -> Iterator[Edit]:
        if candidate.edits:
            candidate.tree = settled(candidate.tree)
        candidate.parents = parents_in(candidate.tree)
        trace = Trace(self.program, candidate.tree, self._limit(candidate.focus))
        with suppress(Refused, OutOfWork, Exception):  # the values up to there are still of use
            trace.run(self.target.samples[candidate.focus].arguments)
        edits = edits_after(trace)
        self.left -= 3 * trace.work + PER_EDIT_MADE * len(edits) + 90 * len(candidate.parents)
        return iter(edits)

    def _judge(self, tree: ast.Module, index: int) -> tuple[float, str, Any]:
        """How near `tree` comes on one input, the mistake that it is like, and its mark."""
        sample, machine = (
            self.target.samples[index],
            Machine(self.program, tree, self._limit(index)),
        )
        try:
            result = machine.run(sample.arguments)
            if type(result) is not np.ndarray or result.dtype.kind != "f" or not result.ndim:
                result = plain(result)
        except (Refused, OutOfWork):
            return -1, "", None
        except Exception as error:
            # The further that a run gets, the more of it may be right.
            return 0.15 * machine.work / (machine.work + 60), "", (index, machine.work, str(error))
        finally:
            self.left -= machine.work + PER_RUN
        mark = index, _mark(result)
        self.left -= PER_PART * len(result) if isinstance(result, list | tuple) else 0
        if mark not in self._nearness or self.target.changes_argument:
            self._nearness[mark] = self._rate(index, result, machine)
        return *self._nearness[mark], mark

    def _rate(self, index: int, result: Any, machine: Machine) -> tuple[float, str]:
        sample = self.target.samples[index]
        self.left -= PER_RESULT * (len(result) if isinstance(result, tuple) else 1)
        score = nearness(result, sample.expected, sample.tolerance)
        if (score > 0.999 or self.target.accepts) and self._is_right(index, result, machine):
            return RIGHT, ""
        if score >= RIGHT_SHAPE:
            lead = _lead(result)
            for mistake, value in sample.mistaken.items():
                self.left -= 6
                near = abs(_lead(value) - lead) <= 1e-6 * abs(lead)
                if near and agree(result, value, sample.tolerance):
                    return max(min(score, 0.95), ALMOST - 0.15), mistake
        return min(score, 0.95), ""

    def _try(self, parent: Candidate, edit: Edit) -> Candidate | None:
        """Returns the edited answer if it is right. If it is only promising, it is queued."""
        if parent.cost + edit.cost > DEAREST or any(_undoes(edit, each) for each in parent.edits):
            return None
        tree = apply(edit.changes, parent.tree, parent.parents)
        score, mistake, mark = self._judge(tree, parent.focus)
        if mark is None or (score < RIGHT and mark in self._seen):
            return None
        self._seen.add(mark)
        new = Candidate(tree, (*parent.edits, edit), parent.passes, parent.focus, score, mistake)
        gain = score - parent.score
        if (gain > 0.1 or score == RIGHT) and bypasses(self.program.tree, tree):
            self.left -= 6 * len(parent.parents)
            return None
        if score == RIGHT:
            new.passes = self._passes(tree, parent)
            if new.passes >= self.needed:
                return new
            if not new.passes > parent.passes or new.passes in self._seen:
                return None
            self._seen.add(new.passes)
            new.focus = self._focus(new.passes)
            new.score, new.mistake, mark = self._judge(tree, new.focus)
            self._seen.add(mark)
            gain = 0.25 + 0.5 * (len(new.passes) - len(parent.passes)) / len(self.needed)
            self.partial.append(new)
        elif mistake and mistake != parent.mistake:
            self.partial.append(new)
        if len(new.edits) < MOST_EDITS and gain > -0.25:
            new.promise = parent.promise + edit.cost + 1 - 10 * gain
            self._push(new.promise + 2, new, None)
        return None

    def _passes(self, tree: ast.Module, parent: Candidate) -> frozenset[int]:
        passes, misses = {parent.focus}, 0
        for index in sorted(self.needed - passes, key=lambda i: i not in parent.passes):
            if self._judge(tree, index)[0] == RIGHT:
                passes.add(index)
            elif index in parent.passes or (misses := misses + 1) > 3 + 2 * len(passes):
                break
        return frozenset(passes)

    def _fewest(self, found: Candidate) -> Candidate:
        """Leave out an early edit that the later ones have made needless."""
        for skipped in found.edits[:-1]:
            if shorter := self._redo(self.start, [e for e in found.edits if e is not skipped]):
                return self._fewest(shorter)
        return found

    def _redo(self, candidate: Candidate, wanted: list[Edit]) -> Candidate | None:
        alike = (edit for edit in self._edits(candidate) if _site(edit) == _site(wanted[0]))
        for edit in sorted(alike, key=lambda each: abs(each.cost - wanted[0].cost))[:3]:
            tree = apply(edit.changes, candidate.tree, candidate.parents)
            new = Candidate(tree, (*candidate.edits, edit), candidate.passes, candidate.focus)
            if wanted[1:]:
                if done := self._redo(new, wanted[1:]):
                    return done
            elif (
                self._judge(tree, new.focus)[0] == RIGHT and self._passes(tree, new) >= self.needed
            ):
                return new
        return None

    def gains_by_no_chance(self, candidate: Candidate) -> bool:
        """Whether `candidate` is newly right on inputs whose results cannot be guessed."""
        gained = [self.target.samples[i].expected for i in candidate.passes - self.start.passes]
        hard = {_mark(each) for each in gained if not isinstance(each, int | str | None)}
        most = len(self.needed - self.start.passes) / 2
        return len(hard) >= (2 if candidate.cost < 2.7 else max(2, most)) and candidate.cost < 4.6

    def behaves_like(self, candidate: Candidate) -> bool:
        """Whether `candidate` gives its known mistake's result on every ordinary input."""
        for index in self.traces:
            sample = self.target.samples[index]
            if not sample.edge:
                machine = Machine(self.program, candidate.tree, self._limit(index))
                try:
                    result = plain(machine.run(sample.arguments))
                except (Refused, OutOfWork, Exception):
                    return False
                if not agree(result, sample.mistaken.get(candidate.mistake), sample.tolerance):
                    return False
        return True


def _is_rival(edit: Edit, other: Edit) -> bool:
    """The same kind of edit on an earlier line is the same fault, further from where it shows."""
    return edit.cause != other.cause and edit.shown[0].lineno != other.shown[0].lineno


def _undoes(edit: Edit, earlier: Edit) -> bool:
    """Turning something round, and then turning round what holds it, is no learner's mend."""
    turns = edit.cause in ("transpose", "reversed", "reciprocal") and edit.cause == earlier.cause
    return turns and edit.shown[0].lineno == earlier.shown[0].lineno


def _site(edit: Edit) -> tuple[Any, ...]:
    return edit.cause, {(node.lineno, node.col_offset, node.end_col_offset) for node in edit.shown}


def _mark(result: Any) -> Any:
    """Equal for results that are the same, rounding error aside."""
    if isinstance(result, np.ndarray):
        return result.shape, result.astype(np.float32).tobytes(), _lead(result) // 1e-9
    if isinstance(result, list | tuple):
        return tuple(map(_mark, result))
    return f"{result:.11g}" if isinstance(result, float) else repr(result)


def _lead(value: Any) -> float:
    """One number of a result, for a quick first comparison."""
    while isinstance(value, list | tuple) and value:
        value = value[-1]
    if isinstance(value, np.ndarray):
        value = value.flat[-1] if value.size else 0
    return float(value) if isinstance(value, int | float | np.number) and value == value else 0.0
