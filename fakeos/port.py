"""A device's bytes on their way to the operating system."""

from collections import deque
from collections.abc import Callable

Listener = Callable[[bytes], None]


class Port:
    """Delivers bytes in either of an OS's styles: to an interrupt handler, or when it polls.

    As with an interrupt handler, a listener is never re-entered. What is sent while it runs, such
    as the reply to its own command, waits until it reads it or returns.
    """

    def __init__(self) -> None:
        self._queue: deque[bytes] = deque()
        self._listener: Listener | None = None
        self._running: Listener | None = None

    def listen(self, callback: Listener | None) -> None:
        """Call `callback` with each report or reply, the queued ones first. None queues again."""
        self._listener = callback
        self._drain()

    def read(self) -> bytes:
        """Take all the bytes that are waiting, which may be none."""
        data = b"".join(self._queue)
        self._queue.clear()
        return data

    def send(self, data: bytes) -> None:
        """The device's side: hand over one report or reply."""
        listener = self._listener
        if listener is None or listener == self._running or self._queue:
            self._queue.append(data)
        else:
            self._deliver(listener, data)
        if self._queue:
            self._drain()

    def clear(self) -> None:
        """The device's side: drop what has not been taken."""
        self._queue.clear()

    def _drain(self) -> None:
        while self._queue and self._listener is not None and self._listener != self._running:
            self._deliver(self._listener, self._queue.popleft())

    def _deliver(self, listener: Listener, data: bytes) -> None:
        outer, self._running = self._running, listener
        try:
            listener(data)
        finally:
            self._running = outer
