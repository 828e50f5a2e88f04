"""Finds the likeliest packets in a stretch of bytes that is out of step, and the faults between.

Each way of cutting the bytes into packets and faults is a *path*. A path has a cost, roughly the
bits that it takes to describe: a hand changes its speed a little at a time, seldom presses a
button, and faults are rarer still. Dynamic programming finds the cheapest path, by keeping the
cheapest that reaches each byte.
"""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from math import log2
from typing import NamedTuple

from fakeos.mouse_commands import ACK, RECONNECTED
from fakeos.mouse_encoder import ALWAYS_SET, MAIN_BUTTONS, X_SIGN, Y_SIGN
from fakeos.scancodes import EXTENDED, SET1_RELEASE
from wsbe.kernel.decoder import packet_size

OVERFLOWS = 0xC0
BUTTON_COST, OVERFLOW_COST, WHEEL_COST, MISSING_COST = 9, 16, 5, 3
FAR_BEHIND = 45
"""A path is given up if it costs this much more than another that has come as far."""

_SPEED_COST = [2.2 * log2(1 + change) for change in range(512)]
_KEYSTROKE = re.compile(rb"(\xe0?)[\x01-\x58]\1[\x81-\xd8]")


class Cause(Enum):
    LOST = "lost byte"
    DOUBLED = "doubled byte"
    STRAY = "stray byte"
    ACK = "stray acknowledgement"
    KEYS = "keyboard bytes"
    HOT_PLUG = "hot plug"
    SILENCE = "half a packet"
    CUT = "cut start"


_FAULT_COST = {
    Cause.LOST: 15, Cause.DOUBLED: 15, Cause.STRAY: 21, Cause.ACK: 14, Cause.KEYS: 17,
    Cause.HOT_PLUG: 15, Cause.SILENCE: 6, Cause.CUT: 8,
}  # fmt: skip
NOISE_COST = 14
"""The cost of a stray byte that follows another."""


class Trend(NamedTuple):
    """The latest speed and buttons, which the next packet is expected to resemble."""

    dx: int | None = None
    up: int = 0
    buttons: int = 0
    protocol: int = 0
    key: int = 0
    """The latest stray byte that may have been a key going down."""


class Piece(NamedTuple):
    """The bytes up to `end`, which are a packet, a fault, or a packet with a fault in it."""

    end: int
    packet: bytes
    cause: Cause | None
    extra: bytes
    """The bytes that belong to no packet."""
    trend: Trend


class _Path(NamedTuple):
    cost: float
    piece: Piece
    before: "_Path | None"


def likeliest(
    data: bytes, trend: Trend, silences: Collection[int], is_start: bool, is_end: bool
) -> list[Piece]:
    """Return the pieces of the cheapest path. Less than a packet may be left over.

    `silences` are the offsets of bytes that came after a long pause, which no packet spans.
    """
    # A hot plug changes the size of all that follows, so paths with each ID are kept apart.
    paths: list[dict[int, _Path]] = [{} for _ in range(len(data) + 1)]
    paths[0][trend.protocol] = _Path(0, Piece(0, b"", None, b"", trend), None)
    finished: list[tuple[float, _Path]] = []
    for at, here in enumerate(paths):
        cheapest = min((w.cost for there in paths[at : at + 4] for w in there.values()), default=0)
        stop = min((silence for silence in silences if silence > at), default=len(data))
        for path in here.values():
            if path.cost > cheapest + FAR_BEHIND:
                continue
            rest = data[at:]
            if len(rest) < packet_size(path.piece.trend.protocol) and _could_begin(rest):
                finished.append((path.cost + (8 if rest and is_end else 0) + 3 * len(rest), path))
            ahead = data[at : min(stop, at + 8)]
            before = data[at - 1] if at else None
            pieces = _pieces(ahead, path.piece, before, is_start and not at, stop < len(data))
            for cost, length, packet, cause, extra, after in pieces:
                cost, there = path.cost + cost, paths[at + length]
                if after.protocol not in there or cost < there[after.protocol].cost:
                    piece = Piece(at + length, packet, cause, extra, after)
                    there[after.protocol] = _Path(cost, piece, path)
    path, found = min(finished, key=lambda each: each[0])[1], []
    while path.before:
        found.append(path.piece)
        path = path.before
    return found[::-1]


def _could_begin(rest: bytes) -> bool:
    return not rest or (bool(rest[0] & ALWAYS_SET) and rest[0] < OVERFLOWS and rest != RECONNECTED)


def _pieces(
    ahead: bytes, last: Piece, before: int | None, is_start: bool, before_silence: bool
) -> Iterator[tuple[float, int, bytes, Cause | None, bytes, Trend]]:
    """Yield each piece that may come next: its cost and length, then the rest of its fields."""
    if not ahead:
        return
    trend = last.trend
    size = packet_size(trend.protocol)
    if ahead.startswith(RECONNECTED):
        yield _FAULT_COST[Cause.HOT_PLUG], 2, b"", Cause.HOT_PLUG, b"", Trend(trend.dx, trend.up)
    if before_silence and len(ahead) < size:
        yield _FAULT_COST[Cause.SILENCE], len(ahead), b"", Cause.SILENCE, ahead, trend
    for length in range(1, min(size, len(ahead))) if is_start else ():
        yield _FAULT_COST[Cause.CUT] + 3 * length, length, b"", Cause.CUT, ahead[:length], trend
    if len(ahead) >= size - 1:
        cost, after = _short_packet(ahead[: size - 1], trend)
        yield _FAULT_COST[Cause.LOST] + cost, size - 1, b"", Cause.LOST, ahead[: size - 1], after

    can_start = ahead[0] & ALWAYS_SET
    if can_start and len(ahead) >= size:
        cost, after = _packet(ahead[:size], trend)
        yield cost, size, ahead[:size], None, b"", after
    for at in range(min(size if can_start else 1, len(ahead))):
        for cause, length, key in _extras(ahead[at:], ahead[at - 1] if at else before, trend.key):
            cost, extra = _FAULT_COST[cause], ahead[at : at + length]
            if not at:
                cost = min(cost, NOISE_COST) if last.cause is Cause.STRAY else cost
                yield cost, length, b"", cause, extra, Trend(*trend[:4], key)
            elif len(packet := ahead[:at] + ahead[at + length : size + length]) == size:
                more, after = _packet(packet, trend)
                yield cost + more, size + length, packet, cause, extra, Trend(*after[:4], key)


def _extras(ahead: bytes, before: int | None, key: int) -> Iterator[tuple[Cause, int, int]]:
    """Yield what the next bytes may be if not the mouse's: a cause, a length, and the key held."""
    byte = ahead[0]
    if byte == before:
        yield Cause.DOUBLED, 1, key
    elif byte == ACK:
        yield Cause.ACK, 1, key
    elif key and byte == key | SET1_RELEASE:
        yield Cause.KEYS, 1, 0
    else:
        yield Cause.STRAY, 1, byte if byte < SET1_RELEASE else key
    if (stroke := _KEYSTROKE.match(ahead)) and _is_one_key(stroke[0]):
        yield Cause.KEYS, stroke.end(), key
    elif byte == EXTENDED and len(ahead) > 1 and 0x47 <= ahead[1] & ~SET1_RELEASE <= 0x53:
        yield Cause.KEYS, 2, key  # An arrow, or a key of the block above the arrows.


def _is_one_key(stroke: bytes) -> bool:
    return stroke[len(stroke) // 2 - 1] | SET1_RELEASE == stroke[-1]


def _packet(packet: bytes, trend: Trend) -> tuple[float, Trend]:
    """Return the cost of a packet that follows this trend, and the trend after it."""
    first, (dx, up, held, protocol, key) = packet[0], trend
    buttons = first & MAIN_BUTTONS
    cost: float = BUTTON_COST * (buttons ^ held).bit_count()
    if len(packet) == 4:
        cost += _wheel(packet[3], protocol)
    if first & OVERFLOWS:
        cost += OVERFLOW_COST * (first & OVERFLOWS).bit_count()
        return cost + 2 * MISSING_COST, Trend(dx, up, buttons, protocol, key)
    new_dx = packet[1] - (256 if first & X_SIGN else 0)
    new_up = packet[2] - (256 if first & Y_SIGN else 0)
    cost += _speed(new_dx, dx)
    cost += _speed(new_up, None if dx is None else up)
    return cost, Trend(new_dx, new_up, buttons, protocol, key)


def _speed(count: int, before: int | None) -> float:
    """Return the cost of a change of speed. A hand may also stop at once, or start anew."""
    afresh = _SPEED_COST[abs(count)]
    return afresh if before is None else min(_SPEED_COST[abs(count - before)], afresh + 3)


def _wheel(fourth: int, protocol: int) -> float:
    if not fourth:
        return 0
    if protocol == 3:
        return WHEEL_COST + 1.5 * _SPEED_COST[min(fourth, 256 - fourth)]
    notches = min(fourth & 15, -fourth & 15)
    return WHEEL_COST + 1.5 * _SPEED_COST[notches] + 4 * (fourth >> 4).bit_count()


def _short_packet(data: bytes, trend: Trend) -> tuple[float, Trend]:
    """Return the cheapest cost of a packet that has lost a byte, and the trend after it."""
    signs = (X_SIGN if data[0] & 0x80 else 0) | (Y_SIGN if data[1] & 0x80 else 0)
    packets = [bytes((ALWAYS_SET | signs | trend.buttons,)) + data]
    if data[0] & ALWAYS_SET:
        for at, sign, count in ((1, X_SIGN, trend.dx or 0), (2, Y_SIGN, trend.up)):
            count = min(count, -1) if data[0] & sign else max(count, 0)
            packets.append(data[:at] + bytes((count & 0xFF,)) + data[at:])
        if len(data) == 3:
            packets.append(data + b"\0")
    cost, after = min((_packet(packet, trend) for packet in packets), key=lambda each: each[0])
    return cost + MISSING_COST, after
