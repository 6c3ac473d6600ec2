"""Bring a course folder up to the installed course, and lose nothing of the instructor's.

Each file is written whole, and noted in the ledger afterwards, so a run can be stopped anywhere.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from grader.basics.errors import UserError
from grader.basics.files import write_whole
from grader.basics.version import VERSION
from grader.commands.editions.authored import digests_of, fingerprint
from grader.commands.editions.difference import LEGEND, difference
from grader.commands.editions.ledger import Entry, Ledger, read_ledger
from grader.commands.editions.states import State, digest, free_place, state_of
from grader.commands.init import SETTINGS, chapter_of, course_files, originals
from grader.course.folder import Course

UPDATES = "updates"  # not beside the file: a second notebook in source/ would be released


class Fate(Enum):
    """In the order in which they are carried out."""

    ADD = auto()
    REPLACE = auto()
    DECLINE = auto()  # new, but part of something that the instructor deleted
    OFFER = auto()  # edited, and changed in the course too
    OFFERED = auto()  # the same, by an earlier run
    REMOVE = auto()  # untouched, and no longer in the course
    DISOWN = auto()  # edited, and no longer in the course
    HOLD = auto()  # its assignment is out
    SAME = auto()


@dataclass
class FileUpdate:
    name: str
    fate: Fate
    content: bytes = b""
    difference: list[str] = field(default_factory=list)

    @property
    def assignment(self) -> str:
        found = re.match("source/([^/]+)/", self.name)
        return found[1] if found else ""

    @property
    def offer(self) -> str:
        return f"{UPDATES}/{re.sub('^source/', 'assignments/', self.name)}"


@dataclass
class Plan:
    ledger: Ledger
    steps: list[FileUpdate]
    out: set[str]  # the assignments that are released or have work handed in

    def of(self, *fates: Fate) -> list[FileUpdate]:
        return [step for step in self.steps if step.fate in fates]

    @property
    def changes(self) -> list[FileUpdate]:
        return self.of(Fate.ADD, Fate.REPLACE, Fate.REMOVE)

    @property
    def is_behind(self) -> bool:
        return bool(self.changes or self.of(Fate.OFFER, Fate.HOLD))


def update(course: Course, even_if_out: Collection[str] = ()) -> Plan:
    with course.lock(backed_up=False):  # nothing that anyone typed is changed
        planned = plan(course, even_if_out)
        planned.ledger.version = VERSION
        for step in planned.steps:
            if step in planned.changes and step.assignment in planned.out:
                _keep_what_students_got(course.root, step)
            _carry_out(course.root, step, planned.ledger)
            planned.ledger.save(course.root)
    return planned


def plan(course: Course, even_if_out: Collection[str] = ()) -> Plan:
    """What an update would do. It changes nothing."""
    root, ledger = course.root, read_ledger(course.root, list(originals()))
    if ledger is None:
        raise UserError(
            f"{root} holds none of this course's notebooks, so there is nothing to update. "
            "`lsq init .` adds them."
        )
    if _number(ledger.version) > _number(VERSION):
        raise UserError(
            f"This folder holds version {ledger.version} of the course, but {VERSION} is "
            "installed. Install the newer one. Nothing was changed."
        )
    files = course_files(ledger.chapters)
    steps = [FileUpdate(name, _fate(root, name, new, ledger), new) for name, new in files.items()]
    for name in ledger.files.keys() - files.keys():
        if (root / name).is_file() and (root / name).resolve().is_relative_to(root.resolve()):
            is_untouched = fingerprint((root / name).read_bytes()) in ledger.files[name].given
            steps.append(FileUpdate(name, Fate.REMOVE if is_untouched else Fate.DISOWN))
    names = {step.assignment for step in steps} - {""}
    out = {name for name in names if course.release(name).exists() or course.students(name)}
    for step in steps:
        is_change = step.fate in (Fate.ADD, Fate.REPLACE, Fate.REMOVE)
        if step.fate in (Fate.REPLACE, Fate.OFFER, Fate.OFFERED):
            began_as = ledger.files.get(step.name, Entry()).cells
            yours = (root / step.name).read_bytes()
            began_as = digests_of(yours) if is_change else began_as
            step.difference = difference(yours, step.content, began_as)
        if is_change and step.assignment in out - {*even_if_out}:
            is_alike = step.fate is Fate.REPLACE and not step.difference
            step.fate = Fate.SAME if is_alike else Fate.HOLD
    steps.sort(key=lambda step: (step.fate.value, step.name))
    return Plan(ledger, steps, out)


def _fate(root: Path, name: str, new: bytes, ledger: Ledger) -> Fate:
    entry = ledger.files.get(name, Entry())
    is_news = entry.seen != digest(new)
    match state_of(root / name, new, entry.given, fingerprint):
        case State.ABSENT if name in ledger.files:
            return Fate.SAME
        case State.ABSENT:
            return Fate.DECLINE if _is_unwanted(root, name, ledger) else Fate.ADD
        case State.OLDER:
            return Fate.REPLACE
        case State.CURRENT if is_news and (root / name).read_bytes() != new:
            return Fate.REPLACE  # for its stored figures
        case State.EDITED if name not in SETTINGS and entry.cells != digests_of(new):
            return Fate.OFFER if is_news else Fate.OFFERED
    return Fate.SAME


def _is_unwanted(root: Path, name: str, ledger: Ledger) -> bool:
    """Whether all that it belongs with was deleted: its chapter's lessons, say, or all lessons."""
    top, chapter = name.partition("/")[0], chapter_of(name)
    in_folder = [other for other in ledger.files if other.startswith(f"{top}/")]
    in_chapter = [other for other in ledger.files if chapter and chapter_of(other) == chapter]
    groups = in_folder, in_chapter, {*in_folder} & {*in_chapter}
    return any(group and not any((root / other).exists() for other in group) for group in groups)


def _carry_out(root: Path, step: FileUpdate, ledger: Ledger) -> None:
    path, given = root / step.name, ledger.files.get(step.name, Entry()).given
    match step.fate:
        case Fate.ADD | Fate.REPLACE:
            write_whole(path.resolve(), step.content)
        case Fate.OFFER:
            place, _ = free_place(root / step.offer, step.content, given, fingerprint)
            write_whole(place, step.content)
            heading = [f"{step.name} {LEGEND}", f"The course's is in {place.name}.", ""]
            write_whole(root / f"{step.offer}.txt", "\n".join([*heading, *step.difference, ""]))
            ledger.note(step.name, step.content, taken=False)
        case Fate.DECLINE:
            ledger.note(step.name, step.content)
        case Fate.REMOVE:
            path.unlink()
            _remove_if_empty(path.parent, root)
    if step.fate in (Fate.REMOVE, Fate.DISOWN):
        del ledger.files[step.name]
    elif state_of(path, step.content, (), fingerprint) is State.CURRENT:
        _withdraw_offer(root, step, given)
        ledger.note(step.name, step.content)


def _withdraw_offer(root: Path, step: FileUpdate, given: list[str]) -> None:
    offer = root / step.offer
    if state_of(offer, step.content, given, fingerprint) in (State.CURRENT, State.OLDER):
        offer.unlink()
    (root / f"{step.offer}.txt").unlink(missing_ok=True)
    _remove_if_empty(offer.parent, root)


def _keep_what_students_got(root: Path, step: FileUpdate) -> None:
    """`lsq regrade` may refuse the new version, if a cell that has marks is gone from it."""
    if (root / step.name).exists():
        old, offer = (root / step.name).read_bytes(), root / step.offer
        place, _ = free_place(offer.with_stem(f"{offer.stem}-before"), old, (), fingerprint)
        write_whole(place, old)


def _remove_if_empty(folder: Path, root: Path) -> None:
    with suppress(OSError):
        while folder != root:
            folder.rmdir()
            folder = folder.parent


def _number(version: str) -> list[int]:
    return [int(part) for part in re.findall("[0-9]+", version)[:3]]
