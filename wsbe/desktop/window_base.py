"""The half of a window that has to do with pixels: its content, frame, outline and repaints."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.video import MAX_SIZE
from wsbe.base.arguments import whole
from wsbe.desktop import leftovers, outline
from wsbe.desktop.backing import Backing
from wsbe.desktop.window_layer import COORDINATE_LIMIT, WindowLayer
from wsbe.ui.attribute import ThemeColor
from wsbe.ui.canvas import Canvas
from wsbe.ui.element import Element
from wsbe.ui.frame import Border, Frame
from wsbe.ui.painter import Painter
from wsbe.ui.shapes import Coverage, as_coverage

NOWHERE = Rect(0, 0, 0, 0)


class Content(Canvas):
    """The inside of a window. In the stencil it is 0, the window itself."""

    needs_index = False
    color = ThemeColor("WINDOW")


@dataclass(frozen=True)
class Silhouette:
    """What `create_window` was told about a window's outline. None leaves it to the theme."""

    shape: Coverage | None = None
    shadow: bool | None = None
    radius: int | None = None


class WindowBase(Element):
    """The root of a tree of elements, which it paints into a picture and a stencil of its own."""

    needs_index = False
    frame: Frame | None = None
    border = Border()
    """How much of the window its frame takes."""
    holds_client = False
    """Whether a client copies straight into its picture, with any value in the top bytes."""

    def __init__(
        self, rect: Rect, layer: WindowLayer, content: Content, silhouette: Silhouette
    ) -> None:
        super().__init__(rect)
        self.layer = layer
        self._content, self._silhouette = content, silhouette
        self._unarranged: dict[Element, None] = {}

    def paint(self, painter: Painter) -> None:
        """Wipe what a frame, or translucent pixels, are about to be blended onto."""
        if self._content.alpha:
            painter.picture.fill(painter.clip, 0)
        for side in self.border.sides(self.bounds) if self.frame else ():
            painter.fill(side, self._content.color)

    def arrange(self) -> None:
        """Put the frame over the whole window, and the content inside its border."""
        self._content.place(self.border.inside(self.bounds))
        if self.frame:
            self.frame.place(self.bounds)
            self.frame.children_changed()  # Its parts also depend on whether it is maximised.

    def stencil(self) -> NDArray[np.uint16] | None:
        """The index of the element at each of its pixels; None for a window of one colour."""
        self.flush()
        backing = self.layer.backing
        return backing.stencil.array[backing.frame.slices] if backing else None

    def flush(self) -> None:
        """Do the layout and the painting that were put off."""
        dispatcher = self.dispatcher
        while dispatcher and self._unarranged:
            element, _ = self._unarranged.popitem()
            if element.dispatcher:  # It may have been removed since it asked.
                dispatcher.guard.call(element.catch_up)
        backing = self.layer.backing
        for area in backing.repaint(self._render_at_origin) if backing else ():
            self.layer.screen.touch(self.layer.number, area)

    def _render_at_origin(self, painter: Painter) -> None:
        painter.x, painter.y = painter.x - self._rect.x, painter.y - self._rect.y
        self.render(painter)

    def _fit_pixels(self, bare: bool) -> None:
        """Have a picture of the window's size. A `bare` one has no shadow or round corners."""
        _, _, width, height = checked(self._rect, solid=False)
        shaped = self._outline(width, height, bare)
        if self._content.alpha:
            shaped = shaped._replace(opaque=NOWHERE)
        elif self.holds_client and self.frame:
            shaped = outline.with_opaque(shaped, self.border.inside(self.bounds))
        if self.layer.backing:
            self.layer.backing.reshape(width, height, shaped)
        else:
            self.layer.backing = Backing(width, height, shaped)
        self.children_changed()

    def _outline(self, width: int, height: int, bare: bool) -> outline.Outline:
        asked, frame = self._silhouette, self.frame
        shape, shadow, radius = asked.shape, asked.shadow, asked.radius
        if shadow is None:
            shadow = frame is not None and self.theme.shadows
        if frame and self.dispatcher:
            shape = self.dispatcher.guard.call(_shape_of, frame, width, height)
        elif frame:
            shape = _shape_of(frame, width, height)
        if shape is not None:
            return outline.of_shape(shape, shadow and not bare)
        if bare:
            return outline.of_rectangle(width, height, radius=0, shadow=False)
        if radius is None:
            radius = frame.radius if frame else 0
        return outline.of_rectangle(width, height, radius, shadow)

    def _free_pixels(self) -> None:
        self.layer.backing = None
        self._unarranged.clear()
        canvases = [each for each in self.walk() if isinstance(each, Canvas)]
        leftovers.note(sum(canvas.bytes_held for canvas in canvases))


def _shape_of(frame: Frame, width: int, height: int) -> Coverage | None:
    if (shape := frame.shape(width, height)) is None:
        return None
    shape = as_coverage(shape)
    if shape.shape != (height, width):
        raise InputError(f"{frame!r}: its shape is {shape.shape}, not ({height}, {width})")
    return shape


def coordinate(value: int) -> int:
    if type(value) is not int:
        value = whole(value)
    if not -COORDINATE_LIMIT <= value < COORDINATE_LIMIT:
        raise InputError(f"coordinate {value}: must fit in 32 bits")
    return value


def checked(rect: Rect, solid: bool) -> Rect:
    x, y, width, height = map(coordinate, rect)
    if min(width, height) < 1:
        raise InputError(f"a window of {width}x{height}: each side must be at least 1 pixel")
    if max(width, height) > MAX_SIZE and not solid:
        raise InputError(f"a window of {width}x{height}: with pixels, a side is at most {MAX_SIZE}")
    return Rect(x, y, width, height)
