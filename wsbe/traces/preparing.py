"""Changes a trace's chunks between reading them and playing or writing them."""

from collections.abc import Iterable, Iterator

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from fakeos.geometry import Rect
from fakeos.mouse_encoder import pack
from wsbe.kernel.decoder import SILENCE_MS, Decoder
from wsbe.traces.formats.chunk import Chunk, Device
from wsbe.traces.formats.faults import FaultPlan, inject
from wsbe.traces.trace import Trace

MOST_HELD = 256
"""The most bytes of noise that wait for the next packet. More are passed on by themselves."""


def prepared(
    trace: Trace, faults: str | None, screen: Rect | None = None, must_cut: bool = False
) -> Iterable[Chunk]:
    """Keep a trace's positions on `screen`, and add the faults that `--faults` asks for.

    Both steps need a chunk for each packet. Cutting takes time, so without them it is done only if
    `must_cut` asks for it.
    """
    header, notes = trace.header, trace.source.notes
    chunks = one_by_one(trace) if must_cut or faults or header.absolute else trace
    if screen and header.absolute and header.pointer:
        chunks = kept_on_screen(chunks, header.pointer, screen, notes)
    return inject(chunks, FaultPlan.parse(faults), notes) if faults else chunks


def one_by_one(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Yield the same input with a time on every chunk, and each packet in a chunk of its own."""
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


def kept_on_screen(
    packets: Iterable[Chunk], start: tuple[int, int], screen: Rect, notes: list[str]
) -> Iterator[Chunk]:
    """Yield the same packets, with the motion that lies off the screen taken out.

    A pointer stops at an edge and forgets the rest of a move. The way back would then take it too
    far, and every later click would miss.
    """
    decoder, (x, y), has_left = Decoder(), start, False
    shown = screen.nearest(x, y)
    for chunk in packets:
        data = chunk.data if chunk.device is Device.MOUSE else b""
        found = list(decoder.cut(data, chunk.protocol)) if data else []
        if len(found) == 1 and (report := found[0].report):
            x, y = x + report.dx, y + report.dy
            (from_x, from_y), shown = shown, screen.nearest(x, y)
            dx, dy = shown[0] - from_x, shown[1] - from_y
            if (dx, dy) != (report.dx, report.dy):
                chunk = chunk._replace(data=pack(dx, dy, report.buttons, 0, 0) + chunk.data[3:])
                if not has_left:
                    has_left, size = True, f"{screen.width}x{screen.height}"
                    notes.append(f"the trace leaves the {size} screen; try a larger --mode")
        yield chunk
