"""Traces of what a hand did, not of bytes, become bytes through the emulated mouse's encoder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fakeos.errors import InputError
from fakeos.formats.chunk import Entry
from fakeos.formats.source import Source
from fakeos.mouse_encoder import encode

PROTOCOL = 4
"""The one ID that has room for five buttons and both wheels."""


@dataclass(slots=True)
class Report:
    """Motion is right and down the screen, and the wheels count toward the user and right."""

    line: int = 0
    time: int | None = None
    dx: int = 0
    dy: int = 0
    buttons: int = 0
    wheel: int = 0
    hwheel: int = 0


def encoded(source: Source, reports: Iterable[Report]) -> Iterator[Entry]:
    held = 0
    for report in reports:
        dx, dy, buttons = report.dx, report.dy, report.buttons
        packets = []
        if dx or dy or buttons != held or report.wheel or report.hwheel:
            try:
                packets = encode(dx, dy, buttons, report.wheel, report.hwheel, PROTOCOL, held)
            except InputError as error:
                raise source.error(report.line, str(error)) from None
        held = buttons
        yield Entry(report.line, b"".join(packets), report.time, PROTOCOL)
