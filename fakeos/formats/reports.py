"""Traces of what a hand did, not of bytes, become bytes through the emulated mouse's encoder."""

from collections.abc import Iterable, Iterator

from fakeos.errors import InputError
from fakeos.formats.chunk import Entry
from fakeos.formats.source import Source
from fakeos.mouse_encoder import encode
from fakeos.report import Report

PROTOCOL = 4
"""The one ID that has room for five buttons and both wheels."""

Reported = tuple[int, int | None, Report]
"""A report, after its line and its time."""


def encoded(source: Source, reports: Iterable[Reported]) -> Iterator[Entry]:
    held = 0
    for line, time, (dx, dy, buttons, wheel, hwheel) in reports:
        packets = []
        if dx or dy or buttons != held or wheel or hwheel:
            try:
                packets = encode(dx, dy, buttons, wheel, hwheel, PROTOCOL, held)
            except InputError as error:
                raise source.error(line, str(error)) from None
        held = buttons
        yield Entry(line, b"".join(packets), time, PROTOCOL)
