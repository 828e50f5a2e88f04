"""Smooth shapes, as arrays of coverage from 0 to 255. Each comes from a distance to its edge."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect

Coverage = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Point = tuple[float, float]


def rounded_rect(width: int, height: int, radius: float) -> Coverage:
    """A rectangle with round corners; a disc, if the radius is half of both sides."""
    radius = min(radius, width / 2, height / 2)
    x, y = _centers(Rect(0, 0, width, height))
    beyond_x = np.maximum(abs(x - width / 2) - (width / 2 - radius), 0)
    beyond_y = np.maximum(abs(y - height / 2) - (height / 2 - radius), 0)
    return _cover(np.hypot(beyond_x, beyond_y) - max(radius, 0.5))


def disc(diameter: int) -> Coverage:
    """A filled circle."""
    return rounded_rect(diameter, diameter, diameter / 2)


def stroke(area: Rect, points: Sequence[Point], width: float) -> Coverage:
    """The part within `area` of a line with round ends through some points."""
    return _cover(_distance_to_path(area, points) - width / 2)


def polygon(area: Rect, points: Sequence[Point], grow: float = 0) -> Coverage:
    """The part within `area` of a filled polygon, made larger by `grow` pixels all round."""
    closed = [*points, points[0]]
    x, y = _centers(area)
    inside = np.zeros((area.height, area.width), bool)
    for (ax, ay), (bx, by) in zip(points, closed[1:], strict=True):
        if ay != by:
            inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay))
    distance = _distance_to_path(area, closed)
    return _cover(np.where(inside, -distance, distance) - grow)


def as_coverage(shape: Any) -> Coverage:
    """A copy of a user's 2D array of booleans, or of bytes, as coverage."""
    array = np.asarray(shape)
    if array.ndim != 2 or array.dtype not in (np.bool_, np.uint8):
        raise InputError("a shape is a (height, width) array of bool, or of uint8 coverage")
    return np.array(array * np.uint8(255) if array.dtype == np.bool_ else array, order="C")


def _centers(area: Rect) -> tuple[Floats, Floats]:
    return np.arange(area.x, area.right) + 0.5, np.arange(area.y, area.bottom)[:, None] + 0.5


def _distance_to_path(area: Rect, points: Sequence[Point]) -> Floats:
    x, y = _centers(area)
    nearest = np.full((area.height, area.width), np.inf)
    for (ax, ay), (bx, by) in zip(points, points[1:] or points, strict=False):
        dx, dy = bx - ax, by - ay
        along = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1), 0, 1)
        np.minimum(nearest, (x - ax - along * dx) ** 2 + (y - ay - along * dy) ** 2, out=nearest)
    np.sqrt(nearest, out=nearest)
    return nearest


def _cover(distance: Floats) -> Coverage:
    coverage: Coverage = (np.clip(0.5 - distance, 0, 1) * 255 + 0.5).astype(np.uint8)
    return coverage
