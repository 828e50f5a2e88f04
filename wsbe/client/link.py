"""A client's socket. It matches replies to requests, and keeps events until they are asked for."""

import math
import select
import socket
import threading
import time
from array import array
from collections import deque
from collections.abc import Sized
from contextlib import suppress
from pathlib import Path

from fakeos.errors import InputError
from wsbe.client import protocol
from wsbe.client.protocol import Event, Goodbye, Measures, Memory, Message, Reply, Resize
from wsbe.client.same_process import LocalServer
from wsbe.kernel.protocol import ProtocolError

MAX_EVENTS_KEPT = 1 << 17
READ_SIZE = 1 << 16
LOOK_AGAIN_SECONDS = 0.1


class Disconnected(ConnectionError):
    """The client is closed, the server has gone, or it has dropped the client."""


class Link:
    """Any number of threads may wait on it at once: one of them reads for all."""

    def __init__(self, path: Path) -> None:
        self.closed = False
        self.dropped_for = ""
        self.latest_sizes: dict[int, Resize] = {}
        self.measures: Measures
        """The answer to the latest `Measure`."""
        self._path = path
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._socket.connect(str(path))
            self._local = LocalServer.at(path.stat())
        except OSError as error:
            self._socket.close()
            raise InputError(f"{path}: no server there: {error.strerror or error}") from None
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._received = bytearray()
        self._events: deque[Event] = deque(maxlen=MAX_EVENTS_KEPT)
        self._awaited: deque[list[Reply]] = deque()
        self._news = threading.Condition()
        self._reading = False
        self._buffers = 1
        """How many the server takes new memory to hold."""

    def request(self, message: Message, memory: int | None = None, buffers: int = 1) -> None:
        """Send a request, with any memory's descriptor, and wait until the server has done it."""
        data = protocol.encode(message)
        answer: list[Reply] = []
        with self._news:
            if memory is not None and buffers != self._buffers:
                self._buffers, data = buffers, protocol.encode(Memory(True, buffers, 0)) + data
                self._awaited.append([])
            self._send(data, memory)
            self._awaited.append(answer)
        while not (answer or self.closed):
            self._wait(answer, math.inf)
        if not answer:
            raise self.disconnected()
        if answer[0].refusal:
            raise InputError(f"{self._path}: {answer[0].refusal}")

    def next_event(self, deadline: float) -> Event | None:
        """None once `time.monotonic` has passed the deadline, or if no more can come."""
        while not (self._events or self.closed):
            timeout = max(0, deadline - time.monotonic())
            if not self._wait(self._events, timeout):
                break
        with self._news:
            return self._events.popleft() if self._events else None

    def disconnected(self) -> Disconnected:
        why = f"dropped: {self.dropped_for}" if self.dropped_for else "the connection is closed"
        return Disconnected(f"{self._path}: {why}")

    def close(self) -> None:
        with self._news:
            self._send(protocol.encode(Goodbye("")), None)
            self._hang_up()
            self._events.clear()

    def _send(self, data: bytearray, memory: int | None) -> None:
        if self.closed:
            return
        try:
            if memory is None:
                self._socket.send(data, socket.MSG_NOSIGNAL)
            else:
                rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", [memory]))
                self._socket.sendmsg([data], [rights], socket.MSG_NOSIGNAL)
        except ConnectionError:
            pass  # What is left to read may say why.

    def _wait(self, wanted: Sized, timeout: float) -> bool:
        """Wait a while for what is `wanted` to fill. False if it is no use to wait any longer."""
        if self._local and self._local.pump_unless_another_does():
            timeout = 0
        elif self._local or timeout < math.inf:
            timeout = min(timeout, LOOK_AGAIN_SECONDS)  # The thread that pumps may end.
        with self._news:
            if wanted or self.closed:
                return True
            if self._reading:
                return self._news.wait(min(timeout, LOOK_AGAIN_SECONDS)) or timeout > 0
            self._reading = True
        try:
            return self._read(timeout) or timeout > 0
        finally:
            with self._news:
                self._reading = False
                self._news.notify_all()

    def _read(self, timeout: float) -> bool:
        if timeout < math.inf and not self._poll.poll(timeout * 1000):
            return False
        try:
            data = self._socket.recv(READ_SIZE)
        except OSError as error:
            if not (self.closed or isinstance(error, ConnectionError)):
                raise  # A signal handler's, perhaps.
            data = b""
        self._received += data
        with self._news:
            while message := protocol.take(self._received):
                self._file(message)
            if not data:
                self._hang_up()
        return True

    def _file(self, message: Message) -> None:
        if isinstance(message, Reply) and self._awaited:
            self._awaited.popleft().append(message)
        elif isinstance(message, Event):
            self._events.append(message)
            if isinstance(message, Resize):
                self.latest_sizes[message.window] = message
        elif isinstance(message, Measures):
            self.measures = message
        elif isinstance(message, Goodbye):
            self.dropped_for = message.reason
        else:
            raise ProtocolError(f"{self._path}: {type(message).__name__} out of turn")

    def _hang_up(self) -> None:
        self.closed = True
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # Wakes a thread that is reading.
        self._socket.close()
