"""A trial: a run from a snapshot that leaves no mark on the machine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fakeos.mouse_commands import RECONNECTED
from wsbe.boot import health
from wsbe.boot.delivery import deliver, replug_mouse, wait_until_read
from wsbe.boot.health import Failure
from wsbe.boot.qemu.controller import Obstacle, State
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.screen.picture import Picture, take_picture
from wsbe.traces.formats.chunk import Chunk


@dataclass(frozen=True)
class Outcome:
    pictures: list[Picture]
    """One for each time that was asked for, or fewer if the OS has ended the machine."""
    serial: bytes
    instructions: int
    """How many the machine has run since power-on."""
    controller: State
    failure: Failure | None
    end: Snapshot | None
    """A snapshot from which other trials can go on, if that was asked for."""


def trial(
    machine: Machine,
    start: Snapshot,
    trace: Sequence[Chunk] = (),
    picture_times: Sequence[int] = (),
    *,
    prepare: Callable[[Machine], object] | None = None,
    camera: Callable[[Machine], Picture] = take_picture,
    keeps_end: bool = False,
    waits_for_driver: bool = True,
) -> Outcome:
    """Play a trace from a snapshot, and take pictures. All times count from the start.

    `prepare` changes the machine first. An OS that is still booting need not read its input yet,
    so a trial of one never `waits_for_driver`.
    """
    events = [(chunk.time or 0, chunk) for chunk in trace] + [(t, None) for t in picture_times]
    pictures, end, failure = [], None, None
    with machine.aside():
        machine.restore(start)
        try:
            if prepare:
                prepare(machine)
            epoch = machine.now
            for time, chunk in sorted(events, key=lambda event: event[0]):
                machine.run_to(epoch + time)
                if not chunk:
                    pictures.append(camera(machine))
                elif chunk.data == RECONNECTED:
                    replug_mouse(machine, chunk.data)
                elif chunk.data:
                    deliver(machine, chunk.device, chunk.data)
                epoch = machine.now - time  # What follows an input that had to wait is late too.
            end = machine.save() if keeps_end else None
            if not waits_for_driver:
                health.refuse_halted(machine)
            else:
                if machine.controller.past.last_obstacle is Obstacle.KEY_UNREAD:
                    wait_until_read(machine)
                health.judge(machine)
        except OSStopped as stop:
            failure = Failure.of(machine, stop)
        instructions, serial = machine.qemu.instructions(), bytes(machine.serial)
        return Outcome(pictures, serial, instructions, machine.controller.state, failure, end)
