"""Our own format, read and written: a header, then a line for each chunk."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from fakeos.clock import PACKET_INTERVAL, SECOND
from fakeos.errors import InputError
from fakeos.formats.chunk import Chunk, Device, Entry, Header
from fakeos.formats.source import Line, Source
from fakeos.formats.times import SECONDS, microseconds
from fakeos.video import DEFAULT_MODE, Mode

VERSION = 1
ROW = 3 * 24
"""Characters of hex on a line. Only noise is that long."""
SIGNATURE = r"^wsbe-trace\b"

_EVENT = re.compile(rf"(?:({SECONDS})\s+)?(mouse|keyboard|wait)\b([^#]*)", re.IGNORECASE)
_DEVICES = {"mouse": Device.MOUSE, "keyboard": Device.KEYBOARD, "wait": Device.MOUSE}


def format_header(header: Header) -> str:
    pointer = header.pointer and "{} {}".format(*header.pointer)
    scene = header.scene and " ".join(header.scene.splitlines())
    fields = header._asdict() | {"pointer": pointer, "scene": scene}
    settings = [f"{name} {value}\n" for name, value in fields.items() if value is not None]
    return f"wsbe-trace {VERSION}\n" + "".join(settings)


def format_chunk(chunk: Chunk, protocol_before: int | None) -> str:
    """A chunk's line, after a `protocol` line if that has changed."""
    changed = chunk.device is Device.MOUSE and chunk.protocol != protocol_before
    protocol = f"protocol {chunk.protocol}\n" if changed else ""
    time = "" if chunk.time is None else "{}.{:06} ".format(*divmod(chunk.time, SECOND))
    start = f"{chunk.device.value} "
    rows = chunk.data.hex(" ")
    if len(rows) > ROW:
        rows = f"\n{time}{start}".join(rows[at : at + ROW - 1] for at in range(0, len(rows), ROW))
    event = start + rows if rows else "wait"
    return f"{protocol}{time}{event}\n"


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
