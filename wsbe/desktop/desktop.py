"""The Desktop: windows, the cursor and the input that reaches them."""

from collections.abc import Callable
from typing import Any

from fakeos.clock import Clock
from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import NOWHERE, Rect
from wsbe.base.arguments import as_rect, whole
from wsbe.desktop.aim import aim_at
from wsbe.desktop.input_manager import InputManager
from wsbe.desktop.outline import Silhouette
from wsbe.desktop.policy import Policy
from wsbe.desktop.roles import Role
from wsbe.desktop.stack import WindowStack
from wsbe.desktop.timers import Timers
from wsbe.desktop.window import Window
from wsbe.desktop.window_layer import Level
from wsbe.kernel.screen import Look, Screen
from wsbe.ui import cursors, shapes
from wsbe.ui.color import premultiplied
from wsbe.ui.cursors import Cursor
from wsbe.ui.frame import Frame, new_frame
from wsbe.ui.guard import Guard
from wsbe.ui.listener import Listener
from wsbe.ui.pictures import Pixels
from wsbe.ui.theme import Theme
from wsbe.ui.wallpaper import Fit, Wallpaper

LISTED = (Role.NORMAL, Role.MODAL)
"""The roles that `Desktop.windows` lists, and that have a frame by default."""
SETTLING_ROUNDS = range(8)
"""Hover handlers may change what is hovered, for ever. A frame goes ahead after these."""


class Desktop:
    """What a scene's `build` is given, and `Simulator.desktop`. Points are in screen space."""

    def __init__(
        self,
        framebuffer: Framebuffer,
        clock: Clock,
        pointer: tuple[int, int],
        theme: Theme,
        policy: Callable[["Desktop"], Policy],
        standard_frame: Callable[[Theme], Frame],
    ) -> None:
        self.bounds = framebuffer.mode.bounds
        self.width, self.height = self.bounds[2:]
        self.guard = Guard()
        self.timers = Timers(clock)
        self.screen = Screen(framebuffer, theme.DESKTOP)
        self.stack = WindowStack(self.screen, self.bounds, self.guard, theme)
        self._dispatcher = self.stack.dispatcher
        self._dispatcher.x, self._dispatcher.y = pointer
        self.lock = self._dispatcher.lock
        """Every call takes it. Hold it to make several calls with no frame between them."""
        self.input = InputManager(clock, self.bounds, self.stack)
        self.cursor: Cursor = cursors.ARROW
        """The cursor wherever an element has none of its own."""
        self._standard_frame = standard_frame
        self._cursor_asked: Cursor | None = None
        self._hot_spot = (0, 0)
        self.cursor_layer = self.screen.add(Look(NOWHERE, level=Level.CURSOR))
        self._wallpaper_layer = 0
        self.background: int | None = None
        """The colour that `set_background` was given, if it has been called."""
        self.wallpaper: Wallpaper | None = None
        self.stack.policy = policy(self)

    @property
    def policy(self) -> Policy:
        """Decides what opening, pressing, a key and closing do. It may be replaced at any time."""
        return self.stack.policy

    @policy.setter
    def policy(self, policy: Policy) -> None:
        if not isinstance(policy, Policy) or policy.desktop is not self:
            raise InputError(
                f"{policy!r}: make a wsbe.Policy for this desktop, as in Mine(desktop)"
            )
        with self.lock:
            self._dispatcher.end_grab(dropped=False)
            self.stack.policy = policy
            policy.arrange()

    @property
    def theme(self) -> Theme:
        """Its look. Setting it gives every window a new frame, and lays its elements out again."""
        return self._dispatcher.theme

    @theme.setter
    def theme(self, theme: Theme) -> None:
        if not isinstance(theme, Theme):
            raise InputError(f"{theme!r}: must be a wsbe.Theme, such as wsbe.load_theme gives")
        self.make_frame(theme)  # If its frame cannot be made, the old theme stays.
        with self.lock:
            self._dispatcher.theme, self._cursor_asked = theme, None
            if self.background is None:
                self.screen.set_background(premultiplied(theme.DESKTOP))
            for window in list(self.stack.windows):
                window.apply_theme(theme)
                window.change_frame()

    def make_frame(self, theme: Theme | None = None) -> Frame:
        """A frame such as a new window gets. Its `border` tells how large that will be."""
        theme = theme or self.theme
        return new_frame(theme.frame or self._standard_frame, theme)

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
        owner: Window | None = None,
        alpha: bool = False,
        radius: int | None = None,
        frame: Callable[[Theme], Frame] | None = None,
        resizable: bool = True,
        behind: bool = False,
    ) -> Window:
        """Open a window on top of the others of its role. The rectangle is its outer frame.

        A normal or modal window has a frame, the theme's or `frame`, unless it has a `shape`: a
        (height, width) array of bool or of uint8 coverage. `color` is its background. A popup
        closes with its `owner`. With `alpha`, the top byte of each of its `pixels` counts.
        If it is not `resizable`, the user can neither drag its edges nor snap or maximise it.
        With `behind`, it opens under the others of its role, and does not take the keys.
        """
        rect, kind = as_rect((x, y, width, height)), Role(role)
        if decorated is None:
            decorated = frame is not None or (shape is None and kind in LISTED)
        if shape is not None:
            shape = shapes.as_coverage(shape)
            if decorated or shape.shape != (rect.height, rect.width):
                raise InputError(f"this shape needs an undecorated window of {shape.shape[::-1]}")
        if owner is not None and owner not in self.stack.windows:
            raise InputError(f"owner {owner!r}: must be an open window of this desktop")
        return Window(
            self,
            rect,
            str(title),
            color,
            role=kind,
            owner=owner,
            make_frame=(frame or self.make_frame) if decorated else None,
            silhouette=Silhouette(shape, shadow, None if radius is None else max(0, whole(radius))),
            opacity=opacity,
            alpha=bool(alpha),
            resizable=bool(resizable),
            behind=bool(behind),
        )

    @property
    def windows(self) -> list[Window]:
        """The normal windows and then the dialogs, from bottom to top, minimised ones too."""
        with self.lock:
            return [w for role in LISTED for w in self.stack.windows if w.role is role]

    @property
    def popups(self) -> list[Window]:
        """The open popups, from bottom to top."""
        return list(self.stack.shown[Role.POPUP])

    @property
    def modal(self) -> Window | None:
        """The dialog that keeps input from all other windows, if one is open."""
        return self.stack.top(Role.MODAL)

    @property
    def active_window(self) -> Window | None:
        """The window that has the keys, if any."""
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
        x, y = whole(x), whole(y)
        with self.lock:
            self.settle()
            return self.stack.pick(x, y) if 0 <= x < self.width and 0 <= y < self.height else None

    def point_on(self, element: Listener) -> tuple[int, int]:
        """A pixel of the screen where the mouse hits an element, as near its middle as can be."""
        with self.lock:
            self.settle()
            return aim_at(element, self.stack)

    def window_at(self, x: int, y: int) -> Window | None:
        """The window that takes input at a pixel, or None."""
        return self.window_of(self.element_at(x, y))

    @staticmethod
    def window_of(element: Listener | None) -> Window | None:
        """The window that an element, or a 3D node, is in."""
        return None if element is None else element.root  # type: ignore[return-value]

    def deactivate(self) -> None:
        """Take the keys from the active window, unless that is a modal dialog."""
        with self.lock:
            self.stack.activate(None)

    def set_background(
        self, color: int, wallpaper: Pixels | None = None, fit: str = "corner"
    ) -> None:
        """Set the colour behind all windows, and any picture, which is copied.

        `fit` is "corner" or "center" to show it as it is, "tile", or "scale" to cover the screen.
        """
        value, how = premultiplied(color), Fit(fit)
        fitted = None if wallpaper is None else Wallpaper.of(wallpaper, how, color, self.bounds)
        with self.lock:
            self.screen.set_background(value)
            self.screen.remove(self._wallpaper_layer)
            self._wallpaper_layer, self.background, self.wallpaper = 0, color, fitted
            if fitted:
                picture, area = fitted.on(self.bounds)
                look = Look(area, 0, picture, picture.bounds, level=Level.WALLPAPER)
                self._wallpaper_layer = self.screen.add(look)

    def repaint(self) -> None:
        """Have the next frame drawn from scratch: every element, then every pixel."""
        with self.lock:
            for window in self.stack.windows:
                window.invalidate()
            self.screen.damage(self.bounds)

    # The rest is for the system that runs it, which holds the lock meanwhile.

    def settle(self) -> None:
        """Bring pictures, hover and the cursor up to date, and report what handlers raised."""
        stack, dispatcher = self.stack, self._dispatcher
        if stack.changed or stack.unpainted:
            self.follow_changes(paint=True)
        under = dispatcher.hovered if dispatcher.captured is None else dispatcher.captured
        cursor = None if under is None else under.cursor
        if dispatcher.grab is not None:
            cursor = dispatcher.grab.cursor or cursor
        if cursor is None:
            cursor = self.cursor
        if cursor is not self._cursor_asked:
            self._cursor_asked = cursor
            self.guard.call(self._show_cursor, cursor)
        hot_x, hot_y = self._hot_spot
        self.screen.move(self.cursor_layer, dispatcher.x - hot_x, dispatcher.y - hot_y)
        if self.guard.errors:
            self.guard.report()

    def follow_changes(self, paint: bool) -> None:
        """Bring the hover up to date. Without `paint`, only a window under the pointer is."""
        stack = self.stack
        for _ in SETTLING_ROUNDS:
            if paint and stack.unpainted:
                stack.flush()
            stack.changed = False
            self._dispatcher.refresh_hover()
            if not (stack.changed or (paint and stack.unpainted)):
                return
        stack.flush()

    def _show_cursor(self, asked: Cursor) -> None:
        if not isinstance(asked, Cursor):
            raise InputError(f"cursor {asked!r}: must be one of wsbe.cursors, or a wsbe.Cursor")
        cursor = self.theme.cursors.get(asked, asked)
        area = cursor.picture.bounds.moved(*self.input.pointer)
        self.screen.change(self.cursor_layer, Look(area, picture=cursor.picture))
        self._hot_spot = cursor.hot_spot
