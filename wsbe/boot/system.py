"""An OS that is ready, as a system for the player: it gets each input at its time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from fakeos.clock import MILLISECOND, SECOND
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.boot.controller import QUEUE_BYTES
from wsbe.boot.debugger import hold_for_gdb
from wsbe.boot.failure import OSFailed, last_lines, locate
from wsbe.boot.machine import Machine
from wsbe.boot.qemu import QemuGone
from wsbe.boot.rest import Rest
from wsbe.boot.timer import STALLED, MachineEnded
from wsbe.kernel.decoder import Packet
from wsbe.play.resizing import resized
from wsbe.play.scanner import Scanner
from wsbe.traces.formats.chunk import Device

REFRESH = SECOND // 50
SHORTEST_STEP = 251
MOUSE_PATIENCE, KEY_PATIENCE = 5 * SECOND, SECOND
"""How long a byte may lie unread. A key's is then thrown away, since it holds up the mouse's."""
NEVER_ENABLED = "never enabled the mouse (command F4)"
DEAD = "halted with interrupts off"
ENDS = {"guest-reset": "reset the machine", STALLED: "is caught in faults, or has left its memory"}


class _Stuck(Exception):
    """The OS cannot take its input. The message says why."""


class BootedSystem:
    """Its time 0 is the moment at which it is made. It owns the machine."""

    pointer = None

    def __init__(self, machine: Machine, settle: int) -> None:
        self.machine, self.settle = machine, settle
        self.break_at: int | None = None
        self.shows_moves = True
        """False if it was found that a move of the mouse changes nothing on the screen."""
        self.awaits_a_key = False
        """True if the boot was found to have stopped at a loader that asks the BIOS for a key."""
        self.failure: OSFailed | None = None
        self._framebuffer = machine.display.capture()
        self._scanner = Scanner(self._framebuffer)
        self._first_rest = Rest()
        self._rewind()

    def _rewind(self) -> None:
        self._ready_at = self._epoch = self.machine.now
        """The machine's time at our time 0. It moves on whenever an input has had to wait."""
        self._time = self._packets = 0
        self._due: int | None = None
        """The machine's time by which the last input should have been dealt with."""
        self._captured_at: int | None = None
        self._hash: int | None = None
        """Of the captured screen, once it has been scanned."""
        self._rest = self._first_rest
        self.lost_packets = self.unread_key_bytes = self.unfinished_frames = 0

    def mark_start(self) -> None:
        """Make this moment time 0, to which `restart` goes back."""
        self.start = self.machine.save("ready")
        self._rewind()
        with suppress(MachineEnded):
            self._first_rest = Rest.observe(self.machine)
        self.restart()

    @property
    def next_wake(self) -> int | None:
        return None if self.failure else self._time + REFRESH

    @property
    def halts(self) -> bool:
        """Whether the OS halts when it has nothing to do."""
        return not self._rest.loop

    def take_mouse(self, packet: Packet) -> None:
        if self.failure or not packet.wire:
            return
        with self.watching():
            self._arrive()
            self._packets += packet.report is not None
            controller, setup = self.machine.controller, self.machine.controller.setup
            if packet.data and not packet.report:
                self._send(Device.MOUSE, packet.wire[:-2])
                self._wait_until_read()
                controller.replug_mouse()
            elif setup.remote:
                raise _Stuck(
                    "asks the mouse for each packet (command F0), which cannot be replayed"
                )
            elif setup.reporting:
                self._send(Device.MOUSE, resized(packet, setup.mouse_id))
            elif packet.report:
                self.lost_packets += 1
            if packet.report and self._packets == self.break_at:
                hold_for_gdb(self.machine, self._packets)

    def take_key(self, scancodes: bytes) -> None:
        if not self.failure:
            with self.watching():
                self._arrive()
                self._send(Device.KEYBOARD, self.machine.controller.setup.keys(scancodes))

    def run_until(self, time: int) -> None:
        self._time = time
        if not self.failure:
            with self.watching():
                if self._due is not None and self._due <= self._epoch + time:
                    self._let_it_finish(self._due)
                self.machine.run_toward(self._epoch + time)

    def catch_up(self) -> None:
        """Run exactly to the present. Only a moment that every replay has may ask for this."""
        if not self.failure:
            with self.watching():
                self.machine.run_until(self._epoch + self._time)

    def check_mouse_was_enabled(self) -> None:
        """It is a failure if packets have come and the OS has never listened."""
        if self.lost_packets and not self.failure:
            with self.watching():
                if not self.machine.controller.setup.ever_enabled:
                    self._packets = 1
                    raise _Stuck(NEVER_ENABLED)

    def screen(self) -> Framebuffer:
        if self._captured_at != self.machine.now:
            self._captured_at = self.machine.now
            with self.watching():
                framebuffer = self.machine.display.capture_quickly()
                if framebuffer is not self._framebuffer:
                    self._framebuffer, self._scanner = framebuffer, Scanner(framebuffer)
            self._hash = None
        return self._framebuffer

    def take_damage(self) -> list[Rect]:
        self.take_hash()
        return self._scanner.take_damage()

    def take_hash(self) -> int:
        self.screen()
        if self._hash is None:
            self._hash = self._scanner.scan()
        return self._hash

    def summary(self) -> dict[str, Any]:
        mode = self.screen().mode
        return {
            "screen": [mode.width, mode.height],
            "ready_after": self._ready_at / SECOND,
            "settle_ms": self.settle / MILLISECOND,
            "packets_lost": self.lost_packets,
            "qemu": self.machine.qemu.version,
            "failure": self.failure.summary() if self.failure else None,
        }

    def restart(self) -> None:
        self.machine.restore(self.start)
        self.failure = None
        self._rewind()

    def close(self) -> None:
        self.machine.close()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """If the machine ends during the block, that becomes this system's failure."""
        try:
            yield
        except (MachineEnded, _Stuck) as end:
            self._fail(end)
        except QemuGone as end:
            serial = last_lines(self.machine.serial)
            cause = f"has lost its machine, for QEMU is gone: {end}"
            self.failure = self.failure or OSFailed(cause, self._packets, None, None, None, serial)

    def _arrive(self) -> None:
        self.machine.run_until(self._epoch + self._time)
        self._epoch = self.machine.now - self._time
        self._due = self.machine.now + self.settle

    def _send(self, device: Device, data: bytes) -> None:
        for start in range(0, len(data), QUEUE_BYTES):
            self._wait_until_read()
            self.machine.controller.send(device, data[start : start + QUEUE_BYTES])
        self._epoch = self.machine.now - self._time
        self._due = self.machine.now + self.settle

    def _let_it_finish(self, due: int) -> None:
        """A move settles sooner than a window opens, so an OS that is still at work gets longer."""
        machine, self._due = self.machine, None
        machine.run_until(due)
        if self._wait_until_read():
            machine.run(self.settle)
        if not (processor := self._rest.wait(machine)):
            self.unfinished_frames += 1
            self._rest = Rest.observe(machine)
        elif processor.is_dead:
            raise _Stuck(DEAD)

    def _wait_until_read(self) -> bool:
        """Return whether any byte was still waiting."""
        machine, start = self.machine, self.machine.now
        while device := machine.controller.unread():
            waited = machine.now - start
            key_patience = self.settle if self.unread_key_bytes else KEY_PATIENCE
            if device is Device.KEYBOARD and waited >= key_patience:
                machine.controller.drop_byte()
                self.unread_key_bytes += 1
            elif machine.processor().is_dead:
                raise _Stuck(DEAD)
            elif waited > MOUSE_PATIENCE:
                raise _Stuck(f"has left a mouse byte unread for {MOUSE_PATIENCE // SECOND} s")
            else:
                machine.run(SHORTEST_STEP + waited // 4)
        return machine.now > start

    def _fail(self, end: MachineEnded | _Stuck) -> None:
        machine, cause = self.machine, str(end)
        if isinstance(end, MachineEnded):
            cause = ENDS.get(cause, "turned the machine off")
            cause = "had a triple fault" if machine.has_triple_faulted() else cause
        processor = machine.processor()
        address = processor.address - processor.halted  # A halted one is past its instruction.
        place = locate(machine.options.symbols or machine.options.image, address)
        serial = last_lines(machine.serial)
        self.failure = OSFailed(cause, self._packets, address, *place, serial)
        self._captured_at = None
