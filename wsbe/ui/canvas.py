"""An element that keeps what is drawn on it."""

import numpy as np
from numpy.typing import NDArray

from wsbe.base.arguments import Area, as_rect
from wsbe.kernel.surface import Surface
from wsbe.ui import theme
from wsbe.ui.attribute import Redrawn, rgb
from wsbe.ui.color import premultiplied
from wsbe.ui.element import Element
from wsbe.ui.painter import Painter


class Canvas(Element):
    """Opaque pixels of its own, `color` at first. Shrinking it loses none of them."""

    stretch = 1
    color = Redrawn(rgb)
    """What it starts as, and is cleared to."""

    def __init__(
        self,
        rect: Area | None = None,
        color: int = theme.CONTROL,
        name: str = "",
    ) -> None:
        super().__init__(rect, name)
        self._picture: Surface | None = None
        self.clear(color)

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """Its pixels, (height, width), as 0xRRGGBB under a top byte that is ignored.

        What you write now is in the next frame. If you keep the array and write to it later, call
        `invalidate`. A resize outdates it.
        """
        self.invalidate()
        return self._large_enough().array[self.bounds.slices]

    def draw(self, area: Area | None = None) -> Painter:
        """A painter for the canvas, or for the one area of it that is then shown again."""
        area = self.bounds if area is None else self.bounds.intersect(as_rect(area))
        self.invalidate(area)
        return Painter(self._large_enough(), None, area, 0, 0, 0)

    def clear(self, color: int | None = None) -> None:
        """Wipe it, with a new colour if one is given."""
        if color is not None:
            self.color = color
        self._picture = None
        self.invalidate()

    def paint(self, painter: Painter) -> None:
        """Show the pixels."""
        if self._picture:
            painter.image(self._large_enough())
        else:
            painter.fill(self.bounds, self.color)

    def _large_enough(self) -> Surface:
        old = self._picture
        needed = self.bounds.union(old.bounds) if old else self.bounds
        if old and old.bounds == needed:
            return old
        self._picture = Surface(needed.width, needed.height)
        self._picture.fill(needed, premultiplied(self.color))
        if old:
            self._picture.copy(needed, old, 0, 0)
        return self._picture
