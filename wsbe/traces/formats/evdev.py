"""Turns Linux input events into a mouse's reports and a keyboard's scancodes."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

from fakeos.report import Report
from fakeos.scancodes import PAUSE_SEQUENCE, SCANCODES, SET1_RELEASE, translate
from wsbe.traces.formats.reports import Reported, Typed
from wsbe.traces.formats.source import Source

Event = tuple[int, int, int, int, int, int]
"""Its line, time, type, code and value, and which of the file's devices it came from."""

EV_SYN, EV_KEY, EV_REL, EV_ABS = range(4)
SYN_REPORT, SYN_DROPPED = 0, 3
SYN_CODES = {"syn_report": SYN_REPORT, "report": SYN_REPORT, "syn_dropped": SYN_DROPPED}
REL_X, REL_Y, REL_HWHEEL, REL_WHEEL, ABS_X = 0, 1, 6, 8, 0
BUTTONS = {0x110: 1, 0x111: 2, 0x112: 4, 0x113: 8, 0x114: 16, 0x115: 16, 0x116: 8}
"""BTN_LEFT, RIGHT, MIDDLE, SIDE, EXTRA, FORWARD and BACK."""
REPEAT = 2

ABSOLUTE = (
    "absolute positions come from a touchpad or tablet, not from a mouse; "
    "`cat /dev/input/mice` records them as a mouse's packets"
)

KEY_F12, KEY_PAUSE, FIRST_BUTTON = 88, 119, 0x100
"""Up to F12, a key's code is its scancode in set 1."""
# fmt: off
_LATER_KEYS = {
    96: "kp_enter", 97: "rctrl", 98: "kp_divide", 99: "printscreen", 100: "ralt", 102: "home",
    103: "up", 104: "pageup", 105: "left", 106: "right", 107: "end", 108: "down", 109: "pagedown",
    110: "insert", 111: "delete", 125: "meta", 126: "rmeta", 127: "menu",
}
# fmt: on


def reports(source: Source, events: Iterable[Event]) -> Iterator[Reported | Typed]:
    """One report for each SYN_REPORT, or more if a button goes both down and up before it."""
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
