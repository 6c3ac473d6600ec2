"""Where the course's notebooks are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
NOTEBOOKS = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
LESSONS = NOTEBOOKS / "lessons"
ASSIGNMENTS = NOTEBOOKS / "assignments"


def source_of(chapter: str) -> Path:
    """A chapter's assignment, with its model answers."""
    return ASSIGNMENTS / chapter / f"{chapter}.ipynb"
