"""Write the feedback pages. A page is made again only when something on it has changed."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.basics.files import write_whole
from grader.course.folder import FOR_THE_GROUP, Course
from grader.course.result import MISSING, NOT_GRADED, Result
from grader.grading.cores import meanwhile
from grader.grading.record.store import Store
from grader.markup import typeset
from grader.markup.allowance import Allowance
from grader.pages.pictures import given_pictures
from grader.pages.templates import templates

PAGES_WORTH_A_PROCESS = 40


@contextmanager
def writing_feedback(course: Course, assignment: str, results: list[Result]) -> Iterator[None]:
    """The pages are there by the end of the block. Other cores write them while it runs."""
    store = Store(course, assignment)
    written, digests, outdated = store.read("feedback") or {}, {}, []
    pictures = given_pictures(course, assignment)
    store.write("feedback", dict.fromkeys(written))  # if this run is killed, none is up to date
    # nbgrader's exchange looks for a page by the name of each notebook.
    names = [f"{path.stem}.html" for path in course.source(assignment).glob("[!.]*.ipynb")]

    def places_of(student: str) -> tuple[list[Path], list[Path]]:
        """Whatever else is in this folder is the instructor's, and stays."""
        paths = [course.feedback(assignment, student) / name for name in names]
        return paths, [path.parent / FOR_THE_GROUP / path.name for path in paths]

    def write(result: Result) -> None:
        student = result.student_id
        shown = result.items and store.read(f"shown/{result.work_of or student}") or {}
        for each, places in zip((result, result.shared), places_of(student), strict=True):
            page = render(assignment, each, shown, pictures) if each else ""
            for path in places:
                write_whole(path, page) if page else path.unlink(missing_ok=True)

    for result in results:
        paths, shared = places_of(student := result.student_id)
        if result.status in (MISSING, NOT_GRADED):
            for path in paths + shared if student in written else ():
                path.unlink(missing_ok=True)
            continue
        digests[student] = hashlib.sha256(ascii(result).encode()).hexdigest()
        wanted = paths + shared if result.shared else paths
        if written.get(student) != digests[student] or not all(map(Path.exists, wanted)):
            outdated.append(result)
    with meanwhile(write, outdated, PAGES_WORTH_A_PROCESS):
        yield
    store.write("feedback", digests)


def render(
    assignment: str,
    result: Result,
    notebooks: dict[str, list[dict[str, object]]],
    pictures: typeset.Pictures | None = None,
) -> str:
    template = templates(Path(__file__).parent).get_template("page.html")
    has_fault = any(item.automatic and item.fault for item in result.items)
    return template.render(
        is_setback=lambda output: has_fault and _is_failure(output),
        assignment=assignment,
        result=result,
        notebooks=notebooks,
        items={(item.notebook, item.cell): item for item in result.items},
        pictures=pictures or {},
        allowance=Allowance(),
    )


def _is_failure(output: dict[str, str]) -> bool:
    """An error, or what `when_ready` says in place of one."""
    return output["kind"] == "error" or output["text"].startswith("This cell uses your answers")
