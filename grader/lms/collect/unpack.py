"""Unpack a student's upload in memory, within the limits."""

import itertools
import re
from pathlib import PurePosixPath

from grader.basics import litter
from grader.basics.windows import is_device
from grader.course import limits
from grader.course.receipt import TIMESTAMP
from grader.lms.collect.archive import Entry, Unusable, check_limits, zip_entries
from grader.lms.collect.exchange import SECRET
from grader.lms.collect.handin import Collected, renamed


class Unpacker:
    """A student's files, with their zips unpacked, under names that are safe to write."""

    def __init__(self, collected: Collected, source: str) -> None:
        self._collected = collected
        self._reserved = {TIMESTAMP} if source == "exchange" else {TIMESTAMP, SECRET}
        self._files: dict[str, bytes] = {}
        self._is_folder: dict[str, bool] = {}  # by each path in use, in lower case
        self._count = self._size = 0

    def read(self, entries: list[Entry]) -> dict[str, bytes]:
        """Each call gives out names afresh, but all count towards the student's limits."""
        self._files, self._is_folder = {}, {}
        self._add_all(entries, 0)
        return self._files

    def _add_all(self, entries: list[Entry], nesting: int) -> None:
        # Notebooks first, so that a large data file cannot crowd them out.
        for entry in sorted(entries, key=lambda entry: (not entry.is_notebook, entry.is_zip)):
            try:
                self._add(entry, nesting)
            except Unusable as refusal:
                self._collected.leave([entry], f"it {refusal}")
            except OSError as error:
                self._collected.leave([entry], f"it cannot be read: {error.strerror}")

    def _add(self, entry: Entry, nesting: int) -> None:
        if entry.is_litter:
            raise Unusable(f"was {litter.CAUSE}")
        if not entry.regular:
            raise Unusable("is a link, not a file")
        if not 0 < len(entry.path.parts) <= limits.NESTED_FOLDERS + 1:
            raise Unusable(f"has no name, or is more than {limits.NESTED_FOLDERS} folders deep")
        if (
            self._count >= limits.SUBMISSION_FILES
            or self._size + entry.size > limits.SUBMISSION_BYTES
        ):
            raise Unusable(f"takes the student past {limits.submission_size()}")
        self._count += 1
        self._size += entry.size
        content = entry.read()
        if entry.is_zip:
            try:
                self._add_all(self._inside(entry, content, nesting), nesting + 1)
                return
            except Unusable as refusal:
                self._collected.leave([entry], f"it was not unpacked: it {refusal}")
        self._files[self._free_name(entry.path)] = content

    def _inside(self, entry: Entry, content: bytes, nesting: int) -> list[Entry]:
        if nesting >= limits.NESTED_ZIPS:
            raise Unusable(f"lies within {limits.NESTED_ZIPS} other zips")
        entries = zip_entries(content, f"{entry.origin}/")
        work = [each for each in entries if not each.is_litter]
        check_limits(work, limits.SUBMISSION_FILES, limits.SUBMISSION_BYTES)
        if not work:
            raise Unusable("is empty")
        # The folder that was zipped is not part of the work's names.
        tops = {each.path.parts[:-1][:1] for each in work}
        skip = len(tops.pop()) if len(tops) == 1 else 0
        return [
            each
            if each.is_litter
            else renamed(each, *entry.path.parts[:-1], *each.path.parts[skip:])
            for each in entries
        ]

    def _free_name(self, path: PurePosixPath) -> str:
        name = ""
        for depth, part in enumerate(map(self._safe, path.parts), start=1):
            is_folder, stem = depth < len(path.parts), PurePosixPath(part)
            for count in itertools.count(2):
                key = f"{name}{part}".casefold()
                if key not in self._is_folder or (is_folder and self._is_folder[key]):
                    break
                part = f"{stem.stem} ({count}){stem.suffix}"
            self._is_folder[key] = is_folder
            name += part + "/" * is_folder
        return name

    def _safe(self, part: str) -> str:
        """A name that any system accepts, and that cannot pass for one of the course's own."""
        part = re.sub(r'[\x00-\x1f\\:*?"<>|]', "_", part).rstrip(". ") or "_"
        if part.startswith(".") or part.casefold() in self._reserved or is_device(part):
            part = f"uploaded-{part}"
        if len(part.encode()) > 200:
            part = part.encode()[:150].decode(errors="ignore") + part[-10:]
        return part
