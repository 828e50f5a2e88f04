"""Which listener the keys go to."""

from wsbe.ui.listener import Listener


class KeyFocus:
    """The focused listener, and the one that each window had last."""

    def __init__(self) -> None:
        self.listener: Listener | None = None
        self.visible = False
        """Whether Tab put it there, so that it is worth a ring."""
        self._window: Listener | None = None
        self._last: dict[Listener, Listener] = {}

    def give(self, listener: Listener, visible: bool = False) -> None:
        """Focus a listener: now if its window is the active one, else when that next is."""
        self._last[listener.root] = listener
        if listener.root is self._window:
            self._move(listener, visible)

    def last_in(self, window: Listener) -> Listener | None:
        """The listener that has the keys whenever a window is the active one."""
        return self._last.get(window)

    def enter(self, window: Listener | None) -> None:
        """Follow the active window."""
        self._window = window
        listener = None if window is None else self._last.get(window)
        if listener is not None or self.listener is not None:
            self._move(listener, visible=False)

    def follow_press(self, pressed: Listener) -> None:
        if pressed.focusable and pressed.focus_on_press:
            self.give(pressed)
        elif pressed.parent is not None:
            self.follow_press(pressed.parent)

    def step(self, backward: bool) -> None:
        """Go to the active window's next focusable listener, and round from the last."""
        listeners = self._window.walk() if self._window else ()
        stops = [each for each in listeners if each.focusable and each.usable]
        if backward:
            stops.reverse()
        if stops:
            after = stops.index(self.listener) + 1 if self.listener in stops else 0
            stop = stops[after % len(stops)]
            self.give(stop, visible=True)
            for outer in stop.lineage():
                outer.reveal(stop)

    def forget(self, window: Listener, leaving: set[Listener]) -> None:
        if self._last.get(window) in leaving:
            del self._last[window]
        if self.listener in leaving:
            self._move(None, visible=False)

    def _move(self, listener: Listener | None, visible: bool) -> None:
        if listener is not self.listener or visible != self.visible:
            for affected in filter(None, (self.listener, listener)):
                affected.invalidate()
            self.listener, self.visible = listener, visible
