"""A trace's bytes, cut into packets by the kernel's decoder."""

from collections.abc import Iterable, Iterator

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from wsbe.kernel.decoder import SILENCE_MS, Decoder
from wsbe.traces.formats.chunk import Chunk, Device

MOST_HELD = 256
"""Bytes of noise between two packets. More are passed on without waiting for the second."""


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
