"""What grading one submission found."""

from dataclasses import dataclass, field
from typing import Any

from grader.record.result import Item


@dataclass
class Graded:
    unreadable: str = ""  # the cause, if there was nothing that could be graded
    work: str = ""  # a digest of the files that were graded
    blank_answers: list[str] = field(default_factory=list)  # as "notebook/cell"
    items: list[Item] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # a digest of the work behind each item
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    autograded: dict[str, str] = field(default_factory=dict)  # for the marker: .ipynb text by name
    shown: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # cells for the student


def key_of(item: Item) -> str:
    return f"{item.notebook}/{item.cell}"
