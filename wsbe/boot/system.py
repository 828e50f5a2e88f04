"""An OS that is ready, as a system for the player: it gets each input at its time."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fakeos.clock import MILLISECOND, SECOND
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.base.terminal import counted
from wsbe.boot import health
from wsbe.boot.delivery import deliver, replug_mouse, wait_until_read
from wsbe.boot.failure import OSFailed, explain
from wsbe.boot.health import Failure
from wsbe.boot.qemu.controller import Obstacle
from wsbe.boot.qemu.debugger import hold_for_gdb
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.ready.rest import WORK_TIMEOUT, Rest
from wsbe.kernel.decoder import Packet
from wsbe.play.resizing import resized
from wsbe.play.scanner import Scanner
from wsbe.traces.formats.chunk import Device

REFRESH = SECOND // 50
REMOTE = "asks the mouse for each packet (command F0), which cannot be replayed"


class BootedSystem:
    """Its time 0 is the moment of the last `mark_start`."""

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
        self._time = self._packets = self._unfinished_frames = 0
        self._due: int | None = None
        """The machine's time by which the last input should have been dealt with."""
        self._captured_at: int | None = None
        self._hash: int | None = None
        """The hash of the captured screen, once that has been scanned."""
        self._rest = self._first_rest
        self._lost: dict[Device, Counter[Obstacle]] = {device: Counter() for device in Device}

    def mark_start(self) -> None:
        """Make this moment time 0, to which `restart` goes back."""
        self.start = self.machine.save()
        with self.machine.aside(self.start):
            self._first_rest = Rest.observe(self.machine)
        self._rewind()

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
        machine = self.machine
        with self.watching():
            self._packets += packet.report is not None
            with self._arriving():
                if packet.data and not packet.report:
                    deliver(machine, Device.MOUSE, packet.wire[: -len(packet.data)])
                    replug_mouse(machine, packet.data)
                elif (state := machine.controller.state).remote:
                    raise OSStopped(REMOTE)
                else:
                    obstacle = deliver(machine, Device.MOUSE, resized(packet, state.mouse_id))
                    if obstacle and packet.report:
                        self._lost[Device.MOUSE][obstacle] += 1
            if packet.report and self._packets == self.break_at:
                hold_for_gdb(machine, self._packets)

    def take_key(self, scancodes: bytes) -> None:
        if not self.failure:
            with self.watching(), self._arriving():
                if obstacle := deliver(self.machine, Device.KEYBOARD, scancodes):
                    self._lost[Device.KEYBOARD][obstacle] += 1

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
                self.machine.run_to(self._epoch + self._time)

    def refuse_deaf(self) -> None:
        """It is a failure if packets have come, and the OS still shuts them out."""
        if not self.failure:
            with self.watching():
                health.refuse_deaf(self.machine)

    def warnings(self) -> list[str]:
        """What went amiss in a replay that did not fail."""
        warnings = [
            f"{counted(number, noun)} never arrived, as the OS {obstacle.value}"
            for device, noun in ((Device.MOUSE, "packet"), (Device.KEYBOARD, "key"))
            for obstacle, number in self._lost[device].items()
        ]
        if unread := self.machine.controller.state.key_bytes_waiting:
            warnings.append(f"the OS left {counted(unread, 'byte')} from the keyboard unread")
        if late := self._unfinished_frames:
            warnings.append(
                f"{counted(late, 'frame')} found the OS still at work {WORK_TIMEOUT // SECOND} s "
                "after the input, and may differ in another build"
            )
        return warnings

    def screen(self) -> Framebuffer:
        if self._captured_at != self.machine.now:
            self._captured_at, self._hash = self.machine.now, None
            if (framebuffer := self.machine.display.capture()) is not self._framebuffer:
                self._framebuffer, self._scanner = framebuffer, Scanner(framebuffer)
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
            "packets_lost": self._lost[Device.MOUSE].total(),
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
        """If the OS stops during the block, that becomes this system's failure."""
        try:
            yield
        except OSStopped as stop:
            packet = 1 if str(stop) == health.NEVER_ENABLED else self._packets
            self.failure = explain(self.machine, Failure.of(self.machine, stop), packet)
            self._captured_at = None

    @contextmanager
    def _arriving(self) -> Iterator[None]:
        """Run to the time of the input that the block delivers, and until the last one is read."""
        self.machine.run_to(self._epoch + self._time)
        wait_until_read(self.machine)
        yield
        self._epoch = self.machine.now - self._time
        self._due = self.machine.now + self.settle

    def _let_it_finish(self, due: int) -> None:
        """A move settles sooner than a window opens, so an OS that is still at work gets longer."""
        machine, self._due = self.machine, None
        machine.run_to(due)
        start = machine.now
        wait_until_read(machine)
        if machine.now > start:
            machine.run(self.settle)
        if not self._rest.wait(machine):
            self._unfinished_frames += 1
            self._rest = Rest.observe(machine)
        health.refuse_halted(machine)
