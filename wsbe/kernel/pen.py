"""The kernel's smooth shapes, and scrolling within a clip."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, as_rect, real, whole
from wsbe.kernel.binding import NULL, lib, new
from wsbe.kernel.surface import Surface

Point = tuple[float, float]
Points = Sequence[Point] | NDArray[Any]

FINE: int = lib.WK_FINE
REACH = 2**22
"""Pixels from the origin within which a point, in fine units, safely fits the kernel's integers."""
LARGEST = 2**29
"""The largest side or radius of a box that safely fits them."""
_line, _polygon, _scroll = lib.line_of_floats, lib.polygon_of_floats, lib.scroll_area
"""Looked up once, as `lib` is slower at that than a module."""


class Pen:
    """A `wk_pen`: where shapes and text are drawn. Without a clip, it is all of the picture."""

    __slots__ = ("c", "picture", "stencil")

    def __init__(
        self,
        picture: Surface,
        clip: Rect | None = None,
        stencil: Surface | None = None,
        index: int = 0,
    ) -> None:
        self.picture, self.stencil = picture, stencil
        fields = picture.c, clip or picture.bounds, stencil.c if stencil else NULL, index
        self.c = new("wk_pen *", fields)

    def ring(self, area: Sequence[int], radius: int, thickness: int, color: int) -> None:
        """The border of a rounded box. With a thickness of `LARGEST`, all of the box."""
        try:
            lib.wk_ring(self.c, area, radius, thickness, color)
        except OverflowError:
            near = Rect(-LARGEST, -LARGEST, 2 * LARGEST, 2 * LARGEST).intersect(Rect(*area))
            if not near.empty:
                radius, thickness = (min(max(0, each), LARGEST) for each in (radius, thickness))
                lib.wk_ring(self.c, near, radius, thickness, color)

    def line(self, points: Points, x: int, y: int, width: float, color: int) -> None:
        """A line through points that count from (x, y)."""
        if type(width) is not float and type(width) is not int:
            width = real(width)
        if not 0 <= width <= REACH:
            raise InputError(f"line width {width!r}: must be from 0 to {REACH:,} pixels")
        if type(points) is np.ndarray:
            points = points.tolist()
        if not _line(self.c, id(points), x, y, width, color):
            near = _within_reach(_exactly(points, x, y))
            _line(self.c, id(near), 0, 0, width, color)

    def polygon(self, points: Points, x: int, y: int, color: int) -> None:
        """A polygon whose points count from (x, y)."""
        if type(points) is np.ndarray:
            points = points.tolist()
        if not _polygon(self.c, id(points), x, y, color):
            path = _exactly(points, x, y)
            near = _within_reach(path + path[:1])
            _polygon(self.c, id(near), 0, 0, color)

    def scroll(self, area: Area, x: int, y: int, dx: float, dy: float) -> None:
        """Move the picture and the stencil within an area that counts from (x, y)."""
        try:
            if type(dx) is type(dy) is int and _scroll(self.c, id(area), x, y, dx, dy):
                return
        except OverflowError:
            pass
        # The numbers are not all small ints, so they are rounded and brought within the picture.
        visible = self.picture.bounds.intersect(as_rect(area).moved(x, y))
        dx, dy = whole(dx), whole(dy)
        if abs(dx) < visible.width and abs(dy) < visible.height:
            _scroll(self.c, id(visible), 0, 0, dx, dy)


def _exactly(points: Points, x: int, y: int) -> list[tuple[int, int]]:
    """The points in `FINE`ths of a pixel, as integers of any size."""
    try:
        return [
            (round(u * float(FINE)) + x * FINE, round(v * float(FINE)) + y * FINE)
            for u, v in points
        ]
    except (TypeError, ValueError, OverflowError):
        raise InputError("points must be pairs of finite numbers, (x, y)") from None


def _within_reach(path: list[tuple[int, int]]) -> list[Point]:
    """The same path near the origin, in pixels, with its far parts pressed flat against a square.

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
    return [(x / FINE, y / FINE) for x, y in path]
