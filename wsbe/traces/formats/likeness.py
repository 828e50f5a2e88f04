"""Measures how much some bytes look like the packets of a mouse in a hand.

A *typical* packet moves by less than 128 counts, so that its sign bits repeat the top bits of its
counts. Nearly all real packets are typical, and bytes that are misread seldom are.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wsbe.traces.formats.chunk import FIRST_BYTE, could_start_packet

_ANY = rb"(?:%b..|[\x48-\x4f\x58-\x5f\x68-\x6f\x78-\x7f\x88-\x8f\x98-\x9f\xa8-\xaf\xb8-\xbf]..)"
_ANY %= FIRST_BYTE
_TYPICAL = (
    rb"(?:[\x08-\x0f][\0-\x7f][\0-\x7f]|[\x18-\x1f][\x80-\xff][\0-\x7f]"
    rb"|[\x28-\x2f][\0-\x7f][\x80-\xff]|[\x38-\x3f][\x80-\xff][\x80-\xff])"
)
_WHEEL = rb"[\0-\x10\x20\x41\x7f\xf8-\xff]"

_ANY_PACKET = re.compile(_ANY + b".?", re.DOTALL)
_TYPICAL_PACKET = re.compile(_TYPICAL + _WHEEL + b"?")
_TYPICAL_RUNS = [re.compile(b"(?:%b)+" % packet) for packet in (_TYPICAL, _TYPICAL + _WHEEL)]
_ANY_RUNS = [
    re.compile(b"(?:%b){4,}|^(?:%b)+(?=.{0,3}\\Z)" % (packet, packet), re.DOTALL)
    for packet in (FIRST_BYTE + b"..", FIRST_BYTE + b"..[\\0-\\x3f\\x41\\x7f\\xe0-\\xff]")
]


class Likeness(NamedTuple):
    """Two shares of some bytes, each from 0 to 1."""

    framed: float
    """The share that lies in what could be packets."""
    atypical: float
    """The share that lies outside typical packets."""


NONE = Likeness(0, 1)


def only_first_bytes(data: bytes) -> bool:
    """Say whether a stream lacks the counts that must come between its packets' first bytes."""
    return len(data) >= 6 and all(map(could_start_packet, data))


def polled_size(data: bytes) -> int | None:
    """Return the packets' size if `fa` follows each, as when a driver asks for every one."""
    for size, packet in ((3, FIRST_BYTE + b".."), (4, FIRST_BYTE + b".." + _WHEEL)):
        if re.match(b"(?:%b\xfa){3}" % packet, data, re.DOTALL):
            return size
    return None


def is_packet(data: bytes) -> bool:
    return _ANY_PACKET.fullmatch(data) is not None


def is_typical(data: bytes) -> bool:
    return _TYPICAL_PACKET.fullmatch(data) is not None


def of_packets(rows: Sequence[bytes]) -> Likeness:
    """Measure rows that should each be one packet."""
    framed, typical = sum(map(is_packet, rows)), sum(map(is_typical, rows))
    return Likeness(framed / len(rows), 1 - typical / len(rows))


def of_stream(data: bytes) -> Likeness:
    """Measure bytes among which packets of either size may start anywhere."""
    if not data:
        return NONE
    framed, typical = (
        max(sum(map(len, run.findall(data))) for run in runs) / len(data)
        for runs in (_ANY_RUNS, _TYPICAL_RUNS)
    )
    return Likeness(max(framed, 2 * typical - 1), 1 - typical)
