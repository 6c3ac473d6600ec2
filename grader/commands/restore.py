"""Bring back what people typed, from a backup. Whatever that replaces is kept too."""

import shutil
from pathlib import Path

from sqlalchemy import NullPool, create_engine
from sqlalchemy.orm import Session

from grader.basics.errors import UserError
from grader.basics.files import remove_tree, write_whole
from grader.commands.roster import publish_graded
from grader.course.backups import BESIDE_IT, GRADEBOOK, Backups, has_typing, marks_in
from grader.course.folder import Course
from grader.grading.record.copying import has_place_for_marks
from grader.grading.record.desk_copying import copy_links, copy_marking
from grader.lms.roster.moves import finish_moves


def restore(course: Course, name: str | None = None) -> list[str]:
    """Restore the last backup, or the one whose name begins with `name`. Returns what to print."""
    backups = _backups(course)
    with course.lock(backed_up=False):
        backup = _chosen(backups, name)
        for file in BESIDE_IT:
            if (copy := backup / Path(file).name).exists() and not (course.root / file).exists():
                shutil.copy(copy, course.root / file)
        count, lost = 0, backups.loss(course.graded_by_lsq())
        if lost:  # only the last backup knows where everyone's work is now
            count = _put_back_whole(course, backups, backups.all()[-1])
        backups.take()
        with _opened(backup / GRADEBOOK) as old, course.gradebook() as book:
            fits = has_place_for_marks(old, book.db)
            count += copy_marking(old, book.db) if fits else 0
        if not fits:  # the gradebook is an older copy
            count, lost = _put_back_whole(course, backups, backup), "lacks rows"
        backups.take()
        finish_moves(course)
        if not (count or lost):
            names = "".join(f"\n  {each.name}" for each in backups.all()[-10:])
            return [
                f"The gradebook has all that {backup.name} holds, so nothing was changed.",
                *f"For an earlier one, run `lsq restore NAME`. The latest are:{names}".split("\n"),
            ]
        publish_graded(course, course.assignments())
    what = "the gradebook" if lost else "what had changed"
    return [
        f"Restored {what} from {backup.name}. Marks and other entries brought back: {count}.",
        "Anything that they replaced is in backups/ too.",
        "Work that came in since then needs `lsq grade` again.",
    ]


def start_afresh(course: Course) -> list[str]:
    """Go on without a lost gradebook, and keep the last copies of its marks."""
    backups = _backups(course)
    with course.lock(backed_up=False):
        cause = backups.loss(course.graded_by_lsq())
        if not cause:
            raise UserError("The gradebook is sound, so there is nothing to start afresh.")
        kept = backups.new_place("-last-copies")
        kept.mkdir()
        feedback = course.root / course.directory.feedback_directory
        if feedback.exists():
            shutil.copytree(feedback, kept / "feedback", symlinks=True)
        if "damaged" in cause:
            shutil.move(backups.gradebook, kept / "damaged.db")
        if (course.root / "grades.csv").exists():
            shutil.move(course.root / "grades.csv", kept)
        remove_tree(course.state / "results")
    return [f"The feedback and grades.csv are kept in {kept}. Now run `lsq grade`."]


def _backups(course: Course) -> Backups:
    if (backups := course.backups()) is None:
        raise UserError("This gradebook is on a database server. Restore it with that one's tools.")
    return backups


def _chosen(backups: Backups, name: str | None) -> Path:
    found = backups.all()
    if not found:
        raise UserError(
            f"{backups.folder} holds no backup. Put back your own copy of the gradebook, or do "
            "without its marks: `lsq restore --afresh`."
        )
    if name is None:
        return found[-1]
    typed = Path(name).name
    for backup in found:
        if typed == backup.name or typed.zfill(5) == backup.name[:5]:
            return backup
    names = ", ".join(each.name for each in found[-10:])
    raise UserError(f"There is no backup called {name}. The latest are: {names}.")


def _put_back_whole(course: Course, backups: Backups, backup: Path) -> int:
    """Replace the gradebook, then add any marks that only the replaced one had."""
    is_readable = "damaged" not in backups.loss(())
    replaced = backups.new_place("-replaced")
    for suffix in ("", "-journal", "-wal", "-shm"):  # SQLite would apply these to the new file
        path = backups.gradebook.with_name(backups.gradebook.name + suffix)
        if path.exists():
            replaced.mkdir(exist_ok=True)
            shutil.move(path, replaced / f"replaced.db{suffix}")
    write_whole(backups.gradebook, (backup / GRADEBOOK).read_bytes())
    with _opened(backups.all()[-1] / GRADEBOOK) as latest, course.gradebook() as book:
        copy_links(latest, book.db)
        book.db.commit()
    if is_readable and has_typing(replaced / "replaced.db"):
        with _opened(replaced / "replaced.db") as old, course.gradebook() as book:
            copy_marking(old, book.db, overwrite=False)
    return len(marks_in(backup / GRADEBOOK))


def _opened(gradebook: Path) -> Session:
    return Session(create_engine(f"sqlite:///{gradebook}", poolclass=NullPool))
