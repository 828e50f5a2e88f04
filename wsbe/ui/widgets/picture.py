"""A picture, and an icon."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.base.arguments import Area
from wsbe.ui.attribute import Caption
from wsbe.ui.color import OPAQUE
from wsbe.ui.element import Element
from wsbe.ui.events import Click, DoubleClick, MouseEvent
from wsbe.ui.painter import Painter
from wsbe.ui.pictures import Pixels, as_picture, load_picture
from wsbe.ui.widgets.pressable import Pressable

GAP = 4
MIN_ICON_WIDTH = 76
HOVERED_OPACITY, FOCUSED_OPACITY = 0.25, 0.45


def _loaded(source: Pixels, size: tuple[int, int] | None) -> NDArray[np.uint32]:
    """An array in which no pixel has an alpha holds plain 0xRRGGBB, and so is opaque."""
    pixels = as_picture(source).array
    is_plain = pixels.any() and not (pixels >> 24).any()
    return load_picture(pixels | np.uint32(OPAQUE) if is_plain else pixels, size)


class Picture(Element):
    """Shows a picture in its middle: a path, a Pillow image or an array, scaled to any `size`."""

    def __init__(
        self,
        picture: Pixels,
        *,
        size: tuple[int, int] | None = None,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name)
        self._size = size
        self.picture = picture

    @property
    def picture(self) -> NDArray[np.uint32]:
        """What it shows, as premultiplied 0xAARRGGBB. It may be set to any picture."""
        return self._pixels

    @picture.setter
    def picture(self, picture: Pixels) -> None:
        self._pixels = _loaded(picture, self._size)
        self.invalidate()
        self.size_changed()

    def natural_size(self) -> tuple[int, int]:
        """Return the size of its picture."""
        height, width = self._pixels.shape
        return width, height

    def paint(self, painter: Painter) -> None:
        """Blend the picture over what is behind it."""
        height, width = self._pixels.shape
        x, y = (self.width - width) // 2, (self.height - height) // 2
        painter.image(self._pixels, x, y, blend=True)


class Icon(Pressable):
    """A picture with a text under it. It calls `action` on a double click, or on Enter."""

    focus_on_press = True
    text = Caption()

    def __init__(
        self,
        text: str,
        picture: Pixels,
        action: Callable[[], object] | None = None,
        *,
        size: tuple[int, int] | None = None,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(action, rect, name or text)
        self.text, self._pixels = text, _loaded(picture, size)

    def natural_size(self) -> tuple[int, int]:
        """Return the size of its picture and a line of text. A long text is shortened."""
        height, width = self._pixels.shape
        return max(width + 2 * GAP, MIN_ICON_WIDTH), height + self.theme.font().height + 3 * GAP

    def paint(self, painter: Painter) -> None:
        """Draw any highlight, the picture and the text, which is light on the desktop."""
        theme, bounds, (height, width) = self.theme, self.bounds, self._pixels.shape
        painter.claim(bounds)
        if self.hovered or self.focused:
            opacity = FOCUSED_OPACITY if self.focused else HOVERED_OPACITY
            painter.rounded(bounds, theme.CONTROL_RADIUS, theme.SELECTION, opacity)
        painter.image(self._pixels, (bounds.width - width) // 2, GAP, blend=True)
        ink = theme.ON_ACCENT if self.window and self.window.role == "desktop" else theme.TEXT
        under = Rect(2, height + 2 * GAP, bounds.width - 4, theme.font().height)
        painter.text(under, self.text, ink if self.usable else theme.TEXT_MUTED, align="center")

    def paint_focus(self, painter: Painter) -> None:
        """Draw no ring, because its highlight shows the focus."""

    def on_click(self, event: Click) -> None:
        """Do nothing, since the press has selected it."""

    def on_double_click(self, event: MouseEvent) -> None:
        """Activate, for the left button."""
        if isinstance(event, DoubleClick) and event.button is Button.LEFT:
            self.activate()
