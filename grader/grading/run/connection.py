"""The grader's end of the talk with a student's process. Nothing that it hears is trusted."""

import json
import marshal
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache, partial
from io import BytesIO
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from grader.checks.endless import ALARM_SIGNAL, Alarm
from grader.checks.probe import in_brief
from grader.checks.values import decode, plain
from grader.course.toolkit import OPEN_CODE
from grader.grading.run.confine import address_space
from grader.grading.run.obstacles import Obstacle
from grader.grading.run.outputs import safe_text
from grader.grading.run.stopwatch import TICK, WORK, Stopwatch
from grader.grading.run.wire import Channel, formula

MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)


class Lost(BaseException):
    """The process hung, died or sent nonsense, and has to be replaced."""


class Deferred(BaseException):
    """The notebook needs modules that its template has yet to load, and must run again."""


class Connection:
    def __init__(self, channel: Channel, stopwatch: Stopwatch, may_defer: bool) -> None:
        self._may_defer = may_defer
        self._channel, self.stopwatch = channel, stopwatch
        channel.while_waiting(stopwatch.tick, TICK)
        self._lent: list[Callable[..., Any]] = []
        self._bounds: ExitStack | None = None  # from a request's first call until its end
        self._told: list[tuple[str, Any]] = []
        self.obstacles: list[Obstacle] = []  # those met during the last request

    def tell(self, action: str, **details: Any) -> None:
        """A request that runs no student's code and needs no reply. It goes with the next one."""
        self._told.append((action, details))

    def ask(self, action: str, seconds: float, **details: Any) -> dict[str, Any]:
        """Send a request, and return the reply or raise Lost. The stopwatch tells of an overrun."""
        self.stopwatch.start(seconds)
        self._lent.clear()
        self.obstacles = []
        try:
            return self._request(action, details)
        finally:
            bounds, self._bounds = self._bounds, None
            if bounds:
                bounds.close()

    def _request(self, action: str, details: Any) -> dict[str, Any]:
        try:
            self._send(action, details)
            while "call" in (message := json.loads(self._channel.receive())):
                self._send("result", self._call(*message["call"]))
            if "deferred" in message and self._may_defer:
                raise Deferred
            for kind, detail, line in message["obstacles"][:100]:
                self.obstacles.append(Obstacle(str(kind), safe_text(detail)[:1000], int(line)))
            return dict(message["reply"])
        except (EOFError, OSError, *MALFORMED):
            raise Lost from None

    def _send(self, action: str, details: Any) -> None:
        told, self._told = self._told, []
        self._channel.send(_pickled([*told, (action, details)], self._lent))

    def _call(self, number: int, arguments: list[Any], named: dict[str, Any]) -> tuple[Any, str]:
        """Run one of the functions that this request lent, on the student's arguments."""
        function = partial(self._lent[number], **{k: self._argument(v) for k, v in named.items()})
        if self._bounds is None:
            self._bounds = ExitStack()
            self._bounds.enter_context(self._bounded())
            self._bounds.enter_context(warnings.catch_warnings(action="ignore"))
        try:
            return plain(function(*map(self._argument, arguments))), ""
        except Exception as error:
            return None, in_brief(error)

    def _argument(self, data: Any) -> Any:
        match data:
            case {"functions": list(parts)}:
                return [self._argument(part) for part in parts]
            case {"function": int(number)}:
                return lambda *given: decode(
                    self._request("call", {"number": number, "arguments": given})["value"]
                )
        return decode(data)

    @contextmanager
    def _bounded(self) -> Iterator[None]:
        """The student chooses the arguments, so even a right function may hang or swell."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return

        def give_up(*_: object) -> None:
            self.stopwatch.overrun = WORK
            raise Lost

        handler = signal.signal(ALARM_SIGNAL, give_up)
        try:
            with _bounded_memory():
                _alarm().set(max(self.stopwatch.left, 0.01))
                yield
        finally:
            _alarm().set(0)
            signal.signal(ALARM_SIGNAL, handler)


_alarm = cache(Alarm)


@contextmanager
def _bounded_memory() -> Iterator[None]:
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    try:
        if before[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (address_space(512), before[1]))
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def packed(inputs: Sequence[Any]) -> Any:
    """An exercise's inputs are the same for all, so they are pickled once, if they lend nothing."""
    key = tuple(map(id, inputs))
    if key not in _packed:
        if len(_packed) > 500:
            _packed.clear()
        lent: list[Callable[..., Any]] = []
        data = _pickled(inputs, lent)
        _packed[key] = list(inputs) if lent else _Pickled(data), list(inputs)  # keeps the ids taken
    return _packed[key][0]


_packed: dict[tuple[int, ...], tuple[Any, Any]] = {}


class _Pickled(NamedTuple):
    data: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.data,)


def _pickled(value: Any, lent: list[Callable[..., Any]]) -> bytes:
    pickler = _Pickler(buffer := BytesIO(), protocol=5)
    pickler.lent = lent
    pickler.dump(value)
    return buffer.getvalue()


class _Pickler(pickle.Pickler):
    """Keeps functions on this side, and sends a number by which to call each.

    A small one from the open course is sent whole, as it may be called thousands of times.
    """

    lent: list[Callable[..., Any]]

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and value.dtype.kind in "biuf":  # the quickest to rebuild
            return np.ndarray, (value.shape, value.dtype.str, bytearray(value.tobytes()))
        if type(value) is FunctionType and (parts := _open_formula(value)):
            return formula, parts
        return NotImplemented

    def persistent_id(self, value: Any) -> int | None:
        # Pickle rebuilds arrays through NumPy's own functions and classes, which must pass.
        if not callable(value) or isinstance(value, type) or value is pickle.loads:
            return None
        if value is formula or (type(value) is FunctionType and _open_formula(value)):
            return None
        if getattr(value, "__name__", "") in ("_reconstruct", "_frombuffer", "scalar"):
            return None
        self.lent.append(value)
        return len(self.lent) - 1


@lru_cache(maxsize=256)
def _open_formula(function: FunctionType) -> tuple[bytes] | None:
    """The code of a function that is no secret and needs nothing but NumPy."""
    has_state = function.__closure__ or function.__defaults__ or function.__kwdefaults__
    if has_state or OPEN_CODE not in Path(function.__code__.co_filename).parents:
        return None
    pending = [function.__code__]
    for code in pending:
        pending += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        if any(name != "np" and name in function.__globals__ for name in code.co_names):
            return None
    return (marshal.dumps(function.__code__),)
