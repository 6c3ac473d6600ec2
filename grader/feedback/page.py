"""Write the feedback pages. A page is made again only when something on it has changed."""

import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.course.folder import Course
from grader.feedback import markup
from grader.feedback.allowance import Allowance
from grader.feedback.pictures import given_pictures
from grader.files import write_whole
from grader.record.result import MISSING, NOT_GRADED, Result
from grader.record.store import Store


@cache
def templates(*folders: Path) -> Environment:
    """Templates from `folders`, which may extend base.html and use these filters."""
    loader = FileSystemLoader([*folders, Path(__file__).parent])
    environment = Environment(
        loader=loader,
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"markdown": markup.markdown, "code": markup.code, "note": markup.note}
    environment.filters |= {"attached": markup.attached, "points": points, "counted": counted}
    environment.filters["as_typed"] = markup.as_typed
    environment.globals["code_style"] = markup.CODE_STYLE
    return environment


def points(number: float) -> str:
    return f"{round(number, 2):,g}"


def counted(number: float, noun: str) -> str:
    return f"{points(number)} {noun}{'s' * (number != 1)}"


def write_feedback(course: Course, assignment: str, results: list[Result]) -> None:
    store = Store(course, assignment)
    written, digests = store.read("feedback") or {}, {}
    pictures = given_pictures(course, assignment)
    store.write("feedback", dict.fromkeys(written))  # if this run is killed, none is up to date
    # nbgrader's exchange looks for a page by the name of each notebook.
    names = [f"{path.stem}.html" for path in course.source(assignment).glob("[!.]*.ipynb")]
    for result in results:
        student = result.student_id
        # Whatever else is in this folder is the instructor's, and stays.
        paths = [course.feedback(assignment, student) / name for name in names]
        found = None if result.status in (MISSING, NOT_GRADED) else store.findings(student)
        if found is None:
            for path in paths if student in written else ():
                path.unlink(missing_ok=True)
            continue
        digest = hashlib.sha256(ascii((result, found.basis, found.work)).encode()).hexdigest()
        digests[student] = digest
        if written.get(student) != digest or not all(map(Path.exists, paths)):
            page = render(assignment, result, store.read(f"shown/{student}") or {}, pictures)
            for path in paths:
                write_whole(path, page)
    store.write("feedback", digests)


def render(
    assignment: str,
    result: Result,
    notebooks: dict[str, list[dict[str, object]]],
    pictures: markup.Pictures | None = None,
) -> str:
    template = templates().get_template("page.html")
    return template.render(
        assignment=assignment,
        result=result,
        notebooks=notebooks,
        items={(item.notebook, item.cell): item for item in result.items},
        pictures=pictures or {},
        allowance=Allowance(),
    )
