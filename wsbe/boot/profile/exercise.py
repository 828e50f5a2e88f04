"""The input that an OS gets if the user brings no trace.

To drag a window is often the dearest thing that a desktop does. So the picture is searched for what
looks like a title bar, and trials tell whether a drag there moves anything.
"""

from contextlib import suppress

import numpy as np

from fakeos.clock import MILLISECOND, PACKET_INTERVAL, SECOND
from fakeos.mouse import Button
from fakeos.mouse_encoder import pack
from wsbe.boot.screen.picture import differences
from wsbe.boot.screen.trials import Crash, Send, Trials, wait
from wsbe.boot.screen.vectors import Vector
from wsbe.boot.sight.navigator import Navigator
from wsbe.boot.system import BootedSystem
from wsbe.play.monitor import Picture
from wsbe.play.player import Player

DRAG = [(12, 8)] * 4
MOVES = [(16, 12)] * 3 + [(-16, 12)] * 3 + [(16, -12), (-16, -12)]
"""They lead away from a title bar, and from the corner in which a cursor may start."""
TEXT = "abc"
PAUSE_MS = 100
"""A click may be answered late, by a program that has to be woken."""

SLOW_SETTLE = 128 * MILLISECOND
"""An OS that takes longer over a move has that to mend first, and would make the search slow."""
CONTRAST, NARROWEST_BAR, BAR_HEIGHTS = 10, 80, range(10, 48)
MOST_EDGES, MOST_BARS = 1000, 4
GRIP = 8
"""How far below its top edge a window is taken hold of."""
SLOW_DRAG_MS = 1000
"""An OS that halts gets this long to show a drag, as its waiting costs the host nothing."""
WINDOW_PIXELS = 1000
"""A cursor that moves changes fewer, and even the outline of a window more."""


def exercise(player: Player, way_to_window: list[Vector]) -> None:
    """Drag, move, click and type. Keys come last, as one that is left unread blocks the mouse."""
    mouse = player.mouse
    for dx, dy in way_to_window:
        player.wait(PACKET_INTERVAL / SECOND)
        player.devices.mouse.report(round(dx), round(dy))
    mouse.press()
    for dx, dy in DRAG:
        mouse.move_by(dx, dy)
    mouse.release()
    for dx, dy in MOVES:
        mouse.move_by(dx, dy)
    mouse.click()
    player.wait(PAUSE_MS / 1000)
    player.keyboard.type(TEXT)


def find_window(system: BootedSystem) -> list[Vector] | None:
    """The packets that take the pointer to where a window can be dragged."""
    bars = title_bars(system.screen().to_rgb())[:MOST_BARS]
    navigator = Navigator(system)
    if bars and system.settle <= SLOW_SETTLE and (start := navigator.corner()):
        for bar in bars:
            route = navigator.route(start, bar, 0, 1)
            with system.trying() as trials, suppress(Crash):
                there = trials.after([trials.packet(counts) for counts in route.packets])
                if _drags(there, SLOW_DRAG_MS if system.halts else 2 * PAUSE_MS):
                    return route.packets
    return None


def title_bars(screen: Picture) -> list[Vector]:
    """A point just below each long edge. Those with a second edge under them come first."""
    edges = _long_edges(screen)
    points: list[Vector] = []
    for top, left, right in edges:
        # A third of the way along lies clear of the buttons at either end.
        point = Vector(left + (right - left) // 3, top + GRIP)
        is_near = any(left <= x < right and point.y - y < BAR_HEIGHTS.stop for x, y in points)
        if not is_near and point.y < len(screen):
            points.append(point)

    def lacks_bottom(point: Vector) -> bool:
        top = int(point.y) - GRIP
        return not any(y - top in BAR_HEIGHTS and a <= point.x < b for y, a, b in edges)

    return sorted(points, key=lacks_bottom)


def _long_edges(screen: Picture) -> list[tuple[int, int, int]]:
    """The row above each, and where it starts and ends. One that spans the screen is a panel's."""
    steps = np.abs(np.diff(screen.astype(np.int16), axis=0))
    is_edge = np.pad((steps >= CONTRAST).any(axis=2), ((0, 0), (1, 1)))
    rows, starts, _, ends = np.argwhere(is_edge[:, 1:] != is_edge[:, :-1]).reshape(-1, 4).T
    is_long = (ends - starts >= NARROWEST_BAR) & (ends - starts < screen.shape[1])
    edges = np.column_stack([rows, starts, ends])[is_long][:MOST_EDGES]
    return [(row, start, end) for row, start, end in edges.tolist()]


def _drags(trials: Trials, drawing_ms: int) -> bool:
    """Whether to move with the button held changes more of the picture than a cursor does."""

    def held(moves: list[tuple[int, int]]) -> list[Send]:
        packets = (pack(dx, dy, Button.LEFT, 0, trials.protocol) for dx, dy in [(0, 0), *moves])
        return [*map(Send, packets), wait(drawing_ms)]

    dragged, pressed = trials.picture(held(DRAG[:2])), trials.picture(held([(0, 0)] * 2))
    return int(np.count_nonzero(differences(dragged, pressed))) > WINDOW_PIXELS
