"""Work out which of a student's cells is which cell of the assignment."""

import difflib
from collections import defaultdict
from functools import lru_cache

from grader.course.master import Master, MasterCell
from grader.rebuild.names import defined, used
from grader.rebuild.reading import Written

ALIKE = 0.6  # how similar an edited cell must be to the original, from 0 to 1


def same_text(first: str, second: str) -> bool:
    return first == second or first.split() == second.split()


@lru_cache(maxsize=1024)
def answer_names(master: Master, place: int) -> frozenset[str]:
    """What the answer in cell `place` has to define: the names that later cells rely on."""
    cell = master.cells[place]
    if not (cell.is_answer and cell.is_code):
        return frozenset()
    later = (each for each in master.cells[place + 1 :] if each.is_test)
    wanted = frozenset().union(*(used(each.node["source"]) for each in later))
    given = (each for each in master.cells[:place] if each.is_code)
    new = defined(cell.model).difference(*(defined(each.model) for each in given))
    return (new & wanted) or (defined(cell.model) & wanted) or defined(cell.released)


def identify(master: Master, cells: list[Written]) -> dict[int, list[Written]]:
    """For each place in the master, the student's copies of that cell, in the student's order."""
    by_name = {cell.name: place for place, cell in enumerate(master.cells) if cell.name}
    by_id = {cell.node.get("id"): place for place, cell in enumerate(master.cells)}
    copies: dict[int, list[Written]] = defaultdict(list)
    unknown: list[Written] = []
    for cell in cells:
        place = by_name.get(cell.grade_id) if cell.grade_id else by_id.get(cell.cell_id or "?")
        (unknown if place is None else copies[place]).append(cell)

    # With no metadata left, a cell is known by its text, or failing that by a likeness of it.
    by_text = defaultdict(list)
    for place, given in enumerate(master.cells):
        if place not in copies:
            by_text[tuple(given.released.split())].append(place)
    for cell in list(unknown):
        places = by_text.get(tuple(cell.source.split()), [])
        # Blank answers all read the same, so only their position can tell them apart.
        if places and not master.cells[places[0]].is_answer and not cell.grade_id:
            copies[places.pop(0)].append(cell)
            unknown.remove(cell)
    for place, given in enumerate(master.cells):
        if place not in copies and not given.is_answer and unknown:
            between = cells_around(place, copies, cells)
            alike = [cell for cell in between if cell in unknown and _alike(cell, given)]
            if alike:
                copies[place].append(alike[0])
                unknown.remove(alike[0])
    return dict(copies)


def cells_around(
    place: int, copies: dict[int, list[Written]], cells: list[Written]
) -> list[Written]:
    """The student's cells between the known neighbours of `place`."""
    before = max((other for other in copies if other < place), default=None)
    after = min((other for other in copies if other > place), default=None)
    start = 0 if before is None else cells.index(copies[before][0]) + 1
    return cells[start : None if after is None else cells.index(copies[after][-1])]


def resemblance(master: Master, cells: list[Written]) -> float:
    """How surely these cells are a copy of this notebook: at least 0.5 if they are."""
    texts = {tuple(cell.source.split()) for cell in cells}
    given = [cell for cell in master.cells if not cell.is_answer and cell.released.strip()]
    by_text = sum(tuple(cell.released.split()) in texts for cell in given) / max(len(given), 1)
    if by_text >= 0.9:
        return 1 + by_text
    wanted = frozenset().union(*(answer_names(master, at) for at in range(len(master.cells))))
    written = frozenset().union(*(defined(cell.source) for cell in cells))
    ids = {cell.grade_id for cell in cells} - {""}
    by_id = len(ids & {cell.name for cell in master.cells}) / max(len(ids), 1)
    if not wanted:
        return max(by_text, by_id)
    by_name = len(wanted & written) / len(wanted)
    # Other weeks share a header and ids such as "q1", and may reuse a function or two.
    if by_name and (not ids or by_id >= 0.5):
        return 0.5 + (by_name + by_text) / 2
    return by_name if by_name >= 0.75 else by_text * (0.7 if by_id >= 0.5 or not ids else 0.5)


def _alike(cell: Written, given: MasterCell) -> bool:
    if (cell.cell_type == "code") != given.is_code or cell.grade_id:
        return False
    matcher = difflib.SequenceMatcher(None, cell.source.split()[:500], given.released.split()[:500])
    return matcher.ratio() >= ALIKE
