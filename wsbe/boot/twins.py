"""Twin runs: two from one snapshot, with and without some input, so that clocks cancel out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from wsbe.boot.machine import Machine, Picture, Snapshot
from wsbe.boot.timer import MachineEnded
from wsbe.traces.formats.chunk import Device

Input = Callable[[Machine], None]


class Run(NamedTuple):
    pictures: list[Picture]
    """One for each time asked for, or fewer if the machine has ended."""
    serial: bytes


def run_from(machine: Machine, start: Snapshot, give: Input, times: Sequence[int]) -> Run:
    """Give some input, and take pictures at these times after it."""
    machine.restore(start)
    pictures = []
    with suppress(MachineEnded):
        give(machine)
        given = machine.now
        for time in times:
            machine.run_until(given + time)
            pictures.append(machine.screenshot())
    return Run(pictures, bytes(machine.serial))


def move(machine: Machine) -> None:
    """Right and down, far enough to leave a cell of a text mode."""
    _send_packet(machine, bytes.fromhex("28 20 E0"))


def stay(machine: Machine) -> None:
    """A packet without motion, which costs the OS about the same time."""
    _send_packet(machine, bytes.fromhex("08 00 00"))


def _send_packet(machine: Machine, packet: bytes) -> None:
    wheel = b"\0" if machine.controller.setup.mouse_id else b""
    machine.controller.send(Device.MOUSE, packet + wheel)
