"""Messages between the grader and the process that runs a student's code.

Towards the student they are pickled. Back from the student they are JSON and raw numbers,
which can describe data but cannot run anything.
"""

import base64
import socket
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.run.limits import MESSAGE_BYTES
from grader.run.values import Opaque


def encode(value: Any) -> Any:
    """A plain value (see grader.run.values) as JSON data."""
    if isinstance(value, np.ndarray):
        return {"array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    if isinstance(value, list):
        return [encode(part) for part in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(part) for part in value]}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(part)] for key, part in value.items()]}
    return {"opaque": value.kind} if isinstance(value, Opaque) else value


def decode(data: Any) -> Any:
    """The reverse of `encode`. Malformed data raises ValueError or TypeError."""
    match data:
        case list():
            return [decode(part) for part in data]
        case {"array": [str(dtype), list(shape), str(raw)]} if shape and dtype[1:2] in "biuf":
            return np.frombuffer(base64.b64decode(raw), dtype).reshape(shape).copy()
        case {"tuple": list(parts)}:
            return tuple(map(decode, parts))
        case {"dict": list(pairs)}:
            return {decode(key): decode(part) for key, part in pairs}
        case {"opaque": str(kind)}:
            return Opaque(kind[:100])
        case dict():
            raise ValueError("not a plain value")
    return data


class Channel:
    """Whole messages over a socket. Past the deadline, a call raises TimeoutError."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self.deadline: float | None = None
        self.close: Callable[[], None] = connection.close

    def send(self, message: bytes) -> None:
        self._wait()
        self._socket.sendall(len(message).to_bytes(4) + message)

    def receive(self) -> bytes:
        size = int.from_bytes(self._read(4))
        if size > MESSAGE_BYTES:
            raise ValueError("message too long")
        return self._read(size)

    def _read(self, size: int) -> bytes:
        parts = []
        while size:
            self._wait()
            parts.append(self._socket.recv(min(size, 2**18)))
            if not parts[-1]:
                raise EOFError
            size -= len(parts[-1])
        return b"".join(parts)

    def _wait(self) -> None:
        if self.deadline is not None:
            left = self.deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError
            self._socket.settimeout(left)
