"""Tell what a file is an attempt at, and which of a student's Canvas uploads count.

Canvas keeps every upload, and names a second helpers.py helpers-1.py. The choice is made among
all the uploads seen so far, so it is the same in whatever downloads and order they came.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from grader.checks.notebook import Notebook, notebook_in
from grader.course import limits
from grader.course.folder import Course
from grader.course.master import Master
from grader.course.prepare import masters_of
from grader.grading.other_notebooks import other_notebooks
from grader.grading.rebuild.notebook import rebuild
from grader.grading.rebuild.resemblance import OtherNotebook, copy_of, whose_notebook

_COPY = re.compile(r"-(?:[1-9]\d?|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?=(\.[A-Za-z]\w*)*$)")


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    upload: int = 0  # higher for a later one

    @property
    def is_notebook(self) -> bool:
        return self.name.lower().endswith(".ipynb")

    @property
    def first_name(self) -> str:
        """Its name if Canvas has added to it."""
        return _COPY.sub("", self.name, count=1)


@dataclass(frozen=True)
class Recognised:
    notebook: str = ""  # which of the assignment's it is a copy of, if any
    is_attempt: bool = False
    is_readable: bool = False


class Reader:
    """Looks into notebooks. That is slow, and is only asked for where there is a choice."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment

    @cached_property
    def masters(self) -> list[Master]:
        return masters_of(self._course, self._assignment)

    @cached_property
    def _other_notebooks(self) -> list[OtherNotebook]:
        return other_notebooks(self._course, self._assignment)

    def likeness(self, file: File) -> Recognised:
        if (notebook := _read(file)) is None:
            return Recognised()
        master = whose_notebook(
            notebook.cells, PurePosixPath(file.name).stem, self.masters, self._other_notebooks
        )
        if master is None:
            return Recognised(is_readable=True)
        return Recognised(master.name, rebuild(master, notebook).attempts > 0, is_readable=True)

    def worth(self, files: Mapping[str, bytes]) -> tuple[int, bool]:
        """How many of the assignment's notebooks were attempted, and if there is any notebook."""
        notebooks = [file for each in files.items() if (file := File(*each)).is_notebook]
        attempted = {each.notebook for each in map(self.likeness, notebooks) if each.is_attempt}
        return len(attempted), bool(notebooks)

    def other_week(self, files: Mapping[str, bytes]) -> str:
        """The assignment whose notebook is among these files in place of this one's, if any."""
        notebooks = [file for each in files.items() if (file := File(*each)).is_notebook]
        del notebooks[limits.SUBMISSION_NOTEBOOKS :]
        weeks = [
            other.assignment
            for notebook in filter(None, map(_read, notebooks))
            for other in copy_of(notebook.cells, self._other_notebooks)
            if other.assignment
        ]
        if not weeks or any(self.likeness(file).notebook for file in notebooks):
            return ""
        return weeks[0]

    def code(self, files: Iterable[File]) -> str:
        """All the text in which a support file could be named."""
        texts = [cell.node["source"] for master in self.masters for cell in master.cells]
        for file in files:
            if notebook := _read(file):
                texts += [cell.source for cell in notebook.cells if cell.is_code]
            texts += [file.content.decode(errors="replace")] * file.name.endswith(".py")
        return "\n".join(texts)


def choose_uploads(files: list[File], reader: Reader) -> tuple[list[File], list[File]]:
    """The files that count, under the names that the notebook uses, and those that do not."""
    files = sorted(files, key=lambda file: (-file.upload, file.name))
    notebooks, dropped = _notebooks([file for file in files if file.is_notebook], reader)
    support = [file for file in files if not file.is_notebook]
    if any(file.first_name != file.name for file in support):
        code = reader.code([*notebooks, *support])
        support = [replace(file, name=_name_in(code, file)) for file in support]
    chosen: dict[str, File] = {}
    for file in [*notebooks, *support]:
        if file.is_notebook and file.name.casefold() in chosen:
            file = replace(file, name=f"{file.name[:-6]} ({file.upload}).ipynb")
        if chosen.setdefault(file.name.casefold(), file) is not file:
            dropped.append(file)
    return list(chosen.values()), dropped


def _notebooks(files: list[File], reader: Reader) -> tuple[list[File], list[File]]:
    """Of each of the assignment's notebooks, the latest attempt. `files` has the latest first."""
    if len({file.upload for file in files}) < 2 or len(files) > limits.SUBMISSION_NOTEBOOKS:
        return files, []
    like = {file: reader.likeness(file) for file in files}

    def displaces(one: File, other: File) -> bool:
        a, b = like[one], like[other]
        if b.notebook:
            is_better = (a.is_attempt, one.upload) > (b.is_attempt, other.upload)
            return a.notebook == b.notebook and is_better
        is_again = other.name in (one.name, one.first_name)
        is_mended = not b.is_readable and len(reader.masters) == 1
        is_blank = a.is_readable and not a.is_attempt and not b.is_readable
        return one.upload > other.upload and (is_again or is_mended) and not is_blank

    dropped = [file for file in files if any(displaces(other, file) for other in files)]
    return [file for file in files if file not in dropped], dropped


def _name_in(code: str, file: File) -> str:
    """part-1.csv stays if the code names it, or counts through such names."""
    name, first = PurePosixPath(file.name), PurePosixPath(file.first_name)

    def is_named(path: PurePosixPath) -> bool:
        whole, stem = re.escape(path.name), re.escape(path.stem)
        return bool(re.search(rf"""(?<![\w-]){whole}|["'/]{stem}["']""", code))

    def is_counted(path: PurePosixPath) -> bool:
        start = re.escape(PurePosixPath(_COPY.sub("", path.name, count=1)).stem)
        return bool(_COPY.search(path.name) and re.search(rf"""\b{start}-[{{%"'*?[]""", code))

    if is_named(name) or is_counted(name):
        return file.name
    is_imported = first.suffix == ".py" and re.search(rf"\b{re.escape(first.stem)}\b", code)
    is_used = is_imported or is_named(first) or is_counted(first)
    return file.first_name if is_used else file.name


def _read(file: File) -> Notebook | None:
    if file.is_notebook and len(file.content) <= limits.NOTEBOOK_BYTES:
        with suppress(ValueError):
            return notebook_in(file.content, limits.NOTEBOOK_CELLS)
    return None
