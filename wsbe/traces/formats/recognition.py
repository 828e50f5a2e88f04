"""Finds a trace's format from its content, and reads it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.traces.formats import (
    conversation,
    dumps,
    evdev,
    event_logs,
    foreign,
    qemu,
    recording,
    table,
    wire_logs,
)
from wsbe.traces.formats.chunk import Entry, Header, could_start_packet
from wsbe.traces.formats.reports import encoded
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import steady

Contents = tuple[Header, Iterator[Entry]]
Reader = Callable[[Source, Iterator[Line]], Contents]


def _raw(source: Source, _: Iterator[Line]) -> Contents:
    foreign.refuse_capture(source)
    entries = (Entry(0, block) for block in source.blocks())
    return Header(), conversation.after_handshake(source, entries)


def _dump(source: Source, lines: Iterator[Line]) -> Contents:
    return Header(), conversation.after_handshake(source, dumps.read(source, lines))


def _of_wire(parse: Callable[[Source, Iterator[Line]], Iterator[conversation.WireByte]]) -> Reader:
    return lambda source, lines: conversation.read(source, parse(source, lines))


def _of_events(parse: Callable[[Source, Iterator[Line]], Iterator[evdev.Event]]) -> Reader:
    def read(source: Source, lines: Iterator[Line]) -> Contents:
        return Header(), encoded(source, evdev.reports(source, parse(source, lines)))

    return read


class Format(NamedTuple):
    read: Reader | None
    """None for a kernel's own log, whose reader follows from a survey of its lines."""
    signature: str = ""
    """Matches a line that only this format has. Its reader needs nothing before that line."""


FORMATS = {
    "wsbe": Format(recording.read, recording.SIGNATURE),
    "raw": Format(_raw),
    "hex": Format(None),
    "dump": Format(_dump),
    "qemu": Format(_of_wire(qemu.read), qemu.SIGNATURE),
    "i8042": Format(_of_wire(wire_logs.i8042), wire_logs.I8042_SIGNATURE),
    "sigrok": Format(_of_wire(wire_logs.sigrok), wire_logs.SIGROK_SIGNATURE),
    "ps2emu": Format(_of_wire(wire_logs.ps2emu), wire_logs.PS2EMU_SIGNATURE),
    "evemu": Format(_of_events(event_logs.evemu), event_logs.EVEMU_SIGNATURE),
    "evtest": Format(_of_events(event_logs.evtest), event_logs.EVTEST_SIGNATURE),
    "libinput": Format(_of_events(event_logs.libinput), event_logs.LIBINPUT_SIGNATURE),
    "csv": Format(table.read),
}
_SIGNATURES = "|".join(
    [f"(?P<foreign{at}>{line})" for at, line in enumerate(foreign.TEXTS)]
    + [f"(?P<{name}>{row.signature})" for name, row in FORMATS.items() if row.signature]
)
LINES_WITH_SIGNATURE = 2000
"""Past these, only logs that share a file with a kernel's other messages are still looked for."""


class Opened(NamedTuple):
    format: str
    header: Header
    entries: Iterator[Entry]


def read(source: Source, format: str | None = None, pattern: str | None = None) -> Opened:
    """Start to read a trace: by the pattern, in the format given, or as it seems to be."""
    format = format and format.lower()
    if format and format not in FORMATS:
        raise InputError(f"format {format!r}: must be one of {', '.join(FORMATS)}")
    if pattern is not None and format not in (None, "hex"):
        raise InputError(f"format {format!r}: a pattern reads the lines itself, so give only one")
    if not format and not source.head.strip(b" \r\n"):
        raise source.error(0, "the file is empty")
    lines = source.lines()
    read: Reader | None
    if pattern is not None:
        from wsbe.traces.logs import pattern as patterns  # See `_recognise`.

        format, read = "hex", partial(patterns.read, pattern=pattern)
    elif not (format or source.is_text):
        format, read = "raw", _raw
    elif not format or not (read := FORMATS[format].read):
        format, read, lines = _recognise(source, lines, only_hex=bool(format))
    assert read
    header, entries = read(source, lines)
    start = 0 if format == "wsbe" else None
    return Opened(format, header, steady(entries, source.notes, start))


def _recognise(
    source: Source, lines: Iterator[Line], only_hex: bool
) -> tuple[str, Reader | None, Iterator[Line]]:
    """The format, its reader, and the lines that the reader needs."""
    # The readers of logs would add a tenth to the start-up of programs that read no trace.
    from wsbe.traces.logs import reader
    from wsbe.traces.logs.survey import Survey

    survey, first = Survey(source, only_hex), None
    rows: list[Line] = []
    for line in lines:
        text = line[1]
        first = first or (line if text.strip() else None)
        if not only_hex:
            format = _format_of(source, line)
            # Among a kernel's packets, a line such as "dx, dy" is no header.
            if format and (format != "csv" or survey.most_rows < 10):
                return format, FORMATS[format].read, chain([line], lines)
            if len(rows) <= dumps.ROWS_TO_GUESS_FROM and dumps.looks_like_row(text):
                rows.append(line)
                if len(rows) == dumps.ROWS_TO_GUESS_FROM and _is_dump(rows, survey.held):
                    break
        survey.add(line)
        if survey.is_complete:
            break
    if len(rows) <= dumps.ROWS_TO_GUESS_FROM and _is_dump(rows, survey.held):
        return "dump", _dump, chain(rows, lines)
    if choice := survey.choose():
        return "hex", partial(reader.read, choice=choice), chain(survey.held, lines)
    if first is None:
        raise source.error(0, "the file is empty")
    if not only_hex and _is_printable_packets(source.head):
        return "raw", lambda *_: (Header(), iter([Entry(0, source.head)])), lines
    cause = f"no line from {first[1].strip()[:40]!r} on has packets or events"
    raise source.error(first[0], f"not a mouse trace: {cause}; --pattern can describe one that has")


def _is_dump(rows: list[Line], all_lines: list[Line]) -> bool:
    """A kernel's log may have a few rows of a dump among its other lines."""
    return 2 * len(rows) >= len(all_lines) and dumps.is_dump(rows)


def _format_of(source: Source, line: Line) -> str | None:
    """The format that this line gives away, if any."""
    number, text = line[0], line[1].lower()
    if number > LINES_WITH_SIGNATURE and not re.search("i8042|pckbd|ps2", text):
        return None
    if match := re.search(_SIGNATURES, text):
        name = str(match.lastgroup)
        if name not in FORMATS:
            raise source.error(number, [*foreign.TEXTS.values()][int(name.removeprefix("foreign"))])
        return name
    return "csv" if table.is_header(text) else None


def _is_printable_packets(data: bytes) -> bool:
    """Whether a short text is really raw packets, as `28 20 30` is "( 0"."""
    fits = any(all(map(could_start_packet, data[::size])) for size in (3, 4))
    return fits and 3 <= len(data) <= 24
