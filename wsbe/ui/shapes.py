"""The kernel's smooth shapes, as arrays of coverage from 0 to 255."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import real, whole
from wsbe.kernel.pen import LARGEST, Pen
from wsbe.kernel.pen import Point as Point
from wsbe.kernel.surface import Format, Surface
from wsbe.ui.color import OPAQUE

Coverage = NDArray[np.uint8]


def rounded_rect(width: int, height: int, radius: float) -> Coverage:
    """A rectangle with round corners; a disc, if the radius is half of both sides."""
    mask = _blank(width, height)
    # The kernel cuts too large a radius to half a side, even if that is not a whole number.
    radius = LARGEST if 2 * real(radius) >= min(width, height) else whole(radius)
    mask.ring(mask.picture.bounds, radius, LARGEST, OPAQUE)
    return _coverage(mask)


def disc(diameter: int) -> Coverage:
    """A filled circle."""
    return rounded_rect(diameter, diameter, real(diameter) / 2)


def stroke(area: Rect, points: Sequence[Point], width: float) -> Coverage:
    """The part within `area` of a line with round ends through some points."""
    mask = _blank(area.width, area.height)
    mask.line(points, -whole(area.x), -whole(area.y), width, OPAQUE)
    return _coverage(mask)


def polygon(area: Rect, points: Sequence[Point], grow: float = 0) -> Coverage:
    """The part within `area` of a filled polygon, made larger by `grow` pixels all round."""
    mask, x, y = _blank(area.width, area.height), -whole(area.x), -whole(area.y)
    outline = [*points, *points[:1]]
    mask.polygon(points, x, y, OPAQUE)
    if grow < 0:
        return np.minimum(_coverage(mask), ~stroke(area, outline, -2 * grow))
    mask.line(outline, x, y, 2 * grow, OPAQUE)
    return _coverage(mask)


def as_coverage(shape: Any) -> Coverage:
    """A copy of a user's 2D array of booleans, or of bytes, as coverage."""
    array = np.asarray(shape)
    if array.ndim != 2 or array.dtype not in (np.bool_, np.uint8):
        raise InputError("a shape is a (height, width) array of bool, or of uint8 coverage")
    return np.array(array * np.uint8(255) if array.dtype == np.bool_ else array, order="C")


def _blank(width: int, height: int) -> Pen:
    return Pen(Surface(max(0, whole(width)), max(0, whole(height)), Format.MASK))


def _coverage(mask: Pen) -> Coverage:
    return np.ascontiguousarray(mask.picture.array)
