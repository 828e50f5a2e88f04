"""The part of a window that has to do with pixels: its content, frame, outline and repaints."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import NOWHERE, Rect
from wsbe.base.arguments import Area, as_rect
from wsbe.desktop import leftovers, outline
from wsbe.desktop.backing import Backing
from wsbe.desktop.outline import Silhouette
from wsbe.desktop.window_layer import WindowLayer, checked
from wsbe.ui.attribute import ThemeColor
from wsbe.ui.canvas import Canvas
from wsbe.ui.color import alpha_of
from wsbe.ui.element import Element
from wsbe.ui.frame import Border, Frame, new_frame
from wsbe.ui.listener import Child
from wsbe.ui.painter import Painter
from wsbe.ui.theme import Theme

if TYPE_CHECKING:
    from wsbe.desktop.stack import WindowStack


class Content(Canvas):
    """The inside of a window. In the stencil it is 0, the window itself."""

    needs_index = False
    color = ThemeColor("WINDOW")


class PaintedWindow(Element):
    """The root of a tree of elements, which it paints into a picture and a stencil of its own."""

    needs_index = False
    frame: Frame | None = None
    border = Border()
    """How much of the window its frame takes."""
    holds_client = False
    """Whether a client copies straight into its picture, with any value in the top bytes."""

    def __init__(
        self,
        stack: WindowStack,
        rect: Rect,
        layer: WindowLayer,
        content: Content,
        silhouette: Silhouette,
        make_frame: Callable[[Theme], Frame] | None,
    ) -> None:
        super().__init__(rect)
        self.layer = layer
        self.observers: list[Callable[[], None]] = []
        """Called when it gains or loses the keys, or is renamed or resized."""
        self._stack, self._lock, self._guard = stack, stack.dispatcher.lock, stack.dispatcher.guard
        self._theme = stack.dispatcher.theme
        self._content, self._silhouette, self._make_frame = content, silhouette, make_frame
        self._unarranged: dict[Element, None] = {}

    @property
    def color(self) -> int:
        """Its background, 0xRRGGBB. Setting it wipes `pixels`."""
        return self._content.color

    @color.setter
    def color(self, color: int) -> None:
        self._content.clear(color)
        self.invalidate()
        self._update_layer()

    @property
    def opacity(self) -> float:
        """From 0 to 1. It takes input all the same."""
        return 1 - self.layer.transparency / 255

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        self.layer.transparency = 255 - alpha_of(opacity)
        if self.holds_client:
            self.invalidate()
        self._update_layer()

    @property
    def alpha(self) -> bool:
        """Whether the top byte of each of its `pixels` counts, as premultiplied alpha."""
        return self._content.alpha

    @alpha.setter
    def alpha(self, alpha: bool) -> None:
        self.content.alpha = bool(alpha)
        self.reshape()

    @property
    def content(self) -> Canvas:
        """Its inside: the parent of what is added to it."""
        with self._lock:
            if self._content.parent is None:  # Until now it was one flat colour.
                checked(self._rect, solid=False)
                Element.add(self, self._content)
                self.reshape()
        return self._content

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """The pixels of its inside, behind any elements. See `Canvas.pixels`."""
        return self.content.pixels

    @property
    def decorated(self) -> bool:
        """Whether it has a frame."""
        return self.frame is not None

    @property
    def resizable(self) -> bool:
        """False if it was given a shape."""
        return self._silhouette.shape is None

    def add(self, child: Child) -> Child:
        """Put an element inside it, and return that."""
        return self.content.add(child)

    def invalidate(self, area: Area | None = None) -> None:
        """Ask for it, or an area of it, to be painted again."""
        with self._lock:
            if backing := self.layer.backing:
                backing.invalidate(self.bounds if area is None else as_rect(area))
                self._stack.repaint_later(self)
            self._stack.changed = True

    # The rest is for the stack, the desktop and elements.

    def notify(self) -> None:
        """Tell the frame and the observers that its state has changed."""
        if self.frame is not None and self.dispatcher:
            self._guard.call(self.frame.state_changed)
        for observer in self.observers:
            self._guard.call(observer)

    def arrange_later(self, element: Element) -> None:
        """Note that an element's children must be placed before the next repaint."""
        with self._lock:
            self._unarranged[element] = None
            self._stack.repaint_later(self)

    def reshape(self) -> None:
        """Work its outline out again, as after a resize."""
        with self._lock:
            if self._content.parent and self.dispatcher:
                self._fit_pixels()
            self._update_layer()

    def change_frame(self) -> None:
        """Take a new frame from the desktop's theme."""
        if self.frame:
            self.frame.remove()
            self._put_frame_on()
        self.reshape()
        self.notify()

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

    def _give_pixels(self) -> None:
        """Make it more than one flat colour, which needs no picture."""
        Element.add(self, self._content)
        self._put_frame_on()
        self._fit_pixels()

    def _put_frame_on(self) -> None:
        if self._make_frame:
            frame = new_frame(self._make_frame, self.theme)
            self.frame, self.border = frame, frame.border
            Element.add(self, frame)

    def _update_layer(self) -> None:
        with self._lock:
            self.layer.update(self._rect, self.color)
            self._stack.changed = True

    def _is_bare(self) -> bool:
        """Whether it goes without a shadow and round corners for now."""
        return False

    def _fit_pixels(self) -> None:
        _, _, width, height = rect = checked(self._rect, solid=False)
        shaped = outline.of_window(rect, self._silhouette, self.frame, self._is_bare(), self._guard)
        if self._content.alpha:
            shaped = shaped._replace(opaque=NOWHERE)
        elif self.holds_client and self.frame:
            shaped = outline.with_opaque(shaped, self.border.inside(self.bounds))
        if self.layer.backing:
            self.layer.backing.reshape(width, height, shaped)
        else:
            self.layer.backing = Backing(width, height, shaped)
        self.children_changed()

    def _free_pixels(self) -> None:
        self.layer.backing = None
        self._unarranged.clear()
        canvases = [each for each in self.walk() if isinstance(each, Canvas)]
        leftovers.note(sum(canvas.bytes_held for canvas in canvases))
