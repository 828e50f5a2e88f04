"""Probes of clicks and drags. They go to the places that look like a window's title, or a bar."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from math import ceil

import numpy as np

from fakeos.clock import MILLISECOND
from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict
from wsbe.boot.check.probes.edges import CLIP, EdgeRoute
from wsbe.boot.failure import first_exception
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.landmarks import Point, bare_desktop, tops
from wsbe.boot.screen.trials import Crash, Input, Send, Trials, wait
from wsbe.boot.screen.vectors import Vector

BUTTONS = (Button.LEFT, Button.RIGHT, Button.MIDDLE)
QUICK = 3 * MILLISECOND
"""A tap on a touchpad sends its release as soon as the wire is free."""
REDRAW, BACKLOG = wait(600), wait(4000)
"""A click or a drag may take far longer to draw than a move, so several of them pile up."""
MOST_CLICKED, MOST_TRIED, MOST_DRAGGED = 3, 6, 2
NEAR_ENOUGH = 3
MOSTLY_SHIFTED = 0.45
"""Half of what a moving window changes is the window. The rest is what it uncovers."""


def _holding(buttons: Button, sends: Input) -> list[Send]:
    """The same packets, with just these buttons down."""
    return [
        s._replace(data=bytes([s.data[0] & ~MAIN_BUTTONS | buttons]) + s.data[1:]) for s in sends
    ]


def _routes(cursor: Cursor) -> list[EdgeRoute]:
    routes = []
    for way in cursor.working_ways:
        with suppress(CannotTell, Crash):
            routes.append(EdgeRoute.measure(cursor, way))
    return routes


def _trip(cursor: Cursor, routes: list[EdgeRoute], goal: Point) -> list[Send]:
    """Moves that take the cursor's top left corner near a point: strides, and then small ones.

    This takes only one trial, so a click may miss its point by some pixels. That does no harm here.
    """
    sends: list[Send] = []
    place = cursor.home
    for is_first in (True, False):
        rest = Vector(goal[0] - place.x, goal[1] - place.y)
        for route in (route for route in routes if rest.along(route.edge) > NEAR_ENOUGH):
            strides, pixels = divmod(rest.along(route.edge), route.pixels)
            steps, part = divmod(pixels / cursor.steps[route.way].length, 1)
            sends += [route.stride()] * int(strides) + [cursor.move(route.way)] * int(steps)
            sends.append(cursor.trials.packet(route.way.times(part * cursor.appearance.step)))
        # Acceleration makes the first leg miss. A cursor that has changed its shape may be lost.
        if not (is_first and sends and (seen := cursor.place(sends))):
            break
        place = seen
    return sends


def _visits(cursor: Cursor, points: Iterable[Point]) -> Iterator[tuple[Point, Trials]]:
    """Trials that start with the cursor at each point."""
    routes = _routes(cursor)
    for point in points:
        yield point, replace(cursor.trials.after(_trip(cursor, routes, point)), is_brisk=False)


def _crash_after(trials: Trials, sends: Input, time_to_draw: Send) -> Crash | None:
    try:
        trials.refuse_frozen([*sends, time_to_draw])
    except Crash as crash:
        return crash
    return None


def _harm(trials: Trials, sends: Input, sent: str) -> Fault | None:
    """A cursor that merely stops is no harm, as a click may start something that shows none."""
    if not (crash := _crash_after(trials, sends, REDRAW)):
        return None
    if of_the_moves := _crash_after(trials, _holding(Button.NONE, sends), REDRAW):
        if of_the_moves.failure.is_frozen:  # They have only taken the cursor off the screen.
            return None
        raise of_the_moves  # So the buttons are not its cause.
    if crash.failure.is_frozen:
        crash = _crash_after(trials, sends, BACKLOG)
    if crash and (not crash.failure.is_frozen or first_exception(trials.machine, crash.failure)):
        return Fault.of_use(crash, sent, may_halt=True)
    return None


def _worst(faults: Iterable[Fault | None]) -> Fault | None:
    """The first bug, or else the first piece of advice."""
    advice = None
    for fault in filter(None, faults):
        if fault.severity is not Verdict.ADVICE:
            return fault
        advice = advice or fault
    return advice


def _clicks(subject: Subject) -> Fault | None:
    cursor, background = subject.cursor, subject.cursor.appearance.background
    home = cursor.home.x, cursor.home.y
    points = [home, *filter(None, [bare_desktop(background, home)])]
    points += tops(background, with_panels=True)[:MOST_CLICKED]
    return _worst(_clicks_at(point, trials) for point, trials in _visits(cursor, points))


def _clicks_at(point: Point, trials: Trials) -> Fault | None:
    release, clicks = trials.packet(), {}
    for button in BUTTONS:
        press = trials.packet(buttons=button)
        name = f"the {str(button.name).lower()} button"
        clicks[f"A click of {name}"] = [press, release]
        clicks[f"Two quick clicks of {name}"] = [press._replace(pause=QUICK), release] * 2
    clicks["All buttons at once"] = [trials.packet(buttons=MAIN_BUTTONS), release]

    # One trial has them all, and only a failure is worth a trial for each.
    all_clicks = [send for sends in clicks.values() for send in sends]
    if together := _harm(trials, all_clicks, f"Clicks of each button, at about {point}."):
        alone = (_harm(trials, s, f"{words}, at about {point}.") for words, s in clicks.items())
        return _worst(alone) or together
    return None


CLICKS = Probe(
    "clicks",
    "no button's click does harm",
    Verdict.BUG,
    _clicks,
    cause="The click's handler takes it that something was hit, or that a release has had its "
    "press, and follows a null pointer.",
    fix="Check what the hit test returns: the desktop is no window, and a window may have closed "
    "between a press and its release.",
    is_repeated=False,
)


def _after(trials: Trials, sends: Input) -> Trials:
    """No empty packet follows, as that would let go of the buttons."""
    return replace(trials, flushes=False).after([*sends, REDRAW])


def _follows(cursor: Cursor, trials: Trials, buttons: Button, way: Vector) -> bool:
    """Whether one more small move takes much more than the cursor along."""
    stay, move = _holding(buttons, [trials.packet(), cursor.move(way)])
    # Both end with a packet that holds the same buttons, for a driver that is a packet behind.
    before, after = (trials.picture([last, stay, REDRAW]) for last in (stay, move))
    changed, step = before != after, cursor.steps[way]
    if np.count_nonzero(changed) <= 3 * cursor.appearance.shape.size**2:
        return False
    shifted = np.roll(before, (round(step.y), round(step.x)), axis=(0, 1))
    return bool((after == shifted)[changed].mean() > MOSTLY_SHIFTED)


def _sticks(cursor: Cursor, trials: Trials, point: Point, ways: list[Vector]) -> Fault | None:
    moves = [trials.packet(), *(cursor.move(way) for way in ways)]
    let_go = [trials.packet(), REDRAW]
    dragged, twin = [*_holding(Button.LEFT, moves), *let_go], [*moves, *let_go]
    # A menu's highlight follows only up and down, and a tooltip follows with no drag before.
    after_the_drag = _after(trials, dragged)
    if not all(_follows(cursor, after_the_drag, Button.NONE, way) for way in ways):
        return None
    if _follows(cursor, _after(trials, twin), Button.NONE, ways[0]):
        return None
    sent = f"A short drag from about {point}, a release, and more moves."
    saw = "The window went on following the mouse. After the same moves with no press, it stays."
    cause = "The drag does not end when the button is up, or the release is missed."
    fix = "End the drag at every packet whose bit 0 is clear, wherever the cursor then is."
    sends = [*dragged, *moves, *moves, REDRAW]
    plain = trials.shots([*twin, *moves, *moves, REDRAW])[0]
    return Fault(sent, saw, trials, sends, {}, cause, fix, beside=plain)


def _past_the_edges(cursor: Cursor, trials: Trials, point: Point) -> Iterator[Fault | None]:
    for route in _routes(cursor):
        strides = ceil(route.extent / route.pixels)
        there = [trials.packet(), *[route.stride()] * strides]
        back = [trials.packet(), *[route.stride(-1)] * (strides // 2)]
        sent = f"A drag from about {point} to far past the {route.name}."
        yield _harm(trials, [*_holding(Button.LEFT, there), *back], sent)


def _drags(subject: Subject) -> Fault | None:
    return _worst(_faults_of_drags(subject.cursor))


def _faults_of_drags(cursor: Cursor) -> Iterator[Fault | None]:
    sideways = [way for way in cursor.working_ways if way.x]
    upright = [way for way in cursor.working_ways if way.y]
    if not (sideways and upright):
        raise CannotTell("the cursor does not follow the moves that this needs")
    ways, windows = [sideways[0], upright[0]], 0
    titles = tops(cursor.appearance.background, with_panels=False)
    for point, trials in _visits(cursor, titles[:MOST_TRIED]):
        press = [trials.packet(buttons=Button.LEFT)]
        with suppress(Crash):  # A press that crashes is for `clicks` to tell.
            if _follows(cursor, _after(trials, press * 2), Button.LEFT, ways[0]):
                yield _sticks(cursor, trials, point, ways)
                yield from _past_the_edges(cursor, trials, point)
                if (windows := windows + 1) == MOST_DRAGGED:
                    break
    yield from _past_the_edges(cursor, cursor.trials, (cursor.home.x, cursor.home.y))


DRAGS = Probe(
    "drags",
    "a drag does no harm, even past an edge, and ends",
    Verdict.BUG,
    _drags,
    cause="A window that lies partly off the screen is drawn without clipping, or its position is "
    "unsigned.",
    fix=f"Keep a window's position signed, and clip all that is drawn for it. {CLIP}",
    is_repeated=False,
)
