"""A trace's bytes, cut into packets by the kernel's decoder."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from fakeos.formats.chunk import Chunk, Device, Entry
from fakeos.formats.faults import FaultPlan, inject
from wsbe.kernel.decoder import SILENCE_MS, Decoder, Packet
from wsbe.traces.trace import Trace

MOST_HELD = 256
"""Bytes of noise between two packets. More are passed on without waiting for the second."""


class Found(NamedTuple):
    """A packet, with its place in the trace and all the bytes that were skipped before it."""

    line: int
    offset: int
    """Of the first skipped byte, among the mouse's bytes."""
    last_line: int
    packet: Packet


class Packets:
    """Decodes entries exactly as a replay would. Iterate once; the attributes are then final."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = entries
        self.decoder = Decoder()
        self.duration = 0
        self.protocol: int | None = None
        """The ID under which the last bytes were read."""

    def __iter__(self) -> Iterator[Found]:
        skipped, first_line, line, offset, now = b"", 0, 0, 0, 0
        for line, data, time, protocol, device in self._entries:
            now, step = (now, PACKET_INTERVAL) if time is None else (time, 0)
            if device is not Device.MOUSE:
                continue
            if not (skipped or self.decoder.unfinished):
                first_line = line
            self.protocol = protocol if data else self.protocol
            for packet in self.decoder.cut(data, protocol or 0, now, step):
                now = packet.time
                if skipped:
                    packet = packet._replace(skipped=skipped + packet.skipped)
                skipped = packet.skipped
                if packet.data or len(skipped) > MOST_HELD:
                    yield Found(first_line, offset, line, packet)
                    skipped, first_line, offset = b"", line, offset + len(skipped + packet.data)
        self.duration = now
        if skipped:
            yield Found(first_line, offset, line, Packet(now, b"", self.protocol or 0, skipped))


def one_by_one(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """The same input with a time on every chunk, and each packet whole in a chunk of its own."""
    decoder, held, held_protocol, now = Decoder(), b"", 0, 0
    for chunk in chunks:
        device, data, time, protocol = chunk
        goes_on = device is Device.MOUSE and data and protocol == held_protocol
        is_late = time is not None and time - now >= SILENCE_MS * MILLISECOND
        if held and (is_late or not goes_on or len(held) > MOST_HELD):
            yield Chunk(Device.MOUSE, held, now, held_protocol)
            held = b""
        now, step = (now, PACKET_INTERVAL) if time is None else (time, 0)
        if device is Device.MOUSE:
            held_protocol = protocol
            for packet in decoder.cut(data, protocol, now, step):
                now, held = packet.time, held + packet.wire
                if packet.data:
                    yield Chunk(device, held, now, protocol)
                    held = b""
        if device is not Device.MOUSE or not data:
            yield chunk._replace(time=now)
    if held:
        yield Chunk(Device.MOUSE, held, now, held_protocol)


def with_faults(trace: Trace, faults: str) -> Iterator[Chunk]:
    """A trace's packets, damaged as `--faults` asks."""
    return inject(one_by_one(trace), FaultPlan.parse(faults), trace.source.notes)
