"""source/ → release/: an assignment as students get it."""

import shutil

import nbformat

from grader.course.folder import Course
from grader.course.install_note import with_install_note
from grader.course.leaks import refuse_leaks, withheld_files
from grader.course.prepare import masters_of
from grader.course.settings import read_settings
from grader.files import replacing, write_whole
from grader.record.structure import record_structure


def release(course: Course, assignment: str) -> dict[str, str]:
    """Release an assignment, or change nothing. Returns the files kept back, with the reasons."""
    with course.lock():
        package = read_settings(course.root).package
        masters = masters_of(course, assignment)
        refuse_leaks(masters)
        support = course.support_files(assignment)
        withheld = withheld_files(support, masters)
        with replacing(course.release(assignment)) as draft:
            for name in support.keys() - withheld.keys():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(support[name], draft / name)
            for master in masters:
                notebook = nbformat.from_dict(with_install_note(master, package))
                write_whole(draft / f"{master.name}.ipynb", nbformat.writes(notebook) + "\n")
            record_structure(course, assignment, masters)  # last, as it cannot be undone
    return withheld
