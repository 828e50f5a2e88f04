"""Finds a trace's format from its content, and reads it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from fakeos.errors import InputError
from fakeos.formats import conversation, dumps, evdev, hex_text, recording, table, wire_logs
from fakeos.formats.chunk import Entry, Header, could_start_packet
from fakeos.formats.hex_labels import Census
from fakeos.formats.reports import encoded
from fakeos.formats.source import Line, Source
from fakeos.formats.times import steady

WIRE_LOGS = {
    "qemu": wire_logs.qemu,
    "i8042": wire_logs.i8042,
    "sigrok": wire_logs.sigrok,
    "ps2emu": wire_logs.ps2emu,
}
EVENT_LOGS = {"evemu": evdev.evemu, "evtest": evdev.evtest, "libinput": evdev.libinput}
FORMATS = ("wsbe", "raw", "hex", "dump", *WIRE_LOGS, *EVENT_LOGS, "csv")
OF_UNCHECKED_BYTES = ("raw", "hex", "dump", *WIRE_LOGS)
"""Those that may hold anything at all. The rest are known to be a mouse's packets."""

SIGNATURES = {
    "wsbe": recording.SIGNATURE,
    "qemu": wire_logs.QEMU_SIGNATURE,
    "i8042": wire_logs.I8042_SIGNATURE,
    "sigrok": wire_logs.SIGROK_SIGNATURE,
    "ps2emu": wire_logs.PS2EMU_SIGNATURE,
    "evemu": evdev.EVEMU_SIGNATURE,
    "evtest": evdev.EVTEST_SIGNATURE,
    "libinput": evdev.LIBINPUT_SIGNATURE,
}
"""A line that only this format has. A reader needs nothing that comes before it."""

PACKETS_TO_DECIDE, PACKETS_TO_DECIDE_LIVE = 300, 4
MOST_LINES_HELD = 50_000


class Reading(NamedTuple):
    format: str
    header: Header
    entries: Iterator[Entry]


def read(source: Source, format: str | None = None) -> Reading:
    """Start to read a trace, in the format given or else in the one that it seems to have."""
    format = format and format.lower()
    if format and format not in FORMATS:
        raise InputError(f"format {format!r}: must be one of {', '.join(FORMATS)}")
    if not format and not source.head.strip(b" \r\n"):
        raise source.error(0, "the file is empty")
    if format == "raw" or not (format or source.is_text):
        blocks = (Entry(0, block) for block in source.blocks())
        return Reading("raw", Header(), conversation.after_handshake(blocks))
    lines, header = source.lines(), Header()
    labels: list[str] = []
    if format in (None, "hex"):
        format, labels, lines = _recognise(source, lines, format)
    if format == "raw":
        return Reading(format, header, iter([Entry(0, source.head)]))
    if format == "wsbe":
        header, entries = recording.read(source, lines)
    elif format == "csv":
        header, reports = table.read(source, lines)
        entries = encoded(source, reports)
    elif format in WIRE_LOGS:
        entries = conversation.reports(WIRE_LOGS[format](source, lines))
    elif format in EVENT_LOGS:
        entries = encoded(source, evdev.reports(source, EVENT_LOGS[format](source, lines)))
    elif format == "dump":
        entries = conversation.after_handshake(dumps.read(source, lines))
    else:
        entries = conversation.after_handshake(hex_text.read(source, lines, labels))
    start = 0 if format == "wsbe" else None
    return Reading(str(format), header, steady(entries, source.notes, start))


def _recognise(
    source: Source, lines: Iterator[Line], format: str | None
) -> tuple[str, list[str], Iterator[Line]]:
    """The format, the mouse's labels if that is hex text, and the lines that its reader needs."""
    signature = re.compile("|".join(f"(?P<{name}>{line})" for name, line in SIGNATURES.items()))
    census, held, first = Census(), [], None
    enough = PACKETS_TO_DECIDE_LIVE if source.live else PACKETS_TO_DECIDE
    for line in lines:
        text = line[1]
        first = first or (line if text.strip() else None)
        if not format:
            if match := signature.search(text.lower()):
                return str(match.lastgroup), [], chain([line], lines)
            if table.is_header(text) and not census.most_packets > 2:
                return "csv", [], chain([line], lines)
        if census.add(*line) or dumps.looks_like_row(text):
            held.append(line)
        if census.most_packets >= enough or len(held) >= MOST_LINES_HELD:
            break
        if len(held) == dumps.ROWS_TO_GUESS_FROM and not format and dumps.is_dump(held):
            break
    if not format and dumps.is_dump(held):
        return "dump", [], chain(held, lines)
    if labels := census.labels(source, must_be_hex=bool(format)):
        return "hex", labels, chain(held, lines)
    if first and not format and _is_printable_packets(source.head):
        return "raw", [], lines
    if first is None:
        raise source.error(0, "the file is empty")
    cause = f"not a mouse trace: no line from {first[1].strip()[:40]!r} on has packets or events"
    cause += "; --format hex looks harder" * bool(held and not format)
    raise source.error(first[0], cause)


def _is_printable_packets(data: bytes) -> bool:
    """A few raw packets can pass for text: `28 20 30` is "( 0"."""
    fits = any(all(map(could_start_packet, data[::size])) for size in (3, 4))
    return fits and 3 <= len(data) <= 24
