"""Messages between the grader and the process that runs a student's code.

Towards the student they are pickled. Back from the student they are JSON and raw numbers,
which can describe data but cannot run anything.
"""

import marshal
import socket
from collections.abc import Callable
from io import SEEK_END, BytesIO
from types import FunctionType
from typing import Any

import numpy as np

from grader.course.limits import MESSAGE_BYTES


def formula(code: bytes) -> FunctionType:
    """Unpickles a function that needs nothing but NumPy."""
    return FunctionType(marshal.loads(code), {"np": np})


class Channel:
    """Whole messages over a socket. It may `read_ahead` if nothing else reads that socket."""

    def __init__(self, connection: socket.socket, read_ahead: bool = False) -> None:
        self._socket = connection
        self._ahead, self._unread = 2**16 * read_ahead, b""
        self._tick: Callable[[bool], None] = lambda silent: None
        self.close: Callable[[], None] = connection.close

    def while_waiting(self, tick: Callable[[bool], None], seconds: float) -> None:
        """Call `tick(True)` after each silence of `seconds`, and `tick(False)` after traffic."""
        self._tick = tick
        self._socket.settimeout(seconds)

    def send(self, message: bytes) -> None:
        rest = memoryview(len(message).to_bytes(4) + message)
        while rest:
            rest = rest[self._patiently(self._socket.send, rest) :]

    def receive(self) -> bytes:
        size = int.from_bytes(self._read(4))
        if size > MESSAGE_BYTES:
            raise ValueError("message too long")
        return self._read(size)

    def _read(self, size: int) -> bytes:
        buffer = BytesIO(self._unread)  # unlike a bytearray, it gives up its content with no copy
        while (lacking := size - buffer.seek(0, SEEK_END)) > 0:
            part = self._patiently(self._socket.recv, min(lacking + self._ahead, 2**18))
            if not part:
                raise EOFError
            buffer.write(part)
        whole = buffer.getvalue()
        self._unread = whole[size:]
        return whole[:size]

    def _patiently(self, transfer: Callable[[Any], Any], argument: Any) -> Any:
        while True:
            try:
                done = transfer(argument)
            except TimeoutError:
                self._tick(True)
            else:
                self._tick(False)
                return done
