"""The process that runs a student's code. It does what the grader asks, and knows no answers."""

import inspect
import json
import mmap
import os
import pickle
import random
import signal
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

import grader
from grader.checks.endless import ENDLESS, EndlessLoop, LoopWatch
from grader.checks.probe import Trial, probe, replaced
from grader.checks.tutor.explain import explain
from grader.checks.values import encode, plain
from grader.course.limits import HEADROOM
from grader.grading.run.asserts import TEST_FILE, Guard
from grader.grading.run.honesty import distrusting, instructors_files
from grader.grading.run.obstacles import obstacles
from grader.grading.run.outputs import outputs
from grader.grading.run.shell import OutOfTime, Shell
from grader.grading.run.support import SupportFinder
from grader.grading.run.wire import Channel
from grader.learn.figures import unless_blank
from grader.learn.practice import Idle


def prepare() -> Shell:
    """Make the shell, with checks switched off: the grader makes those from outside."""
    shell = Shell.start()
    for name in ("check", "hint", "solution", "progress"):
        setattr(grader, name, _switched_off(getattr(grader, name)))
    grader.when_ready, grader.practice = unless_blank, Idle()
    return shell


class UnjudgedCheck(Exception):
    """A test reached `check` in a way that the grader could not see, so it proves nothing."""


def _switched_off(function: Callable[..., None]) -> Callable[..., None]:
    name, signature = function.__name__, inspect.signature(function)

    def idle(*arguments: Any, **named: Any) -> None:
        callers = traceback.walk_stack(sys._getframe())
        if name == "check" and any(frame.f_code.co_filename == TEST_FILE for frame, _ in callers):
            raise UnjudgedCheck('write each check as a line of its own: check("cost", cost)')
        signature.bind(*arguments, **named)  # as in Jupyter, a call of the wrong form is an error

    return idle


def settle(scratch: Path) -> None:
    """Move into the scratch folder, and make chance repeatable."""
    os.dup2(1, 2)  # both now lead nowhere
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    sys.path.append(str(Path.cwd()))  # last: see SupportFinder
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    # NumPy has no public way to seed the generators that are made without a seed.
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


def serve_spawned() -> None:
    """The entry point where a process cannot be forked. Nothing here is confined."""
    shell = prepare()
    line, bell = _sockets()
    settle(Path(os.fsdecode(Channel(bell).receive())))
    threading.Thread(target=_answer_bell, args=[bell], daemon=True).start()
    Kernel(shell, Channel(line), confined=False).serve()


def _sockets() -> list[socket.socket]:
    if sys.platform != "win32":
        return [socket.socket(fileno=int(handle)) for handle in sys.argv[1:]]
    os.write(1, f"\n{os.getpid()}\n".encode())
    with open(0, closefd=False) as told, Path(os.devnull).open("wb") as nowhere:  # noqa: PTH123
        shares = told.read().split()
        os.dup2(nowhere.fileno(), 1)
    if not shares:  # the grader has gone
        raise EOFError
    return [socket.fromshare(bytes.fromhex(share)) for share in shares]


def _answer_bell(bell: socket.socket) -> None:
    """On Windows a signal has to come from within. The process also ends with the grader."""
    with suppress(OSError):
        while bell.recv(1):
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    os._exit(1)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let the grader's stopwatch stop the block. Code that swallows the error is killed."""

    def stop(*_: object) -> None:
        raise OutOfTime("stopped at the time limit")

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, lambda *_: None)


class Kernel:
    def __init__(self, shell: Shell, channel: Channel, confined: bool) -> None:
        self._shell, self._channel = shell, channel
        self._guard: Guard | None = None
        self._loops = LoopWatch(self._on_endless)
        obstacles.watch(confined)
        self._answers: dict[str, tuple[Any, dict[str, Any]]] = {}
        self._lent: list[Callable[..., Any]] = []
        self._scratch = Path.cwd()
        self._modules_at_start = len(sys.modules)  # to touch each name would copy its page

    def serve(self) -> NoReturn:
        try:
            self._channel.send(str(os.getpid()).encode())
            self._answer_requests()
        finally:
            os._exit(0)

    def _answer_requests(self) -> Any:
        """Serve until the grader sends the result of a call that this side made."""
        while True:
            unpickler = _Unpickler(BytesIO(self._channel.receive()))
            unpickler.borrow = self._borrow
            *told, (action, details) = unpickler.load()
            for earlier, its_details in told:
                getattr(self, f"_do_{earlier}")(**its_details)
            if action == "result":
                return details
            reply = getattr(self, f"_do_{action}")(**details)
            # If this step left no memory for the next ones, die now and take the blame.
            mmap.mmap(-1, HEADROOM).close()
            self._send({"reply": reply, "obstacles": obstacles.take() if action != "call" else []})

    def _send(self, message: dict[str, Any]) -> None:
        self._channel.send(json.dumps(message).encode())

    def _on_endless(self, error: EndlessLoop, swallowed: bool) -> None:
        obstacles.note(ENDLESS, str(error))
        if swallowed:  # nothing will get it out, so leave with no reply
            self._send({"obstacles": obstacles.take()})
            os._exit(0)

    def _do_begin(
        self, answers: list[str], modules: list[str], helpers: list[str], guarded: bool
    ) -> Any:
        self._guard = Guard(self._shell, answers) if guarded else None
        instructors_files.update(str(self._scratch / name) for name in helpers)
        SupportFinder(self._scratch, modules, helpers).install()
        return {}

    def _do_cell(self, source: str, kind: str) -> Any:
        outputs.clear()
        finished, credit = False, None
        try:
            with _interruptible(), self._loops:
                credit = self._run(source, kind)
                finished = True
        except BaseException as error:
            outputs.error(error)
            obstacles.note_error(error)
        return {"outputs": outputs.items, "finished": finished, "credit": credit}

    def _run(self, source: str, kind: str) -> float | None:
        shell, guard, credit = self._shell, self._guard, None
        if guard and kind == "test":
            credit = guard.run_test(shell.record(source))
            shell.events.trigger("post_execute")  # shows its figures
        elif guard and kind == "given":
            with guard.instructors_cell():
                shell.run(source, False, distrusting(source))
        else:
            with guard.students_cell() if guard else nullcontext():
                shell.run(source, keep_going=kind in ("answer", "added"))
        return credit

    def _do_keep(self, name: str, expression: str) -> Any:
        """Hold on to an answer, and the names that it sees here, to be probed later."""
        with suppress(Exception):
            self._answers[name] = eval(expression, self._shell.user_ns), dict(self._shell.user_ns)
        return {}

    def _do_probe(self, name: str, **details: Any) -> Any:
        if name not in self._answers:
            advice = "Check how its name is spelt, and that its cell runs without an error."
            trial = Trial(stopped=f"`{name}` is not defined. {advice}")
        else:
            answer, namespace = self._answers[name]
            try:
                with (
                    _interruptible(),
                    self._loops,
                    replaced(self._shell.user_ns, namespace),
                ):
                    trial = probe(answer, on_error=obstacles.note_error, **details)
            except BaseException as error:
                obstacles.note_error(error)
                trial = Trial(stopped=f"Your function raised {type(error).__name__}.")
        results = [
            (encode(each.value), each.error, each.where, each.changed, each.printed)
            for each in trial.outcomes
        ]
        return {**vars(trial), "outcomes": results}

    def _do_explain(self, name: str, **details: Any) -> Any:
        answer, namespace = self._answers[name]
        with _interruptible(), replaced(self._shell.user_ns, namespace):
            return asdict(explain(answer, **details))

    def _do_call(self, number: int, arguments: list[Any]) -> Any:
        return {"value": encode(plain(self._lent[number](*arguments)))}

    def _do_modules(self) -> Any:
        """The installed modules that the notebook loaded, worth loading before the next fork."""
        here = str(Path.cwd())
        return {
            "modules": [
                name
                for name, module in list(sys.modules.items())[self._modules_at_start :]
                if not str(getattr(module, "__file__", None) or here).startswith(here)
            ]
        }

    def _borrow(self, number: int) -> Callable[..., Any]:
        """A function that stays with the grader, such as the right version of a helper."""

        def borrowed(*arguments: Any, **named: Any) -> Any:
            named = {key: self._argument(value) for key, value in named.items()}
            self._send({"call": [number, [*map(self._argument, arguments)], named]})
            value, error = self._answer_requests()
            if error:
                raise ValueError(error)
            return value

        return borrowed

    def _argument(self, value: Any) -> Any:
        if isinstance(value, list | tuple) and any(map(callable, value)):
            return {"functions": [self._argument(part) for part in value]}
        if callable(value):
            self._lent.append(value)
            return {"function": len(self._lent) - 1}
        return encode(plain(value))


class _Unpickler(pickle.Unpickler):
    borrow: Callable[[int], Any]

    def persistent_load(self, number: int) -> Any:
        return self.borrow(number)


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve_spawned()
