"""What `lsq release` hands out besides the assignment: the kit, and notebooks that load it."""

import inspect
import json
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from grader.basics.files import write_whole
from grader.checks.notebook import FIRST_CELL_BEGINS, FIRST_CELL_ENDS
from grader.commands.kit import first_cell
from grader.commands.kit.wheel import NAME, build_wheel
from grader.course.master import Node

FOLDER = "kit"
CELL_ID = "lsq-start"
_LINK = re.compile(r"\[(?P<words>[^][]*)\]\((?P<path>[\w./-]+\.ipynb)(?P<heading>[^()]*)\)")


def with_first_cell(notebook: Node, package: str = "", files: Iterable[str] = ()) -> Node:
    """The notebook, headed by the cell that loads the kit. `files` must travel with it."""
    beside = [name for name in files if "/" not in name]  # Colab's upload makes no folders
    call = f"_start_course({f'{NAME}-{build_wheel().version}'!r}, {package!r}, {beside!r})"
    cell: Node = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {
            "cellView": "form",  # Colab and JupyterLab each show the first line alone
            "jupyter": {"source_hidden": True},
            "deletable": False,
            "editable": False,
        },
        "outputs": [],
        "source": f"{FIRST_CELL_BEGINS}\n{_code()}\n\n{call}\n{FIRST_CELL_ENDS}",
    }
    if notebook["nbformat_minor"] >= 5:  # cells had no ids before
        cell["id"] = CELL_ID
    return notebook | {"cells": [cell, *notebook["cells"]]}


def write_kit(root: Path, assignment: str, package: str) -> list[str]:
    """Write the wheel, and the assignment's lessons with a first cell. Returns their names."""
    wheel = build_wheel()
    files = {wheel.name: wheel.content} | {
        _name_of(path): lesson
        for path in _lessons(root, assignment)
        if (lesson := _lesson(path, package))
    }
    for name, content in files.items():
        path = root / FOLDER / name
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)
    for older in (root / FOLDER).glob(f"{NAME}-*.whl"):
        if older.name != wheel.name:
            older.unlink()
    return list(files)


def notes_on(package: str) -> list[str]:
    """For the instructor, if `package` is the address of an earlier kit."""
    name = build_wheel().name
    is_stale = f"{NAME}-" in package and name not in package
    return [f"`package` in lsq.toml names another kit. Put {name} there instead."] * is_stale


def _lessons(root: Path, assignment: str) -> list[Path]:
    """The one of its name, its further parts such as 06b, and the refreshers that they link."""
    if not (root / "lessons" / f"{assignment}.ipynb").exists():
        return []
    number = assignment.partition("-")[0]
    parts = root.glob(f"lessons/{number}[a-z]-*.ipynb") if number.isdigit() else ()
    lessons = [root / "lessons" / f"{assignment}.ipynb", *sorted(parts)]
    text = b"".join(path.read_bytes() for path in lessons)
    refreshers = sorted(root.glob("refreshers/*.ipynb"))
    return lessons + [path for path in refreshers if f"refreshers/{path.name}".encode() in text]


def _lesson(path: Path, package: str) -> bytes:
    """Empty if it cannot be read, or has an answer to hide."""
    try:
        notebook = json.loads(text := path.read_bytes())
        if b"BEGIN SOLUTION" in text:
            return b""
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = _relinked("".join(cell["source"]), path.parent)
        return json.dumps(with_first_cell(notebook, package), indent=1).encode() + b"\n"
    except (ValueError, LookupError, TypeError):
        return b""


def _name_of(notebook: Path) -> str:
    """As a student gets it, all in one folder. Empty if it is not handed out."""
    if notebook.parent.name in ("lessons", "refreshers"):
        return f"{notebook.parent.name.removesuffix('s')}-{notebook.name}"
    return notebook.name if notebook.parent.name == notebook.stem else ""  # an assignment


def _relinked(text: str, folder: Path) -> str:
    def anew(link: re.Match[str]) -> str:
        name = _name_of(Path(os.path.normpath(folder / link["path"])))
        return f"[{link['words']}]({name}{link['heading']})" if name else link["words"]

    return _LINK.sub(anew, text)


@cache
def _code() -> str:
    return inspect.getsource(first_cell._start_course)
