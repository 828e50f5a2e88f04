"""What the Desktop asks of its policy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wsbe.input.key_events import KeyEvent
from wsbe.input.mouse_events import Click, DoubleClick, MouseDown
from wsbe.ui.listener import Listener

if TYPE_CHECKING:
    from wsbe.desktop.desktop import Desktop
    from wsbe.desktop.window import Window


class Policy:
    """Decides what opening, pressing, a key and closing do. Events are in screen space.

    This one only hands the keys to a new window. `target` is what lies under the pointer, or has
    the mouse, and is None over the background.
    """

    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop

    def opened(self, window: Window) -> None:
        """A window has come onto the screen for the first time, on top of its kind."""
        window.activate()

    def next_active(self) -> Window | None:
        """The window that gets the keys once the active one is closed or minimised."""
        return self.desktop.stack.top()

    def pressed(self, target: Listener | None, event: MouseDown) -> bool | None:
        """A button went down. Return True to keep the press, and its release, from all elements."""

    def ignored(self, window: Window, event: MouseDown) -> None:
        """No element of the window took a press."""

    def clicked(self, target: Listener, event: Click | DoubleClick) -> None:
        """The target is about to get a click or a double click."""

    def key(self, event: KeyEvent) -> bool | None:
        """A key went down or came up. Return True to keep it from all elements."""
