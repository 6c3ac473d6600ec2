"""The written answers, by question."""

import re
import statistics
from collections import defaultdict
from dataclasses import dataclass

from markupsafe import Markup

from grader.checks.diagnose import NOT_ATTEMPTED
from grader.course.result import Result
from grader.markup import typeset
from grader.markup.allowance import Allowance
from grader.pages.report.exercises import Work, work_by_cell

EXCERPT = 3000  # characters of one answer; the marking desk has the rest
TYPESET = 1_500_000  # characters of all answers together; the rest are shown as typed
_PICTURE = re.compile(r"!\[[^\[\]]*\]\((?:attachment|data):[^()]*\)?")


@dataclass
class Answer:
    html: Markup
    is_cut: bool
    work: Work  # of all who wrote these same words


@dataclass
class WrittenAnswers:
    title: str
    text: str
    max_points: float
    answers: list[Answer]
    unmarked: int
    blank: int
    mean: float | None  # of the answers that have been marked


def questions(results: list[Result], code_cells: set[tuple[str, str]]) -> list[WrittenAnswers]:
    cells = work_by_cell(results, automatic=False)
    return [
        _question(title, work, code_cells, Allowance(TYPESET // len(cells)))
        for title, work in cells.items()
    ]


def _question(
    title: str, work: Work, code_cells: set[tuple[str, str]], allowance: Allowance
) -> WrittenAnswers:
    first = work[0][1]
    is_code = (first.notebook, first.cell) in code_cells
    alike: dict[str, Work] = defaultdict(list)
    for result, item in work:
        if item.answer:
            alike[" ".join(item.answer.split())].append((result, item))
    answers = []
    for same in sorted(alike.values(), key=len, reverse=True):
        text = _PICTURE.sub("*(a picture)*", same[0][1].answer)
        excerpt = text[:EXCERPT]
        render = typeset.code if is_code else typeset.markdown
        html = render(excerpt) if allowance.covers(excerpt) else typeset.as_typed(excerpt)
        answers.append(Answer(html, len(text) > EXCERPT, same))
    given = [item for _, item in work if item.fault != NOT_ATTEMPTED]
    marks = [item.points or 0.0 for item in given if not item.needs_marking]
    unmarked = sum(item.needs_marking for _, item in work)
    mean = statistics.mean(marks) if marks else None
    blank = len(work) - len(given)
    return WrittenAnswers(title, first.question, first.max_points, answers, unmarked, blank, mean)
