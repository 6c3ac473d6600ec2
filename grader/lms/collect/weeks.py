"""Another week's download would replace everyone's work, so it is looked for."""

from pathlib import Path
from statistics import mode

from grader.basics.errors import UserError
from grader.course.folder import Course
from grader.lms.collect.attempts import Reader
from grader.lms.collect.handin import Collected, HandIn
from grader.lms.collect.plain import title_pattern
from grader.lms.collect.unpack import Unpacker

SAMPLE = 15  # hand-ins whose notebooks are opened; up to twice as many


def titles_of(course: Course, assignment: str) -> list[str]:
    return [assignment, *(path.stem for path in course.source(assignment).glob("*.ipynb"))]


def refuse_another_week(
    course: Course, assignment: str, hand_ins: list[HandIn], download: Path
) -> None:
    for sign, find in (("is named after", _by_name), ("is a copy of", _by_content)):
        if other := find(course, assignment, hand_ins):
            raise UserError(
                f"Nothing was collected: most of the work in {download} {sign} {other}, "
                f"not {assignment}. Is it that assignment's download?"
            )


def _by_name(course: Course, assignment: str, hand_ins: list[HandIn]) -> str:
    names = ["/".join(file.path.name for file in hand_in.files) for hand_in in hand_ins]
    ours = title_pattern(titles_of(course, assignment))
    unlike = [name for name in names if not ours.search(name)]
    for other in course.assignments():
        theirs = title_pattern(titles_of(course, other))
        if 2 * sum(bool(theirs.search(name)) for name in unlike) > len(names):
            return other
    return ""


def _by_content(course: Course, assignment: str, hand_ins: list[HandIn]) -> str:
    reader, sample = Reader(course, assignment), hand_ins[:: len(hand_ins) // SAMPLE or 1]
    weeks = [
        reader.other_week(Unpacker(Collected(), each.receipt.source).read(each.files))
        for each in sample
    ]
    return mode(weeks) if 2 * weeks.count(mode(weeks)) > len(weeks) else ""
