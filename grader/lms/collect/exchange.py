"""Read what students handed in through nbgrader's exchange."""

import os
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.course.deadlines import parse_time
from grader.course.folder import Course
from grader.course.person import Person
from grader.course.receipt import TIMESTAMP, Receipt
from grader.course.settings import to_utc
from grader.lms.collect.archive import Unusable, folder_entries
from grader.lms.collect.handin import Collected, HandIn

SECRET = "submission_secret.txt"  # nbgrader names a student's feedback by a hash of this


def exchange_folder(course: Course) -> Path | None:
    """The course's folder in the exchange, if it has one."""
    if not course.directory.course_id or os.name == "nt":
        return None
    from nbgrader.exchange.default import Exchange

    folder = course.root / Exchange(config=course.config).root / course.directory.course_id
    return folder if folder.is_dir() else None


def inbound(
    folder: Path, assignment: str, collected: Collected
) -> dict[str, list[tuple[datetime, Path]]]:
    """Each login's submissions as (naive UTC time, folder), the latest first."""
    found: dict[str, list[tuple[datetime, Path]]] = defaultdict(list)
    for path in sorted(folder.glob("*+*+*")):
        login, named, rest = path.name.partition(f"+{assignment}+")
        if not named:
            continue
        try:
            moment = _time(rest)
        except ValueError:
            collected.unassigned.append((path.name, "its name holds no readable time"))
            continue
        if path.is_symlink() or not path.is_dir() or not login:
            collected.unassigned.append((path.name, "it is not a student's folder"))
        elif owner := _wrong_owner(path, login):
            collected.unassigned.append((path.name, f"the account {owner} put it there"))
        else:
            found[login].append((moment, path))
    return {login: sorted(work, reverse=True) for login, work in found.items()}


def from_exchange(folder: Path, assignment: str, collected: Collected) -> list[HandIn]:
    hand_ins = []
    for login, [(moment, path), *_] in inbound(folder, assignment, collected).items():
        try:
            files = [file for file in folder_entries(path) if str(file.path) != TIMESTAMP]
        except Unusable as refusal:
            collected.unassigned.append((path.name, f"it {refusal}"))
            continue
        files = [replace(file, origin=f"{path.name}/{file.origin}") for file in files]
        receipt = Receipt("exchange", login, version=int(f"{moment:%Y%m%d%H%M%S%f}"))
        timestamp = f"{moment:%Y-%m-%d %H:%M:%S.%f} UTC"
        hand_ins.append(HandIn(Person(), receipt, files, timestamp=timestamp))
    return hand_ins


def _time(text: str) -> datetime:
    """The time, which may be followed by a plus and random letters, and may hold a plus itself."""
    try:
        moment = parse_time(text)
    except ValueError:
        moment = parse_time(text.rpartition("+")[0])
    return to_utc(moment) if moment.tzinfo else moment


def _wrong_owner(path: Path, login: str) -> str:
    """The account that made `path`, if `login` is another account on this machine."""
    import pwd

    try:
        ours = path.stat().st_uid in (pwd.getpwnam(login).pw_uid, os.getuid())
        return "" if ours else path.owner()
    except KeyError:  # as on a hub, where all students share one account
        return ""
