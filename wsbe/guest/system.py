"""A machine with a user's C program running on it."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from fakeos.clock import PACKET_INTERVAL
from fakeos.formats.chunk import Chunk, Device
from fakeos.geometry import Rect
from fakeos.machine import Machine
from fakeos.mouse_encoder import MAIN_BUTTONS
from fakeos.video import Mode
from wsbe.guest import messages
from wsbe.guest.build import Program
from wsbe.guest.failure import GuestFailed
from wsbe.guest.memory import Changes, SharedMemory
from wsbe.guest.messages import EVENT, HOT_PLUG, KEY, PACKET, USES_POINTER, byte_events
from wsbe.guest.process import Process, Settings
from wsbe.guest.raw_mouse import RawMouse, Report
from wsbe.input.mouse_driver import MouseDriver
from wsbe.kernel.decoder import RECONNECT, DecoderState

MOST_NOISE = 4096
"""Bytes between two packets that are kept for a guest's own driver."""


class Turn(NamedTuple):
    """One piece of input, after which the guest runs until it waits again."""

    packets: int
    pointer: tuple[int, int]
    report: Report | None = None
    """None for a key or a hot plug."""
    wire: bytes = b""
    """The bytes that a trace had for the report or the hot plug, and any noise before them."""
    mouse_id: int = 0
    scancodes: bytes = b""


class Guest:
    """A `System` whose `play` and `run_until` raise GuestFailed. Use it in a `with`.

    The machine's mouse is driven from here, as the Desktop drives it, so live input is recorded
    alike for every guest. A guest with a driver of its own gets a second mouse, which repeats it.
    """

    def __init__(
        self,
        program: Program,
        mode: Mode,
        settings: Settings,
        pointer: tuple[int, int] | None = None,
    ) -> None:
        self._memory = SharedMemory(mode)
        self._status = self._memory.status
        self._settings = settings
        self._bounds = mode.bounds
        self.machine = machine = Machine(self._memory.framebuffer)
        self.pointer = self._first_pointer = pointer or mode.bounds.center
        self.on_frame: Callable[[], None] | None = None
        self.packets = self._keys = 0
        self._changes: Changes | None = None
        self._wire = bytearray()
        self._driver = MouseDriver(machine.mouse, machine.clock, self._take_packet)
        machine.keyboard.port.listen(self._take_key)
        self._boot(program)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.close()
        self._memory.close()

    @property
    def failure(self) -> GuestFailed | None:
        return self._process.failure

    @property
    def packets_lost(self) -> int:
        """Those that the guest's own driver missed, by leaving its mouse silent."""
        return self._mouse.packets_lost if self._status.mouse_use == messages.USES_BYTES else 0

    @property
    def next_timer(self) -> int | None:
        return None

    def play(self, chunk: Chunk) -> None:
        self._heed_failure()
        device, data, time, mouse_id = chunk
        clock = self.machine.clock
        clock.now = max(clock.now, time or 0)
        play = self._play_untimed_packet if time is None else self._play_packet
        if device is Device.KEYBOARD:
            self._take_key(data)
        elif self._status.mouse_use == USES_POINTER or not data:
            self._driver.inject(data, mouse_id, play)
        else:
            del self._wire[:-MOST_NOISE]
            for at in range(len(data)):
                self._wire.append(data[at])
                self._driver.inject(data[at : at + 1], mouse_id, play)

    def run_until(self, time: int) -> None:
        self.machine.clock.now = max(self.machine.clock.now, time)
        self._process.settle()
        self._heed_failure()

    def take_damage(self) -> list[Rect]:
        self._process.settle()
        if self._changes:
            return self._changes.take()
        self._changes = Changes(self.machine.framebuffer)
        return [self._bounds]

    def summary(self) -> dict[str, Any]:
        """The Desktop's keys, with null for what only the guest knows."""
        failure = self.failure
        packets = failure.packet if failure else self.packets
        return {
            "packets": packets,
            "frames": None if failure else packets + self._keys,
            "bytes_skipped": None if failure else self._driver.bytes_skipped,
            "pixels_written": None,
            "pointer": list(failure.pointer if failure else self.pointer),
            "windows": None,
            "failure": failure.summary() if failure else None,
        }

    def _boot(self, program: Program) -> None:
        self._memory.clear(self._first_pointer, program.main_is_void)
        self._mouse = RawMouse()
        self._process = Process(program, self._memory, self._settings, self._mouse.command)
        self._process.settle()

    def _heed_failure(self) -> None:
        if self._process.failure:
            raise self._process.failure

    def _play_untimed_packet(self, packet: DecoderState) -> None:
        self.machine.clock.now += PACKET_INTERVAL
        self._play_packet(packet)

    def _play_packet(self, packet: DecoderState) -> None:
        self._take_packet(packet)
        if self.on_frame and not packet.flags & RECONNECT:
            self._process.settle()
            self._heed_failure()
            self.on_frame()

    def _take_packet(self, packet: DecoderState) -> None:
        wire, report = bytes(self._wire), None
        self._wire.clear()
        if not packet.flags & RECONNECT:
            report = Report(packet.dx, packet.dy, packet.buttons, packet.wheel, packet.hwheel)
            x, y = self.pointer
            self.pointer = self._bounds.nearest(x + report.dx, y + report.dy)
            self.packets += 1
        self._give(Turn(self.packets, self.pointer, report, wire, packet.id))

    def _take_key(self, scancodes: bytes) -> None:
        if scancodes:
            self._keys += 1
            self._give(Turn(self.packets, self.pointer, scancodes=scancodes))

    def _give(self, turn: Turn) -> None:
        packets, (x, y), report, wire, mouse_id, scancodes = turn
        process = self._process
        if not process.running:
            return
        if report and packets == self._settings.break_at:
            process.hold_for_debugger(packets)
        # Only a guest that can no longer send the mouse commands may be left to fall behind.
        in_step = self._status.mouse_use != USES_POINTER
        if scancodes:
            process.send(byte_events(messages.SCANCODE, scancodes))
        elif in_step:
            data = (
                self._mouse.repeat(report, wire, mouse_id) if report else self._mouse.replug(wire)
            )
            process.send(byte_events(messages.MOUSE_BYTE, data))
        if report:
            process.send(EVENT.pack(packets, x, y, PACKET, report.buttons & MAIN_BUTTONS))
        else:
            process.send(EVENT.pack(packets, x, y, KEY if scancodes else HOT_PLUG, 0))
        if in_step:
            process.settle()
