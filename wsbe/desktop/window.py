"""A window: its place in the stack, its place on the screen, and its pixels.

A window is the root of a tree of elements, which it paints into a picture and a stencil of its own.
One of a single colour has neither, until something is added to it or drawn on it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import NOWHERE, Rect
from wsbe.base.arguments import Area, as_rect, coordinate
from wsbe.desktop import leftovers, outline
from wsbe.desktop.backing import Backing
from wsbe.desktop.outline import Silhouette
from wsbe.desktop.roles import Role
from wsbe.desktop.window_layer import Level, WindowLayer, checked
from wsbe.kernel.drag import Snap
from wsbe.ui.attribute import ThemeColor
from wsbe.ui.canvas import Canvas
from wsbe.ui.color import alpha_of
from wsbe.ui.element import Element
from wsbe.ui.frame import Border, Frame, FramePart, new_frame
from wsbe.ui.listener import Child, Listener
from wsbe.ui.painter import Painter
from wsbe.ui.theme import Theme

if TYPE_CHECKING:
    from wsbe.desktop.desktop import Desktop

PLAIN = Silhouette()


class Content(Canvas):
    """The inside of a window. In the stencil it is 0, the window itself."""

    needs_index = False
    color = ThemeColor("WINDOW")


class Window(Element):
    """Make one with `Desktop.create_window`. Its own space starts at its outer top left corner."""

    needs_index = False
    frame: Frame | None = None
    border = Border()
    """How much of the window its frame takes."""
    holds_client = False
    """Whether a client copies straight into its picture, with any value in the top bytes."""
    snapped: Snap | None = None
    opened_from: Window | None = None
    """For a popup or a dialog: the window that will get the keys after it."""
    anchor: Listener | None = None
    """For a popup: an element, such as a submenu's entry, on which a press does not close it."""
    button: Listener | None = None
    """For a popup: an element on which a press only closes it, and so does not open it again."""
    _min_size: tuple[int, int] | None = None

    def __init__(
        self,
        desktop: Desktop,
        rect: Rect,
        title: str = "",
        color: int | None = None,
        *,
        role: Role = Role.NORMAL,
        owner: Window | None = None,
        make_frame: Callable[[Theme], Frame] | None = None,
        silhouette: Silhouette = PLAIN,
        opacity: float = 1.0,
        alpha: bool = False,
        resizable: bool = True,
        behind: bool = False,
    ) -> None:
        shaped = silhouette.shape is not None or silhouette.radius or silhouette.shadow
        solid = color is not None and not (make_frame or shaped or alpha)
        super().__init__(checked(rect, solid))
        self.desktop, self.role, self.owner = desktop, role, owner
        self.layer = WindowLayer(desktop.screen, Level[role.name], 255 - alpha_of(opacity))
        self.loose_rect = self._rect
        """While it is snapped: where `restore` puts it."""
        self.on_close_request: Callable[[], object] = self.close
        """What the close button does."""
        self.observers: list[Callable[[], None]] = []
        """Called when it gains or loses the keys, or is renamed or resized."""
        self._title, self.name = title, title or "Window"
        self._stack, dispatcher = desktop.stack, desktop.stack.dispatcher
        self._lock, self._guard, self._theme = dispatcher.lock, dispatcher.guard, dispatcher.theme
        self._content = Content(color=color, alpha=alpha)
        self._silhouette, self._make_frame = silhouette, make_frame
        self._resizable = resizable and silhouette.shape is None
        self._unarranged: dict[Element, None] = {}
        with self._lock:
            if not solid:
                Element.add(self, self._content)
                self._put_frame_on()
                self._fit_pixels()
            self._stack.open(self, behind)
            if self.frame and self.dispatcher:
                self.frame.announce_attachment()

    # Its name, and its place in the stack.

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
        with self._lock:
            self._title = str(title)
            self.name = self._title or "Window"
            self.notify()
            self._stack.notify()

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
    def looks_active(self) -> bool:
        """Whether the focus is in this window, or in a popup that it owns."""
        window = self._stack.active
        while window is not None and window is not self and window.role is Role.POPUP:
            window = window.owner
        return window is self

    def restore(self) -> None:
        """Come back from the taskbar; or, if on the screen, from being maximised or snapped."""
        if self.visible:
            self.snap(None)
        self.raise_()

    def raise_(self) -> None:
        """Bring it to the top, back from the taskbar if need be, and make it the active one."""
        with self._lock:
            if self in self._stack.windows:
                self._stack.raise_(self)

    def lower(self) -> None:
        """Put it behind the other windows of its role. The keys stay where they are."""
        with self._lock:
            if not self.closed:
                self._stack.restack(self, to_top=False)

    def activate(self) -> None:
        """Give it the keys without raising it, if it is on the screen."""
        with self._lock:
            if self.visible:
                self._stack.activate(self)

    def minimize(self) -> None:
        """Take it off the screen until it is raised."""
        with self._lock:
            self._stack.hide(self)

    def close(self) -> None:
        """Take it off the desktop for good, and free its picture."""
        with self._lock:
            if not self.closed:
                self._stack.close(self)
                self.opened_from = None
                self._free_pixels()

    def remove(self) -> None:
        """The same as `close`."""
        self.close()

    # Its place on the screen. Points and rectangles are those of the frame, in screen space.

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
    def min_size(self) -> tuple[int, int]:
        """The smallest size that dragging an edge gives, if its rows and columns need no more."""
        return self._min_size or (self.frame.min_size if self.frame else (1, 1))

    @min_size.setter
    def min_size(self, size: tuple[int, int]) -> None:
        width, height = size
        self._min_size = coordinate(width), coordinate(height)

    @property
    def maximized(self) -> bool:
        """Whether it fills the work area."""
        return self.snapped is Snap.MAXIMIZED

    def move_to(self, x: int, y: int) -> None:
        """Put its top left corner anywhere, on the screen or off it. It keeps the size it has."""
        x, y = coordinate(x), coordinate(y)
        with self._lock:
            if self.snapped:
                self._set_rect(self._rect, snapped=None)
            self.slide(x, y)
            self._stack.changed = True
            if self.role is Role.PANEL:
                self._stack.follow_panels()

    def resize(self, width: int, height: int) -> None:
        """Set the size of its frame."""
        self.place((self.x, self.y, width, height))

    def place(self, rect: Area) -> None:
        """Move and resize it at once. It is then no longer snapped."""
        rect = as_rect(rect)
        if self.snapped:
            self.snap(None)
        if rect[2:] == self._rect[2:]:
            self.move_to(rect.x, rect.y)
        else:
            self._set_rect(rect, snapped=None)

    def snap(self, where: Snap | None) -> None:
        """Fill a part of the work area; or with None, go back to the frame it had before."""
        if where and self.role is Role.PANEL:
            raise InputError(f"{self!r} is a panel, and so lies outside the work area")
        if not self.snapped:
            self.loose_rect = self._rect
        work_area = self._stack.work_area
        rect = where.rect(work_area, self.smallest_size()[0]) if where else self.loose_rect
        self._set_rect(rect, where)

    def maximize(self) -> None:
        """Fill the work area."""
        self.snap(Snap.MAXIMIZED)

    def toggle_maximized(self) -> None:
        """What the middle button of the title bar does."""
        self.snap(None if self.maximized else Snap.MAXIMIZED)

    def smallest_size(self) -> tuple[int, int]:
        """`min_size`, or what its rows and columns need. What does not fit now does not count."""
        _, _, width, height = self.loose_rect if self.snapped else self._rect
        (across, down), least = self.border.size, self.min_size
        needs = [each.natural_size() for each in self._content.elements if each.fills_parent]
        widths = [needed + across for needed, _ in needs if needed + across <= width]
        heights = [needed + down for _, needed in needs if needed + down <= height]
        return max([min(least[0], width), *widths]), max([min(least[1], height), *heights])

    def slide(self, x: int, y: int) -> None:
        """Move along with the pointer, so that no hit test is needed afterwards."""
        rect = self._rect
        # This is `Rect(x, y, ...)` in half the time, which is 5% of a drag.
        self._rect = tuple.__new__(Rect, (x, y, rect.width, rect.height))
        self.layer.move(x, y)

    def _set_rect(self, rect: Rect, snapped: Snap | None) -> None:
        if self._silhouette.shape is not None and rect[2:] != self._rect[2:]:
            raise InputError(f"{self!r} has a shape, and so a fixed size")
        with self._lock:
            self._rect, self.snapped = checked(rect, solid=not self.layer.backing), snapped
            if self.layer.backing and self.dispatcher and not self.holds_client:
                # A tiling policy resizes every window for each that opens, so the pixels wait.
                self._stack.resized[self] = None
                self.children_changed()
                self._tell_observers()
            else:
                self.reshape()
                self.notify()
            if self.role is Role.PANEL:
                self._stack.follow_panels()

    # Its pixels.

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
        """Whether the user may change its size. One that was given a shape never is."""
        return self._resizable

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
        self._tell_observers()

    def _tell_observers(self) -> None:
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

    def fit_to_size(self) -> None:
        """Do the part of a resize that was put off."""
        self.reshape()
        if self.frame:
            self._guard.call(self.frame.state_changed)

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
        if self._stack.resized:
            self._stack.fit_resized()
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

    def _put_frame_on(self) -> None:
        if self._make_frame:
            frame = new_frame(self._make_frame, self.theme)
            self.frame, self.border = frame, frame.border
            Element.add(self, frame)
            for part in () if self._resizable else frame.walk():
                if isinstance(part, FramePart):
                    part.cursor = None

    def _update_layer(self) -> None:
        with self._lock:
            self.layer.update(self._rect, self.color)
            self._stack.changed = True

    def _fit_pixels(self) -> None:
        _, _, width, height = rect = checked(self._rect, solid=False)
        bare = self.snapped is not None  # It then goes without a shadow and round corners.
        shaped = outline.of_window(rect, self._silhouette, self.frame, bare, self._guard)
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
