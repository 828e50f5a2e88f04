"""Reads a trace with the kernel's decoder, and again with look-ahead where that loses step.

The decoder notices a fault some packets late, so the latest packets are always held back. When it
skips a byte, more are held, until it has given several clean packets in a row. framing.py then cuts
the held bytes anew. If that ends where the decoder stands, both are back in step.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from fakeos.clock import MILLISECOND
from fakeos.mouse_commands import RECONNECTED
from fakeos.mouse_encoder import MAIN_BUTTONS
from wsbe.kernel.decoder import HOT_PLUG, PROTOCOLS, SILENCE_MS, Decoder, Packet, packet_size
from wsbe.traces.diagnosing.byte_index import ByteIndex
from wsbe.traces.diagnosing.framing import OVERFLOWS, Cause, Piece, Trend, likeliest
from wsbe.traces.formats.chunk import FIRST_BYTE, could_start_packet

HISTORY = 64
"""The most packets by which the decoder may notice a fault late."""
RECOVERY = 7
"""The decoder has stopped recovering after this many clean packets, and may be back in step."""
LONGEST = 256
"""The most packets in one stretch."""
SILENCE = 2 * SILENCE_MS * MILLISECOND
"""A pause after which the decoder surely drops half a packet."""


_PLAIN_RUNS = {
    protocol: re.compile(b"(?:%b..%b)++" % (FIRST_BYTE, fourth), re.DOTALL)
    for protocol, fourth in ((0, b""), (3, b"."), (4, rb"[\0-\x3f]"))
}
"""A plain packet's meaning does not depend on the packets before it."""
_ONE_PACKET = {size: re.compile(b"." * size, re.DOTALL) for size in (3, 4)}


def _decode(data: bytes, protocol: int) -> Packet:
    return next(Decoder().cut(data, protocol))


_DECODED = {
    protocol: lru_cache(8192)(partial(_decode, protocol=protocol)) for protocol in PROTOCOLS
}


class Stretch(NamedTuple):
    """Some of the mouse's bytes, as the kernel's decoder takes them and as they were sent."""

    offset: int
    decoded: list[Packet]
    pieces: list[Piece] | None = None
    """The pieces are None where the bytes are in step, and `decoded` is all there is to say."""
    decoded_offset: int = 0
    """The offset of `decoded`, which differs from `offset` if the decoder is still out of step."""


class ReadingAhead:
    """Yields a trace's stretches, once. The attributes are final after that."""

    def __init__(self, index: ByteIndex, live: bool) -> None:
        self._index, self._history = index, 0 if live else HISTORY
        self.unfinished = b""
        """The start of a packet in which the trace ends."""
        self.protocol: int | None = None
        """The ID that the trace gives for its last bytes."""
        self._held: list[Packet] = []
        self._offset = 0
        """The offset of the first held packet."""
        self._carried = b""
        """The bytes before the held packets that the last stretch left over."""
        self._trend = Trend()
        self._silences: list[int] = []
        self._clean, self._clean_needed = 0, 0
        """The clean packets in a row, and how many are needed. None are unless a fault is held."""

    def __iter__(self) -> Iterator[Stretch]:
        decoder, current, end, time = Decoder(), None, 0, 0
        for data, protocol, after_silence in self._index:
            if protocol != current:
                yield from self._finish(decoder)
                decoder, current, self._trend = Decoder(), protocol, Trend(protocol=protocol)
                self._offset = end
            if after_silence:
                time += SILENCE
                self._silences = [at for at in self._silences if at > self._offset - 4] + [end]
            self.protocol, end = protocol if data else self.protocol, end + len(data)
            held = self._held
            for packet in self._cut(decoder, data, protocol, time):
                if packet.skipped or (packet.flags and _shows_fault(packet)):
                    yield from self._take_fault(packet)
                elif packet.data:
                    held.append(packet)
                    if self._clean_needed:
                        self._clean += 1
                        yield from self._try_to_close()
            if not self._clean_needed:
                yield from self._release(len(held) - self._history)
        yield from self._finish(decoder)

    def _cut(self, decoder: Decoder, data: bytes, protocol: int, time: int) -> Iterator[Packet]:
        """Do as `decoder.cut`, but look a run of plain packets up, which is twice as fast."""
        size = packet_size(protocol)
        edge = HISTORY * size
        start = edge + -len(decoder.unfinished) % size
        yield from decoder.cut(data[:start], protocol, time)
        run = _PLAIN_RUNS[protocol].match(data, start, len(data) - edge)
        if run and not (self._clean_needed or decoder.unfinished) and self._is_settled(protocol):
            self._held += map(_DECODED[protocol], _ONE_PACKET[size].findall(run[0]))
            start = run.end() - size  # The decoder still needs the last, for its buttons.
            del self._held[-1]
        yield from decoder.cut(data[start:], protocol, time)

    def _is_settled(self, protocol: int) -> bool:
        return len(self._held) >= HISTORY and self._held[-1].protocol == protocol

    def _take_fault(self, packet: Packet) -> Iterator[Stretch]:
        if not self._clean_needed:
            yield from self._release(self._surely_in_step())
            self._clean_needed = RECOVERY if self._history else 1
        self._held.append(packet)
        self._clean = 0
        yield from self._try_to_close()

    def _surely_in_step(self) -> int:
        """Count the held packets that lie before the earliest place where the fault may be."""
        held, count = self._held, len(self._held)
        while count > max(1, len(held) - HISTORY):
            before, data = held[count - 2].data, held[count - 1].data
            is_steady = data[0] & (OVERFLOWS | MAIN_BUTTONS) == before[0] & MAIN_BUTTONS
            if is_steady and not any(map(could_start_packet, data[1:])):
                break
            count -= 1
        return count - 3

    def _release(self, count: int) -> Iterator[Stretch]:
        """Yield the first `count` held packets as a stretch that is in step."""
        if count > 0:
            packets, self._held[:count] = self._held[:count], []
            yield Stretch(self._offset, packets)
            self._offset += len(packets) * len(packets[0].data)
            if report := packets[-1].report:
                buttons, protocol = report.buttons & MAIN_BUTTONS, packets[-1].protocol
                self._trend = Trend(report.dx, -report.dy, buttons, protocol, self._trend.key)

    def _try_to_close(self) -> Iterator[Stretch]:
        """Yield the faulty stretch, if the decoder and the look-ahead agree again on its end."""
        is_full = len(self._held) >= LONGEST
        if self._clean < self._clean_needed and not is_full:
            return
        data, pieces = self._reframe(b"", is_end=False)
        is_agreed = bool(pieces) and pieces[-1].end == len(data) and not pieces[-1].cause
        is_agreed = is_agreed and pieces[-1].trend.protocol == self._held[-1].protocol
        if is_agreed or is_full or not self._history:
            yield self._close(data, pieces)
            self._clean_needed = 0 if is_agreed and self._clean else RECOVERY
        else:
            self._clean_needed *= 2

    def _finish(self, decoder: Decoder) -> Iterator[Stretch]:
        """Yield all that is held. An end in mid-packet may be the only sign of a fault."""
        if decoder.unfinished and not self._clean_needed:
            yield from self._release(self._surely_in_step())
        if decoder.unfinished or self._clean_needed:
            data, pieces = self._reframe(decoder.unfinished, is_end=True)
            is_clear = self._clean_needed or sum(bool(piece.cause) for piece in pieces) == 1
            if is_clear and (self._clean_needed or _looks_out_of_step(self._held)):
                yield self._close(data, pieces)
            else:
                self._carried = decoder.unfinished
        self.unfinished, self._carried, self._clean_needed = self._carried, b"", 0
        yield from self._release(len(self._held))

    def _reframe(self, tail: bytes, is_end: bool) -> tuple[bytes, list[Piece]]:
        data = self._carried + b"".join(p.skipped + p.data for p in self._held) + tail
        start = self._offset - len(self._carried)
        silences = [at - start for at in self._silences if start < at < start + len(data)]
        return data, likeliest(data, self._trend, silences, start == 0, is_end)

    def _close(self, data: bytes, pieces: list[Piece]) -> Stretch:
        held, self._held[:] = list(self._held), []
        stretch = Stretch(self._offset - len(self._carried), held, pieces, self._offset)
        self._offset += sum(len(packet.skipped) + len(packet.data) for packet in held)
        self._carried = data[pieces[-1].end :] if pieces else data
        self._trend = pieces[-1].trend if pieces else self._trend
        return stretch


def _shows_fault(packet: Packet) -> bool:
    """No healthy stream has a hot plug, or both overflow bits in one packet."""
    return bool(packet.flags & HOT_PLUG) or packet.data[0] >= OVERFLOWS


def _looks_out_of_step(packets: list[Packet]) -> bool:
    """Say whether packets jump or press anything, as they do when they are out of step."""
    reports = [packet.report for packet in packets if packet.report]
    jumps = any(max(abs(report.dx), abs(report.dy)) > 127 for report in reports)
    return jumps or any(packet.flags for packet in packets) or len({r.buttons for r in reports}) > 1


def sent_packets(stretch: Stretch) -> Iterator[tuple[int, Piece, Packet | None]]:
    """Yield each piece with its offset, and with its packet or hot plug decoded."""
    decoder, start = Decoder(), stretch.offset
    for decoded in stretch.decoded if stretch.pieces is None else ():
        end = start + len(decoded.data)
        yield start, Piece(end - stretch.offset, decoded.data, None, b"", Trend()), decoded
        start = end
    for piece in stretch.pieces or ():
        data, protocol, packet = piece.packet, piece.trend.protocol, None
        if piece.cause is Cause.HOT_PLUG:
            packet = Packet(0, b"", 0, b"", RECONNECTED, None, HOT_PLUG)
        elif data:
            # With one overflow bit, and not as `aa 00`, the decoder takes any packet as it is.
            plain = bytes((data[0] & 0x3F | 0x40,)) + data[1:] if data[0] & OVERFLOWS else data
            packet = next(decoder.cut(plain, protocol))._replace(data=data)
        yield start, piece, packet
        start = stretch.offset + piece.end
