"""The desktops and the hand movements that the compositor is timed on."""

import os
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import wsbe
from fakeos.geometry import Rect
from fakeos.mouse_encoder import encode
from fakeos.video import Mode
from wsbe.kernel.decoder import Decoder
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Device

SEED = int(os.environ.get("WSBE_BENCH_SEED", "2027"))
"""The kernel is tuned on seeds below 100, and reported on this one."""

MODES = ("640x480x16", "1024x768x32", "1920x1080x24", "3840x2160x32")
USUAL_MODE = MODES[1]
COUNTS = (3, 30, 1000)
SIZES = [(USUAL_MODE, count) for count in COUNTS] + [(m, 30) for m in MODES if m != USUAL_MODE]
"""Every number of windows in one mode, and one number in every mode."""

TOP_SIZE = 400
BARE_ROWS = 24
"""At the bottom of the screen, where no plain window lies."""
DRAG_TRACE = Path(__file__).parent.parent / "tests" / "data" / "reference" / "drag.ps2"
SHARED_TRACES = ("evemu-mouse.events", "evemu-trackpoint.events", "sigrok-ps2.txt")


def case(mode: str, count: int) -> str:
    return f"{mode}, {count:,} windows"


def plain(mode: str, count: int, noise: bool = False) -> wsbe.Simulator:
    """Rectangles of one colour, or of random pixels, under a 400x400 one in the middle."""
    chance, screen, top_one = random.Random(SEED), Mode.parse(mode), _middle(mode)
    left, top = top_one[:2]
    # The lowest two lie half under the top one, so that even three windows overlap.
    rects = [Rect(left - 100, top - 30, 300, 200), Rect(left + 200, top + 110, 280, 300)]
    for _ in range(count - 3):
        width, height = chance.randint(80, 280), chance.randint(60, 200)
        x = chance.randint(0, screen.width - width)
        y = chance.randint(0, screen.height - BARE_ROWS - height)
        rects.append(Rect(x, y, width, height))
    return _rectangles(mode, [*rects, top_one], noise)


def pile(mode: str) -> wsbe.Simulator:
    """Three windows of random pixels in one place, so that a raise changes all of one."""
    return _rectangles(mode, [_middle(mode)] * 3, noise=True)


def _middle(mode: str) -> Rect:
    x, y = Mode.parse(mode).bounds.center
    return Rect(x - TOP_SIZE // 2, y - TOP_SIZE // 2, TOP_SIZE, TOP_SIZE)


def _rectangles(mode: str, rects: list[Rect], noise: bool) -> wsbe.Simulator:
    sim, chance = wsbe.Simulator(mode), np.random.default_rng(SEED)
    for rect in rects:
        color = int(chance.integers(1 << 24))
        window = sim.desktop.create_window(*rect, color=color, decorated=False)
        if noise:
            window.pixels[:] = chance.integers(1 << 24, size=(rect.height, rect.width))
    sim.pump()
    return sim


def stress(mode: str, count: int) -> wsbe.Simulator:
    """The top windows of the scene `stress`, with their shadows, its wallpaper and its taskbar."""
    sim = wsbe.Simulator(mode, "stress")
    for window in sim.desktop.windows[:-count]:
        window.close()
    sim.pump()
    return sim


def wander(reach: int, steps: int = 100) -> list[tuple[int, int]]:
    """Motions of up to 3 pixels an axis, out and back again, that stay within `reach`."""
    chance, path, x, y = random.Random(SEED), [], 0, 0
    while len(path) < steps // 2:
        dx, dy = chance.randint(-3, 3), chance.randint(-3, 3)
        for _ in range(chance.randint(5, 15)):
            if (dx or dy) and max(abs(x + dx), abs(y + dy)) <= reach:
                path.append((dx, dy))
                x, y = x + dx, y + dy
    del path[steps // 2 :]
    return path + [(-dx, -dy) for dx, dy in reversed(path)]


def recordings() -> Iterator[tuple[str, list[bytes]]]:
    """Recordings by name, as 3-byte packets."""
    paths = [DRAG_TRACE]
    if shared := os.environ.get("WSBE_SHARED"):
        paths += [Path(shared) / "traces" / name for name in SHARED_TRACES]
    for path in paths:
        packets, held, decoder = [], 0, Decoder()
        with open_trace(path) as trace:
            chunks = [chunk for chunk in trace if chunk.device is Device.MOUSE]
            for packet in (p for c in chunks for p in decoder.cut(c.data, c.protocol)):
                if report := packet.report:
                    packets += encode(report.dx, report.dy, report.buttons, 0, 0, 0, held)
                    held = report.buttons
        yield path.name, packets + (encode(0, 0, 0, 0, 0, 0, held) if held else [])
