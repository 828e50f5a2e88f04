"""Ends a sleep inside SDL, which notices neither Python's signals nor other files."""

import select
import signal
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
LOOK_AGAIN = b"\0"
"""To the thread. Any other byte is the number of a signal."""


class Waker:
    """A thread that calls `wake` on a signal, or when a watched file has something to read."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.interrupted = False
        """Whether Ctrl+C or SIGTERM came. A second one has its usual effect, to end a hang."""
        self._wake = wake
        self._files: Sequence[int] = ()
        self._inbox, self._outbox = socket.socketpair()
        self._outbox.setblocking(False)
        self._signals = ExitStack()
        if threading.current_thread() is threading.main_thread():
            self._signals.callback(
                signal.set_wakeup_fd, signal.set_wakeup_fd(self._outbox.fileno())
            )
            for number in STOP_SIGNALS:
                self._signals.callback(
                    signal.signal, number, signal.signal(number, self._interrupt)
                )
        self._thread = threading.Thread(target=self._run, name="waker", daemon=True)
        self._thread.start()

    def watch(self, files: Sequence[int]) -> None:
        """Wake once, as soon as one of these file descriptors is readable."""
        if files or self._files:
            self._files = tuple(files)
            with suppress(BlockingIOError):  # then it has been told already
                self._outbox.send(LOOK_AGAIN)

    def close(self) -> None:
        self._signals.close()
        self._outbox.shutdown(socket.SHUT_WR)
        self._thread.join()
        self._outbox.close()
        self._inbox.close()

    def _interrupt(self, *_: object) -> None:
        self.interrupted = True
        self._signals.close()
        self._wake()

    def _run(self) -> None:
        files: Sequence[int] = ()
        while True:
            poll = select.poll()
            for file in (self._inbox.fileno(), *files):
                poll.register(file, select.POLLIN)
            if self._inbox.fileno() not in dict(poll.poll()):
                files = ()
                self._wake()
                continue
            message = self._inbox.recv(4096)
            if not message:
                return
            files = self._files
            if message.strip(LOOK_AGAIN):
                self._wake()
