"""Traces of what a hand did, not of bytes, become bytes through the emulated mouse's encoder."""

from collections.abc import Iterable, Iterator

from fakeos.errors import InputError
from fakeos.formats.chunk import Entry
from fakeos.formats.source import Source
from fakeos.mouse_encoder import Step, pack_steps, split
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
                packets = _packets(Report(dx, dy, buttons, wheel, hwheel), held)
            except InputError as error:
                raise source.error(line, str(error)) from None
        held = buttons
        yield Entry(line, b"".join(packets), time, PROTOCOL)


def _packets(report: Report, held: int) -> list[bytes]:
    """A hash file has a line for each packet, so how a report is cut must never change.

    A packet takes up to 256 counts left or down. A press gets a packet of its own if it comes with
    a long move or a fast wheel, or with any motion and a change of another button.
    """
    steps = split(report.dx, report.dy, report.wheel, report.hwheel, PROTOCOL, negative_reach=256)
    last, changed = steps[-1], held ^ report.buttons
    is_fast = max(abs(last.dx), abs(last.dy)) > 127 or abs(last.wheel) > 4
    if changed & report.buttons and (is_fast or (changed.bit_count() > 1 and any(last))):
        steps.append(Step())
    return pack_steps(steps, held, report.buttons, PROTOCOL)
