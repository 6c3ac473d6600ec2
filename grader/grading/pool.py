"""Grade on every core: the main process's end of its workers."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Self
from unittest.mock import patch

from grader.basics.errors import UserError
from grader.basics.files import remove_tree
from grader.course.result import Item, Result
from grader.grading import worker
from grader.grading.cores import can_fork, cores
from grader.grading.run.launcher import ONE_THREAD
from grader.grading.task import Task

SUBMISSIONS_WORTH_A_WORKER = 4
MOST_STARTED_EARLY = 8  # nobody knows yet whether there is any work for them


class Pool:
    """Workers that start at once, and wait for `begin`. If `early`, they warm up meanwhile."""

    def __init__(self, size: int, confined: bool, early: bool = False) -> None:
        context = multiprocessing.get_context("fork" if can_fork() else "spawn")
        self.size, self._orders, self._has_begun = size, context.Queue(), False
        self._gallery = Path(tempfile.mkdtemp(prefix="lsq-figures-"))
        details = (self._orders, self._gallery, confined, early)
        self._executor = ProcessPoolExecutor(size, context, worker.await_order, details)
        others = set(multiprocessing.active_children())
        with patch.dict(os.environ, ONE_THREAD):
            for _ in range(size):  # the executor starts a process only when it has work for it
                self._executor.submit(int)
        self._processes = set(multiprocessing.active_children()) - others

    def begin(self, task: Task, confined: bool) -> None:
        task, self._has_begun = replace(task, gallery=self._gallery), True
        for _ in range(self.size):
            self._orders.put(worker.Order(task, confined, os.environ | ONE_THREAD, list(sys.path)))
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

    def close(self) -> None:
        for _ in range(0 if self._has_begun else self.size):
            self._orders.put(None)
        self._has_begun = True
        self._executor.shutdown(cancel_futures=True)
        self._orders.close()
        self._orders.join_thread()
        remove_tree(self._gallery)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error:
            self._orders.cancel_join_thread()
        if error and self._has_begun:
            for process in self._processes:
                process.kill()  # or Ctrl-C would wait for a hung notebook
        self.close()
        if isinstance(error, BrokenProcessPool):
            raise UserError("A grading process was killed. Run the command again.") from error


@contextmanager
def early_pool(confined: bool) -> Iterator[Pool | None]:
    """Workers that warm up while the main process is still loading nbgrader."""
    pays = 1 < cores() <= MOST_STARTED_EARLY and "nbgrader" not in sys.modules
    with Pool(cores(), confined, early=True) if pays else nullcontext() as pool:
        yield pool


@contextmanager
def start_workers(
    task: Task, confined: bool, submissions: int, early: Pool | None = None
) -> Iterator[Pool]:
    size = max(1, min(cores(), submissions // SUBMISSIONS_WORTH_A_WORKER))
    with early or Pool(size, confined) as pool:
        pool.begin(task, confined)
        yield pool
