"""Writes down a machine's input as it happens."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path

from fakeos.formats.chunk import Chunk, Device, Header
from fakeos.formats.recording import format_chunk, format_header
from fakeos.formats.times import LONGEST_GAP
from fakeos.machine import Machine
from wsbe.base.output_files import appearing, refuse_existing


def header_of(machine: Machine, scene: str | None, pointer: tuple[int, int] | None) -> Header:
    mode = machine.mode
    padded = mode.pitch != mode.width * mode.bytes_per_pixel
    return Header(str(mode), mode.pitch if padded else None, mode.order, scene, pointer)


@contextmanager
def record(
    path: str | Path,
    machine: Machine,
    scene: str | None,
    pointer: tuple[int, int] | None,
    overwrite: bool = False,
) -> Iterator[None]:
    """Record what the mouse and keyboard send during the block, and when the block ends.

    Each line is written at once, so a recording survives its process being killed.
    """
    path = Path(path)
    if not overwrite:
        refuse_existing(path)
    with TextIOWrapper(appearing(path), "utf-8", "replace", "\n", line_buffering=True) as file:
        protocol, then = machine.mouse.id, 0
        file.write(format_header(header_of(machine, scene, pointer)) + f"protocol {protocol}\n")

        def write(device: Device, data: bytes) -> None:
            nonlocal protocol, then
            now = machine.clock.now
            # A reader would shorten a longer gap.
            for time in range(then + LONGEST_GAP, now, LONGEST_GAP):
                file.write(format_chunk(Chunk(Device.MOUSE, b"", time, protocol), protocol))
            file.write(format_chunk(Chunk(device, data, now, machine.mouse.id), protocol))
            protocol, then = machine.mouse.id if device is Device.MOUSE else protocol, now

        taps = machine.mouse.tap, machine.keyboard.tap
        machine.mouse.tap = partial(write, Device.MOUSE)
        machine.keyboard.tap = partial(write, Device.KEYBOARD)
        try:
            yield
        finally:
            machine.mouse.tap, machine.keyboard.tap = taps
            write(Device.MOUSE, b"")
