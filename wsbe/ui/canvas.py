"""An element that keeps what is drawn on it."""

import numpy as np
from numpy.typing import NDArray

from wsbe.base.arguments import Area, as_rect
from wsbe.kernel.surface import Surface
from wsbe.ui.attribute import ThemeColor
from wsbe.ui.color import premultiplied
from wsbe.ui.element import Element
from wsbe.ui.painter import Painter


class Canvas(Element):
    """Pixels of its own, `color` at first. Shrinking it loses none of them."""

    stretch = 1
    color = ThemeColor("CONTROL")
    """What it starts as, and is cleared to."""

    def __init__(
        self,
        rect: Area | None = None,
        color: int | None = None,
        name: str = "",
        alpha: bool = False,
    ) -> None:
        super().__init__(rect, name)
        self.alpha = alpha
        """Whether the top byte of a pixel counts. If so, and given no colour, it starts clear."""
        self._has_color = False
        self._picture: Surface | None = None
        self.clear(color)

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """Its pixels, (height, width), as 0xRRGGBB. The top byte counts only with `alpha`.

        What you write now is in the next frame. If you keep the array and write to it later, call
        `invalidate`. A resize outdates it.
        """
        self.invalidate()
        return self._large_enough().array[self.bounds.slices]

    @property
    def bytes_held(self) -> int:
        """The memory that its pixels take: none until they are first used."""
        return self._picture.array.nbytes if self._picture else 0

    def draw(self, area: Area | None = None) -> Painter:
        """A painter for the canvas, or for the one area of it that is then shown again."""
        area = self.bounds if area is None else self.bounds.intersect(as_rect(area))
        self.invalidate(area)
        return Painter(self._large_enough(), None, area, 0, 0, 0, self.theme)

    def clear(self, color: int | None = None) -> None:
        """Wipe it, with a new colour if one is given."""
        if color is not None:
            self.color, self._has_color = color, True
        self._picture = None
        self.invalidate()

    def paint(self, painter: Painter) -> None:
        """Show the pixels."""
        if self.alpha:
            painter.claim(self.bounds)
            blend_pixels(painter, self._large_enough())
        elif self._picture:
            painter.image(self._large_enough())
        else:
            painter.fill(self.bounds, self.color)

    def _large_enough(self) -> Surface:
        old = self._picture
        needed = self.bounds.union(old.bounds) if old else self.bounds
        if old and old.bounds == needed:
            return old
        self._picture = Surface(needed.width, needed.height)
        if self._has_color or not self.alpha:
            self._picture.fill(needed, premultiplied(self.color))
        if old:
            self._picture.copy(needed, old, 0, 0)
        return self._picture


def blend_pixels(painter: Painter, picture: Surface) -> None:
    """Blend a user's pixels, in which a channel above the alpha counts as equal to it."""
    area = painter.clip.moved(-painter.x, -painter.y).intersect(picture.bounds)
    if not area.empty:
        pixels = picture.array[area.slices].copy()
        channels = pixels.view(np.uint8).reshape(area.height, area.width, 4)
        np.minimum(channels, channels[..., 3:], out=channels)
        painter.image(pixels, area.x, area.y, blend=True)
