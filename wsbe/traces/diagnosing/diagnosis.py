"""Says what went wrong in a trace, where, most likely why, and what a replay makes of it."""

from collections import Counter
from typing import NamedTuple

from fakeos.scancodes import SET1_RELEASE
from wsbe.kernel.decoder import OVERFLOW, Packet, packet_size
from wsbe.traces.diagnosing.framing import Cause, Piece
from wsbe.traces.diagnosing.places import Places
from wsbe.traces.diagnosing.reading_ahead import Stretch, sent_packets
from wsbe.traces.diagnosing.totals import Totals
from wsbe.traces.trace import Trace

MOST_LISTED = 10_000
CHRONIC = 8
"""So many faults, with hardly a sound packet between them, are no accident."""
KEY_HELD = 400
"""The most mouse bytes between a key's press and its release."""
SIGN_SAMPLE = 2000

LOST_STEP, WRONG_SIZE = "lost step", "wrong packet size"
_KINDS_OF_THEIR_OWN = (Cause.ACK, Cause.KEYS, Cause.HOT_PLUG)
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


class Anomaly(NamedTuple):
    kind: str
    line: int
    offset: int
    cause: str
    fault: str
    """The cause in a word or two. Several of these have the kind "lost step"."""
    replay: str = ""
    """What the kernel's decoder does there instead, if anything."""


class Diagnosis:
    """Give it every stretch, then call `finish`."""

    def __init__(self, trace: Trace, places: Places) -> None:
        self.anomalies: list[Anomaly] = []
        """The first MOST_LISTED of them."""
        self.faults: Counter[str] = Counter()
        self.sent, self.replayed = Totals(), Totals()
        """By the likeliest reading, and by the kernel's decoder."""
        self._trace, self._places = trace, places
        self._size_is_wrong = False
        self._keys_down: dict[int, tuple[int, int]] = {}
        """For each stray byte that may be a key's, its offset and its place among the anomalies."""
        self._first_packets: list[bytes] = []

    def add(self, stretch: Stretch) -> None:
        if self._trace.wrong_size and not self.faults:
            self._report(WRONG_SIZE, 0, self._trace.wrong_size)
        sent, replayed = Totals(buttons=self.sent.buttons), Totals(buttons=self.replayed.buttons)
        replayed.add(stretch.decoded)
        if stretch.pieces is None:
            if self.sent.buttons == self.replayed.buttons:
                sent = replayed
            else:
                sent.add(stretch.decoded)
            self._look_at_sound(stretch.offset, stretch.decoded)
        else:
            pieces = list(sent_packets(stretch))
            sent.add([packet for _, _, packet in pieces if packet])
            sent.bytes_skipped = sum(len(piece.extra) for piece in stretch.pieces)
            if not self._has_wrong_size(stretch, stretch.pieces):
                self._explain(pieces, _difference(sent, replayed))
        self.sent.include(sent)
        self.replayed.include(replayed)

    def finish(self) -> None:
        for kind, line, cause in self._trace.source.findings:
            self.faults[kind] += 1
            self.anomalies.insert(0, Anomaly(kind, line, 0, cause, kind))
        if not self._trace.source.is_encoded and _lacks_sign_bits(self._first_packets):
            line = self._trace.example[0][0] if self._trace.example else 0
            self.faults["sign bits"] += 1
            self.anomalies.insert(0, Anomaly("sign bits", line, 0, _NO_SIGNS, "sign bits"))

    def _look_at_sound(self, offset: int, packets: list[Packet]) -> None:
        self._size_is_wrong &= len(packets) < CHRONIC
        room = SIGN_SAMPLE - len(self._first_packets)
        self._first_packets += [packet.data for packet in packets[:room]]
        size = len(packets[0].data)
        for at in [at for at, packet in enumerate(packets) if packet.flags == OVERFLOW]:
            if not self._trace.wrong_size:
                self._report("overflow", offset + at * size, _TOO_FAR)

    def _has_wrong_size(self, stretch: Stretch, pieces: list[Piece]) -> bool:
        """A wrong size explains all the faults, so it is reported once in their place."""
        if self._trace.wrong_size and "kernel" not in self._trace.wrong_size:
            return True
        faulty = [at for at, piece in enumerate(pieces) if piece.cause]
        is_dense = len(faulty) >= CHRONIC and 5 * len(faulty) > 2 * (faulty[-1] - faulty[0])
        causes = Counter(pieces[at].cause for at in faulty)
        is_chronic = is_dense and causes[Cause.KEYS] + causes[Cause.ACK] < len(faulty) / 4
        if is_chronic and not self._size_is_wrong:
            size = packet_size(pieces[faulty[0]].hand.protocol)
            cause = f"packets of {size} bytes stop fitting; the mouse's ID may have changed"
            self._report(WRONG_SIZE, stretch.offset + pieces[faulty[0]].end - 1, cause)
        self._size_is_wrong |= is_chronic
        return self._size_is_wrong

    def _explain(self, pieces: list[tuple[int, Piece, Packet | None]], difference: str) -> None:
        before = None
        for offset, piece, packet in pieces:
            cause = piece.cause
            if cause in (Cause.STRAY, Cause.KEYS) and len(piece.extra) == 1:
                cause = self._stray_or_key(piece.extra[0], offset)
            # Noise and bursts of typing are one fault, however many bytes they have.
            if cause and not (cause is before and cause in (Cause.STRAY, Cause.KEYS, Cause.ACK)):
                kind = cause.value if cause in _KINDS_OF_THEIR_OWN else LOST_STEP
                text = _EXPLANATIONS[cause]
                text += f" ({piece.extra.hex(' ')})" if cause in (Cause.STRAY, Cause.KEYS) else ""
                self._report(kind, offset, text, cause.value, difference)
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
            kind, text = Cause.KEYS.value, _EXPLANATIONS[Cause.KEYS]
            text += f" ({byte & ~SET1_RELEASE:02x})"
            self.anomalies[index] = self.anomalies[index]._replace(
                kind=kind, cause=text, fault=kind
            )
            self.faults.update({Cause.STRAY.value: -1, kind: 1})
        return Cause.KEYS

    def _report(
        self, kind: str, offset: int, cause: str, fault: str = "", replay: str = ""
    ) -> None:
        self.faults[fault or kind] += 1
        if len(self.anomalies) < MOST_LISTED:
            line = self._places.entry_at(offset).line
            self.anomalies.append(Anomaly(kind, line, offset, cause, fault or kind, replay))


def _difference(sent: Totals, replayed: Totals) -> str:
    """What the kernel's decoder does differently, in words."""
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


def _lacks_sign_bits(packets: list[bytes]) -> bool:
    """A fast hand gets to 250 counts by way of 100 and 200. Negative counts start at 255."""
    if any(packet[0] & 0xF0 for packet in packets):
        return False
    counts = [count for packet in packets for count in packet[1:3]]
    high = [count for count in counts if count >= 0xE0]
    between = sum(0x60 <= count < 0xE0 for count in counts)
    is_slow = sum(0 < count < 0x20 for count in counts) >= 2
    return len(high) >= 3 and len(high) > 4 * between and (is_slow or len(set(high)) > 3)
