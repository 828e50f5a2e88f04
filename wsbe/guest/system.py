"""A user's C program as a system that the player can play on."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from fakeos.clock import PACKET_INTERVAL, SECOND
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from fakeos.mouse_encoder import MAIN_BUTTONS
from fakeos.video import Mode
from wsbe.base.terminal import warn
from wsbe.guest import messages
from wsbe.guest.build import Program
from wsbe.guest.failure import GuestFailed
from wsbe.guest.memory import SharedMemory
from wsbe.guest.messages import EVENT, HOT_PLUG, KEY, PACKET, USES_POINTER, byte_events, event
from wsbe.guest.pages import TouchedPages
from wsbe.guest.process import Process, RunSettings
from wsbe.guest.raw_mouse import RawMouse
from wsbe.kernel.decoder import Packet
from wsbe.play.scanner import ALL_BITS, Scanner
from wsbe.traces.formats.chunk import Header

LONGEST_START = 10 * SECOND
"""How long a run with no input waits for a first picture."""


class Guest:
    """A `System`. Each start runs whatever program `latest` then returns.

    It moves the pointer for a guest that asks for one. A guest with a driver of its own gets a
    mouse of its own, which repeats the player's.
    """

    settle = 0
    pointer: tuple[int, int]
    _packets: int
    _now: int
    _mouse: RawMouse
    _process: Process

    def __init__(
        self,
        latest: Callable[[], Program],
        mode: Mode,
        settings: RunSettings,
        header: Header = Header(),  # noqa: B008 (it is a tuple, so it cannot change)
        kept_bits: int = ALL_BITS,
    ) -> None:
        """`kept_bits` are those of each colour channel that count for a hash."""
        self._latest, self._settings, self._bounds = latest, settings, mode.bounds
        self._header = header
        self._memory = SharedMemory(mode)
        self._status = self._memory.status
        self._kept_bits = kept_bits
        self._pages: TouchedPages | None = None
        self._boot()

    @property
    def failure(self) -> GuestFailed | None:
        return self._process.failure

    @property
    def next_wake(self) -> int | None:
        self._catch_up()
        return (self._status.wake_at or None) if self._process.running else None

    def take_mouse(self, packet: Packet) -> None:
        self._make_ready()
        if report := packet.report:
            x, y = self.pointer
            self.pointer = self._bounds.nearest(x + report.dx, y + report.dy)
            self._packets += 1
            if self._packets == self._settings.break_at:
                self._process.hold_for_debugger(self._packets, self._now)
        if self._status.mouse_use != USES_POINTER:
            data = self._mouse.repeat(packet)
            self._process.send(byte_events(messages.MOUSE_BYTE, data, self._now))
        if report:
            self._let_run(PACKET, report.buttons & MAIN_BUTTONS)
        elif packet.data:
            self._let_run(HOT_PLUG)

    def take_key(self, scancodes: bytes) -> None:
        self._make_ready()
        self._process.send(byte_events(messages.SCANCODE, scancodes, self._now))
        self._let_run(KEY)

    def run_until(self, time: int) -> None:
        self._now = max(self._now, time)

    def run_to_first_picture(self) -> None:
        """Let a guest that sleeps before it draws go on until it has drawn."""
        while (wake := self.next_wake or LONGEST_START) < LONGEST_START:
            if self._memory.framebuffer.memory.any():
                return
            self.run_until(max(wake, self._now + PACKET_INTERVAL))

    def screen(self) -> Framebuffer:
        self._catch_up()
        return self._memory.framebuffer

    def take_damage(self) -> list[Rect]:
        self.take_hash()
        return self._scanner.take_damage()

    def take_hash(self) -> int:
        self._catch_up()
        if not self._pages:
            self._pages = TouchedPages(self._process.pid, self._memory)
        return self._scanner.scan(self._pages.look())

    def summary(self) -> dict[str, Any]:
        """The player may have been ahead of a guest that failed, so its counts do not hold."""
        if not (failure := self.failure):
            return {"failure": None}
        counts = {"packets": failure.packet, "frames": None, "bytes_skipped": None}
        return counts | {"pointer": list(failure.pointer), "failure": failure.summary()}

    def restart(self) -> None:
        self._stop()
        self._boot()

    def close(self) -> None:
        self._stop()
        self._memory.close()

    def warn_of_unused_input(self) -> None:
        lost, break_at = self._mouse.packets_lost, self._settings.break_at or 0
        if lost and self._status.mouse_use == messages.USES_BYTES:
            warn(f"packets missed while the guest's mouse was off (0xF4 enables it): {lost:,}")
        if self._packets < break_at and not self.failure:
            warn(f"--break-at {break_at}: the input ended after {self._packets} packets")

    def _boot(self) -> None:
        program = self._latest()
        self.pointer = self._header.pointer or self._bounds.center
        self._packets = self._now = 0
        self._memory.clear(self.pointer, program)
        self._mouse = RawMouse(self._header)
        self._process = Process(program, self._memory, self._settings, self._mouse.command)
        self._process.settle()

    def _stop(self) -> None:
        self._process.close()
        if self._pages:
            self._pages.close()
            self._pages = None

    @cached_property
    def _scanner(self) -> Scanner:
        """Only a run that looks at frames pays for it."""
        return Scanner(self._memory.framebuffer, self._kept_bits)

    def _catch_up(self) -> None:
        """Return when the guest has taken all its input, and slept until now."""
        self._process.settle()
        if 0 < self._status.wake_at <= self._now:
            self._process.send(event(messages.TIME, self._now))
            self._process.settle()

    def _make_ready(self) -> None:
        """A guest may set its mouse up between two sleeps, which decides what it gets next."""
        if self._status.mouse_use != USES_POINTER:
            self._catch_up()
            if self._status.can_hurry:
                self._process.send(event(messages.HURRY, self._now))
                self._process.settle()

    def _let_run(self, kind: int, buttons: int = 0) -> None:
        self._process.send(EVENT.pack(self._now, self._packets, *self.pointer, kind, buttons, 0))
        # Only a guest that can no longer send the mouse commands may be left to fall behind.
        if self._status.mouse_use != USES_POINTER:
            self._process.settle()
