"""Read code, without running it, for the names that it defines and uses."""

import ast
import re
import warnings
from functools import lru_cache

from grader.basics.pasted import without_pictures

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[ast.stmt, ...] | None:
    """A cell's statements, passing over IPython's % and ! lines. None if it does not parse."""
    untimed = re.sub(r"(?m)^([ \t]*)%time +", r"\1", source)
    for text in (source, re.sub(r"(?m)^([ \t]*)(?:[%!?].*|[\w.]+\?+)$", r"\1pass", untimed)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return tuple(ast.parse(text).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def defined(source: str) -> frozenset[str]:
    """The global names that a cell binds."""
    # The caches must not hold on to a whole class's photos.
    return _defined(without_pictures(source) if len(source) > 10_000 else source)


@lru_cache(maxsize=2048)
def _defined(source: str) -> frozenset[str]:
    if (body := statements(source)) is None:
        return frozenset(re.findall(r"(?m)^(?:def|class) +(\w+)", source))
    names, pending = set(), list[ast.AST](body)
    while pending:
        node = pending.pop()
        if isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            pending += ast.iter_child_nodes(node)
    return frozenset(names)


@lru_cache(maxsize=2048)
def used(source: str) -> frozenset[str]:
    """The names that a cell reads and binds nowhere itself."""
    read: set[str] = set()
    bound = set(defined(source))
    for statement in statements(source) or ():
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
            elif isinstance(node, ast.arg):
                bound.add(node.arg)
    return frozenset(read - bound)


def written_anew(source: str, as_function: bool = False) -> set[str]:
    """The names to which a cell gives a fresh value, or function. `f = f(2)` only uses `f`."""
    if (body := statements(source := without_pictures(source))) is None:
        assigned = [] if as_function else re.findall(r"(?m)^(\w+) *=", source)
        return {*defined(source), *assigned}
    names = set()
    for statement in body:
        if isinstance(statement, _DEFINITIONS):
            names.add(statement.name)
        elif not as_function or isinstance(getattr(statement, "value", None), ast.Lambda):
            found = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            read = {node.id for node in found if isinstance(node.ctx, ast.Load)}
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                names |= {node.id for node in found} - read
    return names
