"""Probes of what happens at the edges of the screen.

The mouse is pushed far past an edge. The cursor may be out of sight there, so it is then brought
back in small moves until it shows, and counting those tells where it had stopped.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil, floor
from typing import NamedTuple

from fakeos.geometry import Rect
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.picture import lies_in
from wsbe.boot.screen.search import LONGEST_MOVE
from wsbe.boot.screen.trials import Crash, Send
from wsbe.boot.screen.vectors import DOWN, LEFT, RIGHT, UP, WAYS, Vector

STRIDES_A_SCREEN = 6
EDGE_NAMES = {RIGHT: "right", LEFT: "left", DOWN: "bottom", UP: "top"}
MOVES_BACK = (2, 6, 18, 30, 50)
SHORT_BY = 1 / 16
"""The share of the screen that an OS may keep its cursor out of, as for a bar."""
CLAMP = (
    "Keep x and y in signed variables. After each packet, clamp them to 0 and to the width or "
    "height less 1."
)
CLIP = "Skip each pixel whose x or y is below 0, or is not below the width or the height."


class EdgeRoute(NamedTuple):
    """The way to one edge, in long moves that are called strides."""

    cursor: Cursor
    way: Vector
    """How the mouse goes."""
    edge: Vector
    """Where the cursor then goes. That is the same way, unless the driver has it wrong."""
    counts: int
    pixels: float
    """A stride's length, as measured: acceleration makes it more than so many small moves."""

    @classmethod
    def measure(cls, cursor: Cursor, way: Vector) -> "EdgeRoute":
        step = cursor.steps[way]
        edge = max(WAYS, key=step.along)
        extent = cursor.screen.width if edge.x else cursor.screen.height
        counts = min(cursor.appearance.step * extent / STRIDES_A_SCREEN / step.length, LONGEST_MOVE)
        for size in (ceil(counts), ceil(counts / 2), cursor.appearance.step):
            motion = cursor.motion([cursor.trials.packet(way.times(size))])
            if motion and motion.follows(edge) and motion.length <= extent / 4:
                return cls(cursor, way, edge, size, motion.along(edge))
        raise CannotTell("the cursor's speed could not be measured")

    @property
    def name(self) -> str:
        return f"{EDGE_NAMES[self.edge]} edge"

    @property
    def extent(self) -> int:
        return self.cursor.screen.width if self.edge.x else self.cursor.screen.height

    def stride(self, share: float = 1) -> Send:
        return self.cursor.trials.packet(self.way.times(share * self.counts))

    def distance(self, place: Rect) -> float:
        """The pixels from the middle of a box to the edge."""
        return self.extent / 2 + Vector.between(place, self.cursor.screen).along(self.edge)

    def far_past(self, head_start: float = 0) -> list[Send]:
        """Moves that would take the cursor at least two strides past the edge."""
        strides = ceil(self.distance(self.cursor.home) / self.pixels) + 2
        start = [self.stride(head_start % 1), self.stride(head_start // 1)]
        return [*start, *[self.stride()] * strides]

    def onto_the_edge(self) -> list[Send]:
        """Moves that take the middle of the cursor to the edge."""
        strides = self.distance(self.cursor.home) / self.pixels
        return [*[self.stride()] * floor(strides), self.stride(strides % 1)]


class Stop(NamedTuple):
    """Where the cursor has ended after moves far past an edge."""

    distance: float
    """The pixels from its middle to that edge. They are negative beyond it."""
    moves_back: int
    sends: list[Send]
    place: Rect
    """The input that has brought it back into sight, and where it showed."""


def _stop(route: EdgeRoute, head_start: float, fewest_back: int = 0) -> Stop:
    cursor, there = route.cursor, route.far_past(head_start)
    back, stay = cursor.move(route.way.times(-1)), cursor.trials.packet()
    # The last move leaves the path, on which there may be trails.
    aside = cursor.move(UP if route.way.x else RIGHT)
    for moves in (moves for moves in MOVES_BACK if moves >= fewest_back):
        sends = [*there, *[back] * moves, stay, aside]
        place = cursor.place(sends)
        if not place or route.distance(place) < cursor.appearance.shape.size / 2 + 1:
            continue
        further = cursor.place([*sends[:-2], back, aside])
        if further and (step := route.distance(further) - route.distance(place)) > 0:
            return Stop(route.distance(place) - moves * step, moves, sends, place)
        cursor.trials.refuse_frozen(there)
    cursor.trials.refuse_frozen(there)
    raise CannotTell(f"the cursor could not be made out after a trip to the {route.name}")


def _at_the_edge(route: EdgeRoute) -> Fault | None:
    # An edge that stops the cursor makes it forget a head start of a stride and a half.
    stop = _stop(route, 0)
    other = _stop(route, 3 / 2, stop.moves_back)
    cursor, size = route.cursor, route.cursor.appearance.shape.size
    is_clamped = abs(stop.distance - other.distance) <= max(route.pixels / 4, cursor.tolerance)
    nearest, farthest = sorted((stop.distance, other.distance))
    if nearest < -2 * size:
        saw = f"The cursor went {-nearest:.0f} px beyond the {route.name}."
        cause = "The limit is more than the screen's size, or is that of the other axis."
        cause = cause if is_clamped else "The position is not kept within the screen."
    elif not is_clamped and farthest > route.pixels + 2 * size:
        saw = f"At the {route.name}, the cursor jumped to the other side of the screen."
        cause = "The position is compared as unsigned, so that a negative one counts as too large."
        if route.edge in (RIGHT, DOWN):
            cause = "The position wraps round, or the cursor is drawn for another depth or pitch."
    elif is_clamped and nearest <= size / 2 + max(2 * size, route.extent * SHORT_BY):
        return None
    elif is_clamped:
        saw = f"The cursor stopped {nearest:.0f} px short of the {route.name}."
        cause = "The limit is less than the screen's size, or is that of the other axis."
    else:
        saw = f"A fast move left the cursor up to {farthest:.0f} px short of the {route.name}."
        cause = "A move that would cross the edge is dropped, where it should be cut short."
    sent = f"Moves far past the {route.name}, and small ones back until the cursor showed."
    saw += " It should have stopped at the edge."
    return Fault(sent, saw, cursor.trials, stop.sends, {"wrong": stop.place}, cause)


def _crash_at(route: EdgeRoute, crash: Crash) -> Fault:
    cause = "The position is not kept within the screen, or the drawing is not clipped to it."
    fix = f"{CLAMP} {CLIP}"
    # An arrow's tip is its top left corner, so its middle can cross these edges before it does.
    if route.edge in (RIGHT, DOWN):
        try:
            route.cursor.trials.refuse_frozen(route.onto_the_edge())
        except Crash:
            cause = f"The drawing is not clipped at the {route.name}: this happens as soon as a "
            cause, fix = f"{cause}part of the cursor crosses it.", CLIP
    return Fault.of_crash(crash, f"Moves far past the {route.name}.", cause, fix)


def _edges(subject: Subject) -> Fault | None:
    cursor = subject.cursor
    ways = [way for way in cursor.working_ways if way.times(-1) in cursor.working_ways]
    doubt = None if len(ways) == len(WAYS) else "the cursor cannot be sent to each edge and back"
    for way in ways:
        try:
            route = EdgeRoute.measure(cursor, way)
            try:
                if fault := _at_the_edge(route):
                    return fault
            except Crash as crash:
                return _crash_at(route, crash)
        except CannotTell as why:
            doubt = str(why)
    if doubt:
        raise CannotTell(doubt)
    return None


EDGES = Probe(
    "edges",
    "the cursor stops at the edges",
    Verdict.BUG,
    _edges,
    cause="The position is not kept within the screen.",
    fix=CLAMP,
)


def _pieces_at(route: EdgeRoute, sends: list[Send], edge: Vector) -> Iterator[Rect]:
    """What the input has drawn at the left or the right edge, in the cursor's rows."""
    cursor = route.cursor
    size, width = cursor.appearance.shape.size, cursor.screen.width
    left = width - size - 1 if edge == RIGHT else 0
    strip = Rect(left, cursor.home.y, size + 1, cursor.home.height).inset(0, -size)
    for spot in cursor.spots(cursor.changes(sends)):
        if lies_in(spot, strip) and spot.intersect(cursor.home).empty:
            yield spot


def _wraps_at(route: EdgeRoute) -> Fault | None:
    trials, other_edge = route.cursor.trials, route.edge.times(-1)
    aimed, pushed = route.onto_the_edge(), route.far_past()
    is_clamped = trials.look_alike(pushed, route.far_past(1 / 2))
    was_held = is_clamped
    for sends in (aimed, pushed):
        near = min(_pieces_at(route, sends, route.edge), default=None)
        was_held |= bool(near)
        # A cursor that is held at an edge may lie wholly beyond it. Any other must show at both.
        if near or (is_clamped and sends is pushed):
            for piece in _pieces_at(route, sends, other_edge):
                saw = f"{piece.width}×{piece.height} px of the cursor appeared at the "
                saw += f"{EDGE_NAMES[other_edge]} edge. It should have been cut off."
                marks = {"expected": near, "wrong": piece}
                return Fault(f"Moves to the {route.name}.", saw, trials, sends, marks)
    if not was_held:
        raise CannotTell(f"the cursor cannot be held at the {route.name}")
    return None


def _wrap(subject: Subject) -> Fault | None:
    cursor = subject.cursor
    ways = {
        edge: way
        for way in cursor.working_ways
        for edge in (RIGHT, LEFT)
        if cursor.steps[way].follows(edge)
    }
    if RIGHT not in ways:
        raise CannotTell("the cursor cannot be sent to the right edge")
    if fault := _wraps_at(EdgeRoute.measure(cursor, ways[RIGHT])):
        return fault
    # A position that is unsigned never lets the cursor reach the left edge. That is for `edges`.
    with suppress(CannotTell):
        return _wraps_at(EdgeRoute.measure(cursor, ways[LEFT])) if LEFT in ways else None
    return None


WRAP = Probe(
    "wrap",
    "the cursor is cut off at the right and left edges",
    Verdict.BUG,
    _wrap,
    cause="Drawing is not clipped. In memory, the next row starts right after a row's end.",
    fix=CLIP,
)
