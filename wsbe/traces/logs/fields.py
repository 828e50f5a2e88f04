"""Defines what a printed number can stand for, and turns its digits into a value."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from operator import call
from typing import NamedTuple

from fakeos.mouse_encoder import MAIN_BUTTONS
from fakeos.report import Report

PACKET = ("b0", "b1", "b2", "b3")
WHOLE_PACKETS = {"packet3": 3, "packet4": 4}
"""These fields are a packet of so many bytes, printed as one number with its first byte lowest."""
STREAM = ("byte", "bytes", *WHOLE_PACKETS)
"""The fields that give the next bytes of the stream, wherever a packet starts."""
BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
RADIXES = {"x": 16, "d": 10, "u": 10, "o": 8, "b": 2}
TRUTH = {"false": 0, "true": 1}
LETTERS = re.compile("[l-][rm-][rm-]")
"""Some logs print a letter for each button that is held, as in `L-M`."""
BUTTON_WORD = re.compile(
    r"(?<![a-z])(?:([lrm]{1,3})|(left|right|mid(?:dle)?|[lrm](?:m?b|btn)))"
    r"(?:[ _]?(?:button|btn|click))?(?![a-z])"
    r"([\s_=:]*(?:up|released?|off|no|false|0)\b)?"
)
"""The groups are buttons' initials or a button's name, and any word after it for "not held"."""

_IN_REPORT = {
    **dict.fromkeys(["dx", "x"], ("dx", 1)),
    **dict.fromkeys(["dy", "y"], ("dy", 1)),
    **dict.fromkeys(["b0", "buttons"], ("buttons", 1)),
    **{name: ("buttons", bit) for name, bit in BUTTON_BITS.items()},
    "dy_up": ("dy", -1),
    "wheel": ("wheel", 1),
    "wheel_up": ("wheel", -1),
}
"""The part of a report that each field adds to, and the factor."""
NAMES = (*PACKET, *STREAM, *(name for name in _IN_REPORT if name != "b0"), "time")


class Field(NamedTuple):
    name: str
    radix: str
    """The radix is a key of RADIXES, "f" for a decimal fraction, or "w" for buttons' names."""


def number(text: str, radix: str) -> int:
    """Return a number's value, or raise ValueError. A -1 that was printed as ffff is -1 again."""
    text = text.strip()
    if radix == "w":
        found = BUTTON_WORD.findall(text)
        return _mask("".join(letters or name[0] for letters, name, is_up in found if not is_up))
    if text in TRUTH:
        return TRUTH[text]
    if LETTERS.fullmatch(text):
        return _mask(text)
    if radix == "f":
        return round(float(text))
    if radix == "x":
        text = text.removeprefix("\\x").removeprefix("$").removesuffix("h")
    value = int(text, RADIXES[radix])
    for bits in (16, 32, 64):
        if -1024 <= value - (1 << bits) < 0:
            return value - (1 << bits)
    return value


def _mask(initials: str) -> int:
    return sum(bit for name, bit in BUTTON_BITS.items() if name[0] in initials)


def as_bytes(text: str, field: Field) -> bytes:
    """Return the byte or bytes on the wire that a field stands for, or raise ValueError."""
    if field.name == "bytes":
        return bytes.fromhex(text.strip().removeprefix("0x"))
    if size := WHOLE_PACKETS.get(field.name):
        value = int(text, RADIXES[field.radix])
        if not -(1 << 31) <= value < 1 << 8 * size or (value < 0 and size < 4):
            raise ValueError(f"{text.strip()[:20]!r} is not {size} bytes")
        return value.to_bytes(size, "little", signed=value < 0)
    value = number(text, field.radix)
    if not -256 <= value <= 256 - (field.name != "dy"):
        raise ValueError(f"{text[:20]!r} is not a byte")
    return bytes(((-value if field.name in ("dy", "wheel_up") else value) & 0xFF,))


def _as_count(text: str, field: Field) -> int:
    value = number(text, field.radix)
    if field.name == "b0":
        return value & MAIN_BUTTONS
    if field.name == "buttons" and not 0 <= value < 32:
        raise ValueError(f"{text[:20]!r} is not a mask of buttons")
    if field.name in BUTTON_BITS:
        value = bool(value)
    is_one_byte = field.radix in "xbu" and 0x80 <= value <= 0xFF and field.name not in ("x", "y")
    return _IN_REPORT[field.name][1] * (value - 256 if is_one_byte else value)


def bytes_reader(fields: Sequence[Field]) -> Callable[[Sequence[str]], bytes]:
    """Make a function from the text of these fields, in the wire's order, to their bytes."""
    readers = [lru_cache(1024)(partial(as_bytes, field=field)) for field in fields]
    return lambda cells: b"".join(map(call, readers, cells))


def report_reader(fields: Sequence[Field]) -> Callable[[Sequence[str]], Report]:
    """Make a function from the text of these fields to a report, which may hold a position."""
    readers = [lru_cache(1024)(partial(_as_count, field=field)) for field in fields]
    places = [Report._fields.index(_IN_REPORT[field.name][0]) for field in fields]

    def read(cells: Sequence[str]) -> Report:
        values = [0] * len(Report._fields)
        for place, value in zip(places, map(call, readers, cells), strict=True):
            values[place] |= value
        return Report._make(values)

    return read
