"""A warmed-up Python that forks one copy of itself for each notebook.

It starts afresh with an empty environment and is never told a secret, so a copy has nothing
to find in its own memory: no seed, no model answer and no classmate's work.
"""

import ctypes
import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from grader.basics.files import remove_tree
from grader.checks.probe import probe
from grader.checks.values import encode
from grader.course.limits import MEGABYTE, SCRATCH_ENTRIES, SCRATCH_FILES_WORTH, THREADS, Limits
from grader.course.toolkit import Toolkit
from grader.grading.run import kernel
from grader.grading.run.confine import Confinement, make_threads_work
from grader.grading.run.shell import Shell
from grader.grading.run.unprivileged import Unprivileged
from grader.grading.run.wire import Channel

PR_SET_PDEATHSIG = 1


def main(control: socket.socket) -> None:
    channel = Channel(control)
    home = Path.cwd()
    try:
        setup = json.loads(channel.receive())
        shell, toolkit = kernel.prepare(), Toolkit(**setup["toolkit"])
        if setup["warm"]:
            _warm_up(shell, toolkit)
        setup |= json.loads(channel.receive())  # the course is known only later
        runs, limits = Path(setup["runs"]), Limits(**setup["limits"])
        hidden = map(Path, [*setup["hidden"], *toolkit.hidden])
        confinement: Confinement | Unprivileged | None = None
        if setup["unprivileged"]:
            confinement = Unprivileged(runs, limits)
        elif setup["confined"]:
            confinement = Confinement(runs, hidden, map(Path, toolkit.readable), limits)
        if confinement:
            make_threads_work()
        deferred = toolkit.deferred if setup["warm"] else []
        gc.set_threshold(20_000)  # most notebooks end before a collection would pay
        while True:
            gc.freeze()  # or a copy's first collection would touch, and so copy, every page
            request, descriptors, _, _ = socket.recv_fds(control, 1, 1)
            if not request:
                return
            details = json.loads(channel.receive())
            if request == b"m":
                if not set(deferred).isdisjoint(details):
                    _preload(deferred)
                    shell.run(toolkit.deferred_warm_up, keep_going=False)
                    shell.forget()
                    deferred = []
                _preload(details)
                continue
            scratch = Path(details[0])
            room = details[1] + SCRATCH_FILES_WORTH * limits.file_mb * MEGABYTE
            with socket.socket(fileno=descriptors[0]) as connection:
                child = os.fork()
                if child == 0:
                    control.close()
                    _become_kernel(shell, connection, scratch, confinement, deferred)
            _supervise(child, control, scratch, room)
            if isinstance(confinement, Unprivileged):
                confinement.sweep()
    finally:
        remove_tree(home)  # the grader may have been killed


def _warm_up(shell: Shell, toolkit: Toolkit) -> None:
    """Do once what each forked copy would otherwise do for itself."""
    _preload(["resource", *toolkit.preload])
    _prctl()
    shell.run(toolkit.warm_up, keep_going=False)
    shell.run("int(None)", keep_going=True)  # the first error loads much
    for _ in range(10):
        shell.run("def answer(X):\n    return (X.T @ X).mean(axis=0)", keep_going=True)
        trial = probe(shell.user_ns["answer"], [(np.eye(2),)] * 3, ["sklearn", ".dot"])
        encode(trial.outcomes[0].value)
    shell.forget()


@cache
def _prctl() -> Callable[[int, int], int]:
    return ctypes.CDLL(None).prctl


def _preload(modules: Iterable[str]) -> None:
    with warnings.catch_warnings(action="ignore"):
        for name in modules:
            with suppress(Exception):
                importlib.import_module(name)


class _Deferral:
    """Ends a run that imports what the template has put off, so that it can start again warm."""

    def __init__(self, modules: list[str], channel: Channel) -> None:
        self._modules, self._channel = modules, channel

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in self._modules:
            self._channel.send(json.dumps({"deferred": name}).encode())
            os._exit(0)


def _become_kernel(
    shell: Shell,
    connection: socket.socket,
    scratch: Path,
    confinement: Confinement | Unprivileged | None,
    deferred: list[str],
) -> None:
    try:
        os.setsid()
        _prctl()(PR_SET_PDEATHSIG, signal.SIGKILL)  # end with the template
        kernel.settle(scratch)
        if confinement:
            confinement.enter(scratch)
        channel = Channel(connection, read_ahead=True)
        sys.meta_path.insert(0, _Deferral(deferred, channel))
        kernel.Kernel(shell, channel, confined=bool(confinement)).serve()
    finally:
        os._exit(1)


def _supervise(child: int, control: socket.socket, scratch: Path, room: int) -> None:
    """Wait for the word to stop the child, or for it to fill its folder or start a crowd."""
    while not select.select([control], [], [], 0.25)[0]:
        if _size_of(scratch) > room or len(os.listdir(f"/proc/{child}/task")) > THREADS:  # noqa: PTH208
            os.kill(child, signal.SIGKILL)
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with suppress(ConnectionError):
        control.sendall(control.recv(1))


def _size_of(folder: Path) -> float:
    size, entries, pending = 0, 0, [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    size, entries = size + entry.stat(follow_symlinks=False).st_size, entries + 1
                    if entries > SCRATCH_ENTRIES:
                        return float("inf")
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # made unreadable or too deep to measure
            return float("inf")
    return size


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        main(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
