"""Our own format, read and written: a header, then a line for each chunk."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from fakeos.clock import PACKET_INTERVAL, SECOND
from fakeos.errors import InputError
from fakeos.formats.chunk import Chunk, Device, Entry, Header
from fakeos.formats.source import Line, Source
from fakeos.formats.times import LONGEST_GAP, SECONDS, microseconds
from fakeos.video import DEFAULT_MODE, Mode

VERSION = 1
BYTES_A_LINE = 24
"""Only noise is that long."""
SIGNATURE = r"^wsbe-trace\b"

_EVENT = re.compile(rf"(?:({SECONDS})\s+)?(mouse|keyboard|wait)\b([^#]*)", re.IGNORECASE)
_DEVICES = {"mouse": Device.MOUSE, "keyboard": Device.KEYBOARD, "wait": Device.MOUSE}


class Writer:
    """Writes the header at once, and then a line for each chunk."""

    def __init__(self, file: BinaryIO, header: Header) -> None:
        self.now = self.protocol = 0
        self._file = file
        pointer = header.pointer and "{} {}".format(*header.pointer)
        scene = header.scene and " ".join(header.scene.splitlines())
        fields = header._asdict() | {"pointer": pointer, "scene": scene}
        settings = [f"{name} {value}\n" for name, value in fields.items() if value is not None]
        file.write(f"wsbe-trace {VERSION}\n{''.join(settings)}".encode(errors="replace"))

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
    if text.partition("#")[0].lower().split() != ["wsbe-trace", str(VERSION)]:
        raise source.error(
            number, f"this version of wsbe reads traces that start 'wsbe-trace {VERSION}'"
        )
    settings: dict[str, Any] = {}
    for number, text in lines:
        name, *rest = text.split(None, 1)
        if name.lower() not in Header._fields:
            lines = chain([(number, text)], lines)
            break
        try:
            settings[name.lower()] = _setting(name.lower(), "".join(rest).strip())
        except InputError as error:
            raise source.error(number, str(error)) from None
    return Header(**settings), _entries(source, lines)


def _setting(name: str, text: str) -> object:
    value = re.sub(r"\s#.*", "", text).strip()
    if name == "scene" and value:
        return value
    if name == "mode":
        return str(Mode.parse(value))
    if name == "order":
        return Mode.parse(DEFAULT_MODE, order=value).order
    if name == "pitch" and re.fullmatch(r"\d{1,9}", value):
        return int(value)
    if name == "pointer" and (match := re.fullmatch(r"(\d{1,9})[\s,]+(\d{1,9})", value)):
        return int(match[1]), int(match[2])
    raise InputError(f"{value[:40]!r} is no {name}")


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
