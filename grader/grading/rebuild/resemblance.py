"""Tell which of the assignment's notebooks a file is a copy of, if any.

Weeks often share a header, ids such as "q1" and even a function's name, so no one sign will do.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grader.checks.names import defined
from grader.checks.notebook import Cell
from grader.course.master import Master
from grader.grading.rebuild.handed_in import read_notebook
from grader.grading.rebuild.places import all_answer_names

Texts = frozenset[str]
# The class kit changes these links.
_LINK = re.compile(r"\[([^][]*)\]\([\w./-]++(?<=\.ipynb)[^][()]*\)")


@dataclass(frozen=True)
class OtherNotebook:
    """A lesson, or a released notebook of another assignment, which may be handed in by mistake."""

    texts: Texts
    words: frozenset[str]  # of its code, the model answers and hidden tests too
    assignment: str  # none for a lesson, in which whatever was added may be this week's work

    @classmethod
    def read(cls, released: Path, source: Path, assignment: str = "") -> "OtherNotebook":
        cells = {path: read_notebook(path).cells for path in {released, source}}
        texts = _texts(cell.source for cell in cells[released])
        code = "\n".join(cell.source for cell in cells[source] if cell.is_code)
        return cls(texts, frozenset(re.findall(r"\w+", code)), assignment)


def whose_notebook(
    cells: list[Cell], stem: str, masters: list[Master], others: Sequence[OtherNotebook]
) -> Master | None:
    """The closest of `masters`. The file's name, `stem`, only settles a tie."""
    texts = _texts(cell.source for cell in cells)
    scores = {master: _resemblance(master, cells, texts) for master in masters}
    master = max(masters, key=lambda each: (scores[each], each.name == stem))
    if scores[master] < 0.5 or any(_is_rather(other, master, cells, texts) for other in others):
        return None
    return master


def copy_of(cells: list[Cell], others: Sequence[OtherNotebook]) -> list[OtherNotebook]:
    """Those of `others` that a foreign notebook may be a copy of, the closest first."""
    texts = _texts(cell.source for cell in cells)
    known = [other for other in others if _share(other.texts, texts) >= 0.5]
    return sorted(known, key=lambda other: (-_share(other.texts, texts), other.assignment))


def possible_work(cells: list[Cell], others: Sequence[OtherNotebook]) -> list[Cell]:
    """Those cells of a foreign notebook that may hold work for this assignment."""
    known = copy_of(cells, others)
    if any(other.assignment for other in known):
        return []
    given = frozenset[str]().union(*(other.texts for other in known))
    return [cell for cell in cells if _texts([cell.source]) - given]


def _resemblance(master: Master, cells: list[Cell], texts: Texts) -> float:
    """How surely these cells are a copy of this notebook: at least 0.5 if they are."""
    ids = {cell.name for cell in cells} - {""}
    by_id = _share(ids, {cell.name for cell in master.cells})
    given = _given_texts(master)
    by_text = _share(given, texts) if given else by_id
    if by_text == 1:
        return 2
    wanted = all_answer_names(master)
    if not wanted:
        return max(by_text, by_id)
    by_name = _share(wanted, _defined_in(cells))
    ids_agree = by_id >= 0.5 or not ids
    if by_name and ids_agree:
        return 0.5 + (by_name + by_text) / 2
    if by_name >= 0.75:
        return by_name
    if not by_name and _has_other_tests(master, ids, texts):
        return 0
    # With hardly an answer to go by, most of the instructor's text must be there.
    return by_text if by_text >= (0.7 if ids_agree else 0.9) else 0


@lru_cache(maxsize=64)
def _given_texts(master: Master) -> Texts:
    return _texts(cell.released for cell in master.cells if not cell.is_answer)


@lru_cache(maxsize=64)
def _released_texts(master: Master) -> Texts:
    return _texts(cell.released for cell in master.cells)


def _has_other_tests(master: Master, ids: set[str], texts: Texts) -> bool:
    tests = [cell for cell in master.cells if cell.is_test and cell.released.strip()]
    has_their_ids = any(test.name in ids for test in tests)
    return has_their_ids and not texts & _texts(test.released for test in tests)


def _is_rather(other: OtherNotebook, master: Master, cells: list[Cell], texts: Texts) -> bool:
    """Whether, where the two notebooks differ, these cells follow the other one."""
    if not texts & other.texts:
        return False
    ours = _released_texts(master)
    if _share(other.texts - ours, texts) < 0.5 or texts & (ours - other.texts):
        return False
    # Some students write this week's answers into last week's file.
    return all_answer_names(master) & _defined_in(cells) <= other.words


def _texts(sources: Iterable[str]) -> Texts:
    bare = (_LINK.sub(r"\1", each) if ".ipynb" in each else each for each in sources)
    return frozenset(" ".join(source.split()) for source in bare) - {""}


def _defined_in(cells: list[Cell]) -> set[str]:
    return {name for cell in cells if cell.is_code for name in defined(cell.source)}


def _share(these: Texts | set[str], among: Texts | set[str]) -> float:
    return len(these & among) / max(len(these), 1)
