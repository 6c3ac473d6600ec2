"""Share work out among the machine's cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import TypeVar

import psutil

Job = TypeVar("Job")
_MOST = 61  # Windows refuses a larger pool of processes


def cores() -> int:
    return min(len(_allowed()) or os.cpu_count() or 1, _MOST)


def can_fork() -> bool:
    """A fork has everything loaded already, but is safe only in a process of one thread."""
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return is_safe and "LSQ_START_METHOD" not in os.environ


@contextmanager
def keeping_a_core() -> Iterator[None]:
    """What is started in the block leaves one core to this process, until `give_every_core`."""
    allowed = _allowed()
    _move(0, allowed[1:])
    try:
        yield
    finally:
        _move(0, allowed)


def give_every_core(pid: int) -> None:
    """To a process and its children."""
    _move(pid, _allowed())
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children():
            _move(child.pid, _allowed())


def _allowed() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


def _move(pid: int, to: list[int]) -> None:
    if to:
        with suppress(OSError):  # only speed depends on it
            os.sched_setaffinity(pid, to)


@contextmanager
def meanwhile(do: Callable[[Job], None], jobs: Sequence[Job], least: int) -> Iterator[None]:
    """Have every job done by the end of the block, in forks that each get at least `least`.

    A job must be harmless to repeat: a share that fails is done again here, to raise its error.
    """
    count = min(cores(), len(jobs) // least) if can_fork() else 0
    shares, forked = [jobs[at::count] for at in range(count)] or [jobs], {}
    try:
        with suppress(OSError):  # the machine has no room for another process
            while count and shares:
                forked[_fork(do, shares[-1])] = shares[-1]
                shares.pop()
        for job in chain(*shares):
            do(job)
        yield
    finally:
        failed = [share for pid, share in forked.items() if os.waitpid(pid, 0)[1]]
    for job in chain(*failed):
        do(job)


def _fork(do: Callable[[Job], None], jobs: Sequence[Job]) -> int:
    if pid := os.fork():
        return pid
    try:
        for job in jobs:
            do(job)
        os._exit(0)
    finally:
        os._exit(1)
