"""From an OS that is ready to a cursor near the middle of the screen that follows the mouse.

A driver that reads packets of the wrong size, or is a byte out of step from the start, would fail
every probe for that one reason. So if the cursor does not follow, the search tries to suit it.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from math import ceil

import numpy as np

from wsbe.boot.check.cursor import Cursor
from wsbe.boot.check.pictures import GAP
from wsbe.boot.check.rig import Crash, Rig, Send
from wsbe.boot.check.survey import STEPS, surveys
from wsbe.boot.check.vectors import DOWN, LEFT, RIGHT, UP, WAYS, Vector
from wsbe.kernel.decoder import packet_size

LONGEST_MOVE = STEPS[-1]
"""Counts in one packet. Even a driver that takes them for a signed byte reads this many right."""
NUDGE = Vector(20, 20)
"""Brings out a cursor that is hidden at first, or is cut off by the top left corner."""
TRIPS = 3
DETOURS = ((), (LEFT, LEFT), (DOWN,), (UP, UP))
NEAR_THE_MIDDLE = 1 / 12
"""Of the screen's width or height."""


def find_cursor(ready: Rig, progress: Callable[[], None]) -> tuple[Cursor, int] | None:
    """The cursor, and how many extra bytes it took to bring the driver into step."""
    for rig, padding in _framings(ready):
        for first in (rig.packet(), rig.packet(NUDGE)):
            progress()
            with suppress(Crash):
                begun = rig.after([Send(bytes(padding), 0), first], "begun")
                if _shows_anything(begun) and (cursor := _follow(begun)):
                    return cursor, padding
    return None


def _framings(ready: Rig) -> Iterator[tuple[Rig, int]]:
    other_size = replace(ready, protocol=0 if ready.protocol else 3)
    for padding in range(4):
        for rig in (ready, other_size):
            if padding < packet_size(rig.protocol):
                yield rig, padding


def _shows_anything(rig: Rig) -> bool:
    moves = [rig.packet(NUDGE.times(factor)) for factor in (0, 3, -3)]
    rest = rig.picture(moves[:1])
    with suppress(Crash):
        return any(not np.array_equal(rig.picture([move]), rest) for move in moves[1:])
    return True


def _follow(rig: Rig) -> Cursor | None:
    if not (first := _first_that_obeys(rig)):
        return None
    best, trip = first, _trip_to_the_middle(first)
    # Some systems draw things over the cursor, so the very middle may not do.
    for number, detour in enumerate(DETOURS):
        sends = [*trip, *(first.move(way) for way in detour)]
        with suppress(Crash):
            moved = rig.after(sends, f"middle{number}") if sends else None
            cursor = _first_that_obeys(moved, first.survey.step) if moved else first
            if cursor and (best is first or len(cursor.steps) > len(best.steps)):
                best = cursor
        if len(best.steps) == len(WAYS) and (best is not first or not trip):
            break
    return best


def _first_that_obeys(rig: Rig, smallest_step: int = 0) -> Cursor | None:
    cursors = (Cursor(rig, survey) for survey in surveys(rig, smallest_step))
    return next(filter(_obeys, cursors), None)


def _obeys(cursor: Cursor) -> bool:
    """Whether it stays through empty packets, and goes on in a line through several moves."""
    stay = cursor.rig.packet()
    for way, step in cursor.steps.items():
        with suppress(Crash):
            late = cursor.motion([stay, stay, stay, stay, cursor.move(way)])
            far = cursor.motion([cursor.move(way)] * 3)
            is_steady = late and Vector(late.x - step.x, late.y - step.y).length <= GAP
            if is_steady and far and far.along(step) > max(1.5, 2 * far.across(step)):
                return True
    return False


def _trip_to_the_middle(cursor: Cursor) -> list[Send]:
    """Acceleration makes a trip miss, so the next one starts from where the last has ended."""
    screen = cursor.screen
    trip: list[Send] = []
    place = cursor.home
    for way, opposite in [(RIGHT, LEFT), (UP, DOWN)] * TRIPS:
        step = cursor.steps.get(way)
        if not step and opposite in cursor.steps:
            step = cursor.steps[opposite].times(-1)
        if not step:
            continue
        steps = Vector.between(place, screen).along(step)
        extent = screen.width if abs(step.x) > abs(step.y) else screen.height
        if abs(steps) * step.length <= extent * NEAR_THE_MIDDLE:
            continue
        counts = steps * cursor.survey.step
        packets = ceil(abs(counts) / LONGEST_MOVE)
        for share in (1, 1 / 2, 1 / 4):
            longer = trip + [cursor.rig.packet(way.times(share * counts / packets))] * packets
            with suppress(Crash):
                end = cursor.place(longer)
                if end and abs(Vector.between(end, screen).along(step)) < abs(steps) * 0.9:
                    trip, place = longer, end
                    break
    return trip
