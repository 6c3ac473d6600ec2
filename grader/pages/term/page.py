"""Write reports/term.html."""

import os
import statistics
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from grader.basics.files import write_whole
from grader.course.folder import Course
from grader.course.person import words
from grader.course.result import EXCUSED, MISSING, NOT_GRADED, Result
from grader.course.weighting import Weighting
from grader.grading.record.students import read_students
from grader.grading.totals import Part, Total
from grader.pages.templates import templates
from grader.pages.term.progress import is_still_open, percent_of

_ANY = "STUDENT0ID"


@dataclass
class Week:
    part: Part
    label: str  # short enough to head a narrow column
    share: float  # of the total, in percent, before any drop
    median: float | None
    missing: int
    excused: int
    waiting: int


@dataclass
class Score:
    text: str
    kind: str
    title: str
    link: str


def term_path(course: Course) -> Path:
    is_taken = "term" in map(str.lower, course.assignments())
    return course.root / "reports" / ("whole-term.html" if is_taken else "term.html")


def write_term(
    course: Course,
    everyone: list[Total],
    parts: list[Part],
    weighting: Weighting,
    behind: list[tuple[Total, str]],
) -> None:
    path = term_path(course)

    @cache
    def pattern(assignment: str) -> str:
        notebook = min(course.source(assignment).glob("[!.]*.ipynb")).stem
        page = course.feedback(assignment, _ANY) / f"{notebook}.html"
        return quote(os.path.relpath(page, path.parent).replace(os.sep, "/"), errors="replace")

    def cell(total: Total, assignment: str) -> Score:
        result = total.results[assignment]
        text, kind, title = _shown(result, weighting.behind_below)
        if assignment in total.dropped:
            kind, title = f"{kind} dropped", f"{title}; dropped"
        has_page = kind != "waiting" or result.items
        link = pattern(assignment).replace(_ANY, quote(total.student_id, errors="replace"))
        return Score(text, kind, title, link if has_page and result.status != MISSING else "")

    known = [each.percent for each in everyone if each.percent is not None]
    counts = [0] * 10
    for percent in known:
        counts[min(9, int(percent // 10))] += 1
    emails = {p.id: p.keys["email"] for p in read_students(course) if "email" in p.keys}
    html = (
        templates(Path(__file__).parent)
        .get_template("term.html")
        .render(
            students=sorted(everyone, key=lambda t: words(t.name or t.student_id)[::-1]),
            weeks=_weeks(everyone, parts),
            weighting=weighting,
            behind=behind,
            addresses=[emails[t.student_id] for t, _ in behind if t.student_id in emails],
            decided=[(t, a, r) for t in everyone for a, r in t.results.items() if r.decision],
            median=statistics.median(known) if known else None,
            counts=counts,
            cell=cell,
            line=_line,
        )
    )
    write_whole(path, html)


def _shown(result: Result, below: float) -> tuple[str, str, str]:
    """A cell's text, its kind, and the words behind it."""
    if result.status == EXCUSED:
        return "EX", "excused", f"excused: {result.reason}"
    if result.status == MISSING:
        return ("–", "excused", "not due yet") if is_still_open(result) else ("M", "low", MISSING)
    if result.score is None:
        return "…", "waiting", result.status or NOT_GRADED
    percent = percent_of(result)
    details = [f"{result.score:g} of {result.max_score:g}", result.late, result.decision]
    text = f"+{result.score:g}" if percent is None else f"{percent:.0f}"
    kind = "low" if percent is not None and percent < below else ""
    return (
        text + "*" * bool(result.decision),
        kind + " late" * bool(result.late),
        "; ".join(filter(None, details)),
    )


def _line(total: Total) -> str:
    """The points of a line through the student's percentages, 100 wide and 20 high."""
    step, points = 100 / max(1, len(total.results) - 1), []
    for at, result in enumerate(total.results.values()):
        is_missed = result.status == MISSING and not is_still_open(result)
        if (percent := 0.0 if is_missed else percent_of(result)) is not None:
            points.append(f"{at * step:.0f},{20 - min(percent, 100) / 5:.0f}")
    return " ".join(points * 2 if len(points) == 1 else points)


def _weeks(everyone: list[Total], parts: list[Part]) -> list[Week]:
    starts = [part.assignment.partition("-")[0] for part in parts]
    is_short = len(set(starts)) == len(starts) and max(map(len, starts)) <= 5
    categories = {part.category for part in parts if part.counts and part.weight}
    weeks = []
    for at, part in enumerate(parts):
        results = [total.results[part.assignment] for total in everyone]
        known = [percent for each in results if (percent := percent_of(each)) is not None]
        within = sum(each.weight for each in parts if each.category == part.category)
        share = part.counts and part.weight and part.weight / within * part.category.weight
        missing, excused = (sum(r.status == each for r in results) for each in (MISSING, EXCUSED))
        weeks.append(
            Week(
                part,
                starts[at] if is_short else str(at + 1),
                share and 100 * share / sum(each.weight for each in categories),
                statistics.median(known) if known else None,
                missing,
                excused,
                sum(each.score is None for each in results) - missing - excused,
            )
        )
    return weeks
