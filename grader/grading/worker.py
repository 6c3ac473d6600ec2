"""One of the processes that judge submissions. It runs their notebooks in another."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from multiprocessing.queues import Queue
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any, NamedTuple

from grader.basics.errors import UserError
from grader.basics.files import remove_tree
from grader.course.person import is_safe_id
from grader.course.result import Item, Result
from grader.course.toolkit import load_drawing
from grader.grading.record.digests import work_digest
from grader.grading.rehearsal import hold_failed_tests, rehearse
from grader.grading.run.launcher import Launcher, Template
from grader.grading.submission import grade_submission
from grader.grading.task import Task


@dataclass
class Worker:
    task: Task
    launcher: Launcher

    @cached_property
    def model_faults(self) -> list[Item]:
        return rehearse(self.task, self.launcher)

    def grade(self, folder: Path) -> Result:
        faults = self.model_faults  # its run loads the assignment's imports, once for all
        work = work_digest(folder)
        if not is_safe_id(os.path.relpath(folder, self.task.root)):
            cause = "the student's folder must be renamed without <, > or \""
            return Result(unreadable=cause, work=work)
        try:
            result = grade_submission(self.task, self.launcher, folder)
        except (UserError, OSError):
            raise
        except Exception as error:  # one odd notebook must not stop the class
            cause = f"the grader failed on it ({type(error).__name__})"
            result = Result(unreadable=cause, try_again=True)
        result.work = work
        hold_failed_tests(result, faults)
        return result


class Order(NamedTuple):
    task: Task
    confined: bool
    # The course's nbgrader_config.py may have changed these since the worker started.
    environment: dict[str, str]
    path: list[str]


_worker: Worker


def await_order(orders: "Queue[Order | None]", gallery: Path, confined: bool, early: bool) -> None:
    """How a worker's process begins. `confined` is only what to expect."""
    global _worker
    gc.freeze()  # or a collection would touch, and so copy, all that was inherited
    gc.set_threshold(100_000)
    for name in {"SIGINT", "SIGHUP"} & vars(signal).keys():  # the main process answers these
        signal.signal(getattr(signal, name), signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=[gallery], daemon=True).start()
    template = Template(confined, warm=True) if confined and sys.platform == "linux" else None
    if early:
        with suppress(Exception):  # figures are then left out, which changes no score
            load_drawing()
    order = orders.get()
    if template and not (order and order.confined):
        template.discard()
        template = None
    if order:
        task = order.task
        os.environ.clear()
        os.environ.update(order.environment)
        sys.path[:] = order.path
        hidden = [task.root]
        launcher = Launcher(task.limits, confined=order.confined, hidden=hidden, template=template)
        _worker = Worker(task, launcher)
        Finalize(None, launcher.close, exitpriority=1)
        task.fresh_cases  # noqa: B018 (loads the exercises while the launcher warms up)


def _end_with_parent(gallery: Path) -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    try:
        remove_tree(gallery)
    finally:
        os._exit(1)


def model_faults() -> list[Item]:
    return _worker.model_faults


def grade(folder: Path) -> Result:
    return _worker.grade(folder)
