"""Finds a trace's format from its content, and reads it."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from fakeos.errors import InputError
from fakeos.formats import conversation, dumps, evdev, hex_text, recording, table, wire_logs
from fakeos.formats.chunk import Entry, Header, could_start_packet
from fakeos.formats.hex_labels import Census
from fakeos.formats.reports import encoded
from fakeos.formats.source import Line, Source
from fakeos.formats.times import steady


class Format(NamedTuple):
    signature: str = ""
    """Matches a line that only this format has. Its reader needs nothing before that line."""
    wire: Callable[[Source, Iterator[Line]], Iterator[conversation.WireByte]] | None = None
    """The reader, if the format logs both directions of the mouse's wire."""
    events: Callable[[Source, Iterator[Line]], Iterator[evdev.Event]] | None = None
    """The reader, if the format logs Linux input events."""
    any_bytes: bool = True
    """Whether its bytes still have to be checked for being a mouse's packets."""


FORMATS = {
    "wsbe": Format(recording.SIGNATURE, any_bytes=False),
    "raw": Format(),
    "hex": Format(),
    "dump": Format(),
    "qemu": Format(wire_logs.QEMU_SIGNATURE, wire=wire_logs.qemu),
    "i8042": Format(wire_logs.I8042_SIGNATURE, wire=wire_logs.i8042),
    "sigrok": Format(wire_logs.SIGROK_SIGNATURE, wire=wire_logs.sigrok),
    "ps2emu": Format(wire_logs.PS2EMU_SIGNATURE, wire=wire_logs.ps2emu),
    "evemu": Format(evdev.EVEMU_SIGNATURE, events=evdev.evemu, any_bytes=False),
    "evtest": Format(evdev.EVTEST_SIGNATURE, events=evdev.evtest, any_bytes=False),
    "libinput": Format(evdev.LIBINPUT_SIGNATURE, events=evdev.libinput, any_bytes=False),
    "csv": Format(any_bytes=False),
}
_SIGNATURES = "|".join(
    f"(?P<{name}>{row.signature})" for name, row in FORMATS.items() if row.signature
)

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
    elif wire := FORMATS[str(format)].wire:
        entries = conversation.reports(wire(source, lines))
    elif events := FORMATS[str(format)].events:
        entries = encoded(source, evdev.reports(source, events(source, lines)))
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
    census, held, first = Census(), [], None
    enough = PACKETS_TO_DECIDE_LIVE if source.live else PACKETS_TO_DECIDE
    for line in lines:
        text = line[1]
        first = first or (line if text.strip() else None)
        if not format:
            if match := re.search(_SIGNATURES, text.lower()):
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
    cause += "; --format hex looks harder" if held and not format else ""
    raise source.error(first[0], cause)


def _is_printable_packets(data: bytes) -> bool:
    """Whether a short text is really raw packets, as `28 20 30` is "( 0"."""
    fits = any(all(map(could_start_packet, data[::size])) for size in (3, 4))
    return fits and 3 <= len(data) <= 24
