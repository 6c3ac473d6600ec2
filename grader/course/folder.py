"""An ordinary nbgrader course folder, found and read the way nbgrader does it."""

import difflib
import glob
import os
import re
import secrets
import sysconfig
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application, Config

from grader.basics.errors import UserError
from grader.course.backups import Backups
from grader.learn.folder import course_folder

# nbgrader starts `alembic` by name, which fails in an environment that was not activated.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])

FOR_THE_GROUP = "for-the-group"  # in a member's feedback: the page that all members may see


class Course:
    def __init__(self, directory: CourseDirectory) -> None:
        self.directory = directory
        self.config = directory.config
        self.root = Path(directory.root).absolute()
        self.state = self.root / ".lsq"  # the secret seed, and what each grading run found

    @classmethod
    def open(cls, folder: Path = Path()) -> "Course":
        """The course that `folder` is in, with the settings of its nbgrader_config.py."""
        folder = course_folder(folder) or folder.absolute()
        loader = Application(raise_config_file_errors=True)
        with chdir(folder):
            try:
                loader.load_config_file("nbgrader_config", [str(folder), *jupyter_config_path()])
            except Exception as error:
                raise UserError(f"nbgrader_config.py cannot be read: {error!r}") from error
            config = Config(loader.config)
            config.CourseDirectory.root = str(folder / config.CourseDirectory.get("root", ""))
        course = cls(CourseDirectory(config=config))
        if not course.assignments():
            raise UserError(
                f"{folder} is not a course folder: it has no assignments in source/. "
                "Change to your course folder, or make one with `lsq init DIR`."
            )
        return course

    def source(self, assignment: str) -> Path:
        return self._path(self.directory.source_directory, assignment)

    def release(self, assignment: str) -> Path:
        return self._path(self.directory.release_directory, assignment)

    def submitted(self, assignment: str, student: str) -> Path:
        return self._path(self.directory.submitted_directory, assignment, student)

    def autograded(self, assignment: str, student: str) -> Path:
        return self._path(self.directory.autograded_directory, assignment, student)

    def feedback(self, assignment: str, student: str) -> Path:
        return self._path(self.directory.feedback_directory, assignment, student)

    def assignments(self) -> list[str]:
        names = _matches(self.source(_ANY))
        return [name for name in names if any(self.source(name).glob("*.ipynb"))]

    def assignment(self, typed: str) -> str:
        """The assignment that the user means: its name, its folder, or a start: "02" or "2"."""
        names, typed = self.assignments(), Path(typed).name
        if typed in names:
            return typed
        starts = [name for name in names if typed and re.match(f"0*{re.escape(typed)}-", name)]
        if len(starts) == 1:
            return starts[0]
        guess = difflib.get_close_matches(typed, names, n=1, cutoff=0.5)
        advice = f"Did you mean {guess[0]}?" if guess else f"There are: {', '.join(names)}."
        raise UserError(f"There is no assignment called {typed!r} in source/. {advice}")

    def students(self, assignment: str) -> list[str]:
        """Those who have a folder for `assignment` in submitted/."""
        excluded = self.directory.student_id_exclude.split(",")
        return [name for name in _matches(self.submitted(assignment, _ANY)) if name not in excluded]

    def support_files(self, assignment: str) -> dict[str, Path]:
        """An assignment's files other than notebooks, by their path inside its folder."""
        source = self.source(assignment)
        ignored = [*self.directory.ignore, "*.ipynb"]
        files: dict[str, Path] = {}
        for folder, inner, names in os.walk(source):  # nbgrader's own search takes quadratic time
            for each in (inner, names):
                each[:] = [name for name in each if not any(fnmatch(name, p) for p in ignored)]
            files |= {
                Path(folder, n).relative_to(source).as_posix(): Path(folder, n) for n in names
            }
        return dict(sorted(files.items()))

    def gradebook(self) -> Gradebook:
        with chdir(self.root):  # a database address may be relative to the course
            return Gradebook(self.directory.db_url, self.directory.course_id or "default_course")

    @cached_property
    def seed(self) -> int:
        """The secret from which graded inputs are drawn. It is made on first use."""
        path = self.state / "seed"
        with self.lock():
            if not path.exists():
                draft = path.with_suffix(".draft")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_hex(16), encoding="ascii")
                draft.replace(path)
        try:
            return int(path.read_text(encoding="ascii"), 16)
        except ValueError:
            raise UserError(
                f"{path} is damaged. Restore it, or delete it for a new seed."
            ) from None

    @contextmanager
    def lock(self, backed_up: bool = True) -> Iterator[None]:
        """Hold this while changing the course. A second command waits for the first.

        What people typed is backed up before and after, and a lost gradebook stops the command.
        """
        self.state.mkdir(exist_ok=True)
        lock = FileLock(self.state / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Another lsq command is at work in this course. Waiting for it to finish.")
            lock.acquire()
        with ExitStack() as at_the_end:
            at_the_end.callback(lock.release)
            if backed_up and lock.lock_counter == 1 and (backups := self.backups()):
                backups.before_a_run(self.graded_by_lsq())
                at_the_end.callback(backups.take)
            yield

    def backups(self) -> Backups | None:
        """None if the gradebook is on a database server, which has backups of its own."""
        scheme, _, path = self.directory.db_url.partition(":///")
        return Backups(self.root, self.root / path) if scheme.startswith("sqlite") else None

    def graded_by_lsq(self) -> list[str]:
        """The assignments for which the folders show that the gradebook must hold grades."""
        known = [name for name in self.assignments() if (self.state / "results" / name).exists()]
        return [name for name in known if _matches(self.autograded(name, _ANY))]

    def _path(self, step: str, assignment: str, student: str = ".") -> Path:
        return Path(self.directory.format_path(step, student, assignment))


_ANY = "\N{OBJECT REPLACEMENT CHARACTER}"


def _matches(pattern: Path) -> list[str]:
    """The folder names that can stand for _ANY in `pattern`. Hidden folders are passed over."""
    before, after = str(pattern).split(_ANY)
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}{os.sep}")  # noqa: PTH207
    return sorted(path[:-1].removeprefix(before).removesuffix(after) for path in found)
