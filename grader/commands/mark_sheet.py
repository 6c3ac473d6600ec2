"""Marks out to a spreadsheet and back, under the desk's rule: none is saved over a changed one."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.basics.errors import UserError
from grader.basics.files import write_whole
from grader.commands.publish import publish
from grader.grading.record.entries import Entry, Mark, digest
from grader.grading.record.saving import Action, Conflict, describe, writing
from grader.lms.cells import as_csv, as_text
from grader.lms.roster.sheet import read_sheet
from grader.pages.marking import typed
from grader.pages.marking.desk import LOOK, NOT_CURRENT, Desk, Visit
from grader.pages.marking.views import names_of

TYPED = ("score", "extra_credit", "comment", "flag")
COLUMNS = ("question", "student", "answer", "maximum", *TYPED, "key")
_GUARD = re.compile(r"""(?<![^\s,;|])'(?=[\s"]*[=+\-@＝＋－＠])""")  # as lms.cells adds it

Values = tuple[float | None, float, str, str]  # of the columns in TYPED


@dataclass
class Imported:
    saved: int = 0
    refused: list[str] = field(default_factory=list)


def write_sheet(desk: Desk, assignment: str, path: Path) -> int:
    """A row for each answer that is marked by hand or needs a look. Returns how many."""
    if path.suffix.lower() != ".csv":
        raise UserError(f"The sheet is written as CSV, so call it {path.with_suffix('.csv').name}.")
    if path.exists():
        raise UserError(f"{path} exists, and may hold marks. Give another name, or delete it.")
    visit = Visit(desk, assignment, "")
    by_hand = [id for id, question in visit.questions.items() if not question.automatic]
    entries = [entry for id in by_hand for entry in visit.queue(id)]
    entries += [entry for entry in visit.queue(LOOK) if entry.question.automatic]
    rows: list[tuple[object, ...]] = [COLUMNS]
    for entry, name in zip(entries, names_of(visit, entries), strict=True):
        score, extra, *words = values = _values(entry)
        key = f"k-{entry.row.id}-{entry.stamp}-{digest(values)}"
        about = entry.question.name, name, visit.text_of(entry), entry.row.max_score
        rows.append((*about, score, extra or None, *words, key))
    write_whole(path, "\ufeff".encode() + as_csv(rows).encode(errors="replace"))  # for Excel
    return len(entries)


def read_marks(desk: Desk, assignment: str, path: Path, marker: str) -> Imported:
    """Save each row in which something was typed, unless its mark or answer changed meanwhile."""
    sheet = read_sheet(path, lambda rows, at: 1 + len(set(rows[at]) & set(COLUMNS)))
    if lacking := [name for name in (*TYPED, "key") if name not in sheet.header]:
        raise UserError(f"{path} lacks the columns {', '.join(lacking)}. Make it with --to-sheet.")
    visit, outcome = Visit(desk, assignment, marker), Imported()
    with writing(visit.db):
        action = visit.begin()
        for number, cells in enumerate(sheet.rows[sheet.header_at + 1 :], sheet.header_at + 2):
            row = dict.fromkeys(COLUMNS, "") | dict(zip(sheet.header, cells, strict=False))
            try:
                if any(cells):
                    _save(visit, action, row)
            except UserError as error:
                outcome.refused.append(f"Row {number}: {error}")
    outcome.saved = action.changed
    desk.book.close()
    publish(desk.course, assignment)
    return outcome


def _save(visit: Visit, action: Action, row: dict[str, str]) -> None:
    if not (key := re.fullmatch(r"k-(\w+)-([\w.]+)-(\w+)", row["key"].strip())):
        raise UserError("Its key is missing or damaged.")
    id, seen, as_written = key.groups()
    numbers = typed.number(row["score"]), typed.number(row["extra_credit"]) or 0.0
    score, extra, comment, flag = values = _plain(*numbers, row["comment"], row["flag"])
    if digest(values) == as_written:
        return
    entry = visit.entry(id)
    question, mark, now = entry.question, entry.mark, _values(entry)
    if not visit.pile.is_current(entry):
        raise UserError(NOT_CURRENT)
    if score != now[0]:
        mark = replace(mark, score=score, by_rubric=False)
    if extra != now[1]:
        mark = replace(mark, extra=extra - question.points_of(mark.ticked, bonus=True))
    mark = replace(mark, comment=mark.comment if comment == now[2] else comment)
    mark = replace(mark, flag=mark.flag if flag == now[3] else flag)
    try:
        visit.give(action, entry, seen, mark, settle=score is not None and score != now[0])
    except Conflict as conflict:
        both = f"On record: {_told(entry, entry.mark)}. In the sheet: {_told(entry, mark)}."
        raise UserError(f"{conflict} {both}") from None


def _values(entry: Entry) -> Values:
    """A mark that waits to be given again is left blank, so that typing it is a decision."""
    row, mark = entry.row, entry.mark
    score = None if entry.item.needs_marking else row.manual_score
    return _plain(score, row.extra_credit or 0.0, as_text(mark.comment), as_text(mark.flag))


def _plain(score: float | None, extra: float, comment: str, flag: str) -> Values:
    """The same before and after a spreadsheet program has saved them."""
    comment, flag = (typed.text(_GUARD.sub("", text)) for text in (comment, flag))
    return None if score is None else round(score, 6), round(extra, 6), comment, flag


def _told(entry: Entry, mark: Mark) -> str:
    said = describe(entry.question, mark, entry.row.auto_score)
    return f"{said} (“{mark.comment[:200]}”)" if mark.comment else said
