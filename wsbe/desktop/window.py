"""A window: one layer on the screen, and the root of a tree of elements."""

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
from wsbe.desktop.snap import Snap
from wsbe.desktop.stack import LEVELS, Role, WindowStack
from wsbe.desktop.window_layer import COORDINATE_LIMIT, WindowLayer
from wsbe.ui import theme
from wsbe.ui.canvas import Canvas
from wsbe.ui.color import alpha_of
from wsbe.ui.element import Element
from wsbe.ui.frame import Border, Frame
from wsbe.ui.listener import Child
from wsbe.ui.painter import Painter
from wsbe.ui.shapes import Coverage

MIN_TITLE_WIDTH = 40


class Content(Canvas):
    """The inside of a window. In the stencil it is 0, the window itself."""

    needs_index = False


class Window(Element):
    """Make one with `Desktop.create_window`. Its own space starts at its outer top left corner."""

    needs_index = False

    def __init__(
        self,
        stack: WindowStack,
        rect: Rect,
        title: str = "",
        color: int | None = None,
        *,
        role: Role = Role.NORMAL,
        frame: Frame | None = None,
        shape: Coverage | None = None,
        shadow: bool = False,
        radius: int = 0,
        opacity: float = 1.0,
    ) -> None:
        solid = color is not None and not (frame or radius or shadow) and shape is None
        super().__init__(_checked(rect, solid), title or "Window")
        self.role, self.frame, self.decorated = role, frame, frame is not None
        self.border = frame.border if frame else Border()
        self.min_size = (1, 1)
        """The smallest size that dragging an edge gives, if its rows and columns need no more."""
        self.snapped: Snap | None = None
        self.loose_rect = self._rect
        """While it is snapped: where `restore` puts it."""
        self.on_close_request: Callable[[], object] = self.close
        """What the close button does."""
        self.observers: list[Callable[[], None]] = []
        """Called when it gains or loses the keys, or is renamed or resized."""
        self.layer = WindowLayer(stack.screen, LEVELS[role], 255 - alpha_of(opacity))
        self._stack, self._title = stack, title
        self._shape, self._shadow, self._radius = shape, shadow, radius
        self._content = Content(color=theme.WINDOW if color is None else color)
        self._unarranged: dict[Element, None] = {}
        if not solid:
            self._give_pixels()
        if frame:
            self.min_size = (frame.buttons_width + MIN_TITLE_WIDTH, 2 * frame.border.top)
            self.observers.append(super().add(frame).state_changed)
        stack.open(self)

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
        self.notify()
        self._stack.notify()

    @property
    def color(self) -> int:
        """Its background, 0xRRGGBB. Setting it wipes `pixels`."""
        return self._content.color

    @color.setter
    def color(self, color: int) -> None:
        self._content.clear(color)
        self.invalidate()
        self._stack.restyle(self)

    @property
    def opacity(self) -> float:
        """From 0 to 1. It takes input all the same."""
        return 1 - self.layer.transparency / 255

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        self.layer.transparency = 255 - alpha_of(opacity)
        if self.layer.ignores_alpha:
            self.invalidate()
        self._stack.restyle(self)

    @property
    def content(self) -> Canvas:
        """Its inside: the parent of what is added to it."""
        self._give_pixels()
        return self._content

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """The pixels of its inside, behind any elements. See `Canvas.pixels`."""
        return self.content.pixels

    @property
    def visible(self) -> bool:
        """False while it is minimised, and once it is closed."""
        return bool(self.layer.number)

    @property
    def closed(self) -> bool:
        """Whether `close` was called. Nothing brings a closed window back."""
        return self not in self._stack.windows

    @property
    def active(self) -> bool:
        """Whether the focus is in this window."""
        return self._stack.active is self

    @property
    def maximized(self) -> bool:
        """Whether it fills the work area."""
        return self.snapped is Snap.MAXIMIZED

    def add(self, child: Child) -> Child:
        """Put an element inside it, and return that."""
        return self.content.add(child)

    def move_to(self, x: int, y: int) -> None:
        """Put its top left corner anywhere, on the screen or off it. It keeps the size it has."""
        x, y = _coordinate(x), _coordinate(y)
        if self.snapped:
            self.snapped = None
            self.reshape()
        self.slide(x, y)
        self._stack.changed = True

    def resize(self, width: int, height: int) -> None:
        """Set the size of its frame."""
        self.place(as_rect((self.x, self.y, width, height)))

    def place(self, rect: Rect) -> None:
        """Move and resize it at once. It is then no longer snapped."""
        if self.snapped:
            self.snap(None)
        if rect[2:] == self._rect[2:]:
            self.move_to(rect.x, rect.y)
        else:
            self._set_rect(rect, snapped=None)

    def snap(self, where: Snap | None) -> None:
        """Fill a part of the work area; or with None, go back to the frame it had before."""
        if not self.snapped:
            self.loose_rect = self._rect
        work_area = self._stack.work_area
        rect = where.rect(work_area, self.smallest_size()) if where else self.loose_rect
        self._set_rect(rect, where)

    def maximize(self) -> None:
        """Fill the work area."""
        self.snap(Snap.MAXIMIZED)

    def toggle_maximized(self) -> None:
        """What the middle button of the title bar does."""
        self.snap(None if self.maximized else Snap.MAXIMIZED)

    def restore(self) -> None:
        """Come back from the taskbar; or, if on the screen, from being maximised or snapped."""
        if self.visible:
            self.snap(None)
        self.raise_()

    def smallest_size(self) -> tuple[int, int]:
        """`min_size`, or what its rows and columns need if that is more."""
        (width, height), (across, down) = self.min_size, self.border.size
        for element in self._content.elements:
            if element.fills_parent:
                needed = element.natural_size()
                width, height = max(width, needed[0] + across), max(height, needed[1] + down)
        return width, height

    def raise_(self) -> None:
        """Bring it to the top, back from the taskbar if need be, and make it the active one."""
        if not self.closed:
            self._stack.raise_(self)

    def activate(self) -> None:
        """Give it the keys, without raising it. A panel takes none."""
        if self.visible and self.role is not Role.PANEL:
            self._stack.activate(self)

    def minimize(self) -> None:
        """Take it off the screen until it is raised."""
        self._stack.hide(self)

    def close(self) -> None:
        """Take it off the desktop for good."""
        if not self.closed:
            self._stack.close(self)

    def remove(self) -> None:
        """The same as `close`."""
        self.close()

    def invalidate(self, area: Area | None = None) -> None:
        """Ask for it, or an area of it, to be painted again."""
        if backing := self.layer.backing:
            backing.invalidate(self.bounds if area is None else as_rect(area))
            self._stack.repaint_later(self)

    # The rest is for the stack, the policy and elements.

    def slide(self, x: int, y: int) -> None:
        """Move along with the pointer, so that no hit test is needed afterwards."""
        _, _, width, height = self._rect
        self._rect = Rect(x, y, width, height)
        self.layer.move(x, y)

    def notify(self) -> None:
        """Call the observers."""
        for observer in self.observers:
            observer()

    def arrange(self) -> None:
        """Put the frame over the whole window, and the content inside its border."""
        (_, _, width, height), (across, down) = self._rect, self.border.size
        inside = max(0, width - across), max(0, height - down)
        self._content.place(Rect(self.border.left, self.border.top, *inside))
        if self.frame:
            self.frame.place(Rect(0, 0, width, height))
            self.frame.children_changed()  # Its parts also depend on whether it is maximised.

    def arrange_later(self, element: Element) -> None:
        """Note that an element's children must be placed before the next repaint."""
        self._unarranged[element] = None
        self._stack.repaint_later(self)

    def flush(self) -> None:
        """Do the layout and the painting that were put off."""
        while self._unarranged:
            element, _ = self._unarranged.popitem()
            self._stack.dispatcher.guard.call(element.catch_up)
        backing = self.layer.backing
        for area in backing.repaint(self._render_at_origin) if backing else ():
            self._stack.screen.touch(self.layer.number, area)

    def stencil(self) -> NDArray[np.uint16] | None:
        """The index of the element at each of its pixels; None for a window of one colour."""
        backing = self.layer.backing
        return backing.stencil.array[backing.frame.slices] if backing else None

    def reshape(self) -> None:
        """Fit its pixels and its layer to its size and outline."""
        if self.layer.backing:
            self.layer.backing.reshape(self.width, self.height, self._outline())
            self.children_changed()
        self._stack.restyle(self)
        self.notify()

    def _set_rect(self, rect: Rect, snapped: Snap | None) -> None:
        if self._shape is not None and rect[2:] != self._rect[2:]:
            raise InputError(f"{self!r} has a shape, and so a fixed size")
        self._rect, self.snapped = _checked(rect, solid=not self.layer.backing), snapped
        self.reshape()

    def _render_at_origin(self, painter: Painter) -> None:
        painter.x, painter.y = painter.x - self.x, painter.y - self.y
        self.render(painter)

    def _give_pixels(self) -> None:
        """Give it a picture of its own, if it is still one flat colour."""
        if self._content.parent is None:
            _, _, width, height = _checked(self._rect, solid=False)
            self.layer.backing = Backing(width, height, self._outline())
            super().add(self._content)
            self._stack.restyle(self)

    def _outline(self) -> outline.Outline:
        if self._shape is not None:
            return outline.of_shape(self._shape, self._shadow)
        if self.snapped:
            return outline.of_rectangle(self.width, self.height, radius=0, shadow=False)
        usual = outline.of_rectangle(self.width, self.height, self._radius, self._shadow)
        if self.layer.ignores_alpha and self.frame:
            inside = self.bounds.inset(min(self.border)).moved(usual.margin, usual.margin)
            return usual._replace(opaque=inside)
        return usual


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
