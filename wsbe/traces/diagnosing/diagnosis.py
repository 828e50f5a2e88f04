"""Adds a trace up, and says what went wrong in it, where, and what a replay makes of that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS, X_SIGN, Y_SIGN
from fakeos.report import Report
from fakeos.scancodes import SET1_RELEASE
from wsbe.kernel.decoder import OVERFLOW, Packet, packet_size
from wsbe.traces.diagnosing.byte_index import ByteIndex
from wsbe.traces.diagnosing.framing import Cause, Piece
from wsbe.traces.diagnosing.reading_ahead import Stretch, sent_packets
from wsbe.traces.trace import Trace

_COUNTS = ("packets", "bytes_skipped", "dx", "dy", "wheel", "hwheel")

MOST_LISTED = 10_000
MANY_FAULTS = 8
"""This many faults, with hardly a good packet between them, mean that the size is wrong."""
KEY_HELD = 400
"""The most mouse bytes between a key's press and its release."""
NEAR_255 = 0xE0
_SIZE_OF_COUNT = b"-" + b"s" * 0x1F + b"-" * 0x40 + b"m" * 0x80 + b"h" * 0x20
"""A letter for each count: small up to 31, medium from 96 on, and high from NEAR_255 on."""

WRONG_SIZE = "wrong packet size"
_EXPLANATIONS = {
    Cause.LOST: "a byte was lost, as when an interrupt is missed or the port is read twice",
    Cause.DOUBLED: "a byte too many: it is doubled, as when the empty port is read",
    Cause.STRAY: "a byte too many, which is not the mouse's",
    Cause.SILENCE: "half a packet, then silence",
    Cause.CUT: "the trace starts in mid-packet, or with noise",
    Cause.ACK: "fa: the driver sent a command and did not read the reply",
    Cause.KEYS: "the keyboard's bytes among the mouse's; test bit 5 of port 0x64 first",
    Cause.HOT_PLUG: "aa 00: the mouse was plugged in or reset, so it needs setting up again",
}
_TOO_FAR = "the mouse moved too far for one packet, so the motion is dropped; raise the sample rate"
_NO_SIGNS = (
    "counts near 255 come with the sign bits clear, so each small move left or down is a leap "
    "the other way; the first byte is masked or made up before it is printed"
)


@dataclass(slots=True)
class Totals:
    """The sums of some packets."""

    packets: int = 0
    bytes_skipped: int = 0
    dx: int = 0
    dy: int = 0
    wheel: int = 0
    hwheel: int = 0
    presses: dict[int, int] = field(default_factory=lambda: dict.fromkeys((1, 2, 4), 0))
    buttons: int = 0
    """The buttons that are held after the last packet."""

    def add(self, packets: Sequence[Packet]) -> None:
        self.bytes_skipped += sum([len(packet.skipped) for packet in packets if packet.skipped])
        reports = [packet.report for packet in packets if packet.report]
        self.packets += len(reports)
        if len(reports) < len(packets):  # A hot plug has no report, and releases the buttons.
            reports = [packet.report or Report() for packet in packets if packet.data]
        if not reports:
            return
        dx, dy, buttons, wheel, hwheel = zip(*reports, strict=True)
        self.dx, self.dy = self.dx + sum(dx), self.dy + sum(dy)
        self.wheel, self.hwheel = self.wheel + sum(wheel), self.hwheel + sum(hwheel)
        for held, _ in groupby(buttons):
            for button in self.presses:
                self.presses[button] += bool(held & ~self.buttons & button)
            self.buttons = held

    def include(self, later: "Totals") -> None:
        """Add the totals of what came next."""
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.presses = {button: n + later.presses[button] for button, n in self.presses.items()}
        self.buttons = later.buttons

    def as_json(self) -> dict[str, Any]:
        presses = {str(b.name).lower(): self.presses[b] for b in Button(MAIN_BUTTONS)}
        return {name: getattr(self, name) for name in _COUNTS} | {"presses": presses}


class Anomaly(NamedTuple):
    fault: str
    """The fault's name, in a word or two."""
    line: int
    offset: int
    cause: str
    replay: str = ""
    """The words for what the kernel's decoder does differently there, if anything."""


class Diagnosis:
    """Collects the totals and the anomalies. Give it every stretch, then call `finish`."""

    def __init__(self, trace: Trace, index: ByteIndex) -> None:
        self.anomalies: list[Anomaly] = []
        """Only the first MOST_LISTED anomalies are kept, but `faults` counts them all."""
        self.faults: Counter[str] = Counter()
        self.sent, self.replayed = Totals(), Totals()
        """The totals by the likeliest reading, and by the kernel's decoder."""
        self._trace, self._index = trace, index
        self._size_is_wrong = False
        self._keys_down: dict[int, tuple[int, int]] = {}
        """The offset and the anomaly's index of each stray byte that may be a key's press."""
        self._signs = _SignCheck()

    def add(self, stretch: Stretch) -> None:
        if self._trace.wrong_size and not self.faults:
            self._report(WRONG_SIZE, 0, self._trace.wrong_size)
        sent, replayed = Totals(buttons=self.sent.buttons), Totals(buttons=self.replayed.buttons)
        replayed.add(stretch.decoded)
        if stretch.pieces is None:
            if self.sent.buttons == self.replayed.buttons:
                sent = replayed  # Adding up once is faster.
            else:
                sent.add(stretch.decoded)
            self._check_in_step(stretch.offset, stretch.decoded)
        else:
            pieces = list(sent_packets(stretch))
            sent.add([packet for _, _, packet in pieces if packet])
            sent.bytes_skipped = sum(len(piece.extra) for piece in stretch.pieces)
            if not self._has_wrong_size(stretch, stretch.pieces):
                self._explain(pieces, _difference(sent, replayed))
        self.sent.include(sent)
        self.replayed.include(replayed)

    def finish(self) -> None:
        source = self._trace.source
        found = [
            Anomaly(fault, line, self._index.size if is_at_end else 0, cause)
            for fault, line, cause, is_at_end in source.driver_faults
        ]
        # Only a kernel's own printing can have masked the byte, so elsewhere one count is no proof.
        least = 1 if self._trace.format == "hex" else 3
        if not source.is_encoded and (place := self._signs.place_of_fault(least)):
            found.append(Anomaly("sign bits", place[1], place[0], _NO_SIGNS))
        self.faults.update(anomaly.fault for anomaly in found)
        self.anomalies = sorted(found + self.anomalies, key=lambda anomaly: anomaly.offset)

    def _check_in_step(self, offset: int, packets: list[Packet]) -> None:
        self._size_is_wrong &= len(packets) < MANY_FAULTS
        self._signs.add(offset, packets, self._index)
        size = len(packets[0].data)
        for at in [at for at, packet in enumerate(packets) if packet.flags == OVERFLOW]:
            if not self._trace.wrong_size:
                self._report("overflow", offset + at * size, _TOO_FAR)

    def _has_wrong_size(self, stretch: Stretch, pieces: list[Piece]) -> bool:
        """A wrong size explains all the faults, so it is reported once in their place."""
        if self._trace.wrong_size and "kernel" not in self._trace.wrong_size:
            return True
        faulty = [at for at, piece in enumerate(pieces) if piece.cause]
        is_dense = len(faulty) >= MANY_FAULTS and 5 * len(faulty) > 2 * (faulty[-1] - faulty[0])
        causes = Counter(pieces[at].cause for at in faulty)
        is_wrong = is_dense and causes[Cause.KEYS] + causes[Cause.ACK] < len(faulty) / 4
        if is_wrong and not self._size_is_wrong:
            size = packet_size(pieces[faulty[0]].trend.protocol)
            cause = f"packets of {size} bytes stop fitting; the mouse's ID may have changed"
            self._report(WRONG_SIZE, stretch.offset + pieces[faulty[0]].end - 1, cause)
        self._size_is_wrong |= is_wrong
        return self._size_is_wrong

    def _explain(self, pieces: list[tuple[int, Piece, Packet | None]], difference: str) -> None:
        before = None
        for offset, piece, packet in pieces:
            cause = piece.cause
            if cause in (Cause.STRAY, Cause.KEYS) and len(piece.extra) == 1:
                cause = self._stray_or_key(piece.extra[0], offset)
            # Noise and bursts of typing are one fault, however many bytes they have.
            if cause and not (cause is before and cause in (Cause.STRAY, Cause.KEYS, Cause.ACK)):
                text = _EXPLANATIONS[cause]
                text += f" ({piece.extra.hex(' ')})" if cause in (Cause.STRAY, Cause.KEYS) else ""
                self._report(cause.value, offset, text, difference)
                difference = ""
            if packet and packet.flags == OVERFLOW:
                self._report("overflow", offset, _TOO_FAR)
            before = None if piece.packet else cause

    def _stray_or_key(self, byte: int, offset: int) -> Cause:
        """A stray byte was a key's press if its release comes too, which then renames it."""
        if byte < SET1_RELEASE:
            self._keys_down[byte] = offset, len(self.anomalies)
            return Cause.STRAY
        pressed_at, index = self._keys_down.pop(byte & ~SET1_RELEASE, (-KEY_HELD, 0))
        if offset - pressed_at >= KEY_HELD:
            return Cause.STRAY
        if index < len(self.anomalies) and self.anomalies[index].fault == Cause.STRAY.value:
            fault, text = Cause.KEYS.value, _EXPLANATIONS[Cause.KEYS]
            text += f" ({byte & ~SET1_RELEASE:02x})"
            self.anomalies[index] = self.anomalies[index]._replace(fault=fault, cause=text)
            self.faults.update({Cause.STRAY.value: -1, fault: 1})
        return Cause.KEYS

    def _report(self, fault: str, offset: int, cause: str, replay: str = "") -> None:
        self.faults[fault] += 1
        if len(self.anomalies) < MOST_LISTED:
            line = self._index.entry_at(offset).line
            self.anomalies.append(Anomaly(fault, line, offset, cause, replay))


def _difference(sent: Totals, replayed: Totals) -> str:
    """Put into words what the kernel's decoder does differently."""
    parts = []
    for noun, more in (
        ("packet", replayed.packets - sent.packets),
        ("press", sum(replayed.presses.values()) - sum(sent.presses.values())),
    ):
        plural = "" if abs(more) == 1 else "es" if noun == "press" else "s"
        parts += [f"{'adds' if more > 0 else 'loses'} {abs(more):,} {noun}{plural}"] if more else []
    if (dx := replayed.dx - sent.dx) | (dy := replayed.dy - sent.dy):
        parts.append(f"moves the pointer off by ({dx}, {dy})")
    if notches := abs(replayed.wheel - sent.wheel) + abs(replayed.hwheel - sent.hwheel):
        parts.append(f"turns the wheel off by {notches:,}")
    return ", ".join(parts)


class _SignCheck:
    """Finds counts that must be negative, on an axis whose sign bit the trace never sets.

    A fast hand gets to 250 counts by way of 100 and 200, but negative counts start at 255.
    """

    def __init__(self) -> None:
        self._sizes = {X_SIGN: Counter[str](), Y_SIGN: Counter[str]()}
        """The counts are tallied by their size, for each sign bit that has not been seen."""
        self._high: set[int] = set()
        self._places: dict[int, tuple[int, int]] = {}

    def add(self, offset: int, packets: list[Packet], index: ByteIndex) -> None:
        if not self._sizes:
            return
        size = len(packets[0].data)
        # The counts of a packet that overflows mean nothing.
        data = b"".join([bytes(size) if packet.flags else packet.data for packet in packets])
        for axis, sign in ((1, X_SIGN), (2, Y_SIGN)):
            if any(first & sign for first in set(data[::size])):
                self._sizes.pop(sign, None)
            if sign in self._sizes:
                counts = data[axis::size]
                sizes = counts.translate(_SIZE_OF_COUNT).decode()
                self._sizes[sign].update({each: sizes.count(each) for each in "smh"})
                if "h" in sizes:
                    self._high |= {count for count in set(counts) if count >= NEAR_255}
                    at = offset + sizes.index("h") * size
                    self._places.setdefault(sign, (at, index.entry_at(at).line))

    def place_of_fault(self, least: int) -> tuple[int, int] | None:
        """Return the first such count's offset and line, if there are at least so many."""
        tally = sum(self._sizes.values(), Counter[str]())
        is_by_hand = tally["s"] >= 2 or len(self._high) > 3
        if tally["h"] >= least and tally["h"] > 4 * tally["m"] and is_by_hand:
            return min(self._places[sign] for sign in self._places if sign in self._sizes)
        return None
