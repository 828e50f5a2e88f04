"""The kernel's PS/2 mouse decoder, and the one loop that cuts bytes into packets with it."""

from collections.abc import Iterator
from typing import NamedTuple

from fakeos.clock import MILLISECOND
from fakeos.errors import InputError
from fakeos.report import Report
from wsbe.kernel.binding import fields_before, lib, new

OVERFLOW: int = lib.WK_PS2_OVERFLOW
HOT_PLUG: int = lib.WK_PS2_RECONNECT
SILENCE_MS: int = lib.WK_PS2_SILENCE_MS
PROTOCOLS = (0, 3, 4)
"""A mouse's ID is called its protocol here, because it says how to read a packet."""
MOST_REMEMBERED = 20_000

_scan = lib.wk_ps2_scan
_named = tuple.__new__
"""Skips a named tuple's own constructor, which would add a tenth to the cost of a cursor move."""


def packet_size(protocol: int) -> int:
    return 4 if protocol else 3


def check_protocol(protocol: int) -> None:
    if protocol not in PROTOCOLS:
        raise InputError(f"protocol {protocol!r}: a PS/2 mouse has ID 0, 3 or 4")


class Packet(NamedTuple):
    """A run of a mouse's bytes that ends with a packet, with a hot plug, or with neither."""

    time: int
    wire: bytes
    """The bytes of the run. A packet may have begun in an earlier run."""
    protocol: int
    """The ID that the mouse has by now, which a hot plug sets back to 0."""
    skipped: bytes = b""
    """Bytes that have turned out to belong to no packet."""
    data: bytes = b""
    """The whole packet, or a hot plug's `AA 00`."""
    report: Report | None = None
    """What the packet says, if there is one."""
    flags: int = 0


class Decoder:
    """Finds packets in a stream of bytes, which may arrive in any pieces."""

    def __init__(self) -> None:
        self.unfinished = b""
        """The start of a packet whose end has not come."""
        self._state = new("wk_ps2 *")
        self._protocol: int | None = None
        self._latest = fields_before(self._state, "skipped")
        self._meanings: dict[bytes, tuple[int, int, Report | None, int]] = {}

    def cut(self, wire: bytes, protocol: int, time: int = 0, step: int = 0) -> Iterator[Packet]:
        """Hand out all the bytes, in runs. Each packet comes `step` later than the one before.

        A change of `protocol` starts the decoder afresh.
        """
        state, start, length = self._state, 0, len(wire)
        if protocol != self._protocol:
            check_protocol(protocol)
            lib.wk_ps2_init(state, protocol)
            self._protocol = protocol
        while start < length:
            end = _scan(state, wire, start, length, time // MILLISECOND & 0xFFFFFFFF)
            if not end:
                seen = self.unfinished + wire[start:]
                first = len(seen) - state.have
                self.unfinished = seen[first:]
                yield Packet(time, wire[start:], state.id, seen[:first])
                return
            time += step
            run = data = wire[start:end]
            skipped, latest = b"", self._latest[:]
            protocol, size, report, flags = self._meanings.get(latest) or self._read(latest)
            if self.unfinished or end - start != size:
                seen, self.unfinished = self.unfinished + run, b""
                skipped, data = seen[:-size], seen[-size:]
            yield _named(Packet, (time, run, protocol, skipped, data, report, flags))
            start = end

    def _read(self, latest: bytes) -> tuple[int, int, Report | None, int]:
        """The ID, size, report and flags of the latest packet.

        Reading them from C takes a seventh of a cursor move, and a hand makes the same few packets
        again and again. So they are remembered, by the bytes of those fields.
        """
        state, meanings = self._state, self._meanings
        if len(meanings) >= MOST_REMEMBERED:
            meanings.clear()
        if state.flags & HOT_PLUG:
            meanings[latest] = state.id, 2, None, state.flags
        else:
            report = Report(state.dx, state.dy, state.buttons, state.wheel, state.hwheel)
            meanings[latest] = state.id, packet_size(state.id), report, state.flags
        return meanings[latest]
