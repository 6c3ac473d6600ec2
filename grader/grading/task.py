"""Everything about an assignment that grading one submission needs. It holds no gradebook."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grader.course.master import Master, MasterCell
from grader.errors import UserError
from grader.exercises import catalogue, private
from grader.exercises.definition import Case, Exercise
from grader.learn.notebook import imports_grader
from grader.rebuild.names import defined, statements
from grader.rebuild.resemblance import OtherNotebook
from grader.run.limits import Limits


@dataclass(frozen=True)
class TestCode:
    """A test cell, parted into the instructor's own code and the calls to `check`."""

    code: str
    checks: tuple[tuple[str, str], ...] = ()  # (exercise, the expression for the answer)


@dataclass
class Task:
    masters: list[Master]
    seed: int
    root: Path  # where private exercises are looked for
    support_files: dict[str, Path] = field(default_factory=dict)
    editable_files: tuple[str, ...] = ()  # support files of which a student's version counts
    limits: Limits = Limits()
    hidden_files: dict[str, Path] = field(default_factory=dict)  # there for hidden tests alone
    other_weeks: list[OtherNotebook] = field(default_factory=list)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        own = private.load(self.root)
        names = [
            name
            for master in self.masters
            for cell in master.cells
            if cell.is_test
            for name, _ in self.test_code(master, cell).checks
        ]
        return {name: own.get(name) or catalogue.find(name) for name in names}

    @cached_property
    def fresh_cases(self) -> dict[str, list[Case]]:
        return {name: each.fresh_cases(self.seed) for name, each in self.exercises.items()}

    @cached_property
    def answer_names(self) -> list[str]:
        """The names that students may define, even where a given cell has them too."""
        answers = [cell for master in self.masters for cell in master.cells if cell.is_answer]
        return sorted({name for cell in answers if cell.is_code for name in defined(cell.model)})

    @cached_property
    def test_helpers(self) -> list[str]:
        """The modules in which a test may keep code of the instructor's."""
        files = [*self.support_files, *self.hidden_files]
        return [name for name in files if name.endswith(".py") and name not in self.editable_files]

    @cached_property
    def _using_check(self) -> set[str]:
        """The notebooks in which `check` is ours, and not a function of the instructor's own."""
        return {
            master.name
            for master in self.masters
            if any(cell.is_code and imports_grader(cell.model) for cell in master.cells)
        }

    def test_code(self, master: Master, cell: MasterCell, hidden: bool = True) -> TestCode:
        source = cell.node["source"] if hidden else cell.released
        return split_checks(source) if master.name in self._using_check else TestCode(source)


def split_checks(source: str) -> TestCode:
    lines, checks = source.split("\n"), []
    for statement in statements(source) or ():
        match statement:
            case ast.Expr(
                ast.Call(args=[ast.Constant(str(name)), answer], keywords=[]) as call
            ) if _is_check(call):
                checks.append((name, ast.unparse(answer)))
                first, last = statement.lineno - 1, statement.end_lineno or statement.lineno
                if sum(other.lineno == first + 1 for other in statements(source) or ()) > 1:
                    raise _misplaced(source)
                lines[first:last] = [""] * (last - first)
            case _ if any(map(_is_check, ast.walk(statement))):
                raise _misplaced(source)
    return TestCode("\n".join(lines), tuple(checks))


def _is_check(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("check", "grader.check")


def _misplaced(source: str) -> UserError:
    return UserError(
        'In a test cell, each check must be a line of its own, as in check("cost", cost), '
        f"so that it can be judged outside the student's process. Mend this cell:\n{source}"
    )
