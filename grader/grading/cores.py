"""Share work out among the machine's cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

import psutil

Job = TypeVar("Job")
_MOST = 61  # Windows refuses a larger pool of processes


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST)


def can_fork() -> bool:
    """A fork has everything loaded already, but is safe only in a process of one thread."""
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return is_safe and "LSQ_START_METHOD" not in os.environ


@contextmanager
def leaving_a_core_free() -> Iterator[None]:
    """For the block, keep this process and those that it starts off one of several cores."""
    if sys.platform != "linux":
        yield
        return
    allowed = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, allowed[1:] or allowed)
    yield
    for each in [psutil.Process(), *psutil.Process().children()]:
        with suppress(psutil.NoSuchProcess):
            each.cpu_affinity(allowed)


@contextmanager
def meanwhile(do: Callable[[Job], None], jobs: Sequence[Job], least: int) -> Iterator[None]:
    """Have every job done by the end of the block, in forks that each get at least `least`.

    A job must be harmless to repeat: a share that fails is done again here, to raise its error.
    """
    count = min(cores(), len(jobs) // least) if can_fork() else 0
    shares = {_fork(do, jobs[at::count]): jobs[at::count] for at in range(count)}
    try:
        yield
    finally:
        failed = [job for pid, share in shares.items() if os.waitpid(pid, 0)[1] for job in share]
    for job in failed if count else jobs:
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
