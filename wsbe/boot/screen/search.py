"""From an OS that is ready to a cursor near the middle of the screen that follows the mouse.

A driver that is a packet behind, reads packets of the wrong size, or is a byte out of step from the
start would fail every probe for that one reason. So the search tries to suit such a driver.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from math import ceil

from fakeos.clock import PACKET_INTERVAL
from wsbe.boot.screen.animation import Exposure
from wsbe.boot.screen.appearance import STEPS, appearances
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.picture import GAP, is_large, patches, touch
from wsbe.boot.screen.trials import Crash, Send, Trials
from wsbe.boot.screen.vectors import DIAGONALS, DOWN, LEFT, NUDGE, RIGHT, UP, WAYS, Vector
from wsbe.kernel.decoder import packet_size

LONGEST_MOVE = STEPS[-1]
"""The most counts that a driver reads right even if it takes them for a signed byte."""
SHOT_GAPS = (700, 2_900, 11_300, 37_000)
"""Microseconds between the shots of an exposure, for ever slower drawing loops."""
SLOW_SETTLE = 10 * PACKET_INTERVAL
TRIPS = 3
DETOURS = ((), (LEFT, LEFT), (DOWN,), (UP, UP))
NEAR_THE_MIDDLE = 1 / 12
"""The share of the screen's width or height by which the cursor may miss its middle."""


def suitable_exposure(ready: Trials) -> Exposure:
    """The shortest exposure that spans two frames of an OS that draws all the time."""
    begin = [ready.packet()]  # Some systems begin to draw only when the first packet comes.
    for gap in SHOT_GAPS:
        trials = replace(ready, exposure=Exposure(gap))
        changes, flickers = trials.animation(begin)
        if flickers.any() and not is_large(changes):
            # A spinner or a counter stays where it is. Only a cursor needs the exposure.
            areas = patches(changes)
            later = patches(trials.animation([*begin, *[ready.packet(NUDGE)] * 2]).flickers)
            if all(any(touch(patch, area) for area in areas) for patch in later):
                break
        if flickers.any():
            return trials.exposure
        if not is_large(changes) and gap == SHOT_GAPS[-2]:
            break
    return Exposure()


def exposure_or_one_shot(ready: Trials) -> Exposure:
    """A crash is passed over here, since the caller's own trials will meet it again."""
    with suppress(Crash):
        return suitable_exposure(ready)
    return Exposure()


def find_cursor(
    ready: Trials, progress: Callable[[], None], on_crash: Callable[[Crash], None]
) -> tuple[Cursor | None, int]:
    """The cursor, and how many extra bytes it took to bring the driver into step."""
    for trials, padding, first in _beginnings(ready):
        progress()
        try:
            begun = trials.after([Send(bytes(padding), 0), *first])
            if _shows_one_move(begun) and (cursor := _follow(begun)):
                return _brisk_if_alike(cursor), padding
        except Crash as crash:
            on_crash(crash)
    return None, 0


def _brisk_if_alike(cursor: Cursor) -> Cursor:
    """An OS that draws slowly need not be waited for after each packet, if it keeps up anyway."""
    if cursor.trials.settle <= 2 * PACKET_INTERVAL:
        return cursor
    cursor, brisk = cursor.with_trials(is_brisk=False), cursor.with_trials(is_brisk=True)
    ways = cursor.working_ways
    there_and_back = [cursor.move(w) for way in ways for w in (way, way.times(-1)) if w in ways]
    sends = [*there_and_back * 2, *[cursor.move(ways[0])] * 2]
    with suppress(Crash):
        place = brisk.place(sends)
        if place and place == cursor.place(sends[-2:]) and brisk.steps == cursor.steps:
            return brisk
    return cursor


def _beginnings(ready: Trials) -> Iterator[tuple[Trials, int, list[Send]]]:
    """Each way to suit the driver, the likeliest first, with the padding and the first packets."""
    if ready.settle >= SLOW_SETTLE:
        yield replace(ready, is_brisk=True), 0, [ready.packet()]
    other_size = replace(ready, protocol=0 if ready.protocol else 3)
    for padding in range(4):
        for trials in (ready, replace(ready, flushes=True), other_size):
            if padding < packet_size(trials.protocol):
                yield trials, padding, [trials.packet()]
                yield trials, padding, [trials.packet(NUDGE)]
    # The cursor may have the colour of the window in which it starts.
    for way in DIAGONALS:
        yield ready, 0, [ready.packet(way.times(LONGEST_MOVE * 2 / 3))] * 2


def _shows_one_move(trials: Trials) -> bool:
    with suppress(Crash):
        stay = [trials.packet()]
        return not all(trials.look_alike([trials.packet(NUDGE.times(n))], stay) for n in (3, -3))
    return True


def _follow(trials: Trials) -> Cursor | None:
    if not (first := _first_that_obeys(trials)):
        return None
    best, trip = first, _trip_to_the_middle(first)
    # Some systems draw things over the cursor, so the very middle may not do.
    for detour in DETOURS:
        sends = [*trip, *(first.move(way) for way in detour)]
        with suppress(Crash):
            moved = trials.after(sends) if sends else None
            cursor = _first_that_obeys(moved, first.appearance.step) if moved else first
            if cursor and (best is first or len(cursor.steps) > len(best.steps)):
                best = cursor
        if len(best.steps) == len(WAYS) and (best is not first or not trip):
            break
    return best


def _first_that_obeys(trials: Trials, smallest_step: int = 0) -> Cursor | None:
    cursors = (Cursor(trials, appearance) for appearance in appearances(trials, smallest_step))
    return next(filter(_obeys, cursors), None)


def _obeys(cursor: Cursor) -> bool:
    """Whether it stays through empty packets, heeds every move, and goes on in a line."""
    stay = cursor.trials.packet()
    for way, step in cursor.steps.items():
        with suppress(Crash):
            rest = cursor.motion([stay] * 4)
            if not rest or rest.length > GAP:
                return False
            # A driver that reads packets of another size may heed every other one.
            later = (cursor.motion([*[stay] * count, cursor.move(way)]) for count in (1, 4))
            if all(motion and _is_in_line(motion, step, 1 / 4) for motion in later):
                far = cursor.motion([cursor.move(way)] * 3)
                if far and _is_in_line(far, step, 3 / 2):
                    return True
    return False


def _is_in_line(motion: Vector, step: Vector, least_steps: float) -> bool:
    """Its length tells little, since acceleration may depend on the time between packets."""
    return motion.along(step) > max(least_steps, 2 * motion.across(step))


def _trip_to_the_middle(cursor: Cursor) -> list[Send]:
    """Acceleration makes a trip miss, so the next one starts from where the last has ended."""
    screen = cursor.screen
    trip: list[Send] = []
    place = cursor.home
    for way in [RIGHT, UP] * TRIPS:
        if not (step := cursor.step_along(way)).length:
            continue
        steps = Vector.between(place, screen).along(step)
        extent = screen.width if abs(step.x) > abs(step.y) else screen.height
        if abs(steps) * step.length <= extent * NEAR_THE_MIDDLE:
            continue
        counts = steps * cursor.appearance.step
        packets = ceil(abs(counts) / LONGEST_MOVE)
        for share in (1, 1 / 2, 1 / 4):
            longer = trip + [cursor.trials.packet(way.times(share * counts / packets))] * packets
            with suppress(Crash):
                end = cursor.place(longer)
                if end and abs(Vector.between(end, screen).along(step)) < abs(steps) * 0.9:
                    trip, place = longer, end
                    break
    return trip
