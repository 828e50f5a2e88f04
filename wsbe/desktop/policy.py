"""What the Desktop asks of its policy, and its shortcuts, which are written as "ctrl+alt+t"."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from fakeos.errors import InputError
from fakeos.scancodes import SCANCODES
from wsbe.desktop.roles import Role
from wsbe.ui.events import Click, DoubleClick, KeyDown, KeyEvent, Modifier, MouseDown
from wsbe.ui.frame import FramePart
from wsbe.ui.listener import Listener

if TYPE_CHECKING:
    from wsbe.desktop.desktop import Desktop
    from wsbe.desktop.window import Window

MODIFIERS = {
    "shift": Modifier.SHIFT,
    "ctrl": Modifier.CTRL,
    "alt": Modifier.ALT,
    "meta": Modifier.META,
    "super": Modifier.META,
}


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
        pressed, latest_first = (event.key, event.modifiers), reversed([*self.bindings.items()])
        action = next((action for text, action in latest_first if _parse(text) == pressed), None)
        if action:
            action()
        return action is not None


@lru_cache(maxsize=1024)
def _parse(shortcut: str) -> tuple[str, Modifier]:
    """The key of a shortcut, and exactly the modifiers that must be held."""
    *held, key = names = [name.strip() for name in shortcut.lower().split("+")]
    if key not in SCANCODES:
        raise InputError(f"shortcut {shortcut!r}: no key is named {key!r}")
    for name in held:
        if name not in MODIFIERS:
            raise InputError(f"shortcut {shortcut!r}: {name!r} is not shift, ctrl, alt or meta")
    modifiers = Modifier.NONE
    for name in names:  # A modifier that is itself the key counts as held.
        modifiers |= MODIFIERS.get(name, Modifier.NONE)
    return key, modifiers
