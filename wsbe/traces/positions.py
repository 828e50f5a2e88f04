"""Plays a trace of positions on a screen that may be too small for them."""

from collections.abc import Iterable, Iterator

from fakeos.geometry import Rect
from fakeos.mouse_encoder import pack
from wsbe.kernel.decoder import Decoder
from wsbe.traces.formats.chunk import Chunk, Device


def kept_on_screen(
    packets: Iterable[Chunk], start: tuple[int, int], screen: Rect, notes: list[str]
) -> Iterator[Chunk]:
    """The same packets, with the motion that lies off the screen taken out.

    A pointer stops at an edge and forgets the rest of a move. The way back would then take it too
    far, and every later click would miss.
    """
    decoder, (x, y), has_left = Decoder(), start, False
    shown = screen.nearest(x, y)
    for chunk in packets:
        found = (
            list(decoder.cut(chunk.data, chunk.protocol)) if chunk.device is Device.MOUSE else []
        )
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
