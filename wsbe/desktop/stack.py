"""Which windows there are, in what order, and which of them is active."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.desktop.policy import Policy
from wsbe.desktop.window_layer import Level
from wsbe.kernel.screen import Screen
from wsbe.ui.color import premultiplied
from wsbe.ui.dispatcher import Dispatcher
from wsbe.ui.guard import Guard
from wsbe.ui.listener import Listener

if TYPE_CHECKING:
    from wsbe.desktop.window import Window

MAX_WINDOWS = 50_000


class Role(StrEnum):
    """What a window is for, which decides what it lies above and whether it takes the keys."""

    NORMAL = "normal"
    PANEL = "panel"
    POPUP = "popup"


LEVELS = {Role.NORMAL: Level.WINDOW, Role.PANEL: Level.PANEL, Role.POPUP: Level.POPUP}


class WindowStack:
    """What windows share: the screen, the dispatcher, and the work that waits for a frame."""

    policy: Policy

    def __init__(self, screen: Screen, bounds: Rect, guard: Guard) -> None:
        self.screen = screen
        self.work_area = bounds
        self.dispatcher = Dispatcher(self.pick, guard)
        self.windows: dict[Window, None] = {}
        """In the order in which they were last raised."""
        self.by_layer: dict[int, Window] = {}
        self.active: Window | None = None
        self.observers: list[Callable[[], None]] = []
        """Called when a window comes, goes, is activated or is renamed."""
        self.changed = False
        """Whether something else may lie under the pointer now."""
        self._dirty: dict[Window, None] = {}
        self._owners = self.dispatcher.indexes.owners

    def pick(self, x: int, y: int) -> Listener | None:
        """The one hit test: the index buffer names a window, and its stencil an element."""
        if self._dirty:
            self.flush()
        hit = self.screen.hit(x, y)
        element = self._owners[hit & 0xFFFF]
        return self.by_layer.get(hit >> 16) if element is None else element

    def repaint_later(self, window: Window) -> None:
        self._dirty[window] = None
        self.changed = True

    def flush(self) -> None:
        dirty, self._dirty = self._dirty, {}
        for window in dirty:
            window.flush()

    def open(self, window: Window) -> None:
        if len(self.windows) >= MAX_WINDOWS:
            raise InputError(f"a desktop holds at most {MAX_WINDOWS:,} windows")
        self.dispatcher.attach(window)
        self.raise_(window, activate=False)
        self.dispatcher.guard.call(self.policy.opened, window)

    def raise_(self, window: Window, activate: bool = True) -> None:
        layer = window.layer
        if layer.number:
            self.screen.raise_(layer.number)
        else:
            layer.number = self.screen.add(layer.look(window.rect, premultiplied(window.color)))
            self.by_layer[layer.number] = window
        self.windows.pop(window, None)
        self.windows[window] = None
        self.changed = True
        if activate:
            window.activate()

    def restyle(self, window: Window) -> None:
        if number := window.layer.number:
            self.screen.change(number, window.layer.look(window.rect, premultiplied(window.color)))
            self.changed = True

    def activate(self, window: Window | None) -> None:
        previous, self.active = self.active, window
        if window is not previous:
            self.dispatcher.focus.enter(window)
            for affected in filter(None, (previous, window)):
                affected.notify()
            if previous and previous.role is Role.POPUP:
                previous.close()
            self.notify()

    def hide(self, window: Window) -> None:
        self.screen.remove(window.layer.number)
        self.by_layer.pop(window.layer.number, None)
        window.layer.number, self.changed = 0, True
        self.dispatcher.cancel_capture(window)
        if window is self.active:
            self.activate(self.dispatcher.guard.call(self.policy.next_active))
        self.notify()

    def close(self, window: Window) -> None:
        del self.windows[window]
        self.hide(window)
        self.dispatcher.detach(window)

    def top(self) -> Window | None:
        """The highest ordinary window on the screen."""
        return next(
            (w for w in reversed(self.windows) if w.visible and w.role is Role.NORMAL), None
        )

    def notify(self) -> None:
        for observer in self.observers:
            observer()
