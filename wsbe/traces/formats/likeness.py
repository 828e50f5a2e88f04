"""Measures how much some bytes look like the packets of a mouse in a hand."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wsbe.traces.formats.chunk import FIRST_BYTE, could_start_packet

_ANY = rb"(?:%b..|[\x48-\x4f\x58-\x5f\x68-\x6f\x78-\x7f\x88-\x8f\x98-\x9f\xa8-\xaf\xb8-\xbf]..)"
_ANY %= FIRST_BYTE
_GENTLE = (
    rb"(?:[\x08-\x0f][\0-\x7f][\0-\x7f]|[\x18-\x1f][\x80-\xff][\0-\x7f]"
    rb"|[\x28-\x2f][\0-\x7f][\x80-\xff]|[\x38-\x3f][\x80-\xff][\x80-\xff])"
)
"""A packet that moves by less than 128, so that its sign bits repeat its counts' top bits."""
_WHEEL = rb"[\0-\x10\x20\x41\x7f\xf8-\xff]"

_ANY_PACKET = re.compile(_ANY + b".?", re.DOTALL)
_GENTLE_PACKET = re.compile(_GENTLE + _WHEEL + b"?")
_GENTLE_RUNS = [re.compile(b"(?:%b)+" % packet) for packet in (_GENTLE, _GENTLE + _WHEEL)]
_ANY_RUNS = [
    re.compile(b"(?:%b){4,}|^(?:%b)+(?=.{0,3}\\Z)" % (packet, packet), re.DOTALL)
    for packet in (FIRST_BYTE + b"..", FIRST_BYTE + b"..[\\0-\\x3f\\x41\\x7f\\xe0-\\xff]")
]


class Likeness(NamedTuple):
    """Shares of the bytes, from 0 to 1."""

    framed: float
    """Those that lie in what could be packets."""
    odd: float
    """Those that lie outside the gentle packets of which nearly all of a hand's motion consists."""


NONE = Likeness(0, 1)


def only_first_bytes(data: bytes) -> bool:
    """Whether a stream lacks the counts that must come between its packets' first bytes."""
    return len(data) >= 6 and all(map(could_start_packet, data))


def polled_size(data: bytes) -> int | None:
    """The size of the first packets, if `fa` follows each, as when a driver asks for every one."""
    for size, packet in ((3, FIRST_BYTE + b".."), (4, FIRST_BYTE + b".." + _WHEEL)):
        if re.match(b"(?:%b\xfa){3}" % packet, data, re.DOTALL):
            return size
    return None


def is_packet(data: bytes) -> bool:
    return _ANY_PACKET.fullmatch(data) is not None


def is_gentle(data: bytes) -> bool:
    return _GENTLE_PACKET.fullmatch(data) is not None


def of_packets(rows: Sequence[bytes]) -> Likeness:
    """For rows that should each be one packet."""
    framed, gentle = sum(map(is_packet, rows)), sum(map(is_gentle, rows))
    return Likeness(framed / len(rows), 1 - gentle / len(rows))


def of_stream(data: bytes) -> Likeness:
    """For bytes among which packets of either size may start anywhere."""
    if not data:
        return NONE
    framed, gentle = (
        max(sum(map(len, run.findall(data))) for run in runs) / len(data)
        for runs in (_ANY_RUNS, _GENTLE_RUNS)
    )
    return Likeness(max(framed, 2 * gentle - 1), 1 - gentle)
