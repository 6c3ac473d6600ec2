"""Digests that tell whether anything behind a grade has changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from grader.grading.task import Task
from grader.rebuild.handed_in import files_in
from grader.rebuild.reading import Unreadable

_HOME = Path(__file__).parents[2]
_DECIDING_CODE = ("exercises", "grading", "judge", "rebuild", "run")


def basis_digest(task: Task, confined: bool) -> str:
    """Of the source, its support files, the checks, the limits and the seed."""
    folders = [_HOME / "grader" / name for name in _DECIDING_CODE]
    folders += [_HOME / "lsqlib", task.root / "exercises"]
    code = [(path.name, path) for folder in folders for path in sorted(folder.glob("*.py"))]
    # nbformat invents new ids at each reading of a notebook that has none.
    cells = [
        (master.name, cell.node | {"id": ""}, cell.released, cell.model)
        for master in task.masters
        for cell in master.cells
    ]
    settings = repr((cells, task.seed, task.limits, task.editable_files, confined))
    return _digest([*code, *task.support_files.items(), *task.hidden_files.items()], settings)


def work_digest(folder: Path) -> str:
    """Of a student's files. A timestamp is left out: it changes the penalty, not the points."""
    try:
        return _digest(sorted(files_in(folder).items()))
    except (Unreadable, OSError) as cause:
        return str(cause)


def _digest(files: Iterable[tuple[str, Path]], text: str = "") -> str:
    whole = hashlib.sha256(text.encode())
    for name, path in files:
        with path.open("rb") as file:
            whole.update(ascii(name).encode() + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:32]
