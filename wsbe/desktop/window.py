"""A window without decoration: one layer on the screen, and the root of a tree of elements."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.video import MAX_SIZE
from wsbe.base.arguments import Area, as_rect, whole
from wsbe.desktop import outline
from wsbe.desktop.backing import Backing
from wsbe.desktop.stack import Level, WindowStack
from wsbe.input.mouse_events import MouseDown
from wsbe.kernel.screen import Look
from wsbe.ui import theme
from wsbe.ui.canvas import Canvas
from wsbe.ui.color import alpha_of, premultiplied
from wsbe.ui.dispatcher import HOLDING_BUTTONS
from wsbe.ui.element import Element
from wsbe.ui.listener import Child
from wsbe.ui.painter import Painter
from wsbe.ui.shapes import Coverage

COORDINATE_LIMIT = 1 << 31


class Content(Canvas):
    """The inside of a window. In the stencil it is 0, the window itself."""

    needs_index = False


class Window(Element):
    """Make one with `Desktop.create_window`. Its own space starts at its outer top left corner."""

    needs_index = False
    decorated = False
    level = Level.WINDOW
    radius = 0

    def __init__(
        self,
        stack: WindowStack,
        rect: Rect,
        title: str = "",
        color: int | None = None,
        *,
        shape: Coverage | None = None,
        shadow: bool = False,
        opacity: float = 1.0,
    ) -> None:
        plain = not (self.decorated or self.radius or shadow) and shape is None
        solid = plain and color is not None
        super().__init__(_checked(rect, solid), title or "Window")
        self.on_close_request: Callable[[], object] = self.close
        """What the close button does."""
        self._stack = stack
        self._title = title
        self._shape, self._shadow = shape, shadow
        self._transparency = 255 - alpha_of(opacity)
        self._content = Content(color=theme.WINDOW if color is None else color)
        self._backing: Backing | None = None
        self._layer = 0
        self._unarranged: dict[Element, None] = {}
        if not solid:
            self._back()
        stack.open(self)
        self.raise_()

    @property
    def x(self) -> int:
        """The left edge of its frame on the screen, shadow aside."""
        return self._rect.x

    @property
    def y(self) -> int:
        """The top edge of its frame on the screen, shadow aside."""
        return self._rect.y

    @property
    def origin(self) -> tuple[int, int]:
        """The same as (x, y)."""
        return self._rect[:2]

    @property
    def window(self) -> Window:
        """Itself."""
        return self

    @property
    def title(self) -> str:
        """What its title bar and the taskbar call it."""
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._title = str(title)
        self.name = self._title or "Window"
        self.activation_changed()
        self._stack.notify()

    @property
    def color(self) -> int:
        """Its background, 0xRRGGBB. Setting it wipes `pixels`."""
        return self._content.color

    @color.setter
    def color(self, color: int) -> None:
        self._content.clear(color)
        self.invalidate()
        self._restyle()

    @property
    def opacity(self) -> float:
        """From 0 to 1. It takes input all the same."""
        return 1 - self._transparency / 255

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        self._transparency = 255 - alpha_of(opacity)
        self._restyle()

    @property
    def content(self) -> Canvas:
        """Its inside: the parent of what is added to it."""
        self._back()
        return self._content

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """The pixels of its inside, behind any elements. See `Canvas.pixels`."""
        return self.content.pixels

    @property
    def visible(self) -> bool:
        """False while it is minimised, and once it is closed."""
        return bool(self._layer)

    @property
    def closed(self) -> bool:
        """Whether `close` was called. Nothing brings a closed window back."""
        return self not in self._stack.windows

    @property
    def active(self) -> bool:
        """Whether the focus is in this window."""
        return self._stack.active is self

    def add(self, child: Child) -> Child:
        """Put an element inside it, and return that."""
        return self.content.add(child)

    def move_to(self, x: int, y: int) -> None:
        """Put its top left corner anywhere, on the screen or off it."""
        self._slide(_coordinate(x), _coordinate(y))
        self._stack.changed = True

    def resize(self, width: int, height: int) -> None:
        """Set the size of its frame."""
        self.place(as_rect((self.x, self.y, width, height)))

    def place(self, rect: Rect) -> None:
        """Move and resize it at once."""
        if rect[2:] == self._rect[2:]:
            self.move_to(rect.x, rect.y)
        elif self._shape is not None:
            raise InputError(f"{self!r} has a shape, and so a fixed size")
        else:
            self._rect = _checked(rect, solid=not self._backing)
            self._reshape()

    def raise_(self) -> None:
        """Bring it to the top, back from the taskbar if need be, and make it the active one."""
        stack = self._stack
        if self.closed:
            return
        if self._layer:
            stack.screen.raise_(self._layer)
        else:
            self._layer = stack.screen.add(self._look())
            stack.by_layer[self._layer] = self
        stack.bring_forward(self)

    def minimize(self) -> None:
        """Take it off the screen until it is raised."""
        if self._layer:
            self._stack.screen.remove(self._layer)
            del self._stack.by_layer[self._layer]
            self._layer = 0
        self._stack.dispatcher.cancel_capture(self)
        self._stack.withdraw(self)

    def close(self) -> None:
        """Take it off the desktop for good."""
        if not self.closed:
            del self._stack.windows[self]
            self.minimize()
            self._stack.dispatcher.detach(self)

    def remove(self) -> None:
        """The same as `close`."""
        self.close()

    def invalidate(self, area: Area | None = None) -> None:
        """Ask for it, or an area of it, to be painted again."""
        if self._backing:
            self._backing.invalidate(self.bounds if area is None else as_rect(area))
            self._stack.repaint_later(self)

    def on_mouse_down(self, event: MouseDown) -> None:
        """A press that no element takes starts a drag, at the offset where it landed."""
        if event.button in HOLDING_BUTTONS:
            self._stack.dispatcher.drag = lambda x, y: self._slide(x - event.x, y - event.y)

    # The rest is for the stack, for elements and for subclasses.

    def activation_changed(self) -> None:
        """Called when it becomes, or stops being, the active window, and when it is renamed."""

    def arrange_later(self, element: Element) -> None:
        """Note that an element's children must be placed before the next repaint."""
        self._unarranged[element] = None
        self._stack.repaint_later(self)

    def flush(self) -> None:
        """Do the layout and the painting that were put off."""
        while self._unarranged:
            element, _ = self._unarranged.popitem()
            self._stack.dispatcher.guard.call(element.catch_up)
        for area in self._backing.repaint(self._render_at_origin) if self._backing else ():
            self._stack.screen.touch(self._layer, area)

    def stencil(self) -> NDArray[np.uint16] | None:
        """The index of the element at each of its pixels; None for a window of one colour."""
        backing = self._backing
        return backing.stencil.array[backing.frame.slices] if backing else None

    def _slide(self, x: int, y: int) -> None:
        _, _, width, height = self._rect
        self._rect = Rect(x, y, width, height)
        if self._backing:
            x, y = self._layer_corner(self._backing)
        self._stack.screen.move(self._layer, x, y)

    def _render_at_origin(self, painter: Painter) -> None:
        painter.x, painter.y = painter.x - self.x, painter.y - self.y
        self.render(painter)

    def _back(self) -> None:
        """Give it pixels of its own, if it is still one colour."""
        if not self._backing:
            _, _, width, height = _checked(self._rect, solid=False)
            self._backing = Backing(width, height, self._outline())
            super().add(self._content)
            self._build_frame()
            self._restyle()

    def _build_frame(self) -> None:
        """Add the elements that lie outside the content: none, without decoration."""

    def _outline(self) -> outline.Outline:
        if self._shape is not None:
            return outline.of_shape(self._shape, self._shadow)
        return outline.of_rectangle(self.width, self.height, self.radius, self._shadow)

    def _reshape(self) -> None:
        if self._backing:
            self._backing.reshape(self.width, self.height, self._outline())
            self.children_changed()
        self._restyle()

    def _restyle(self) -> None:
        if self._layer:
            self._stack.screen.change(self._layer, self._look())
            self._stack.changed = True

    def _layer_corner(self, backing: Backing) -> tuple[int, int]:
        (x, y, _, _), margin = self._rect, backing.outline.margin
        return max(x - margin, -COORDINATE_LIMIT), max(y - margin, -COORDINATE_LIMIT)

    def _look(self) -> Look:
        look = Look(self._rect, transparency=self._transparency, level=self.level)
        if not (backing := self._backing):
            return look._replace(color=premultiplied(self.color), input=self.bounds)
        return look._replace(
            area=Rect(*self._layer_corner(backing), *backing.whole[2:]),
            picture=backing.picture,
            opaque=backing.outline.opaque,
            input=backing.frame,
            mask=backing.outline.coverage,
            stencil=backing.stencil,
        )


def _coordinate(value: int) -> int:
    if type(value) is not int:
        value = whole(value)
    if not -COORDINATE_LIMIT <= value < COORDINATE_LIMIT:
        raise InputError(f"coordinate {value}: must fit in 32 bits")
    return value


def _checked(rect: Rect, solid: bool) -> Rect:
    x, y, width, height = map(_coordinate, rect)
    if min(width, height) < 1:
        raise InputError(f"a window of {width}x{height}: each side must be at least 1 pixel")
    if max(width, height) > MAX_SIZE and not solid:
        raise InputError(f"a window of {width}x{height}: with pixels, a side is at most {MAX_SIZE}")
    return Rect(x, y, width, height)
