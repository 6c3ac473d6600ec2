"""The course's other notebooks, which a student may hand in by mistake."""

from contextlib import suppress

from grader.course.folder import Course
from grader.grading.rebuild.handed_in import Unreadable
from grader.grading.rebuild.resemblance import OtherNotebook


def other_notebooks(course: Course, assignment: str) -> list[OtherNotebook]:
    """The other weeks' assignments, and the reading that goes out with an assignment."""
    reading = [*course.root.glob("lessons/*.ipynb"), *course.root.glob("refreshers/*.ipynb")]
    found = [(path, path, "") for path in reading]
    for name in set(course.assignments()) - {assignment}:
        released = course.release(name).glob("*.ipynb")
        found += [(path, course.source(name) / path.name, name) for path in released]
    others = []
    for given, source, name in found:
        with suppress(Unreadable, OSError):  # a fault in another notebook must not stop this one
            others.append(OtherNotebook.read(given, source, name))
    return others
