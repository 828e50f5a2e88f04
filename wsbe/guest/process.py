"""A running guest: hands it input, waits for it, and notices when it dies or hangs."""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from wsbe.guest.build import Program
from wsbe.guest.failure import GuestFailed, explain
from wsbe.guest.memory import SharedMemory
from wsbe.guest.messages import (
    ANSWERED,
    BATCH_BYTES,
    BREAK,
    MOUSE_BYTE,
    WANT_INPUT,
    byte_events,
    event,
)

DEFAULT_TIMEOUT_S = 5.0
LOOK_EVERY_MS = 50
TIME_TO_DIE_S = 2
# The runtime cuts the stack in two, and a GUI may keep a whole screen on either half.
LAUNCH = ("/bin/sh", "-c", 'ulimit -S -s 65536 2>/dev/null; exec "$0"')

# A finding must end in SIGABRT, which the runtime reports. Guests never free what main allocated,
# and main's variables are meant to outlive it. The allocator must not read the guest's clock, and
# several files may define one variable.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "abort_on_error=1:detect_leaks=0:detect_stack_use_after_return=0"
    ":allocator_release_to_os_interval_ms=-1:detect_odr_violation=0",
    "UBSAN_OPTIONS": "abort_on_error=1",
}


@dataclass(frozen=True)
class RunSettings:
    timeout: float = DEFAULT_TIMEOUT_S
    """Seconds that a frame may take; 0 for ever."""
    break_at: int | None = None
    stdout: int | None = None
    """Where the guest prints, if not to our standard output."""


class Process:
    """One batch of input may be with the guest while the next is gathered.

    Once the guest has ended, input is dropped, and `failure` says if it ended badly.
    """

    def __init__(
        self,
        program: Program,
        memory: SharedMemory,
        settings: RunSettings,
        command_mouse: Callable[[int], bytes],
    ) -> None:
        self.running = True
        self.failure: GuestFailed | None = None
        self._program, self._memory = program, memory
        self._timeout = settings.timeout
        self._command_mouse = command_mouse
        self._unsent = bytearray()
        self._busy = True
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        with theirs:
            files = memory.file, theirs.fileno()
            self._child = program.workspace.start(
                [*LAUNCH, program.path], _environment(files), pass_fds=files, stdout=settings.stdout
            )

    @property
    def pid(self) -> int:
        return self._child.pid

    def send(self, events: bytes) -> None:
        self._unsent += events
        while len(self._unsent) >= BATCH_BYTES:
            self._send_batch()

    def settle(self) -> None:
        """Return when the guest has taken all its input and waits for more, or has ended."""
        if self._unsent:
            self._send_batch()
        self._wait()

    def hold_for_debugger(self, packet: int, now: int) -> None:
        self.settle()
        self._timeout = 0
        self.send(event(BREAK, now, packet))
        self.settle()

    def close(self) -> None:
        """A guest that is waiting exits by itself, and so writes its files and coverage."""
        self.running = False
        self._socket.close()
        if self._busy:
            self._child.kill()
        self._reap()

    def _send_batch(self) -> None:
        self._wait()
        if self.running:
            self._busy = True
            self._transmit(self._unsent[:BATCH_BYTES])
        del self._unsent[:BATCH_BYTES]

    def _transmit(self, events: bytes | bytearray) -> None:
        with suppress(ConnectionError):  # the next wait finds out why
            self._socket.send(events)

    def _wait(self) -> None:
        if not self._busy:
            return
        status = self._memory.status
        turns, since = status.turns, time.monotonic()
        while self._busy:
            if self._poll.poll(LOOK_EVERY_MS):
                self._take_message()
            elif self._child.poll() is not None:  # and a child of its own still has the socket
                self._end(hung_for=None)
            if not self._busy:
                return
            if status.turns != turns:
                turns, since = status.turns, time.monotonic()
            elif 0 < self._timeout < time.monotonic() - since:
                self._child.send_signal(signal.SIGXCPU)
                self._end(hung_for=self._timeout)

    def _take_message(self) -> None:
        try:
            message = self._socket.recv(2)
        except ConnectionError:
            message = b""
        if not message:
            self._end(hung_for=None)
        elif (value := int.from_bytes(message, sys.byteorder)) >= WANT_INPUT:
            self._busy = False
        else:
            answer = byte_events(MOUSE_BYTE, self._command_mouse(value))
            self._transmit(answer + event(ANSWERED))

    def _end(self, hung_for: float | None) -> None:
        self.running = self._busy = False
        if (exit_code := self._reap()) or hung_for:
            mode, status = self._memory.framebuffer.mode, self._memory.status
            self.failure = explain(self._program, mode, status, exit_code, hung_for)

    def _reap(self) -> int:
        with suppress(subprocess.TimeoutExpired):
            return self._child.wait(TIME_TO_DIE_S)
        self._child.kill()
        return self._child.wait()


def _environment(files: tuple[int, int]) -> dict[str, str]:
    """The user's own options for the sanitizers come last, and so win."""
    options = {n: f"{ours}:{os.environ.get(n, '')}" for n, ours in SANITIZER_OPTIONS.items()}
    return options | {"WSBE_GUEST_FILES": "{} {}".format(*files)}
