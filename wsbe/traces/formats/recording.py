"""Reads and writes wsbe's own format: a header, then a line for each chunk."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from fakeos.clock import PACKET_INTERVAL, SECOND
from fakeos.errors import InputError
from wsbe.traces.formats.chunk import Chunk, Device, Entry, Header
from wsbe.traces.formats.settings import SETTINGS, parse_setting, setting_lines
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import LONGEST_GAP, SECONDS, microseconds

BYTES_A_LINE = 24
"""A longer chunk, which can only be noise, takes several lines."""
SIGNATURE = r"^wsbe-trace\b"
CLIENTS_MISSING = "the windows of clients are not recorded, so a replay lacks them"

_EVENT = re.compile(rf"(?:({SECONDS})\s+)?(mouse|keyboard|wait)\b([^#]*)", re.IGNORECASE)
_DEVICES = {"mouse": Device.MOUSE, "keyboard": Device.KEYBOARD, "wait": Device.MOUSE}


class Writer:
    """Writes the header at once, and then a line for each chunk."""

    def __init__(self, file: BinaryIO, header: Header) -> None:
        self.now = self.protocol = 0
        self._file = file
        lines = setting_lines(header)
        version = max((SETTINGS[name].version for name in lines), default=1)
        file.write(f"wsbe-trace {version}\n{''.join(lines.values())}".encode(errors="replace"))

    def write(self, chunk: Chunk) -> None:
        time = self.now + PACKET_INTERVAL if chunk.time is None else chunk.time
        # A reader would shorten a longer gap.
        lines = [f"{_seconds(at)} wait" for at in range(self.now + LONGEST_GAP, time, LONGEST_GAP)]
        if chunk.device is Device.MOUSE and chunk.protocol != self.protocol:
            self.protocol = chunk.protocol
            lines.append(f"protocol {chunk.protocol}")
        for at in range(0, len(chunk.data), BYTES_A_LINE):
            data = chunk.data[at : at + BYTES_A_LINE]
            lines.append(f"{_seconds(time)} {chunk.device.value} {data.hex(' ')}")
        if not chunk.data:
            lines.append(f"{_seconds(time)} wait")
        self.now = time
        self._file.write("".join(f"{line}\n" for line in lines).encode())


def _seconds(time: int) -> str:
    return "{}.{:06}".format(*divmod(time, SECOND))


def read(source: Source, lines: Iterator[Line]) -> tuple[Header, Iterator[Entry]]:
    lines = ((number, text) for number, text in lines if text.strip() and text[0] != "#")
    number, text = next(lines, (0, ""))
    if not re.fullmatch(r"wsbe-trace\s+[12]\s*(#.*\s*)?", text, re.IGNORECASE):
        cause = "this version of wsbe reads traces that start 'wsbe-trace 1' or 'wsbe-trace 2'"
        raise source.error(number, cause)
    settings: dict[str, Any] = {}
    for number, text in lines:
        name, *rest = text.split(None, 1)
        if name.lower() not in SETTINGS:
            lines = chain([(number, text)], lines)
            break
        try:
            settings[name.lower()] = parse_setting(name.lower(), "".join(rest))
        except InputError as error:
            raise source.error(number, str(error)) from None
    if settings.get("clients"):
        source.notes.append(CLIENTS_MISSING)
    return Header(**settings), _entries(source, lines)


def _entries(source: Source, lines: Iterator[Line]) -> Iterator[Entry]:
    protocol = now = 0
    for number, text in lines:
        try:
            if event := _EVENT.match(text):
                time = microseconds(event[1]) if event[1] else now + PACKET_INTERVAL
                data = bytes.fromhex(event[3])
            else:
                protocol = _protocol(text)
                continue
        except ValueError:
            if not text.endswith("\n") and next(lines, None) is None:
                return  # The recorder was killed in mid-line.
            expected = "'SECONDS mouse|keyboard HEX BYTES', 'SECONDS wait' or 'protocol 0|3|4'"
            raise source.error(number, f"expected {expected}, not {text.strip()[:40]!r}") from None
        if time < now:
            raise source.error(number, f"the time goes back, from {now / SECOND} to {event[1]}")
        now = time
        yield Entry(number, data, time, protocol, _DEVICES[event[2].lower()])


def _protocol(text: str) -> int:
    if match := re.fullmatch(r"protocol\s+([034])\s*(#.*\s*)?", text, re.IGNORECASE):
        return int(match[1])
    raise ValueError(text)
