"""Recognise what was downloaded, and give each upload in it to its student."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

from grader.basics import litter
from grader.basics.errors import UserError
from grader.course import limits
from grader.course.folder import Course
from grader.course.identity import Work
from grader.course.register import Register
from grader.course.settings import check_names, read_settings
from grader.grading.record.groups import group_names
from grader.lms.collect import archive
from grader.lms.collect.archive import Entry, Unusable
from grader.lms.collect.attempts import Reader
from grader.lms.collect.exchange import exchange_folder, from_exchange
from grader.lms.collect.handin import Collected, HandIn, Known, renamed
from grader.lms.collect.names import from_lms
from grader.lms.collect.plain import from_folder
from grader.lms.collect.store import store
from grader.lms.collect.weeks import refuse_another_week, titles_of
from grader.lms.roster.enrol import open_register
from grader.lms.roster.moves import finish_moves, replaced_work, save_register
from grader.lms.roster.seats import agreement, moodle_work


def collect(course: Course, assignment: str, download: Path | None) -> Collected:
    """With no download, take what the exchange holds, if the course has one."""
    with course.lock():
        collected = _collect(course, assignment, download)
    students = {*Register(course.root).students, *course.students(assignment)}
    with course.gradebook() as book:
        students |= group_names(book.db)
    collected.notes += check_names(read_settings(course.root), course.assignments(), students)
    return collected


def _collect(course: Course, assignment: str, download: Path | None) -> Collected:
    collected, exchange = Collected(), None if download else exchange_folder(course)
    submitted = course.root / course.directory.submitted_directory
    finish_moves(course)
    if download and download.resolve() == submitted.resolve():
        return Collected(course.students(assignment))
    if download:
        register = open_register(course)
        known = _known(course, assignment, register)
        hand_ins = _from_download(course, assignment, download, known, collected)
        _hand_over(course, assignment, hand_ins, register, collected)
    elif exchange and (hand_ins := from_exchange(exchange / "inbound", assignment, collected)):
        _hand_over(course, assignment, hand_ins, open_register(course), collected)
    return collected


def _hand_over(
    course: Course,
    assignment: str,
    hand_ins: list[HandIn],
    register: Register,
    collected: Collected,
) -> None:
    attempts = defaultdict(list)
    for hand_in in hand_ins:
        hand_in.person.learn(hand_in.receipt.sender(assignment))
        attempts[hand_in.receipt.handle].append(hand_in)
    senders = [max(each, key=lambda h: bool(h.person.name)) for each in attempts.values()]
    people = [sender.person for sender in senders]
    if (share := agreement(people, moodle_work(register, assignment))) is not None and share < 0.5:
        raise UserError(
            f"Nothing was collected: the download gives participant numbers of {assignment} to "
            "other names than before. Is it that assignment's download? If someone was renamed, "
            "download the work of the whole class."
        )
    ids = register.identify(people, [Work(assignment, sender.receipt) for sender in senders])
    collected.moved = save_register(course, register)
    collected.notes += register.notes
    reader = Reader(course, assignment)
    for student, each in zip(ids, attempts.values(), strict=True):
        keep = replaced_work(course, assignment, student)
        store(each, course.submitted(assignment, student), keep, reader, collected)
    collected.students = sorted(ids)


def _known(course: Course, assignment: str, register: Register) -> Known:
    keys = [record.keys for record in register.records]
    return Known(
        titles_of(course, assignment),
        {work.receipt.title for work in register.work if work.assignment == assignment},
        {each["login"].lower() for each in keys if "login" in each},
        {each["canvas"] for each in keys if "canvas" in each},
    )


def _from_download(
    course: Course, assignment: str, download: Path, known: Known, collected: Collected
) -> list[HandIn]:
    if not download.exists():
        raise UserError(f"There is no file or folder called {download}.")
    if course.root.resolve().is_relative_to(download.resolve()):
        raise UserError(f"{download} holds the course itself. Name the download's zip or folder.")
    try:
        if download.is_dir() and download.name == "inbound":
            hand_ins = from_exchange(download, assignment, collected)
        else:
            hand_ins = _recognise(_entries(download), known, collected)
    except Unusable as refusal:
        raise UserError(f"Nothing was collected: {download} {refusal}.") from None
    if not hand_ins:
        examples = "".join(f"\n  {file}: {reason}" for file, reason in collected.unassigned[:5])
        raise UserError(
            f"Nothing was collected from {download}. It should be a download from Canvas, Moodle "
            f"or Blackboard, or hold a notebook or a folder named after each student.{examples}"
        )
    refuse_another_week(course, assignment, hand_ins, download)
    return hand_ins


def _entries(download: Path) -> list[Entry]:
    if download.is_dir():
        return archive.folder_entries(download)
    if download.suffix.lower() == ".ipynb":
        name = download.name
        return [Entry(PurePosixPath(name), download.stat().st_size, download.read_bytes, name)]
    return archive.zip_entries(download)


def _recognise(entries: list[Entry], known: Known, collected: Collected) -> list[HandIn]:
    entries = _without_litter(entries, collected)
    if (hand_ins := from_lms(entries, known, collected)) is not None:
        return hand_ins
    if len(entries) == 1 and entries[0].is_zip:  # a download that was zipped once more?
        inner = Collected()
        [only] = entries
        archive.check_limits(entries, 1, 2 * limits.SUBMISSION_BYTES)
        inside = _without_litter(archive.zip_entries(only.read(), f"{only.origin}/"), inner)
        wrapped = [renamed(entry, only.path.stem, str(entry.path)) for entry in inside]
        if hand_ins := from_lms(inside, known, inner) or from_folder(wrapped, known.titles, inner):
            collected.unassigned += inner.unassigned
            return hand_ins
    return from_folder(entries, known.titles, collected)


def _without_litter(entries: list[Entry], collected: Collected) -> list[Entry]:
    archive.check_limits(entries, limits.DOWNLOAD_FILES, limits.DOWNLOAD_BYTES)
    collected.leave([entry for entry in entries if entry.is_litter], f"it was {litter.CAUSE}")
    return [entry for entry in entries if not entry.is_litter]
