"""What an answer can reach, as read from its bytecode."""

import dis
import math
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from grader.checks.shortcuts import package_of

_FINDS_BY_NAME = frozenset({"eval", "exec", "getattr", "globals", "locals", "vars"})
_IMPORT = dis.opmap["IMPORT_NAME"]


def is_own(value: object) -> bool:
    """Whether it is a function that the student wrote."""
    return isinstance(value, FunctionType) and not package_of(value.__code__.co_filename)


def own_code(answer: FunctionType) -> list[CodeType]:
    """The code of `answer`, of the functions inside it, and of the helpers that they name."""
    codes, seen = [answer.__code__], set[str]()
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        values = [answer.__globals__.get(name) for name in code.co_names if name not in seen]
        codes += [value.__code__ for value in values if is_own(value)]  # type: ignore[union-attr]
        seen.update(code.co_names)
    return codes


def keeps_to_numpy(answer: Any) -> bool:
    """Whether it can call nothing but Python, NumPy and helpers that do likewise. In doubt, no."""
    if not is_own(answer):
        return False
    notebook, codes = answer.__globals__, own_code(answer)
    names = {name for code in codes for name in code.co_names}
    if any(_IMPORT in code.co_code[::2] for code in codes):
        return False
    if any(name in _FINDS_BY_NAME or name.startswith("__") for name in names):
        return False
    return all(
        _holds_nothing(value) and value.__globals__ is notebook
        if is_own(value)
        else _is_inert(value)
        for value in [answer, *map(notebook.get, names)]
    )


def _holds_nothing(function: FunctionType) -> bool:
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    return not (function.__closure__ or vars(function)) and all(map(_is_inert, defaults))


def _is_inert(value: object) -> bool:
    if type(value) is np.ndarray:
        return not value.dtype.hasobject
    return value is np or value is math or type(value) in (type(None), bool, int, float, str)
