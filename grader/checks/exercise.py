"""An exercise is data: inputs, the right answer, a tolerance, hints and known mistakes."""

import inspect
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from grader.checks.probe import Outcome, call_once
from grader.checks.shortcuts import ALWAYS_OFF_LIMITS
from grader.checks.values import plain

Function = TypeVar("Function", bound=Callable[..., Any])

PRODUCTS = (
    "@",
    *(".matmul", ".__matmul__", ".dot", ".vdot", ".inner", ".einsum", ".tensordot"),
    *(".matvec", ".vecmat", ".vecdot", ".multi_dot"),
)
FITTERS = (
    *("numpy.linalg.lstsq", "numpy.polyfit", "scipy.linalg.lstsq", "scipy.stats.linregress"),
    *("scipy.optimize.curve_fit", "scipy.optimize.least_squares", "scipy.optimize.lsq_linear"),
    *("scipy.sparse.linalg.lsqr", "scipy.sparse.linalg.lsmr"),
)


@dataclass(frozen=True)
class Mistake:
    """A small wrong implementation, and what to tell a student whose values match it."""

    function: Callable[..., Any]
    message: str
    spot: Callable[..., bool] | None = None  # spot(result, *arguments), in place of matching

    @property
    def name(self) -> str:
        return self.function.__name__


@dataclass(frozen=True)
class Edge:
    """An unusual input that an exercise allows, and what to tell a student who fails only there."""

    advice: str
    arguments: tuple[Any, ...]


@dataclass
class Case:
    """One input, with the right result and what each known mistake makes of it."""

    arguments: tuple[Any, ...]
    expected: Any
    tolerance: float
    _mistaken: dict[str, Outcome] = field(default_factory=dict)
    edge: str = ""  # the advice, if the input is an Edge

    def outcome_of(self, mistake: Mistake) -> Outcome:
        if mistake.name not in self._mistaken:
            self._mistaken[mistake.name] = call_once(mistake.function, self.arguments)
        return self._mistaken[mistake.name]


@dataclass(eq=False)
class Exercise:
    """Everything that checks one function.

    name        the function that the student writes
    answer      a right implementation, usually from lsqlib
    inputs      inputs(rng, m) draws a tuple of arguments with about m examples;
                leave it out for a question whose function takes no arguments
    section     the heading in the lesson that teaches this
    hints       from a nudge to the method, never the code; one for each call of `hint`
    sizes       the values of m, smallest first: a failure shows the first input that fails
    examples    hand-picked tuples of arguments, tried before the drawn ones
    edges       unusual inputs, tried last: integers, zeros, one row, extreme sizes
    tolerance   the error allowed, relative to the largest expected entry,
                or tolerance(*arguments) where that depends on the input
    accept      where many results are right: accept(result, *arguments) gives "" or a complaint
    off_limits  what would defeat the exercise (see grader.checks.shortcuts), besides lsqlib
    allowed     exceptions, such as "lsqlib.solve", or "lsqlib" for all of it
    """

    name: str
    answer: Callable[..., Any]
    inputs: Callable[[np.random.Generator, int], tuple[Any, ...]] | None = None
    _: KW_ONLY
    section: str = ""
    hints: Sequence[str] = ()
    sizes: Sequence[int] = (3, 4, 5, 8, 13, 21)
    examples: Sequence[tuple[Any, ...]] = ()
    edges: Sequence[Edge] = ()
    tolerance: float | Callable[..., float] = 1e-8
    accept: Callable[..., str] | None = None
    off_limits: Sequence[str] = ()
    allowed: Sequence[str] = ()
    mistakes: list[Mistake] = field(default_factory=list, init=False, repr=False)
    alternatives: list[Callable[..., Any]] = field(default_factory=list, init=False, repr=False)
    earlier: list["Exercise"] = field(default_factory=list, init=False, repr=False)

    def mistake(
        self, message: str, spot: Callable[..., bool] | None = None
    ) -> Callable[[Function], Function]:
        """Decorate a wrong implementation to make it a known mistake."""

        def add(function: Function) -> Function:
            self.mistakes.append(Mistake(function, message, spot))
            return function

        return add

    def also_right(self, function: Function) -> Function:
        """Decorate a right answer written another way. The tests and the demo class use it."""
        self.alternatives.append(function)
        return function

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.answer).parameters)

    @property
    def rules(self) -> list[str]:
        return [*ALWAYS_OFF_LIMITS, *self.off_limits]

    @cached_property
    def visible_cases(self) -> list[Case]:
        """The same for everyone, every time, so that a check's verdict can be reproduced."""
        if self.inputs is None:
            return [self.case(arguments) for arguments in self.examples or [()]]
        edges = [self.case(edge.arguments, edge.advice) for edge in self.edges]
        return [*map(self.case, self.examples), *self._draw(0, self.sizes), *edges]

    def fresh_cases(self, seed: int) -> list[Case]:
        """Inputs that nobody can foresee without `seed`."""
        return self._draw(seed, self.sizes[-4:])

    def _draw(self, seed: int, sizes: Sequence[int]) -> list[Case]:
        if self.inputs is None:
            return []
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        return [self.case(self.inputs(rng, m)) for m in sizes]

    def case(self, arguments: tuple[Any, ...], edge: str = "") -> Case:
        tolerance = self.tolerance(*arguments) if callable(self.tolerance) else self.tolerance
        return Case(arguments, plain(self.answer(*arguments)), tolerance, edge=edge)


def defined_in(namespace: Mapping[str, Any]) -> dict[str, Exercise]:
    """The exercises among a module's globals, each told which ones come before it."""
    found = [value for value in namespace.values() if isinstance(value, Exercise)]
    for position, exercise in enumerate(found):
        exercise.earlier = found[:position]
    return {exercise.name: exercise for exercise in found}
