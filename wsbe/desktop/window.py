"""A window as scripts and policies see it: what it is for, and its place in the stack."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from fakeos.geometry import Rect
from wsbe.desktop.outline import Silhouette
from wsbe.desktop.painted_window import Content
from wsbe.desktop.placed_window import PlacedWindow
from wsbe.desktop.roles import LEVELS, Role
from wsbe.desktop.window_layer import WindowLayer, checked
from wsbe.ui.color import alpha_of
from wsbe.ui.frame import Frame
from wsbe.ui.listener import Listener
from wsbe.ui.theme import Theme

if TYPE_CHECKING:
    from wsbe.desktop.desktop import Desktop

PLAIN = Silhouette()


class Window(PlacedWindow):
    """Make one with `Desktop.create_window`. Its own space starts at its outer top left corner."""

    opened_from: Window | None = None
    """For a popup or a dialog: the window that will get the keys after it."""
    anchor: Listener | None = None
    """For a popup: an element, such as a submenu's entry, on which a press does not close it."""
    button: Listener | None = None
    """For a popup: an element on which a press only closes it, and so does not open it again."""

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
    ) -> None:
        shaped = silhouette.shape is not None or silhouette.radius or silhouette.shadow
        solid = color is not None and not (make_frame or shaped or alpha)
        layer = WindowLayer(desktop.screen, LEVELS[role], 255 - alpha_of(opacity))
        content = Content(color=color, alpha=alpha)
        super().__init__(
            desktop.stack, checked(rect, solid), layer, content, silhouette, make_frame
        )
        self.desktop, self.role, self.owner = desktop, role, owner
        self.loose_rect = self._rect
        self.on_close_request: Callable[[], object] = self.close
        """What the close button does."""
        self._title, self.name = title, title or "Window"
        with self._lock:
            if not solid:
                self._give_pixels()
            self._stack.open(self)
            if self.frame and self.dispatcher:
                self.frame.announce_attachment()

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
