"""Length-prefixed JSON messages over a socket."""

import json
import socket
from collections.abc import Callable
from typing import Any

LARGEST_MESSAGE = 16 * 2**20
_HEADER = 4


class Channel:
    """`on_wait` is called whenever the socket's time-out passes, and may raise to give up."""

    def __init__(
        self, connection: socket.socket, on_wait: Callable[[], None] = lambda: None
    ) -> None:
        self.connection = connection
        self._on_wait = on_wait

    def send(self, message: dict[str, Any]) -> None:
        # An answer may print a lone surrogate, which is not text to the judge.
        body = json.dumps(message, ensure_ascii=False).encode("utf-8", "replace")
        if len(body) > LARGEST_MESSAGE:
            raise OverflowError("the value is far too large to pass on")
        rest = memoryview(len(body).to_bytes(_HEADER) + body)
        while rest:
            try:
                rest = rest[self.connection.send(rest) :]
            except TimeoutError:
                self._on_wait()

    def receive(self) -> Any:
        size = int.from_bytes(self._read(_HEADER))
        if size > LARGEST_MESSAGE:
            raise ValueError("the message is too large")
        return json.loads(self._read(size))

    def _read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            try:
                chunk = self.connection.recv(min(size - len(data), 2**20))
            except TimeoutError:
                self._on_wait()
                continue
            if not chunk:
                raise EOFError
            data += chunk
        return data
