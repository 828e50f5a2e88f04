"""Probes of what happens at the edges of the screen."""

from math import ceil, floor
from typing import NamedTuple

from fakeos.clock import PACKET_INTERVAL
from fakeos.geometry import Rect
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.search import LONGEST_MOVE
from wsbe.boot.screen.trials import Input, Send
from wsbe.boot.screen.vectors import RIGHT, UP, WAYS, Vector

STRIDES_A_SCREEN = 6
EDGE_NAMES = dict(zip(WAYS, ("right", "left", "bottom", "top"), strict=True))


class Stride(NamedTuple):
    """A long move, as measured: acceleration makes it more than so many small ones."""

    counts: Vector
    pixels: Vector
    edge: Vector
    """The side of the screen that it goes to."""
    needed: float
    """How many take the cursor's middle to that edge."""


def _stride(cursor: Cursor, way: Vector) -> Stride:
    step, screen = cursor.steps[way], cursor.screen
    edge = max(WAYS, key=step.along)
    extent = screen.width if edge.x else screen.height
    counts = min(cursor.appearance.step * extent / STRIDES_A_SCREEN / step.length, LONGEST_MOVE)
    for size in (ceil(counts), ceil(counts / 2), cursor.appearance.step):
        pixels = cursor.motion([cursor.trials.packet(way.times(size))])
        if pixels and pixels.follows(edge) and pixels.length <= extent / 4:
            room = extent / 2 + Vector.between(cursor.home, screen).along(edge)
            return Stride(way.times(size), pixels, edge, room / pixels.along(edge))
    raise CannotTell("the cursor's speed could not be measured")


def _edges(subject: Subject) -> Fault | None:
    cursor = subject.cursor
    ways = [way for way in cursor.working_ways if way.times(-1) in cursor.working_ways]
    doubt = None if len(ways) == len(WAYS) else "the cursor cannot be sent to each edge and back"
    for way in ways:
        try:
            stride = _stride(cursor, way)
            strides = ceil(stride.needed) + 1
            if cursor.ends_alike(*_twins(cursor, stride, strides, PACKET_INTERVAL)):
                continue
            # The cursor may not have reached the edge, so it now gets more time and twice as far.
            if fault := _overshoot(cursor, stride, 2 * strides):
                return fault
        except CannotTell as why:
            doubt = str(why)
    if doubt:
        raise CannotTell(doubt)
    return None


def _twins(cursor: Cursor, stride: Stride, strides: int, pause: int | None) -> list[Input]:
    """They go far and one stride farther, and come back equally. An edge makes them meet."""
    stay, out, back = (
        Send(cursor.trials.packet(stride.counts.times(factor)).data, pause) for factor in (0, 1, -1)
    )
    # The last move leaves the path, on which there may be trails.
    aside = cursor.move(UP if stride.counts.x else RIGHT)
    return [[first, *[out] * strides, *[back] * strides, out, aside] for first in (stay, out)]


def _overshoot(cursor: Cursor, stride: Stride, strides: int) -> Fault | None:
    far, farther = _twins(cursor, stride, strides, None)
    if cursor.ends_alike(farther, far):
        return None
    expected, place = cursor.place(far), cursor.place(farther)
    if not (expected and place):
        raise CannotTell("the cursor could not be made out after a trip to an edge")
    edge = EDGE_NAMES[stride.edge]
    sent = f"Moves far past the {edge} edge and back, and the same with one more move outward."
    saw = f"The second time, the cursor ended {Vector.between(expected, place)} of the first. The "
    saw += "edge should have stopped it at the same place both times."
    return Fault(sent, saw, cursor.trials, farther, {"expected": expected, "wrong": place})


EDGES = Probe(
    "edges",
    "the cursor stops at the edges",
    Verdict.BUG,
    _edges,
    cause="The position is not kept within the screen, or is unsigned and so never below 0.",
    fix="Keep x and y in signed variables. After each packet, clamp them to 0 and to the width or "
    "height less 1.",
)


def _wrap(subject: Subject) -> Fault | None:
    cursor, trials = subject.cursor, subject.trials
    way = next((way for way in cursor.working_ways if cursor.steps[way].follows(RIGHT)), None)
    if not way:
        raise CannotTell("the cursor cannot be sent to the right edge")
    stride = _stride(cursor, way)
    sends = [trials.packet(stride.counts)] * (ceil(stride.needed) + 2)
    if "edges" in subject.failed:  # Nothing may stop it, so it is aimed at the edge.
        sends[floor(stride.needed) :] = [trials.packet(stride.counts.times(stride.needed % 1))]

    size, screen = cursor.appearance.shape.size, cursor.screen
    rows = Rect(0, cursor.home.y, screen.width, cursor.home.height).inset(0, -size)
    spots = [spot for spot in cursor.spots(cursor.changes(sends)) if spot.intersect(rows) == spot]
    at_right = [spot for spot in spots if spot.right > screen.width - 2 * size]
    if "edges" in subject.failed and not any(spot.right == screen.width for spot in at_right):
        raise CannotTell("the cursor cannot be held at the right edge")
    for spot in spots:
        if spot.right <= size + 1 and spot.intersect(cursor.home).empty:
            saw = f"{spot.width}×{spot.height} px of the cursor appeared at the left edge. It "
            saw += "should have been cut off at the right."
            marks = {"expected": min(at_right, default=None), "wrong": spot}
            return Fault("Moves to the right edge.", saw, trials, sends, marks)
    return None


WRAP = Probe(
    "wrap",
    "the cursor is cut off at the right edge",
    Verdict.BUG,
    _wrap,
    cause="Drawing is not clipped. In memory, the next row starts right after a row's end.",
    fix="Skip each pixel whose x is not below the width, or whose y is not below the height.",
)
