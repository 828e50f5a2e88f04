"""Alt+Tab."""

from wsbe.desktop.desktop import Desktop
from wsbe.desktop.window import Window
from wsbe.input.key_events import KeyDown, KeyEvent, Modifier

SWITCHING = Modifier.ALT | Modifier.CTRL
"""Ctrl does as well as Alt, because the host's own window manager often keeps Alt+Tab."""


class Switcher:
    """While the modifier is held, each Tab goes one window further back in the order of use."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._round: list[Window] = []
        self._was_minimized: Window | None = None

    def handle_key(self, event: KeyEvent) -> bool:
        if not event.modifiers & SWITCHING:
            self._round, self._was_minimized = [], None
            return False
        if event.key == "tab" and isinstance(event, KeyDown):
            self._step(-1 if Modifier.SHIFT in event.modifiers else 1)
        return event.key == "tab"

    def _step(self, direction: int) -> None:
        active = self._desktop.active_window
        self._round = [w for w in self._round or self._desktop.windows[::-1] if not w.closed]
        if self._round:
            at = self._round.index(active) + direction if active in self._round else 0
            window = self._round[at % len(self._round)]
            if self._was_minimized:
                self._was_minimized.minimize()
            self._was_minimized = None if window.visible else window
            window.raise_()
