"""Call a student's function and report what happened, as plain data."""

import copy
import dis
import io
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from itertools import chain, repeat
from linecache import getline
from typing import Any

import numpy as np

from grader.checks.endless import EndlessLoop
from grader.checks.reach import is_own, keeps_to_numpy, own_code
from grader.checks.shortcuts import ALWAYS_OFF_LIMITS, Watch, package_of, unwatched
from grader.checks.values import identical, plain


@dataclass
class Outcome:
    """What one call did."""

    value: Any = None
    error: str = ""
    where: str = ""  # the student's own lines that led to the error
    changed: list[int] = field(default_factory=list)  # positions of arguments changed in place
    printed: bool = False


@dataclass
class Trial:
    """What a function did on a list of inputs, and what it leans on."""

    outcomes: list[Outcome] = field(default_factory=list)
    broken_rule: str = ""
    helpers: list[str] = field(default_factory=list)  # global names that it may call
    global_data: list[str] = field(default_factory=list)  # notebook arrays that it reads
    unused: list[str] = field(default_factory=list)  # parameters that it never reads
    stopped: str = ""  # why there are no outcomes: a hang, a crash, a missing function
    endless: bool = False  # it was stopped in a loop that is proved never to end


def probe(
    answer: Any,
    inputs: Sequence[Sequence[Any]],
    off_limits: Sequence[str] = (),
    allowed: Sequence[str] = (),
    stand_ins: Mapping[str, Callable[..., Any]] | None = None,
    on_error: Callable[[BaseException], None] | None = None,
) -> Trial:
    """Call `answer` on each input, with `stand_ins` in place of the notebook's own helpers."""
    if not callable(answer):
        kind = type(answer).__name__
        return Trial(
            stopped=f"The check needs a function, but this name holds a {kind}. If a result was "
            "stored under the function's name, give it another, and run the `def` again."
        )
    trial, watch = _read(answer), Watch(off_limits, allowed)
    # Watching doubles the time of a call, so one is enough where the code names no way to a rule.
    is_harmless = set(off_limits) <= set(ALWAYS_OFF_LIMITS) and keeps_to_numpy(answer)
    watches = chain([watch], repeat(None if is_harmless else watch))
    replacements = {name: unwatched(helper) for name, helper in (stand_ins or {}).items()}
    with replaced(getattr(answer, "__globals__", {}), replacements), _quiet() as output:
        try:
            trial.outcomes = [
                _call(answer, each, output, next(watches), on_error) for each in inputs
            ]
        except EndlessLoop as loop:  # raised only under a LoopWatch
            trial.stopped, trial.endless = str(loop), True
    trial.broken_rule = watch.broken_rule(answer)
    return trial


def call_once(function: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    """Call `function` on a copy of `arguments`, keeping its prints and warnings to itself."""
    with _quiet() as output:
        return _call(function, arguments, output)


@contextmanager
def _quiet() -> Iterator["_Silence"]:
    with redirect_stdout(_Silence()) as output, redirect_stderr(_Silence()):  # noqa: SIM117
        with warnings.catch_warnings(action="ignore"):
            yield output


def _call(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    output: "_Silence",
    watch: Watch | None = None,
    on_error: Callable[[BaseException], None] | None = None,
) -> Outcome:
    given, outcome, output.used = [_own_copy(each) for each in arguments], Outcome(), False
    try:
        outcome.value = plain(watch.call(function, given) if watch else function(*given))
        outcome.changed = [
            position
            for position, old in enumerate(arguments)
            if not (callable(old) or identical(old, given[position]))
        ]
    except (Exception, SystemExit) as error:
        outcome.error = in_brief(error)
        outcome.where = own_lines(error)
        if on_error:
            on_error(error)
    outcome.printed = output.used
    return outcome


def in_brief(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".strip(": ")[:500]


def own_lines(error: BaseException) -> str:
    """The last few lines of the student's code on the way to `error`, with no library frames."""
    calls = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(code, line) for code, line in calls if package_of(code.co_filename) is None]
    return "\n".join(
        f"line {line}, in {code.co_name}:  {getline(code.co_filename, line or 0).strip()}"[:200]
        for code, line in own[-3:]
    )


@contextmanager
def replaced(namespace: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    """Put `values` into `namespace` for a while."""
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)


class _Silence(io.TextIOBase):
    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


def _own_copy(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.copy()
    if type(argument) in (int, float):
        return argument
    if isinstance(argument, list):
        return [_own_copy(part) for part in argument]
    return unwatched(argument) if callable(argument) else copy.deepcopy(argument)


def _read(answer: Any) -> Trial:
    """Find in the bytecode of `answer`, and of its helpers, the globals that it needs."""
    trial = Trial()
    if not is_own(answer):
        return trial
    trial.helpers = sorted({name for code in own_code(answer) for name in code.co_names})
    code = answer.__code__
    data = [name for name in code.co_names if _is_data(answer.__globals__.get(name))]
    if data:
        steps = list(dis.get_instructions(code))
        read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
        trial.global_data = [name for name in data if name in read]
        loaded = " ".join(step.argrepr for step in steps if "LOAD_" in step.opname)
        trial.unused = [
            name
            for name in code.co_varnames[: code.co_argcount]
            if name not in loaded.replace(",", " ").split() and name not in code.co_cellvars
        ]
    return trial


def _is_data(value: object) -> bool:
    return isinstance(value, np.ndarray | list | int | float | np.number)
