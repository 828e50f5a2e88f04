"""The Desktop: windows, the cursor and the input that reaches them."""

from collections.abc import Callable
from typing import Any, cast

from fakeos.clock import Clock
from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.base.arguments import as_rect, whole
from wsbe.desktop.input_manager import InputManager
from wsbe.desktop.policy import Policy
from wsbe.desktop.stack import Role, WindowStack
from wsbe.desktop.timers import Timers
from wsbe.desktop.window import Window
from wsbe.desktop.window_layer import Level
from wsbe.kernel.screen import Look, Screen
from wsbe.ui import cursors, shapes, theme
from wsbe.ui.color import Pixels, as_picture, premultiplied
from wsbe.ui.cursors import Cursor
from wsbe.ui.frame import Frame
from wsbe.ui.guard import Guard
from wsbe.ui.listener import Listener

MAX_SETTLING_ROUNDS = 8
"""Hover handlers may change what is hovered, for ever. A frame goes ahead after this many."""


class Desktop:
    """What a scene's `build` is given, and `Simulator.desktop`. Points are in screen space."""

    def __init__(
        self,
        framebuffer: Framebuffer,
        clock: Clock,
        pointer: tuple[int, int],
        policy: Callable[["Desktop"], Policy],
        frame: type[Frame],
    ) -> None:
        self.bounds = framebuffer.mode.bounds
        self.width, self.height = self.bounds[2:]
        self.guard = Guard()
        self.timers = Timers(clock)
        self.screen = Screen(framebuffer, theme.DESKTOP)
        self.stack = WindowStack(self.screen, self.bounds, self.guard)
        self._dispatcher = self.stack.dispatcher
        self._dispatcher.x, self._dispatcher.y = pointer
        self._frame, self.frame_border = frame, frame.border
        self.input = InputManager(clock, self.bounds, self.stack)
        self.cursor: Cursor = cursors.ARROW
        """The cursor wherever an element has none of its own."""
        self._cursor_shown: Cursor | None = None
        self._cursor_layer = self.screen.add(Look(Rect(0, 0, 0, 0), level=Level.CURSOR))
        self._wallpaper_layer = 0
        self.stack.policy = policy(self)

    def create_window(
        self,
        x: int,
        y: int,
        width: int,
        height: int,
        color: int | None = None,
        *,
        title: str = "",
        decorated: bool | None = None,
        shape: Any = None,
        shadow: bool | None = None,
        opacity: float = 1.0,
        role: str = "normal",
    ) -> Window:
        """Open a window on top of the others. The rectangle is its outer frame.

        It is decorated unless it has a `shape`, a (height, width) array of bool or of uint8
        coverage. It has a shadow if it is decorated. `color` is its background, as 0xRRGGBB.
        """
        rect, kind = as_rect((x, y, width, height)), Role(role)
        if shape is not None:
            shape = shapes.as_coverage(shape)
            if decorated or shape.shape != (rect.height, rect.width):
                raise InputError(f"this shape needs an undecorated window of {shape.shape[::-1]}")
        if decorated is None:
            decorated = shape is None and kind is Role.NORMAL
        floats = decorated or kind is Role.POPUP
        return Window(
            self.stack,
            rect,
            str(title),
            color,
            role=kind,
            frame=self._frame() if decorated else None,
            shape=shape,
            shadow=floats if shadow is None else shadow,
            radius=self._frame.radius if floats else 0,
            opacity=opacity,
        )

    @property
    def windows(self) -> list[Window]:
        """Bottom to top, minimised ones too; not the taskbar or its menu."""
        return [window for window in self.stack.windows if window.role is Role.NORMAL]

    @property
    def active_window(self) -> Window | None:
        """The window that was last raised, unless the background was pressed since."""
        return self.stack.active

    @property
    def focused(self) -> Listener | None:
        """The element that keys go to."""
        return self._dispatcher.focus.listener

    @property
    def work_area(self) -> Rect:
        """The part of the screen that panels leave to windows."""
        return self.stack.work_area

    def element_at(self, x: int, y: int) -> Listener | None:
        """What takes input at a pixel: an element, a 3D node, the bare window, or None."""
        self.settle()
        x, y = whole(x), whole(y)
        return self.stack.pick(x, y) if 0 <= x < self.width and 0 <= y < self.height else None

    def window_at(self, x: int, y: int) -> Window | None:
        """The window that takes input at a pixel, or None."""
        return self.window_of(self.element_at(x, y))

    @staticmethod
    def window_of(element: Listener | None) -> Window | None:
        """The window that an element, or a 3D node, is in."""
        return None if element is None else cast(Window, element.root)

    def deactivate(self) -> None:
        """Take the keys from the active window."""
        self.stack.activate(None)

    def set_background(self, color: int, wallpaper: Pixels | None = None) -> None:
        """Set the colour behind all windows, and any 2D array of 0xRRGGBB that covers it."""
        self.screen.set_background(premultiplied(color))
        self.screen.remove(self._wallpaper_layer)
        self._wallpaper_layer = 0
        if wallpaper is not None:
            picture = as_picture(wallpaper)
            look = Look(picture.bounds, 0, picture, picture.bounds, level=Level.WALLPAPER)
            self._wallpaper_layer = self.screen.add(look)

    def repaint(self) -> None:
        """Have the next frame drawn from scratch: every element, then every pixel."""
        for window in self.stack.windows:
            window.invalidate()
        self.screen.damage(self.bounds)

    def settle(self) -> None:
        """Bring pictures, hover and the cursor up to date, and report what handlers raised."""
        stack, dispatcher = self.stack, self._dispatcher
        if stack.changed:
            self._follow_changes()
        under = dispatcher.hovered if dispatcher.captured is None else dispatcher.captured
        cursor = (under is not None and under.cursor) or self.cursor
        if dispatcher.grab:
            cursor = dispatcher.grab.cursor or cursor
        if cursor is not self._cursor_shown:
            picture, self._cursor_shown = cursor.picture, cursor
            area = picture.bounds.moved(dispatcher.x, dispatcher.y)
            self.screen.change(self._cursor_layer, Look(area, picture=picture))
        hot_x, hot_y = cursor.hot_spot
        self.screen.move(self._cursor_layer, dispatcher.x - hot_x, dispatcher.y - hot_y)
        if self.guard.errors:
            self.guard.report()

    def _follow_changes(self) -> None:
        for _ in range(MAX_SETTLING_ROUNDS):
            self.stack.changed = False
            self._dispatcher.refresh_hover()
            if not self.stack.changed:
                return
        self.stack.flush()
