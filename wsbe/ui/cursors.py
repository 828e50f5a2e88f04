"""Cursors: small pictures with a hot spot."""

import math
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import whole
from wsbe.kernel.surface import MAX_SIZE, Surface
from wsbe.ui import shapes
from wsbe.ui.painter import Painter
from wsbe.ui.pictures import Pixels, as_picture, load_picture
from wsbe.ui.shapes import Point


@dataclass(frozen=True, eq=False)
class Cursor:
    """A picture, and the pixel of it that lies at the pointer."""

    draw: Callable[[], Pixels]
    """Returns a picture, such as `load_picture` takes. Called when the cursor is first shown."""
    hot_spot: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        if not callable(self.draw):
            raise InputError("a cursor takes a function that returns its pixels, not the pixels")
        if not isinstance(self.hot_spot, Sized) or len(self.hot_spot) != 2:
            raise InputError(f"hot spot {self.hot_spot!r}: must be (x, y)")
        x, y = map(whole, self.hot_spot)
        if max(abs(x), abs(y)) > MAX_SIZE:
            raise InputError(f"hot spot ({x}, {y}): must be within {MAX_SIZE} pixels of the corner")
        object.__setattr__(self, "hot_spot", (x, y))

    @cached_property
    def picture(self) -> Surface:
        """What `draw` returned."""
        return as_picture(load_picture(self.draw()))


def _outlined(points: Sequence[Point]) -> Cursor:
    """A dark polygon with a white edge. Its points count from the middle of the hot spot."""
    xs, ys = zip(*points, strict=True)
    hot_x, hot_y = math.ceil(1 - min(xs)), math.ceil(1 - min(ys))
    area = Rect(-hot_x, -hot_y, hot_x + math.ceil(max(xs)) + 2, hot_y + math.ceil(max(ys)) + 2)

    def draw() -> NDArray[np.uint32]:
        picture = Surface(area.width, area.height)
        painter = Painter(picture, None, picture.bounds, 0, 0, 0)
        centered = [(x + 0.5, y + 0.5) for x, y in points]
        painter.shape(shapes.polygon(area, centered, grow=1), 0, 0, 0xFFFFFF)
        painter.shape(shapes.polygon(area, centered), 0, 0, 0x11151C)
        return picture.array

    return Cursor(draw, (hot_x, hot_y))


def _turned(points: Sequence[Point], *angles: int) -> list[Point]:
    """One arm of a shape, repeated at each angle in degrees."""
    turns = [(math.cos(math.radians(angle)), math.sin(math.radians(angle))) for angle in angles]
    return [(x * cos - y * sin, x * sin + y * cos) for cos, sin in turns for x, y in points]


_ARROWHEAD = [(4.5, -1), (4.5, -4.5), (9.5, 0), (4.5, 4.5), (4.5, 1)]
_MOVE_ARM = [(1, -1), (6, -1), (6, -3.5), (10, 0), (6, 3.5), (6, 1)]
_SERIF = [(-0.5, -6.5), (-3.5, -6.5), (-3.5, -7.5), (3.5, -7.5), (3.5, -6.5), (0.5, -6.5)]

ARROW = _outlined(
    [(-0.5, -0.5), (10, 10.5), (5.5, 10.5), (8, 16), (6, 17), (3.5, 11.5), (-0.5, 15)]
)
NONE = Cursor(lambda: np.zeros((1, 1), np.uint32))
TEXT = _outlined(_turned(_SERIF, 0, 180))
MOVE = _outlined(_turned(_MOVE_ARM, 0, 90, 180, 270))
RESIZE_ACROSS = _outlined(_turned(_ARROWHEAD, 0, 180))
RESIZE_DOWN = _outlined(_turned(_ARROWHEAD, 90, 270))
RESIZE_FALLING = _outlined(_turned(_ARROWHEAD, 45, 225))
RESIZE_RISING = _outlined(_turned(_ARROWHEAD, 135, 315))
