"""The behaviour that all buttons share."""

from collections.abc import Callable

from fakeos.mouse import Button
from wsbe.base.arguments import Area
from wsbe.ui.element import Element
from wsbe.ui.events import Click, KeyDown, MouseEvent


def press_by_key(event: KeyDown, activate: Callable[[], None]) -> bool:
    """Whether a key is one that presses a button. Holding it down presses only once."""
    presses = event.key in ("space", "enter", "kp_enter")
    if presses and not event.repeat:
        activate()
    return presses


class Pressable(Element):
    """Calls `action` on a left click, or on Space or Enter once Tab has stopped on it.

    It is repainted whenever `hovered` or `pressed` changes, so a subclass need only `paint`.
    """

    is_control = True
    focusable = True
    focus_on_press = False

    def __init__(
        self,
        action: Callable[[], object] | None = None,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name)
        self.action = action

    def activate(self) -> None:
        """Do what a click does."""
        if self.action:
            self.action()

    def on_click(self, event: Click) -> None:
        """Activate, for the left button."""
        if event.button is Button.LEFT:
            self.activate()

    def on_key_down(self, event: KeyDown) -> bool:
        """Activate, for Space and Enter."""
        return self.focused and press_by_key(event, self.activate)

    def _redraw(self, event: MouseEvent) -> None:
        """Show the new state."""
        self.invalidate()

    on_mouse_over = on_mouse_out = on_mouse_down = on_mouse_up = on_double_click = _redraw
