"""Drawing that writes an element's colour and its index together."""

from typing import Literal

import numpy as np

from fakeos.errors import InputError
from fakeos.geometry import NOWHERE, Rect
from wsbe.base.arguments import Area, as_rect, coordinate, real, whole, whole_area
from wsbe.kernel.pen import LARGEST, Pen, Points
from wsbe.kernel.surface import Format, Surface
from wsbe.ui import shapes
from wsbe.ui.color import OPAQUE, premultiplied
from wsbe.ui.font import Font
from wsbe.ui.pictures import Pixels, as_picture
from wsbe.ui.shapes import Coverage
from wsbe.ui.theme import DEFAULT, Theme

Align = Literal["left", "center", "right"]
PLAIN = {int, float}
"""Numbers of these types need no conversion, which would slow a small circle."""


class Painter:
    """Draws in an element's own space. Colours are 0xRRGGBB, areas (x, y, width, height).

    Wherever it covers at least half a pixel, that pixel becomes the element's for input.
    `picture` and `stencil` are the window's; in them the element's corner is at (`x`, `y`), and
    only `clip` may be written.
    """

    __slots__ = ("_pen", "clip", "index", "picture", "stencil", "theme", "x", "y")

    def __init__(
        self,
        picture: Surface,
        stencil: Surface | None,
        clip: Rect,
        x: int,
        y: int,
        index: int,
        theme: Theme = DEFAULT,
    ) -> None:
        self.picture = picture
        self.stencil = stencil
        self.clip = clip
        self.x = x
        self.y = y
        self.index = index
        self.theme = theme
        self._pen: Pen | None = None

    def within(self, area: Area) -> "Painter":
        """The same painter, kept inside an area."""
        clip = self._visible(area)
        return Painter(self.picture, self.stencil, clip, self.x, self.y, self.index, self.theme)

    def without_input(self) -> "Painter":
        """The same painter, for what is seen but never hit."""
        return Painter(self.picture, None, self.clip, self.x, self.y, self.index, self.theme)

    def claim(self, area: Area) -> None:
        """Take input in an area without drawing on it."""
        if self.stencil:
            self.stencil.fill(self._visible(area), self.index)

    def fill(self, area: Area, color: int, opacity: float = 1.0) -> None:
        """Fill a rectangle."""
        visible, value = self._visible(area), premultiplied(color, opacity)
        if visible is NOWHERE:
            return
        if value >= OPAQUE:
            self.picture.fill(visible, value)
        else:
            self.picture.blend_color(visible, value)
        if self.stencil:
            self.stencil.fill(visible, self.index)

    def rounded(self, area: Area, radius: float, color: int, opacity: float = 1.0) -> None:
        """Fill a rectangle with round corners."""
        value = premultiplied(color, opacity)
        pen = self._pen or self._new_pen()
        pen.ring(as_rect(area).moved(self.x, self.y), whole(radius), LARGEST, value)

    def ring(self, area: Area, radius: int, thickness: int, color: int) -> None:
        """Draw the border of a rectangle with round corners, just inside it."""
        area, thickness = as_rect(area).moved(self.x, self.y), whole(thickness)
        pen = self._pen or self._new_pen()
        pen.ring(area, max(whole(radius), thickness), thickness, premultiplied(color))

    def circle(self, x: float, y: float, radius: float, color: int, opacity: float = 1.0) -> None:
        """Fill a circle around the top left corner of the pixel (x, y)."""
        if not (type(x) in PLAIN and type(y) in PLAIN and type(radius) in PLAIN):
            x, y, radius = real(x), real(y), real(radius)
        side = whole(2 * radius)
        area = self.x + whole(x - radius), self.y + whole(y - radius), side, side
        pen = self._pen or self._new_pen()
        pen.ring(area, side, LARGEST, premultiplied(color, opacity))

    def line(self, points: Points, color: int, width: float = 1.0) -> None:
        """Draw a smooth line with round ends through points. A pixel's middle is at + 0.5."""
        pen = self._pen or self._new_pen()
        pen.line(points, self.x, self.y, width, premultiplied(color))

    def polygon(self, points: Points, color: int, opacity: float = 1.0) -> None:
        """Fill a smooth polygon. A part that its outline encloses twice is a hole."""
        pen = self._pen or self._new_pen()
        pen.polygon(points, self.x, self.y, premultiplied(color, opacity))

    def shape(
        self, coverage: Coverage | Surface, x: int, y: int, color: int, opacity: float = 1.0
    ) -> None:
        """Fill any shape: a 2D array of bool, or of uint8 coverage, with its corner at (x, y)."""
        if not isinstance(coverage, Surface):
            coverage = Surface.wrap(shapes.as_coverage(coverage), Format.MASK)
        x, y = coordinate(self.x + whole(x)), coordinate(self.y + whole(y))
        self.picture.blend_mask(self.clip, coverage, x, y, premultiplied(color, opacity))
        if self.stencil:
            self.stencil.stamp(self.clip, coverage, x, y, self.index)

    def image(self, pixels: Pixels, x: int = 0, y: int = 0, blend: bool = False) -> None:
        """Draw a picture, such as `load_picture` takes: as if opaque, or blended by its alpha."""
        picture, x, y = as_picture(pixels), whole(x), whole(y)
        area = self._visible(picture.bounds.moved(x, y))
        left, top = self.x + x, self.y + y
        if blend:
            self.picture.blend(area, picture, coordinate(left), coordinate(top))
        elif not area.empty:
            source = picture.array[area.moved(-left, -top).slices]
            np.bitwise_or(source, np.uint32(OPAQUE), out=self.picture.array[area.slices])
        if self.stencil:
            self.stencil.fill(area, self.index)

    def stretch(self, area: Area, pixels: Pixels, middle: Area, blend: bool = False) -> None:
        """Draw an image at any size: its part `middle` stretches, and its corners do not."""
        picture, area, middle = as_picture(pixels), as_rect(area), as_rect(middle)
        if middle.empty or picture.bounds.intersect(middle) != middle:
            _, _, width, height = picture.bounds
            raise InputError(
                f"middle {tuple(middle)}: must be a part of the {width}x{height} image"
            )
        visible = self._visible(area)
        if visible.empty:
            return
        if not blend:
            picture = Surface.wrap(picture.array | np.uint32(OPAQUE), Format.ARGB)
        draw = self.picture.blend_stretched if blend else self.picture.stretch
        draw(visible, Rect(*map(coordinate, area.moved(self.x, self.y))), picture, middle)
        self.claim(area)

    def scroll(self, area: Area, dx: int, dy: int) -> None:
        """Move what is drawn in an area right and down. The strip it uncovers is left as it was."""
        pen = self._pen or self._new_pen()
        pen.scroll(area, self.x, self.y, dx, dy)

    def text(
        self,
        area: Area,
        text: str,
        color: int | None = None,
        face: Font | None = None,
        align: Align = "left",
    ) -> None:
        """Write a line halfway up an area, shortened if it is too long. Its box takes input."""
        x, y, width, height = whole_area(area)
        face = face or self.theme.usual_font
        value = premultiplied(self.theme.TEXT if color is None else color)
        line = face.line(text)
        if line.width > width:
            line = face.line(face.shortened(text, width))
        if align == "center":
            x += (width - line.width) // 2
        elif align == "right":
            x += width - line.width
        elif align != "left":
            raise InputError(f"align {align!r}: must be 'left', 'center' or 'right'")
        baseline = y + (height + line.cap_height) // 2
        top = baseline - line.ascent
        pen = self._pen or self._new_pen()
        face.baked.draw(pen, self.x + x, self.y + top, line.utf8, value)
        if self.stencil:
            self.claim((x, y + (height - line.height) // 2, line.width, line.height))

    def _new_pen(self) -> Pen:
        """Made when it is first needed, as many painters only fill or pass on to children."""
        self._pen = Pen(self.picture, self.clip, self.stencil, self.index)
        return self._pen

    def _visible(self, area: Area) -> Rect:
        """The part of an area that may be drawn, in the picture's space."""
        x, y, width, height = whole_area(area)
        visible = self.clip.intersect((x + self.x, y + self.y, width, height))
        # An empty result may lie too far off for the kernel's integers.
        return visible if visible.width and visible.height else NOWHERE
