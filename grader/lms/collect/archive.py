"""List the files of a zip or a folder, within limits, without unpacking anything to disk."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path, PurePosixPath

from grader.basics.litter import is_litter
from grader.course import limits


class Unusable(Exception):
    """An archive or a file in it cannot be used. The message continues "it ..."."""


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath  # from the top of its zip or folder
    size: int
    read: Callable[[], bytes]
    origin: str  # its place in the download, for messages
    regular: bool = True  # not a link or a device
    time: int = 0  # in seconds, on the clock of whatever made its zip; 0 if unknown
    upload: int = 0  # Canvas's number, which is higher for a later upload

    @property
    def is_zip(self) -> bool:
        return self.regular and self.path.suffix.lower() == ".zip"

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    @property
    def is_litter(self) -> bool:
        return is_litter(self.path)


def folder_entries(folder: Path) -> list[Entry]:
    entries = []
    for parent, folders, files in os.walk(folder, onerror=_raise):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in files + links):
            name, status = path.relative_to(folder).as_posix(), path.lstat()
            regular = stat.S_ISREG(status.st_mode)
            entries.append(Entry(_path(name), status.st_size, path.read_bytes, name, regular))
        if len(entries) > limits.DOWNLOAD_FILES:
            raise Unusable(f"holds more than {limits.DOWNLOAD_FILES:,} files")
    return sorted(entries, key=lambda entry: entry.origin)


def zip_entries(file: Path | bytes, origin: str = "") -> list[Entry]:
    source = io.BytesIO(file) if isinstance(file, bytes) else file
    try:
        try:  # macOS writes names in UTF-8 without saying so
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Unusable("is not a zip file, or was cut short") from None
    entries = []
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        if name.endswith("/"):
            continue
        if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
            raise Unusable(f"holds a path that leads out of its folder: {name!r}")
        regular = not stat.S_ISLNK(info.external_attr >> 16)
        read = partial(_unpack, archive, info)
        time = _time(info)
        entries.append(Entry(_path(name), info.file_size, read, origin + name, regular, time))
    return entries


def check_limits(entries: list[Entry], files: int, size: int) -> None:
    if len(entries) > files:
        raise Unusable(f"holds more than {files:,} files")
    if sum(entry.size for entry in entries) > size:
        raise Unusable(f"holds more than {size // limits.MEGABYTE:,} MB")


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode()))


def _time(info: zipfile.ZipInfo) -> int:
    """Some programs write the first day of 1980, and some clocks are wrong."""
    try:
        moment = datetime(*info.date_time, tzinfo=UTC)
    except ValueError:
        return 0
    is_sound = moment.year > 2000 and moment < datetime.now(UTC) + timedelta(days=1)
    return int(moment.timestamp()) if is_sound else 0


def _raise(error: OSError) -> None:
    raise Unusable(f"has a folder that cannot be read: {error.filename}")


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise Unusable("is protected by a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory.
        raise Unusable("is packed by an unusual method; unpack it and zip it again")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)  # never more than was declared and counted
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError):
        raise Unusable("is damaged") from None
