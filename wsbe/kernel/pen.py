"""The kernel's smooth shapes. Each call draws at a place in the space of the pen's surfaces."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.kernel.binding import NULL, lib, new
from wsbe.kernel.surface import Surface

Point = tuple[float, float]

FINE: int = lib.WK_FINE
REACH = 2**22
"""Pixels from the origin within which a point, in fine units, safely fits the kernel's integers."""
LARGEST = 2**29
"""The same for the sides and the radius of a box."""

_workspace = new("wk_workspace *")  # One is enough, as a call to the kernel keeps the GIL.


class Pen(Protocol):
    """The fields of a `wk_pen`."""

    @property
    def picture(self) -> Surface: ...
    @property
    def clip(self) -> Rect: ...
    @property
    def stencil(self) -> Surface | None: ...
    @property
    def index(self) -> int: ...


class PlainPen:
    """A pen for all of one surface."""

    def __init__(self, picture: Surface) -> None:
        self.picture, self.clip, self.stencil, self.index = picture, picture.bounds, None, 0


def pen_to_c(pen: Pen) -> list[tuple[Any, ...]]:
    """What cffi turns into a `wk_pen` for the length of one call."""
    stencil = pen.stencil
    return [(pen.picture.c, pen.clip, stencil.c if stencil else NULL, pen.index)]


def draw_ring(pen: Pen, area: Sequence[int], radius: int, thickness: int, color: int) -> None:
    """The border of a rounded box. With a thickness of `LARGEST`, all of the box."""
    try:
        lib.wk_ring(pen_to_c(pen), area, radius, thickness, color)
    except OverflowError:
        near = Rect(-LARGEST, -LARGEST, 2 * LARGEST, 2 * LARGEST).intersect(Rect(*area))
        if not near.empty:
            radius, thickness = (min(max(0, each), LARGEST) for each in (radius, thickness))
            lib.wk_ring(pen_to_c(pen), near, radius, thickness, color)


def draw_line(pen: Pen, points: Sequence[Point], x: int, y: int, width: float, color: int) -> None:
    """A line through points that count from (x, y)."""
    if not 0 <= width <= REACH:
        raise InputError(f"line width {width!r}: must be from 0 to {REACH:,} pixels")
    fine = _in_fine_units(points, x, y, closed=False)
    lib.wk_line(pen_to_c(pen), fine, len(fine), round(width * FINE), color, _workspace)


def draw_polygon(pen: Pen, points: Sequence[Point], x: int, y: int, color: int) -> None:
    """A polygon whose points count from (x, y)."""
    fine = _in_fine_units(points, x, y, closed=True)
    lib.wk_polygon(pen_to_c(pen), fine, len(fine), color, _workspace)


def _in_fine_units(points: Sequence[Point], x: int, y: int, closed: bool) -> Any:
    """The points as an array of `wk_point`."""
    if isinstance(points, np.ndarray):
        points = points.tolist()  # Python's own numbers are ten times as quick, one by one.
    left, top, scale = x * FINE, y * FINE, float(FINE)
    try:
        path = [(round(u * scale) + left, round(v * scale) + top) for u, v in points]
    except (TypeError, ValueError, OverflowError):
        raise InputError("points must be pairs of finite numbers, (x, y)") from None
    try:
        return new("wk_point[]", path)
    except OverflowError:
        return new("wk_point[]", _within_reach(path + path[:1] if closed else path))


def _within_reach(path: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The same path near the origin, with its far parts pressed flat against a square.

    A segment is first split where it leaves the square, so that the part inside keeps its slope.
    """
    limit = REACH * FINE
    for _ in "xy":
        split = path[:1]
        for (ax, ay), (bx, by) in pairwise(path):
            for side in (-limit, limit) if ax < bx else (limit, -limit):
                if min(ax, bx) < side < max(ax, bx):
                    split.append((side, ay + (by - ay) * (side - ax) // (bx - ax)))
            split.append((bx, by))
        # Swapping x and y lets the second round do the top and the bottom, and swap them back.
        path = [(y, min(max(x, -limit), limit)) for x, y in split]
    return path
