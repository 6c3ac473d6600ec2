"""Blackboard's names: TITLE_LOGIN_attempt_TIME_FILE. Title and login may both hold underscores."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from os.path import commonprefix

from grader.course.limits import MEGABYTE
from grader.course.person import Person, split_name, squashed
from grader.course.receipt import Receipt
from grader.lms.collect.archive import Entry, Unusable
from grader.lms.collect.handin import HandIn, Known, renamed

ATTEMPT = r"_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"


def title_in(entries: list[Entry], known: Known) -> str:
    """All that comes before a login. A wrong guess would make m_lee's work lee's."""
    heads = set()
    for entry in entries:
        if match := re.fullmatch(f"(.+?_.+?){ATTEMPT}", entry.path.name):
            heads.add(match[1])
            named = not match["file"] and _named_in(_cover(entry))
            if named and match[1].endswith(f"_{named[2]}"):
                return match[1].removesuffix(named[2])
    if not heads:
        return "/"  # which begins no name
    shared = commonprefix(list(heads))
    titles = [shared[: cut.end()] for cut in re.finditer("_", shared)]
    enrolled = {t: sum(h.removeprefix(t).lower() in known.logins for h in heads) for t in titles}
    evidence = (
        titles,
        [title for title in titles if title in known.blackboard_titles],
        [title for title in titles if squashed(title) in map(squashed, known.titles)],
        [title for title in titles if enrolled[title] >= (1 if title == titles[0] else 2)],
        # No login starts with a week's number, and no three with the same long word.
        [title for title in titles[-1:] if re.search(r"_\d\d?_$| [^_]*_$", title)],
        [title for title in titles[-1:] if len(heads) >= 3 and re.search(r"[^_]{4}_$", title)],
    )
    for fitting in evidence:
        if len(fitting) == 1:
            return fitting[0]
    raise Unusable(
        f"does not show where the username begins in names such as {min(heads)}. Give the "
        "download with Blackboard's .txt receipts in it"
    )


def attempts(title: str, matches: list[tuple[re.Match[str], Entry]]) -> list[HandIn]:
    """One student's."""
    covers = {match["time"]: entry for match, entry in matches if not match["file"]}
    files = defaultdict(list)
    for match, entry in matches:
        if match["file"]:
            files[match["time"]].append(renamed(entry, match["file"]))
    for time, entry in covers.items():
        if typed := _typed_in(_cover(entry)):
            entry = replace(entry, size=len(typed), read=partial(bytes, typed))
        if typed or time not in files:  # a receipt in another language is given whole
            files[time].append(renamed(entry, "text.txt"))
    login, hand_ins = matches[0][0]["who"], []
    for time in sorted(files):
        cover = _cover(covers[time]) if time in covers else b""
        named = _named_in(cover)
        person = Person({}, *split_name(named[1] if named else ""), rough=True)
        version = int(time.replace("-", ""))
        receipt = Receipt("Blackboard", login, version=version, local_time=True, title=title)
        timestamp = f"{time[:10]} {time[11:].replace('-', ':')}"
        hand_ins.append(HandIn(person, receipt, files[time], timestamp, cover))
    return hand_ins


def _cover(entry: Entry) -> bytes:
    return entry.read() if entry.regular and entry.size < MEGABYTE else b""


def _typed_in(cover: bytes) -> bytes:
    """What the student wrote in the text box."""
    field = re.search(rb"(?ms)^Submission Field:(.*)", cover)
    text = re.sub(rb"(?ms)\A(.*)^Comments:.*", rb"\1", field[1]).strip() if field else b""
    return b"" if text.startswith(b"There is no student submission text") else text


def _named_in(cover: bytes) -> re.Match[str] | None:
    """The first line of Blackboard's receipt is "Name: FULL NAME (LOGIN)"."""
    text = cover[:400].decode(errors="replace")
    return re.match(r"[^:\n]+: *(.+) \((\S+)\)\s*$", text, re.MULTILINE)
