"""Linux input events, as evemu, evtest and `libinput record` print them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fakeos.clock import SECOND
from fakeos.formats.reports import Reported
from fakeos.formats.source import Line, Source
from fakeos.formats.times import SECONDS, microseconds
from fakeos.report import Report

EVEMU_SIGNATURE = r"^e:\s+\d+\.\d+\s"
EVTEST_SIGNATURE = r"^event: time \d"
LIBINPUT_SIGNATURE = r"^- \[ *\d+, *\d+, *\d+, *\d+, *-?\d+ *\]"

EV_SYN, EV_KEY, EV_REL, EV_ABS = range(4)
SYN_REPORT, REL_X, REL_Y, REL_HWHEEL, REL_WHEEL, ABS_X = 0, 0, 1, 6, 8, 0
BUTTONS = {0x110: 1, 0x111: 2, 0x112: 4, 0x113: 8, 0x114: 16, 0x115: 16, 0x116: 8}
"""BTN_LEFT, RIGHT, MIDDLE, SIDE, EXTRA, FORWARD and BACK."""
REPEAT = 2

_EVEMU = re.compile(rf"e:\s+({SECONDS})\s+([0-9a-f]{{4}})\s+([0-9a-f]{{4}})\s+(-?\d{{1,10}})(?!\S)")
_EVTEST = re.compile(
    rf"event: time ({SECONDS}), (?:[-+>]+ (\w+)"
    r"|type (\d{1,5}) .*?code (\d{1,5}) .*?value (-?[0-9a-f]{1,10})\b)"
)
_LIBINPUT = re.compile(r"- \[" + ",".join([r" *(-?\d{1,12}) *"] * 5) + r"\]")


class Event(NamedTuple):
    line: int
    time: int
    type: int
    code: int
    value: int


def evemu(source: Source, lines: Iterator[Line]) -> Iterator[Event]:
    for number, match in _matches(source, lines, "e:", _EVEMU):
        seconds, kind, code, value = match.groups()
        yield Event(number, microseconds(seconds), int(kind, 16), int(code, 16), int(value))


def evtest(source: Source, lines: Iterator[Line]) -> Iterator[Event]:
    for number, match in _matches(source, lines, "event: time", _EVTEST):
        seconds, marker, kind, code, value = match.groups()
        if marker in ("syn_report", "report"):
            yield Event(number, microseconds(seconds), EV_SYN, SYN_REPORT, 0)
        elif value and value.lstrip("-").isdigit():  # Only scancodes are in hex.
            yield Event(number, microseconds(seconds), int(kind), int(code), int(value))


def libinput(source: Source, lines: Iterator[Line]) -> Iterator[Event]:
    """It is YAML, but with an event a line, so it need not be loaded whole."""
    for number, text in lines:
        if match := _LIBINPUT.match(text):
            seconds, micros, kind, code, value = map(int, match.groups())
            yield Event(number, seconds * SECOND + micros, kind, code, value)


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


def reports(source: Source, events: Iterable[Event]) -> Iterator[Reported]:
    """One report for each SYN_REPORT, or more if a button goes both down and up before it."""
    motion: Counter[int] = Counter()
    buttons = held = first_absolute = 0
    is_relative, place = False, None
    for line, time, kind, code, value in events:
        button = BUTTONS.get(code, 0) if kind == EV_KEY and value != REPEAT else 0
        if place and ((kind == EV_SYN and code == SYN_REPORT) or button & (buttons ^ held)):
            yield *place, _report(motion, buttons)
            motion, held, place = Counter(), buttons, None
        if button:
            buttons, place = buttons | button if value else buttons & ~button, (line, time)
        elif kind == EV_REL:
            is_relative, place = True, (line, time)
            motion[code] += value
        elif kind == EV_ABS and code == ABS_X:
            first_absolute = first_absolute or line
    if first_absolute and not is_relative:
        cause = "absolute positions come from a touchpad or tablet, not from a mouse"
        raise source.error(first_absolute, cause)
    if place:
        yield *place, _report(motion, buttons)


def _report(motion: Counter[int], buttons: int) -> Report:
    return Report(motion[REL_X], motion[REL_Y], buttons, -motion[REL_WHEEL], motion[REL_HWHEEL])
