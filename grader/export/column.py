"""Find an assignment's column in a gradebook file, and the points that it is out of."""

import re
from dataclasses import dataclass

from grader.errors import UserError
from grader.roster.classlist import ClassList, maximum_column
from grader.roster.person import squashed, words

_CANVAS = re.compile(r"(?P<title>.*?) ?[(（]\d+[)）]")
_BLACKBOARD = re.compile(
    r"(?P<title>.*?)\s*\[[^\[\]:]*:\s*(?P<most>[\d.,]+)\s*(?P<shown>[^\[\]]*)\](?:\s*\|\s*\d+)?"
)
_NOT_POINTS = ("percentage", "letter", "text", "completeincomplete")


@dataclass(frozen=True)
class Column:
    at: int
    title: str
    maximum: float | None  # None if the file does not say
    decimal_comma: bool = False
    unlocked_at: int | None = None  # Moodle's "Grade can be changed"


def find_column(listing: ClassList, assignment: str, typed: str | None) -> Column:
    header = [listing.cell(listing.sheet.header_at, at) for at in range(len(listing.sheet.header))]
    places = {squashed(heading): at for at, heading in enumerate(header)}
    first, unlocked_at = next(iter(listing.people)), None
    if listing.lms == "Moodle":
        most_at = places.get("maximumgrade") or maximum_column(listing.sheet.rows[first])
        if most_at is None:
            raise UserError(
                f"{listing.sheet.path} has no column Maximum Grade. In Moodle, give the "
                "assignment a grade in points, and download the worksheet again."
            )
        at = places.get("grade", most_at - 1)
        most = next(filter(None, (listing.cell(row, most_at) for row in listing.people)), "")
        unlocked_at = places.get("gradecanbechanged")
    else:
        at, most = _choose(listing, header, assignment, typed), ""
        if listing.points_row is not None:
            most = listing.cell(listing.points_row, at)
        elif parts := _BLACKBOARD.fullmatch(header[at]):
            most = parts["most"]
            if squashed(parts["shown"]) in _NOT_POINTS:
                raise UserError(
                    f"The column {header[at]!r} does not hold points. In Blackboard, have it "
                    "shown as Score, and download it again."
                )
    numbers = [most, *(listing.cell(row, at) for row in listing.people)]
    comma = any(re.fullmatch(r"[\d.]+,\d\d?", text) for text in numbers)
    return Column(at, header[at], _maximum(most, header[at]), comma, unlocked_at)


def _choose(listing: ClassList, header: list[str], assignment: str, typed: str | None) -> int:
    others = {at: h for at, h in enumerate(header) if h and at not in listing.columns.values()}
    parts = {at: _BLACKBOARD.fullmatch(h) or _CANVAS.fullmatch(h) for at, h in others.items()}
    titles = {at: match["title"] for at, match in parts.items() if match}
    if not titles and not listing.lms:
        titles = others
    wanted = words(typed or assignment)
    topic = wanted[1:] if wanted[1:] and wanted[0].isdigit() else wanted  # without "02"

    def is_empty(at: int) -> bool:
        return not any(re.search(r"\d", listing.cell(row, at)) for row in listing.people)

    choices = [
        [at for at, heading in others.items() if heading == typed],
        [at for at, title in titles.items() if squashed(title) == "".join(wanted)],
        [at for at, title in titles.items() if _holds(title, wanted)],
        [at for at, title in titles.items() if _holds(title, topic)],
    ]
    if not typed:
        plain = [at for at, title in titles.items() if squashed(title) in ("grade", "score")]
        only = [at for at in titles if len(titles) == 1 and parts[at]]
        choices.append([at for at in plain or only if is_empty(at)])
    found = next(filter(None, choices), [])
    if len(found) == 1:
        return found[0]
    if not titles:
        raise UserError(
            f"{listing.sheet.path} has no column for grades. Make the assignment in the LMS, "
            "then download the gradebook again."
        )
    listed = "".join(f"\n  {header[at]}" for at in found or titles)
    raise UserError(
        f"{listing.sheet.path} has {'several columns' if found else 'no column'} for "
        f"{typed or assignment}. Name one of these with --column:{listed}"
    )


def _holds(title: str, phrase: list[str]) -> bool:
    return f" {' '.join(phrase)} " in f" {' '.join(words(title))} "


def _maximum(text: str, title: str) -> float | None:
    if not text:
        return None
    if re.fullmatch(r"\d\.\d+E\+\d\d", text):  # Excel's scientific format
        return float(text)
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[., ]\d{3})+(?=[.,]\d\d?$))(?:[.,](\d\d?|\d{4,}))?", text)
    if not parts:
        raise UserError(
            f"The maximum of {title!r} is {text!r}, which is not a number or could be read in "
            "two ways. Write it plainly in the file, as 1000 or 12.5."
        )
    return float(f"{re.sub('[., ]', '', parts[1])}.{parts[2] or 0}")
