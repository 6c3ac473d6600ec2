"""What a submission may use."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 2**20
TEXT_PER_CELL = 20_000  # characters
IMAGES_PER_CELL = 20
IMAGE_BYTES = 2 * MEGABYTE
OUTPUT_PER_NOTEBOOK = 8 * MEGABYTE
MESSAGE_BYTES = 64 * MEGABYTE
HEADROOM = 128 * MEGABYTE  # on top of the memory limit: what each cell must leave free
THREADS = 64
OPEN_FILES = 128
SCRATCH_ENTRIES = 10_000
SCRATCH_FILES_WORTH = 4  # the scratch folder may grow by this many files of the largest size


@dataclass(frozen=True)
class Limits:
    """The limits that a course can set in lsq.toml."""

    seconds: float = 30  # for one cell
    check_seconds: float = 10  # for one exercise's inputs
    memory_mb: int = 2048
    file_mb: int = 64


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop lets it through."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in the block. Code that swallows it is killed from outside instead."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise OutOfTime(f"stopped after {seconds:g} s")

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def address_space(extra_mb: int) -> int:
    """This process's present size in bytes, plus an allowance. Linux only."""
    import resource

    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    return pages * resource.getpagesize() + extra_mb * MEGABYTE
