"""The input that an OS gets if the user brings no trace.

To drag a window is often the dearest thing that a desktop does. So the picture is searched for what
looks like a title bar, and trials tell whether a drag there moves anything.
"""

from contextlib import suppress

import numpy as np

from fakeos.clock import MILLISECOND, PACKET_INTERVAL, SECOND
from fakeos.mouse import Button
from wsbe.boot.screen.landmarks import tops
from wsbe.boot.screen.picture import take_picture
from wsbe.boot.screen.trials import Crash, Trials, wait
from wsbe.boot.screen.vectors import Vector
from wsbe.boot.sight.navigator import Navigator
from wsbe.boot.system import BootedSystem
from wsbe.play.player import Player

DRAG = [(12, 8)] * 4
MOVES = [(16, 12)] * 3 + [(-16, 12)] * 3 + [(16, -12), (-16, -12)]
"""The moves lead away from a title bar, and from the corner in which a cursor may start."""
TEXT = "abc"
PAUSE_MS = 100
"""A click may be answered late, by a program that has to be woken."""

SLOW_SETTLE = 128 * MILLISECOND
"""An OS that takes longer over a move has that to mend first, and would make the search slow."""
MOST_BARS = 4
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
    bars = tops(take_picture(system.machine), with_panels=False)[:MOST_BARS]
    navigator = Navigator(system)
    if bars and system.settle <= SLOW_SETTLE and (start := navigator.corner()):
        for bar in bars:
            route = navigator.route(start, Vector(*bar), 0, 1)
            with system.trying() as trials, suppress(Crash):
                there = trials.after([trials.packet(counts) for counts in route.packets])
                if _drags(there, SLOW_DRAG_MS if system.halts else 2 * PAUSE_MS):
                    return route.packets
    return None


def _drags(trials: Trials, drawing_ms: int) -> bool:
    """Whether to move with the button held changes more of the picture than a cursor does."""
    press, move = trials.packet(buttons=Button.LEFT), trials.packet(Vector(*DRAG[0]), Button.LEFT)
    dragged, pressed = ([press, then, then, wait(drawing_ms)] for then in (move, press))
    return int(np.count_nonzero(trials.differences(dragged, pressed))) > WINDOW_PIXELS
