"""The base of everything that is drawn in a window."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import NOWHERE, Rect
from wsbe.base.arguments import Area, as_rect
from wsbe.ui.boxes import State
from wsbe.ui.listener import Child, Listener
from wsbe.ui.painter import Painter

CROWD = 64
"""With more children than this, numpy finds the ones that a repaint meets."""


class Root(Protocol):
    """What elements need of the window that they are in."""

    title: str
    color: int
    alpha: bool

    @property
    def active(self) -> bool: ...
    @property
    def looks_active(self) -> bool: ...
    @property
    def role(self) -> str: ...
    @property
    def maximized(self) -> bool: ...
    @property
    def resizable(self) -> bool: ...
    def arrange_later(self, element: Element) -> None: ...
    def flush(self) -> None: ...
    def reshape(self) -> None: ...
    def close(self) -> None: ...


class Element(Listener):
    """A listener with a rectangle. Subclass it, write `paint`, and add the handlers you need.

    Given no rectangle, it fills its parent, unless that is a row or a column.
    """

    is_control = False
    """Whether elements in it that have no handlers, such as its label, count as it for input."""
    stretch: float = 0
    """Its share of the spare room in a row or a column."""

    def __init__(self, rect: Area | None = None, name: str = "") -> None:
        super().__init__(name)
        self.fills_parent = rect is None
        self._rect = NOWHERE if rect is None else as_rect(rect)
        self._asked_size = self._rect.width, self._rect.height
        self._needs_arranging = False
        self._crowd: tuple[list[Element], NDArray[np.int64]] | None = None

    def paint(self, painter: Painter) -> None:
        """Draw it as it now is. Its children are drawn over it, and kept inside it."""

    def paint_focus(self, painter: Painter) -> None:
        """Show that Tab has stopped here."""
        painter.ring(self.bounds, self.theme.CONTROL_RADIUS, 2, self.theme.ACCENT)

    def natural_size(self) -> tuple[int, int]:
        """The size that what it shows needs."""
        return 0, 0

    def wanted_size(self) -> tuple[int, int]:
        """What it asks of a row or a column: the size it was given, else its natural one."""
        (width, height), natural = self._asked_size, self.natural_size()
        return width or natural[0], height or natural[1]

    def arrange(self) -> None:
        """Place the children, after they or its own size have changed."""
        for child in self.elements:
            if child.fills_parent:
                child.place(self.bounds)

    @property
    def rect(self) -> Rect:
        """Where it is, in its parent's space."""
        if isinstance(self.parent, Element):
            self.parent.catch_up()
        return self._rect

    @rect.setter
    def rect(self, rect: Area) -> None:
        self.fills_parent = False
        self.place(as_rect(rect))
        self._asked_size = self._rect.width, self._rect.height
        if self.parent:
            self.parent.children_changed()

    @property
    def width(self) -> int:
        """Its width in pixels."""
        return self.rect.width

    @property
    def height(self) -> int:
        """Its height in pixels."""
        return self.rect.height

    @property
    def bounds(self) -> Rect:
        """Where it is, in its own space."""
        _, _, width, height = self.rect
        return Rect(0, 0, width, height)

    @property
    def screen_rect(self) -> Rect:
        """Where it is on the screen."""
        return self.bounds.moved(*self.origin)

    @property
    def origin(self) -> tuple[int, int]:
        """Its top left corner on the screen."""
        x, y = (0, 0) if self.parent is None else self.parent.origin
        if isinstance(self.parent, Element) and self.parent._needs_arranging:
            self.parent.catch_up()
        return x + self._rect[0], y + self._rect[1]

    @property
    def window(self) -> Root | None:
        """The window that it is in."""
        return self.parent.window if isinstance(self.parent, Element) else None

    @property
    def look(self) -> State:
        """Its state, as `theme.box` wants it."""
        if not self.usable:
            return State.DISABLED
        state = State.FOCUSED if self.focused else State.NORMAL
        if self.hovered:
            state |= State.HOVERED | State.PRESSED if self.pressed else State.HOVERED
        return state

    @property
    def elements(self) -> list[Element]:
        """The children that are drawn in 2D."""
        return [child for child in self._children if isinstance(child, Element)]

    def add(self, child: Child) -> Child:
        """Put an element in front of the other children, and return it."""
        super().add(child)
        for each in child.walk():
            if isinstance(each, Element) and each._needs_arranging:
                each._arrange_later()  # It had no window to tell until now.
        return child

    def place(self, rect: Rect) -> None:
        """Move and size it on behalf of its parent's `arrange`."""
        if rect != self._rect:
            self.invalidate()
            resized, self._rect = rect[2:] != self._rect[2:], rect
            if resized and self._children:
                self._arrange_later()
            if isinstance(self.parent, Element):
                self.parent._crowd = None
            self.invalidate()

    def invalidate(self, area: Area | None = None) -> None:
        """Ask for it, or an area of it, to be painted again before the next frame or hit test."""
        if isinstance(self.parent, Element):
            rect = self._rect
            part = rect if area is None else as_rect(area).moved(*rect[:2]).intersect(rect)
            self.parent.invalidate(part)

    def size_changed(self) -> None:
        """Tell the rows and columns around it that `natural_size` has changed."""
        if self.parent:
            self.parent.child_resized(self)

    def theme_changed(self) -> None:
        """Have it laid out again, since its font and measures may differ."""
        if self._children:
            self.children_changed()

    def children_changed(self) -> None:
        """Have the children placed again before they are next drawn or asked about."""
        self._crowd = None
        self._arrange_later()

    def render(self, parent: Painter, in_control: bool = False) -> None:
        """Paint it and its children, as far as they lie within its parent's painter."""
        x, y, width, height = self._rect
        x, y = x + parent.x, y + parent.y
        clip = parent.clip.intersect((x, y, width, height))
        if not (clip.width and clip.height and self.dispatcher):
            return
        index = parent.index if in_control and not self.has_handlers else self.index
        painter = Painter(parent.picture, parent.stencil, clip, x, y, index, self._theme)
        guard, focus = self.dispatcher.guard, self.dispatcher.focus
        guard.call(self._paint_itself, painter)
        for child in self._children_in(clip.moved(-x, -y)) if self._children else ():
            child.render(painter, in_control or self.is_control)
        if focus.visible and focus.listener is self:
            guard.call(self.paint_focus, painter.without_input())

    def catch_up(self) -> None:
        """Do any placing of children that it, or an element around it, has put off."""
        if isinstance(self.parent, Element):
            self.parent.catch_up()
        if self._needs_arranging:
            self._needs_arranging = False
            self.arrange()

    def _paint_itself(self, painter: Painter) -> None:
        self.paint(painter)

    def _arrange_later(self) -> None:
        self._needs_arranging = True
        if (window := self.window) is not None:
            window.arrange_later(self)

    def _children_in(self, area: Rect) -> Iterable[Element]:
        if len(self._children) <= CROWD:
            return self.elements
        if self._crowd is None:
            elements = self.elements
            rects = np.array([child._rect for child in elements], np.int64).reshape(-1, 4)
            self._crowd = elements, np.vstack([rects.T[:2], rects.T[:2] + rects.T[2:]])
        elements, (left, top, right, bottom) = self._crowd
        meets = (left < area.right) & (right > area.x) & (top < area.bottom) & (bottom > area.y)
        return [elements[position] for position in np.flatnonzero(meets)]
