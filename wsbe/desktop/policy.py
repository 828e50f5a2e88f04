"""What the Desktop asks of its policy."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from wsbe.desktop.bindings import find_binding
from wsbe.desktop.roles import Role
from wsbe.ui.frame import FramePart
from wsbe.ui.key_events import KeyDown, KeyEvent
from wsbe.ui.listener import Listener
from wsbe.ui.mouse_events import Click, DoubleClick, MouseDown

if TYPE_CHECKING:
    from wsbe.desktop.desktop import Desktop
    from wsbe.desktop.window import Window


class Policy:
    """Decides what opening, pressing, a key and closing do. Events are in screen space.

    This one does the least: it hands the keys on, and runs `bindings`. `target` is the element or
    window under the pointer. It is None over the background. While a modal dialog is open, presses
    outside it do not come here, and no binding runs.
    """

    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self.bindings: dict[str, Callable[[], object]] = {}
        """What to call for each shortcut, such as "ctrl+alt+t"."""

    def opened(self, window: Window) -> None:
        """A new window is on the screen, above the others of its role, and still empty."""
        if window.role not in (Role.PANEL, Role.DESKTOP):
            window.activate()

    def closed(self, window: Window) -> None:
        """A window is gone for good."""

    def arrange(self) -> None:
        """The normal windows on the screen, or the work area, have changed: the time to tile."""

    def next_active(self, leaving: Window) -> Window | None:
        """The window that gets the keys when the active one is closed or minimised."""
        before = popup = leaving.opened_from
        # Submenus that close together leave the keys to the menu that stays.
        while popup and popup.role is Role.POPUP:
            if popup.visible:
                return popup
            popup = popup.owner
        return before if before and before.visible else self.desktop.stack.top()

    def pointed(self, target: Listener | None) -> None:
        """The pointer has moved onto something else, with no button held and no popup open."""

    def pressed(self, target: Listener | None, event: MouseDown) -> bool | None:
        """A button went down. Return True to keep the press, and its release, from all elements."""

    def ignored(self, window: Window, event: MouseDown) -> None:
        """No element of the window took a press."""

    def clicked(self, target: FramePart, event: Click | DoubleClick) -> None:
        """A part of a window's frame, such as its close button, was clicked or double-clicked."""

    def key(self, event: KeyEvent) -> bool | None:
        """A key went down or came up. Return True to keep a press, and its release, from all."""
        if self.desktop.modal or not isinstance(event, KeyDown):
            return False
        action = find_binding(self.bindings, event)
        if action:
            action()
        return action is not None
