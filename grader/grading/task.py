"""Everything about an assignment that grading one submission needs. It holds no gradebook."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grader.checks.calls import split_checks
from grader.checks.exercise import Case, Exercise
from grader.checks.names import defined
from grader.course.limits import Limits
from grader.course.master import Master
from grader.grading.rebuild.resemblance import OtherNotebook
from grader.learn.private import exercises_named


@dataclass
class Task:
    masters: list[Master]
    seed: int
    root: Path  # where private exercises are looked for
    support_files: dict[str, Path] = field(default_factory=dict)
    editable_files: tuple[str, ...] = ()  # support files of which a student's version counts
    limits: Limits = Limits()
    hidden_files: dict[str, Path] = field(default_factory=dict)  # there for hidden tests alone
    other_notebooks: list[OtherNotebook] = field(default_factory=list)
    source_files: tuple[Path, ...] = ()  # released or not; a copy of one is no work of a student's
    name: str = "work"  # of the assignment, and so of the folder in which a notebook runs
    gallery: Path | None = None  # where workers leave the figures that they draw, for one another

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        names = [
            name
            for master in self.masters
            for cell in master.cells
            if cell.is_test and master.uses_check
            for name, _ in split_checks(cell.node["source"])[1]
        ]
        return exercises_named(self.root, names)

    @cached_property
    def fresh_cases(self) -> dict[str, list[Case]]:
        return {name: each.fresh_cases(self.seed) for name, each in self.exercises.items()}

    @cached_property
    def answer_names(self) -> list[str]:
        """The names that students may define, even where a given cell has them too."""
        answers = [cell for master in self.masters for cell in master.cells if cell.is_answer]
        return sorted({name for cell in answers if cell.is_code for name in defined(cell.model)})

    def with_hidden_files(self, files: Mapping[str, Path]) -> dict[str, Path]:
        """`files` and those kept back, less any of the student's that would be in their way."""
        theirs = {name for name in self.editable_files if name in files}
        kept = {name: path for name, path in self.hidden_files.items() if name not in theirs}
        folders = {folder.as_posix() for name in kept for folder in Path(name).parents}
        blocked = {*kept, *folders}
        taken = {*kept, *(name.removesuffix(".py") for name in kept)}
        return kept | {
            name: path
            for name, path in files.items()
            if name not in blocked
            and (
                name in self.support_files
                or taken.isdisjoint(p.as_posix() for p in Path(name).parents)
            )
        }
