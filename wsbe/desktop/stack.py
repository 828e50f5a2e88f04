"""Which windows there are, in what order, and which of them is active."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, cast

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.kernel.screen import Screen
from wsbe.ui.dispatcher import Dispatcher
from wsbe.ui.guard import Guard
from wsbe.ui.listener import Listener

if TYPE_CHECKING:
    from wsbe.desktop.window import Window

MAX_WINDOWS = 50_000


class Level(IntEnum):
    """Whatever is raised, each of these stays above the ones before it."""

    WALLPAPER = 0
    WINDOW = 1
    PANEL = 2
    MENU = 3
    CURSOR = 4


class WindowStack:
    """What windows share: the screen, the dispatcher, and the work that waits for a frame."""

    def __init__(self, screen: Screen, bounds: Rect, guard: Guard) -> None:
        self.screen = screen
        self.work_area = bounds
        self.dispatcher = Dispatcher(self.pick, self._raise_pressed, guard)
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
        return self._owners[hit & 0xFFFF] or self.by_layer.get(hit >> 16)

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
        self.windows[window] = None

    def bring_forward(self, window: Window) -> None:
        del self.windows[window]
        self.windows[window] = None
        self.changed = True
        if window.level != Level.PANEL:
            self.activate(window)

    def activate(self, window: Window | None) -> None:
        previous, self.active = self.active, window
        if window is not previous:
            self.dispatcher.focus.enter(window)
            if previous:
                previous.activation_changed()
            if window:
                window.activation_changed()
            self.notify()

    def withdraw(self, window: Window) -> None:
        """Pass the keys on from a window that has left the screen."""
        self.changed = True
        if window is self.active:
            others = (w for w in reversed(self.windows) if w.visible and w.level == Level.WINDOW)
            self.activate(next(others, None))
        self.notify()

    def notify(self) -> None:
        for observer in self.observers:
            observer()

    def _raise_pressed(self, pressed: Listener | None) -> None:
        if window := self.window_of(pressed):
            window.raise_()
        else:
            self.activate(None)

    @staticmethod
    def window_of(listener: Listener | None) -> Window | None:
        return cast("Window", listener.root) if listener else None
