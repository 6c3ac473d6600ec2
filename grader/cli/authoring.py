"""The instructor's commands before any work arrives."""

import os
from pathlib import Path
from typing import Annotated

import typer

Assignment = Annotated[
    str | None, typer.Argument(help="Its name or number, such as 02. Leave it out for all.")
]


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make an nbgrader course folder that holds this course.

    Files that are already there are left as they are.
    """
    from grader.course.init import init_course

    added = init_course(folder)
    if added:
        print(f"Added {len(added)} files to {folder}. The assignments are in source/.")
    else:
        print(f"{folder} already has every file of the course. Nothing was changed.")
    print("Next: change to that folder and run `lsq release`.")


def release(assignment: Assignment = None) -> None:
    """Make the students' copy of an assignment, in release/."""
    from grader.course import release as step
    from grader.course.folder import Course

    course = Course.open()
    for name in [course.assignment(assignment)] if assignment else course.assignments():
        withheld = step.release(course, name)
        print(f"Released {os.path.relpath(course.release(name))}")
        for file, reason in withheld.items():
            print(f"  Kept back {file}: {reason}.")
