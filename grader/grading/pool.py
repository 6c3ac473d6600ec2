"""Grade on every core: the main process's end of its workers."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Self
from unittest.mock import patch

from grader.basics.errors import UserError
from grader.basics.files import remove_tree
from grader.course.result import Item, Result
from grader.grading import worker
from grader.grading.cores import can_fork, cores, give_every_core, keeping_a_core
from grader.grading.run.launcher import ONE_THREAD
from grader.grading.task import Task

SUBMISSIONS_WORTH_A_WORKER = 4
MOST_STARTED_EARLY = 8  # nobody knows yet whether there is any work for them


class Workers:
    """Workers that start at once, and wait for `begin`. If `early`, they warm up meanwhile."""

    def __init__(self, size: int, confined: bool, early: bool = False) -> None:
        context = multiprocessing.get_context("fork" if can_fork() else "spawn")
        self._size, self._orders, self._is_waiting = size, context.Queue(), True
        self._gallery = Path(tempfile.mkdtemp(prefix="lsq-figures-"))
        details = (self._orders, self._gallery, confined, early)
        self._executor = ProcessPoolExecutor(size, context, worker.await_order, details)
        self._others = set(multiprocessing.active_children())
        try:
            with patch.dict(os.environ, ONE_THREAD), keeping_a_core():
                for _ in range(size):  # the executor starts a process only when it has work for it
                    self._executor.submit(int)
        except BaseException:
            self._close(by_force=True)
            raise

    def begin(self, task: Task, confined: bool) -> None:
        task = replace(task, gallery=self._gallery)
        self._send(worker.Order(task, confined, os.environ | ONE_THREAD, list(sys.path)))
        for _ in range(self._size):
            self._executor.submit(worker.model_faults)

    def model_faults(self) -> list[Item]:
        """The tests that the instructor's own answers fail."""
        return self._executor.submit(worker.model_faults).result()

    def grade(self, folders: Mapping[str, Path]) -> Iterator[tuple[str, Result]]:
        """(student, result), in the order in which they finish."""
        submit = self._executor.submit
        pending = {submit(worker.grade, path): student for student, path in folders.items()}
        for future in as_completed(pending):
            yield pending.pop(future), future.result()

    def _send(self, order: worker.Order | None) -> None:
        for _ in range(self._size):
            self._orders.put(order)
        self._is_waiting = False
        for process in self._processes():
            give_every_core(process.pid or 0)

    def _processes(self) -> set[BaseProcess]:
        return set(multiprocessing.active_children()) - self._others

    def _close(self, by_force: bool) -> None:
        if by_force:
            self._orders.cancel_join_thread()
            for process in self._processes():
                process.kill()  # or Ctrl-C would wait for a hung notebook
        self._executor.shutdown(cancel_futures=True)
        self._orders.close()
        self._orders.join_thread()
        remove_tree(self._gallery)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        was_cut_short = error is not None and not self._is_waiting
        try:
            if self._is_waiting:
                self._send(None)
        finally:
            self._close(by_force=was_cut_short or self._is_waiting)
        if isinstance(error, BrokenProcessPool):
            raise UserError("A grading process was killed. Run the command again.") from error


@contextmanager
def early_workers(confined: bool) -> Iterator[Workers | None]:
    """Workers that warm up while the main process is still loading nbgrader."""
    if 1 < cores() <= MOST_STARTED_EARLY and "nbgrader" not in sys.modules:
        with Workers(cores(), confined, early=True) as workers:
            yield workers
    else:
        yield None


@contextmanager
def start_workers(
    task: Task, confined: bool, submissions: int, early: Workers | None = None
) -> Iterator[Workers]:
    size = max(1, min(cores(), submissions // SUBMISSIONS_WORTH_A_WORKER))
    with early or Workers(size, confined) as workers:
        workers.begin(task, confined)
        yield workers
