"""The commands that grade."""

from pathlib import Path
from typing import Annotated

import typer

Assignment = Annotated[str, typer.Argument(help="Its folder's name in source/, or its number.")]
Unconfined = Annotated[
    bool,
    typer.Option(
        "--unconfined",
        help="Run students' code with your own rights. Needed where confinement is unavailable.",
    ),
]


def grade(
    assignment: Assignment,
    download: Annotated[
        Path | None, typer.Argument(help="The zip from your LMS, or a folder of notebooks.")
    ] = None,
    unconfined: Unconfined = False,
    force: Annotated[bool, typer.Option("--force", help="Also grade unchanged work.")] = False,
) -> None:
    """Collect and grade an assignment; write feedback, the class report and grades.csv."""
    from grader.grading.pool import early_workers

    with early_workers(confined := not unconfined) as early:
        from grader.cli.summary import grade_and_tell, tell_collected
        from grader.commands.roster import publish_graded
        from grader.course.folder import Course
        from grader.lms.collect import collect

        course = Course.open()
        assignment = course.assignment(assignment)
        with course.lock():
            tell_collected(collected := collect(course, assignment, download))
            publish_graded(course, collected.moved - {assignment})
            grade_and_tell(course, assignment, confined=confined, force=force, early=early)


def regrade(assignment: Assignment, unconfined: Unconfined = False) -> None:
    """After mending or adding a test: release again, grade again, and show what changed."""
    from grader.cli.summary import grade_and_tell
    from grader.course.folder import Course

    course = Course.open()
    grade_and_tell(
        course, course.assignment(assignment), confined=not unconfined, release_again=True
    )


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the course.")],
    students: Annotated[int, typer.Option(min=1, max=10_000, help="The size of the class.")] = 30,
    assignment: Annotated[str, typer.Option(help="What the class hands in.")] = "02-hypotheses",
    unconfined: Unconfined = False,
) -> None:
    """Make a course with a simulated class, and grade it."""
    from grader.cli.summary import grade_and_tell
    from grader.commands.demo.simulate import simulated_course

    course, assignment = simulated_course(folder, assignment, students)
    print(f"{students} simulated students have handed in {assignment}.")
    grade_and_tell(course, assignment, confined=not unconfined)
