"""An OS that is ready, as a system for the player: it gets each input at its time."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from fakeos.clock import MILLISECOND, SECOND
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.base.terminal import counted
from wsbe.boot import health
from wsbe.boot.delivery import deliver, replug_mouse, wait_until_read
from wsbe.boot.failure import OSFailed, explain, first_exception
from wsbe.boot.health import Failure
from wsbe.boot.qemu.controller import Obstacle
from wsbe.boot.qemu.debugger import hold_for_gdb
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.qemu.timer import POWER_OFF, RESET, OSStopped
from wsbe.boot.ready.rest import WORK_TIMEOUT, Rest
from wsbe.boot.ready.settling import DEFAULT_SETTLE
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.trial import trial
from wsbe.kernel.decoder import Packet
from wsbe.play.resizing import resized
from wsbe.play.scanner import Scanner
from wsbe.traces.formats.chunk import Chunk, Device

TRACES_PACE = 0
"""The settle time that stands for `--pace trace`, in hash files too."""
BACKLOG_TIMEOUT = 60 * SECOND
AFTERMATH = SECOND
"""How long the OS must survive the end of a run."""
REFRESH = SECOND // 50
REMOTE = "asks the mouse for each packet (command F0), which cannot be replayed"


@dataclass(frozen=True)
class Readiness:
    """What the boot has found out about the OS."""

    shows_moves: bool = True
    """False if a move of the mouse was found to change nothing on the screen."""
    awaits_a_key: bool = False
    """Whether the boot has stopped at a loader that asks the BIOS for a key."""
    is_stuck: bool = False
    """Whether the boot has stopped where the OS polls a port for ever."""
    settle: int | None = None
    """The settle time, once it has been measured."""
    longest_loop: int = 0
    """The longest time for which the boot ran no new code and used no drive."""


class BootedSystem:
    """Its time 0 is the moment of the last `mark_start`."""

    pointer = None

    def __init__(self, machine: Machine, settle: int) -> None:
        self.machine, self._settle = machine, settle
        self.break_at: int | None = None
        self.readiness = Readiness()
        self.failure: OSFailed | None = None
        self._framebuffer = machine.display.capture()
        self._scanner = Scanner(self._framebuffer)
        self._first_rest = Rest()
        self._rewind()

    def _rewind(self) -> None:
        self._ready_at = self._epoch = self.machine.now
        """The machine's time at our time 0. It moves on whenever an input has had to wait."""
        self._time = self.packets = self._unfinished_frames = 0
        self._taken: list[Chunk] = []
        self._due: int | None = None
        """The machine's time by which the last input should have been dealt with."""
        self._captured_at: int | None = None
        self._hash: int | None = None
        """The hash of the captured screen, once that has been scanned."""
        self.rest, self._is_frozen = self._first_rest, False
        self._lost: dict[Device, Counter[Obstacle]] = {device: Counter() for device in Device}

    def mark_start(self, earlier: Snapshot | None = None) -> None:
        """Make this moment time 0, to which `restart` goes back. Or return to an earlier start."""
        if earlier:
            self.machine.restore(earlier)
            self.failure = None
        self.start = earlier or self.machine.save()
        with self.machine.aside(self.start):
            self._first_rest = Rest.observe(self.machine)
        self.machine.origin, self.machine.inputs = self.start, []
        self._rewind()

    @property
    def settle(self) -> int:
        """The player takes 0 for a system that draws at once, which no OS does."""
        return max(self._settle, 1)

    @settle.setter
    def settle(self, time: int) -> None:
        self._settle = time

    @property
    def keeps_pace(self) -> bool:
        """Whether input comes at the trace's times, however busy the OS is."""
        return self._settle == TRACES_PACE

    @property
    def next_wake(self) -> int | None:
        return None if self.failure else self._time + REFRESH

    @property
    def drawing_time(self) -> int:
        """How long a move takes to show, whatever the pace of the input."""
        return self._settle or self.readiness.settle or DEFAULT_SETTLE

    @property
    def has_left_start(self) -> bool:
        return self.machine.now > self.start.timer.now

    @property
    def halts(self) -> bool:
        """Whether the OS halts when it has nothing to do."""
        return not self.rest.loop

    def take_mouse(self, packet: Packet) -> None:
        if self.failure or not packet.wire:
            return
        machine = self.machine
        self._taken.append(Chunk(Device.MOUSE, packet.wire, self._time, packet.protocol))
        with self.watching():
            self.packets += packet.report is not None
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
            if packet.report and self.packets == self.break_at:
                hold_for_gdb(machine, self.packets)

    def take_key(self, scancodes: bytes) -> None:
        if not self.failure:
            self._taken.append(Chunk(Device.KEYBOARD, scancodes, self._time))
            with self.watching(), self._arriving():
                if obstacle := deliver(self.machine, Device.KEYBOARD, scancodes):
                    self._lost[Device.KEYBOARD][obstacle] += 1

    def run_until(self, time: int) -> None:
        self._time = time
        if not self.failure:
            with self.watching():
                if self._due and self._due <= self._epoch + time and not self.keeps_pace:
                    self._let_it_finish(self._due)
                self.machine.run_toward(self._epoch + time)

    def catch_up(self) -> None:
        """Run exactly to the present. Only a moment that every replay has may ask for this."""
        self.unless_failed(lambda machine: machine.run_to(self._epoch + self._time))

    def work_off_backlog(self) -> None:
        """At the trace's own pace the OS may be far behind, so its last frame is waited for."""
        if self.keeps_pace and self._due and not self.failure:
            with self.watching():
                self._let_it_finish(self.machine.now + DEFAULT_SETTLE, BACKLOG_TIMEOUT)

    def judge_the_end(self) -> None:
        """Ask whether the OS has survived its input. It may take a moment to fall over."""
        machine = self.machine
        if self.failure or not machine.inputs:
            return
        with self.watching():
            health.judge(machine)
            was_moving = self.readiness.shows_moves and machine.controller.state.reporting
            trials = Trials.of_a_ready_os(machine, self.readiness.settle or DEFAULT_SETTLE)
            with machine.aside(trials.start):
                wait = [Chunk(Device.MOUSE, b"", AFTERMATH)]
                later = trial(machine, trials.start, wait, prepare=health.refuse_fault_loop).failure
                with suppress(Crash):
                    has_stopped = was_moving and not trials.shows_moves()
                    self._is_frozen = has_stopped and self._moved(trials.settle)
            # A power-off or a reset may be what the last click has asked for.
            if later and later.cause not in (POWER_OFF, RESET):
                health.refuse_fault_loop(machine)
                machine.run(AFTERMATH)
                health.judge(machine)
            self._captured_at = None
            stop = OSStopped(health.FROZEN)
            if self._is_frozen and first_exception(machine, Failure.of(machine, stop)):
                raise stop

    def _moved(self, settle: int) -> bool:
        """Whether moves showed at the start. A user's --ready-on has spared the boot that trial."""
        self.machine.restore(self.start)
        return Trials.of_a_ready_os(self.machine, settle).shows_moves()

    def trace(self) -> list[Chunk]:
        """All input since the start, at the times that it had here. An empty chunk ends it."""
        end = max(self._time, 0 if self.failure else self.machine.now - self._epoch)
        return [*self._taken, Chunk(Device.MOUSE, b"", end)]

    def warnings(self) -> list[str]:
        """What went amiss in a replay that did not fail."""
        warnings = [
            f"{counted(number, noun)} never arrived, as the OS {obstacle.value}"
            for device, noun in ((Device.MOUSE, "packet"), (Device.KEYBOARD, "key"))
            for obstacle, number in self._lost[device].items()
        ]
        if unread := self.machine.controller.state.key_bytes_waiting:
            warnings.append(f"the OS left {counted(unread, 'byte')} from the keyboard unread")
        if self._is_frozen:
            warnings.append(
                "the last moves changed nothing: the cursor no longer follows the mouse"
            )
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
            "settle_ms": self._settle / MILLISECOND,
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
    def trying(self, start: Snapshot | None = None) -> Iterator[Trials]:
        """Trials from the present, or from a snapshot. The block leaves no mark on the OS."""
        trials = Trials.of_a_ready_os(self.machine, self.drawing_time)
        with self.machine.aside(trials.start):
            if start:
                self.machine.restore(start)
                trials = Trials.of_a_ready_os(self.machine, self.drawing_time)
            yield trials
        self._captured_at = None  # Their pictures were taken into the same framebuffer.

    def unless_failed(self, step: Callable[[Machine], None]) -> None:
        """Run or judge the machine. If the OS stops, that becomes this system's failure."""
        if not self.failure:
            with self.watching():
                step(self.machine)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """If the OS stops during the block, that becomes this system's failure."""
        try:
            yield
        except OSStopped as stop:
            packet = 1 if str(stop) == health.NEVER_ENABLED else self.packets
            self.failure = explain(self.machine, Failure.of(self.machine, stop), packet)
            self._captured_at = None

    @contextmanager
    def _arriving(self) -> Iterator[None]:
        """Run to the time of the input that the block delivers, and until the last one is read."""
        self.machine.run_to(self._epoch + self._time)
        if not self.keeps_pace:
            wait_until_read(self.machine)
        yield
        self._epoch = self.machine.now - self._time
        self._due = self.machine.now + self.settle

    def _let_it_finish(self, due: int, timeout: int = WORK_TIMEOUT) -> None:
        """A move settles sooner than a window opens, so an OS that is still at work gets longer."""
        machine, self._due = self.machine, None
        machine.run_to(due)
        start = machine.now
        wait_until_read(machine)
        if machine.now > start:
            machine.run(self.settle)
        if not self.rest.wait(machine, timeout):
            self._unfinished_frames += 1
            self.rest = Rest.observe(machine)
        health.refuse_halted(machine)
