"""A trace's bytes, cut into packets by the kernel's decoder."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from fakeos.formats.chunk import Chunk, Device, Entry
from wsbe.kernel.decoder import RECONNECT, SILENCE_MS, TIME_MASK, Decoder, packet_size

MOST_HELD = 256
"""Bytes of noise between two packets. More are passed on without waiting for the second."""


class Packet(NamedTuple):
    """A packet or hot plug, with the bytes skipped before it. With no `data`, only those bytes."""

    line: int
    offset: int
    """Of `skipped`, among the mouse's bytes."""
    time: int
    skipped: bytes
    data: bytes = b""
    dx: int = 0
    dy: int = 0
    wheel: int = 0
    hwheel: int = 0
    buttons: int = 0
    flags: int = 0
    last_line: int = 0


class Packets:
    """Decodes entries exactly as a replay would. Iterate once; the attributes are then final."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = entries
        self.duration = 0
        self.protocol: int | None = None
        """The ID under which the last bytes were read."""
        self.unfinished = b""
        """The start of a packet in which the trace ends."""

    def __iter__(self) -> Iterator[Packet]:
        decoder = Decoder()
        held, first_line, offset, now = b"", 0, 0, 0
        for line, data, time, protocol, device in self._entries:
            now = now if time is None else time
            if device is not Device.MOUSE:
                continue
            if protocol != decoder.protocol:
                decoder = Decoder(protocol or 0)
            scan, state, start, size = decoder.scan, decoder.state, 0, len(data)
            first_line = first_line if held else line
            self.protocol = protocol if data else self.protocol
            while start < size and (end := scan(data, start, size, now // MILLISECOND & TIME_MASK)):
                now += PACKET_INTERVAL if time is None else 0
                taken, flags = held + data[start:end], state.flags
                cut = -2 if flags & RECONNECT else -packet_size(state.id)
                motion = state.dx, state.dy, state.wheel, state.hwheel, state.buttons, flags
                yield Packet(first_line, offset, now, taken[:cut], taken[cut:], *motion, line)
                held, first_line, offset, start = b"", line, offset + len(taken), end
            held += data[start:]
            if len(held) > MOST_HELD:
                noise, held = held[:-4], held[-4:]
                yield Packet(first_line, offset, now, noise)
                first_line, offset = line, offset + len(noise)
        cut = len(held) - decoder.state.have
        self.duration, self.unfinished = now, held[cut:]
        if cut:
            yield Packet(first_line, offset, now, held[:cut])


def one_by_one(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """The same input with a time on every chunk, and each packet whole in a chunk of its own."""
    decoder, held, now = Decoder(), b"", 0
    for chunk in chunks:
        device, data, time, protocol = chunk
        is_bytes = device is Device.MOUSE and bool(data)
        changed = device is Device.MOUSE and protocol != decoder.protocol
        silent = time is not None and time - now >= SILENCE_MS * MILLISECOND
        if held and (changed or silent or not is_bytes or len(held) > MOST_HELD):
            yield Chunk(Device.MOUSE, held, now, decoder.protocol)
            held = b""
        now = now if time is None else time
        if changed:
            decoder = Decoder(protocol)
        if not is_bytes:
            yield chunk._replace(time=now)
            continue
        start = 0
        while end := decoder.scan(data, start, len(data), now // MILLISECOND & TIME_MASK):
            now += PACKET_INTERVAL if time is None else 0
            yield Chunk(device, held + data[start:end], now, protocol)
            held, start = b"", end
        held += data[start:]
    if held:
        yield Chunk(Device.MOUSE, held, now, decoder.protocol)
