"""Linux input events, as evemu, evtest and `libinput record` print them."""

import heapq
import re
import struct
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from operator import itemgetter
from typing import IO

from fakeos.clock import SECOND
from wsbe.traces.formats.evdev import ABS_X, ABSOLUTE, EV_ABS, EV_REL, EV_SYN, SYN_CODES, Event
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import SECONDS, microseconds

EVEMU_SIGNATURE = r"^e:\s+\d+\.\d+\s|^i:(?: [0-9a-f]{4}){4}\s*$"
EVTEST_SIGNATURE = r"^event: time \d"
LIBINPUT_SIGNATURE = r"^- \[ *\d+, *\d+, *\d+, *\d+, *-?\d+ *\]"

MOST_DEVICES = 64

_EVEMU = re.compile(rf"e:\s+({SECONDS})\s+([0-9a-f]{{4}})\s+([0-9a-f]{{4}})\s+(-?\d{{1,10}})(?!\S)")
_EVTEST = re.compile(
    rf"event: time ({SECONDS}), (?:[-+>]+ (\w+)"
    r"|type (\d{1,5}) .*?code (\d{1,5}) .*?value (-?[0-9a-f]{1,10})\b)"
)
_LIBINPUT = re.compile(r"- \[" + ",".join([r" *(-?\d{1,12}) *"] * 5) + r"\]")
_RECORD = struct.Struct("6q")


def evemu(source: Source, lines: Iterator[Line]) -> Iterator[Event]:
    number = 0
    for number, match in _matches(source, lines, "e:", _EVEMU):
        seconds, kind, code, value = match.groups()
        yield number, microseconds(seconds), int(kind, 16), int(code, 16), int(value), 0
    if not number:
        raise source.error(0, "it describes a device but holds no events; use evemu-record")


def evtest(source: Source, lines: Iterator[Line]) -> Iterator[Event]:
    for number, match in _matches(source, lines, "event: time", _EVTEST):
        seconds, marker, kind, code, value = match.groups()
        if marker in SYN_CODES:
            yield number, microseconds(seconds), EV_SYN, SYN_CODES[marker], 0, 0
        elif value and value.lstrip("-").isdigit():  # Only scancodes are in hex.
            yield number, microseconds(seconds), int(kind), int(code), int(value), 0


def libinput(source: Source, lines: Iterator[Line]) -> Iterator[Event]:
    """It lists one device after another, so each waits in a file until all can be merged."""
    events = _libinput_events(source, lines)
    if source.live:
        yield from events
        return
    with ExitStack() as stack:
        files: dict[int, IO[bytes]] = {}
        absolute: dict[int, int] = {}
        relative = set()
        for event in events:
            line, _, kind, code, _, device = event
            if device not in files:
                if len(files) == MOST_DEVICES:
                    raise source.error(line, f"it lists more than {MOST_DEVICES} devices")
                files[device] = stack.enter_context(tempfile.TemporaryFile())
            files[device].write(_RECORD.pack(*event))
            if kind == EV_ABS and code == ABS_X:
                absolute.setdefault(device, line)
            elif kind == EV_REL and code <= 1:
                relative.add(device)
        for device in absolute.keys() - relative if relative else ():
            del files[device]
            source.note(absolute[device], f"a device is left out, with its clicks: {ABSOLUTE}")
        yield from heapq.merge(*map(_stored, files.values()), key=itemgetter(1))


def _libinput_events(source: Source, lines: Iterator[Line]) -> Iterator[Event]:
    """It is YAML, but with an event a line, so it need not be loaded whole."""
    device = 0
    for number, text in lines:
        if match := _LIBINPUT.match(text):
            seconds, micros, kind, code, value = map(int, match.groups())
            source.example = source.example or (number, text)
            yield number, seconds * SECOND + micros, kind, code, value, device
        elif text[:7].lower() == "- node:":
            device += 1


def _stored(file: IO[bytes]) -> Iterator[Event]:
    file.seek(0)
    for block in iter(partial(file.read, 256 * _RECORD.size), b""):
        yield from _RECORD.iter_unpack(block)


def _matches(
    source: Source, lines: Iterator[Line], start: str, pattern: re.Pattern[str]
) -> Iterator[tuple[int, re.Match[str]]]:
    """To pass over a damaged event would lose motion. Only the last line may be cut short."""
    for number, text in lines:
        text = text.lower()
        if match := pattern.match(text):
            yield number, match
        elif text.startswith(start) and text.endswith("\n"):
            raise source.error(number, f"cannot read the event {text.strip()[:60]!r}")
