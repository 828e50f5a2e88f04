"""Finds a trace's format from its content, and starts the format's reader.

Most formats have a *signature*, a line that no other has. A kernel's own log has none, so the lines
are also collected in a sample, from which logs/ guesses a reading if no signature comes.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.traces.formats import conversation, csv_file, dumps, evdev, qemu, recording, wire_logs
from wsbe.traces.formats.chunk import Entry, Header, could_start_packet
from wsbe.traces.formats.reports import encoded
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import monotonic

USB_ROUTE = "record the same mouse with `cat /dev/input/mice > mouse.ps2` or evemu-record"

FOREIGN_LINES = {
    r"^r: \d+(?: [0-9a-f]{2}){8}|^e: \d+\.\d+ \d{1,2}(?: [0-9a-f]{2})+\s*$": (
        f"hid-recorder's USB HID reports are not PS/2 packets; {USB_ROUTE}"
    ),
    r"^[0-9a-f]{8,16} \d+ [sce] [cizb][io]:\d+:\d+": (
        f"usbmon's USB transfers are not PS/2 packets; {USB_ROUTE}"
    ),
    r"^-?event\d+ +(?:pointer|device|keyboard|gesture)_[a-z]+\b": (
        "`libinput debug-events` prints accelerated motion; use `libinput record` instead"
    ),
    r"""^\[?\s*\{?\s*"\w+"\s*:.*"d?[xy]"\s*:|^\[?\s*\{?\s*"d?[xy]"\s*:\s*-?\d""": (
        "JSON events are not read; save them as CSV under the header time,x,y,button,pressed"
    ),
    r"^[0-9a-f]{6,7}(?=.{32})(?: [0-7]{3})*(?: {3}\S| {2}\\\w| {2}\d\d)(?: .{3}){4}": (
        "the characters of `od -c` and decimal bytes cannot all be told apart; use `od -v -tx1`"
    ),
}
"""The signatures of files that people mistake for traces, each with its refusal."""

_REGISTERS = re.compile(
    r"""(?: [er](?:ax|si|ip) | r8\  | r12 | [cdefgs]s\  | tr\  | [gil]dt | cr0 | dr[06] | ccs | efer
          | fcw | fpr\d | [xy]mm\d\d ) =\ *[0-9a-f]{4}
      | \d+:\ v=\w\w\ e= | servicing\ hardware\ int= | check_exception\ old: | cpu\ reset\ \(cpu
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""QEMU's `-d int` and `-d cpu_reset` print such lines, whose numbers would pass for packets."""
_NOT_REGISTERS = (
    "not a mouse trace: it is a dump of registers, as from QEMU's -d int or -d cpu_reset; "
    "to log the mouse, use -trace 'ps2_*' -trace 'pckbd_*'"
)

_PCAP_MAGIC = (b"\xd4\xc3\xb2\xa1", b"\xa1\xb2\xc3\xd4", b"\x4d\x3c\xb2\xa1", b"\n\r\r\n")

Contents = tuple[Header, Iterator[Entry]]
Reader = Callable[[Source, Iterator[Line]], Contents]


def _raw(source: Source, _: Iterator[Line]) -> Contents:
    if source.head.startswith(_PCAP_MAGIC) and not source.is_text:
        raise source.error(0, f"a pcap capture of USB holds no PS/2 packets; {USB_ROUTE}")
    entries = (Entry(0, block) for block in source.blocks())
    return Header(), conversation.after_handshake(source, entries)


def _dump(source: Source, lines: Iterator[Line]) -> Contents:
    return Header(), conversation.after_handshake(source, dumps.read(source, lines))


def _of_wire(parse: Callable[[Source, Iterator[Line]], Iterator[conversation.WireByte]]) -> Reader:
    return lambda source, lines: conversation.read(source, parse(source, lines))


def _of_events(parse: Callable[[Source, Iterator[Line]], Iterator[evdev.LinuxEvent]]) -> Reader:
    def read(source: Source, lines: Iterator[Line]) -> Contents:
        return Header(), encoded(source, evdev.reports(source, parse(source, lines)))

    return read


class FileFormat(NamedTuple):
    read: Reader | None
    """The reader is None for a kernel's own log, where it follows from a sample of the lines."""
    signature: str = ""
    """A regular expression for a line that only this format has. Its reader starts there."""


FORMATS = {
    "wsbe": FileFormat(recording.read, recording.SIGNATURE),
    "raw": FileFormat(_raw),
    "hex": FileFormat(None),
    "dump": FileFormat(_dump),
    "qemu": FileFormat(_of_wire(qemu.read), qemu.SIGNATURE),
    "i8042": FileFormat(_of_wire(wire_logs.i8042), wire_logs.I8042_SIGNATURE),
    "sigrok": FileFormat(_of_wire(wire_logs.sigrok), wire_logs.SIGROK_SIGNATURE),
    "ps2emu": FileFormat(_of_wire(wire_logs.ps2emu), wire_logs.PS2EMU_SIGNATURE),
    "evemu": FileFormat(_of_events(evdev.evemu), evdev.EVEMU_SIGNATURE),
    "evtest": FileFormat(_of_events(evdev.evtest), evdev.EVTEST_SIGNATURE),
    "libinput": FileFormat(_of_events(evdev.libinput), evdev.LIBINPUT_SIGNATURE),
    "csv": FileFormat(csv_file.read),
}
_SIGNATURES = "|".join(
    [f"(?P<foreign{at}>{line})" for at, line in enumerate(FOREIGN_LINES)]
    + [f"(?P<{name}>{row.signature})" for name, row in FORMATS.items() if row.signature]
)
LINES_WITH_SIGNATURE = 2000
"""Later lines are searched only for the logs that lie among a kernel's other messages."""


def read(
    source: Source, format: str | None, pattern: str | None
) -> tuple[str, Header, Iterator[Entry]]:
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
    return format, header, monotonic(entries, source.notes, start)


def _recognise(
    source: Source, lines: Iterator[Line], only_hex: bool
) -> tuple[str, Reader | None, Iterator[Line]]:
    """Return the format, its reader, and the lines that the reader needs."""
    # The readers of logs would add a tenth to the start-up of programs that read no trace.
    from wsbe.traces.logs import reader
    from wsbe.traces.logs.sample import LogSample

    sample, first = LogSample(source, only_hex), None
    rows: list[Line] = []
    registers_line = 0
    for line in lines:
        text = line[1]
        first = first or (line if text.strip() else None)
        if _REGISTERS.match(text):
            registers_line = registers_line or line[0]
            continue
        if not only_hex:
            format = _format_of(source, line)
            # Among a kernel's packets, a line such as "dx, dy" is no header.
            if format and (format != "csv" or sample.most_rows < 10):
                return format, FORMATS[format].read, chain([line], lines)
            if len(rows) <= dumps.ROWS_TO_GUESS_FROM and dumps.looks_like_row(text):
                rows.append(line)
                if len(rows) == dumps.ROWS_TO_GUESS_FROM and _is_dump(rows, sample.held):
                    break
        sample.add(line)
        if sample.is_complete:
            break
    if len(rows) <= dumps.ROWS_TO_GUESS_FROM and _is_dump(rows, sample.held):
        return "dump", _dump, chain(rows, lines)
    if choice := sample.choose():
        return "hex", partial(reader.read, choice=choice), chain(sample.held, lines)
    if registers_line:
        raise source.error(registers_line, _NOT_REGISTERS)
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
    """Return the format that a line gives away, if any."""
    number, text = line[0], line[1].lower()
    if number > LINES_WITH_SIGNATURE and not re.search("i8042|pckbd|ps2", text):
        return None
    if match := re.search(_SIGNATURES, text):
        name = str(match.lastgroup)
        if name not in FORMATS:
            raise source.error(number, [*FOREIGN_LINES.values()][int(name.removeprefix("foreign"))])
        return name
    return "csv" if csv_file.is_header(text) else None


def _is_printable_packets(data: bytes) -> bool:
    """Say whether a short text is really raw packets, as "( 0" is `28 20 30`."""
    fits = any(all(map(could_start_packet, data[::size])) for size in (3, 4))
    return fits and 3 <= len(data) <= 24
