"""Encodes what a hand did as a mouse's bytes, for the traces that have no bytes of their own."""

from collections.abc import Iterable, Iterator

from fakeos.errors import InputError
from fakeos.mouse_encoder import Step, pack, pack_steps, split
from fakeos.report import Report
from wsbe.traces.formats.chunk import Device, Entry
from wsbe.traces.formats.source import Source

Reported = tuple[int, int | None, Report]
"""A line's number, its time, and its report."""
Typed = tuple[int, int | None, bytes]
"""A line's number, its time, and its scancodes of set 1."""


def from_positions(reports: Iterable[Reported]) -> Iterator[Reported]:
    """Turn reports that hold positions into reports of the motion between them."""
    before = None
    for line, time, (x, y, *rest) in reports:
        from_x, from_y = before or (x, y)
        before = x, y
        yield line, time, Report(x - from_x, y - from_y, *rest)


def encoded(source: Source, reports: Iterable[Reported | Typed]) -> Iterator[Entry]:
    held, protocol, source.is_encoded = 0, source.encode_as, True
    for line, time, report in reports:
        if isinstance(report, bytes):
            yield Entry(line, report, time, protocol, Device.KEYBOARD)
            continue
        dx, dy, buttons, wheel, hwheel = report
        if buttons == held and not (wheel or hwheel) and -256 < dx < 256 and -256 < dy < 256:
            data = pack(dx, dy, buttons, 0, protocol) if dx or dy else b""
        else:
            try:
                data = b"".join(_packets(report, held, protocol))
            except InputError as error:
                raise source.error(line, str(error)) from None
        held = buttons
        yield Entry(line, data, time, protocol)


def _packets(report: Report, held: int, protocol: int) -> list[bytes]:
    """Cut a report into packets. A hash file has a line for each, so this must never change.

    A packet takes up to 256 counts left or down. A press gets a packet of its own if it comes with
    a long move or a fast wheel, or with any motion and a change of another button.
    """
    steps = split(report.dx, report.dy, report.wheel, report.hwheel, protocol, negative_reach=256)
    last, changed = steps[-1], held ^ report.buttons
    is_fast = max(abs(last.dx), abs(last.dy)) > 127 or abs(last.wheel) > 4
    if changed & report.buttons and (is_fast or (changed.bit_count() > 1 and any(last))):
        steps.append(Step())
    return pack_steps(steps, held, report.buttons, protocol)
