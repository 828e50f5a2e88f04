"""Reads Linux input events, as evemu, evtest and `libinput record` print them.

Linux sends one event for each axis, button or key that has changed, and then SYN_REPORT to say that
those belong together. Each tool has a parser here, and `reports` serves them all.
"""

import heapq
import re
import struct
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial, reduce
from operator import itemgetter, or_
from typing import IO

from fakeos.clock import SECOND
from fakeos.report import Report
from fakeos.scancodes import PAUSE_SEQUENCE, SCANCODES, SET1_RELEASE, translate
from wsbe.traces.formats.reports import Reported, Typed
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import SECONDS, microseconds

LinuxEvent = tuple[int, int, int, int, int, int]
"""An event's line, time, type, code and value, and which of the file's devices it came from."""

EV_SYN, EV_KEY, EV_REL, EV_ABS = range(4)
SYN_REPORT, SYN_DROPPED = 0, 3
SYN_CODES = {"syn_report": SYN_REPORT, "report": SYN_REPORT, "syn_dropped": SYN_DROPPED}
REL_X, REL_Y, REL_HWHEEL, REL_WHEEL, ABS_X = 0, 1, 6, 8, 0
BUTTONS = {0x110: 1, 0x111: 2, 0x112: 4, 0x113: 8, 0x114: 16, 0x115: 16, 0x116: 8}
"""The codes are BTN_LEFT, RIGHT, MIDDLE, SIDE, EXTRA, FORWARD and BACK."""
REPEAT = 2

ABSOLUTE = (
    "absolute positions come from a touchpad or tablet, not from a mouse; "
    "`cat /dev/input/mice` records them as a mouse's packets"
)

KEY_F12, KEY_PAUSE, FIRST_BUTTON = 88, 119, 0x100
"""The code of each key up to F12 is its scancode in set 1."""
# fmt: off
_LATER_KEYS = {
    96: "kp_enter", 97: "rctrl", 98: "kp_divide", 99: "printscreen", 100: "ralt", 102: "home",
    103: "up", 104: "pageup", 105: "left", 106: "right", 107: "end", 108: "down", 109: "pagedown",
    110: "insert", 111: "delete", 125: "meta", 126: "rmeta", 127: "menu",
}
# fmt: on

EVEMU_SIGNATURE = r"^e:\s+\d+\.\d+\s|^i:(?: [0-9a-f]{4}){4}\s*$"
EVTEST_SIGNATURE = r"^event: time \d"
LIBINPUT_SIGNATURE = r"^- \[ *\d+, *\d+, *\d+, *\d+, *-?\d+ *\]"

MOST_DEVICES = 64

_EVEMU = re.compile(rf"e:\s+({SECONDS})\s+([0-9a-f]{{4}})\s+([0-9a-f]{{4}})\s+(-?\d{{1,10}})(?!\S)")
_EVTEST = re.compile(
    rf"event: time ({SECONDS}), (?:[-+>]+ ?(\w*)"
    r"|type (\d{1,5}) .*?code (\d{1,5}) .*?value (-?[0-9a-f]{1,10})\b)"
)
_LIBINPUT = re.compile(r"- \[" + ",".join([r" *(-?\d{1,12}) *"] * 5) + r"\]")
_RECORD = struct.Struct("6q")


def reports(source: Source, events: Iterable[LinuxEvent]) -> Iterator[Reported | Typed]:
    """Yield a report for each SYN_REPORT, or more if a button goes down and up before it."""
    motion: dict[int, int] = {}
    held_on: dict[int, int] = {}
    buttons = reported = 0
    has_moved, place = False, None
    for line, time, kind, code, value, device in events:
        button = BUTTONS.get(code, 0) if kind == EV_KEY and value != REPEAT else 0
        if place and ((kind == EV_SYN and code == SYN_REPORT) or button & (buttons ^ reported)):
            yield *place, _report(motion, buttons)
            motion, reported, place = {}, buttons, None
        if kind == EV_REL:
            has_moved, place = has_moved or code in (REL_X, REL_Y), (line, time)
            motion[code] = motion.get(code, 0) + value
        elif button:
            held_on[device] = held_on.get(device, 0) & ~button | (button if value else 0)
            buttons, place = reduce(or_, held_on.values()), (line, time)
        elif kind == EV_KEY and code < FIRST_BUTTON:
            if (scancodes := _scancodes(code, bool(value))) is None:
                source.note(line, "keys that a 105-key keyboard lacks are not played")
            elif scancodes:
                yield line, time, scancodes
        elif kind == EV_ABS and code == ABS_X:
            if not has_moved:
                raise source.error(line, ABSOLUTE)
            source.note(line, f"some motion is missing: {ABSOLUTE}")
        elif kind == EV_SYN and code == SYN_DROPPED:
            source.note(line, "SYN_DROPPED: the recorder fell behind, so some input is missing")
    if place:
        yield *place, _report(motion, buttons)


def _report(motion: dict[int, int], buttons: int) -> Report:
    get = motion.get
    return Report(get(REL_X, 0), get(REL_Y, 0), buttons, -get(REL_WHEEL, 0), get(REL_HWHEEL, 0))


def _scancodes(code: int, is_down: bool) -> bytes | None:
    if code == KEY_PAUSE:
        return translate(PAUSE_SEQUENCE) if is_down else b""
    if code in _LATER_KEYS:
        code = SCANCODES[_LATER_KEYS[code]][0]
    elif not 0 < code <= KEY_F12:
        return None
    return (code if is_down else code | SET1_RELEASE).to_bytes(2).lstrip(b"\0")


def evemu(source: Source, lines: Iterator[Line]) -> Iterator[LinuxEvent]:
    number = 0
    for number, match in _matches(source, lines, _EVEMU, "e: 0.0 0000 0000 0"):
        seconds, kind, code, value = match.groups()
        yield number, microseconds(seconds), int(kind, 16), int(code, 16), int(value), 0
    if not number:
        raise source.error(0, "it describes a device but holds no events; use evemu-record")


def evtest(source: Source, lines: Iterator[Line]) -> Iterator[LinuxEvent]:
    model = "event: time 0.0, type 0 (ev_syn), code 0 (syn_report), value 0"
    for number, match in _matches(source, lines, _EVTEST, model):
        seconds, marker, kind, code, value = match.groups()
        if marker in SYN_CODES:
            yield number, microseconds(seconds), EV_SYN, SYN_CODES[marker], 0, 0
        elif value and value.lstrip("-").isdigit():  # Only scancodes are in hex.
            yield number, microseconds(seconds), int(kind), int(code), int(value), 0


def libinput(source: Source, lines: Iterator[Line]) -> Iterator[LinuxEvent]:
    """Read `libinput record`, which lists one device after another.

    Each device's events wait in a temporary file, until all can be merged by their times.
    """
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


def _libinput_events(source: Source, lines: Iterator[Line]) -> Iterator[LinuxEvent]:
    """Parse the YAML line by line. It has an event a line, so it need not be loaded whole."""
    device = 0
    for number, text in lines:
        if match := _LIBINPUT.match(text):
            seconds, micros, kind, code, value = map(int, match.groups())
            source.example = source.example or (number, text)
            yield number, seconds * SECOND + micros, kind, code, value, device
        elif text[:7].lower() == "- node:":
            device += 1


def _stored(file: IO[bytes]) -> Iterator[LinuxEvent]:
    file.seek(0)
    for block in iter(partial(file.read, 256 * _RECORD.size), b""):
        yield from _RECORD.iter_unpack(block)


def _matches(
    source: Source, lines: Iterator[Line], pattern: re.Pattern[str], model: str
) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield the match of each line that starts as the `model` of an event does.

    A damaged event is refused, as its motion would be lost. Only the last may be cut short.
    """
    start, damage = model[: model.index(" 0")], None
    for number, text in lines:
        text = text.lower()
        match = pattern.match(text)
        if damage and text.startswith(start):
            raise damage
        if match:
            yield number, match
        elif text.startswith(start) and text.endswith("\n"):
            damage = source.error(number, f"cannot read the event {text.strip()[:60]!r}")
            # A line that was cut becomes an event if the rest of the model is added.
            if not any(pattern.match(text.rstrip() + model[at:]) for at in range(len(model))):
                raise damage
