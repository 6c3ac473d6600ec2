"""Notice when an answer leans on the very routine that it was asked to write.

The watch follows the code that really runs, so an alias or a helper changes nothing.
A rule is one of:

    "numpy.linalg.lstsq"   a library function, however it is reached
    "sklearn"              a whole package, or one of the student's own functions
    ".dot"                 a method or attribute of that name, or a compiled function
    "@"                    the operator
"""

import dis
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from grader.checks.values import MAX_ENTRIES

ALWAYS_OFF_LIMITS = ("lsqlib", "grader", "sklearn", "statsmodels")

_HOME = Path(__file__).parents[2]
_FOLDERS = {f"{_HOME / name}{os.sep}": name for name in ("lsqlib", "grader")}
CHAPTERS = _HOME / "grader" / "chapters"
_ZIPPED = f"python{sys.version_info.major}{sys.version_info.minor}.zip"  # as Pyodide has it
_STANDARD_LIBRARY = (
    sysconfig.get_path("stdlib"),
    "<frozen",
    *(entry for entry in sys.path if str(entry).endswith(_ZIPPED)),
)


@cache
def package_of(filename: str) -> str | None:
    """The library that a file belongs to, or None for a student's own code."""
    if installed := re.search(r"(?:site|dist)-packages[\\/](\w+)", filename):
        return installed[1]
    for folder, name in _FOLDERS.items():
        if filename.startswith(folder):
            return name
    return "python" if filename.startswith(_STANDARD_LIBRARY) else None


class Watch:
    """Records the Python functions that run, to compare them with an exercise's rules."""

    def __init__(self, rules: Sequence[str], allowed: Sequence[str]) -> None:
        self._rules = rules = [rule for rule in rules if rule not in allowed]
        self._exempt = {_short(rule) for rule in allowed}
        self._functions = {_short(rule): rule for rule in rules if "." in rule.lstrip(".")}
        self._ran: dict[CodeType, dict[str, Any]] = {}
        self._switched_off = False
        # Reading a frame's code is slow, so a library function is known again by line and module.
        known: dict[int, dict[str, Any]] = {}

        def record(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and known.get(frame.f_lineno) is not frame.f_globals:  # noqa: SIM102
                if self._settles(frame):
                    known[frame.f_lineno] = frame.f_globals

        self._record = record

    def _settles(self, frame: FrameType) -> bool:
        """Record a call, and say whether further calls of that function can be passed over."""
        code = frame.f_code
        if (package := package_of(code.co_filename)) is None:
            self._ran[code] = frame.f_globals
            return False  # all cells share one module, and each has a line 1
        if package in self._rules or (package, code.co_name) in self._functions:
            # What an allowed lsqlib function does inside is not the student's doing.
            if (caller := frame.f_back) and package_of(caller.f_code.co_filename) == "lsqlib":
                return False
            self._ran[code] = frame.f_globals
        return True

    def call(self, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        before, record = sys.getprofile(), self._record
        threading.setprofile(record)
        sys.setprofile(record)
        try:
            result = function(*arguments)
            if hasattr(type(result), "__next__"):  # it does its work only when it is read
                result = list(islice(result, MAX_ENTRIES + 1))
            self._switched_off |= sys.getprofile() is not record
            return result
        finally:
            sys.setprofile(before)
            threading.setprofile(None)

    def broken_rule(self, answer: object) -> str:
        """The first thing used that is off limits, or "" if there is none."""
        if self._switched_off:
            return "sys.setprofile"
        rules, functions = self._rules, self._functions
        words, by_words = _compiled_names([answer]), any(rule[0] in ".@" for rule in rules)
        for code, namespace in self._ran.items():
            package, name = package_of(code.co_filename), code.co_name
            if package is None:
                if name in rules:
                    return name
                if by_words:  # reading bytecode is slow
                    words |= _words(code) | _compiled_names(map(namespace.get, code.co_names))
            elif (package, name) in functions:
                return functions[package, name]
            elif package == "grader" and not code.co_filename.startswith(str(CHAPTERS)):
                continue  # the machinery around the call, not an answer key
            elif package in rules and (package, name) not in self._exempt:
                return package if name[0] in "<_" else f"{package}.{name}"
        return next((rule for rule in rules if rule in words), "")


def unwatched(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function that the exercise itself supplies, so that using it breaks no rule."""

    def supplied(*arguments: Any, **named: Any) -> Any:
        before = sys.getprofile()
        sys.setprofile(None)
        try:
            return function(*arguments, **named)
        finally:
            sys.setprofile(before)

    return supplied


def _short(dotted: str) -> tuple[str, str]:
    """(package, function): libraries define a function far from where they export it."""
    parts = dotted.split(".")
    return parts[0], parts[-1]


@lru_cache(maxsize=256)
def _words(code: CodeType) -> set[str]:
    """The attributes and operators in a function. A profiler sees neither."""
    words = set()
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            words.add(f".{step.argval}")
        elif step.opname == "BINARY_OP":
            words.add(step.argrepr.rstrip("="))
    if "getattr" in code.co_names:
        words |= {f".{text}" for text in code.co_consts if isinstance(text, str)}
    return words


def _compiled_names(values: Any) -> set[str]:
    """The real names of the library functions among `values`, whatever they are called here."""
    return {
        f".{getattr(value, '__name__', '')}"
        for value in values
        if callable(value) and not isinstance(value, FunctionType)
    }
