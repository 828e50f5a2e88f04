"""The three drags of a floating window.

Each step is worked out from where the window and the pointer were at the press, so nothing drifts.
"""

from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.roles import Role
from wsbe.desktop.window import Window
from wsbe.desktop.window_layer import Level
from wsbe.kernel import drag
from wsbe.kernel.drag import Snap
from wsbe.kernel.screen import Look
from wsbe.ui import cursors
from wsbe.ui.color import premultiplied
from wsbe.ui.dispatcher import Grab
from wsbe.ui.frame import Frame, Part

TEAR_OFF = 8
"""How far a snapped window must be dragged to come loose."""


class WindowGrab(Grab):
    """Remembers the press: where the pointer and the window were, and how far that may go."""

    window: Window

    def __init__(self, desktop: Desktop, window: Window) -> None:
        self.desktop, self.window, self.start = desktop, window, window.rect
        self.x, self.y = desktop.input.pointer
        held = desktop.input.buttons
        self.buttons = Button.LEFT if Button.LEFT in held else held
        self.frame = frame = window.frame or Frame(desktop.theme)
        self.reach = drag.reach_of(desktop.work_area, frame.border.top, frame.buttons_width)


class Slide(Grab):
    """Carries a window by any button, and past any edge of the screen."""

    window: Window
    buttons = MAIN_BUTTONS

    def __init__(self, window: Window, x: int, y: int) -> None:
        left, top = window.origin
        self.window, self._dx, self._dy = window, left - x, top - y

    def move(self, x: int, y: int) -> None:
        self.window.slide(x + self._dx, y + self._dy)


class ResizeGrab(WindowGrab):
    """Drags one edge of a window, or the two of a corner."""

    def __init__(self, desktop: Desktop, window: Window, edges: Part) -> None:
        super().__init__(desktop, window)
        self.edges, self.minimum = edges, window.smallest_size()

    def move(self, x: int, y: int) -> None:
        dx, dy, minimum = x - self.x, y - self.y, self.minimum
        self.window.place(drag.resized(self.start, dx, dy, self.edges.value, minimum, self.reach))


class MoveGrab(WindowGrab):
    """Drags a window with its title bar kept in reach, and snaps it at the screen's edges."""

    _target: Snap | None = None
    _preview_layer = 0

    def move(self, x: int, y: int) -> None:
        window, dx, dy = self.window, x - self.x, y - self.y
        if window.snapped:
            if max(abs(dx), abs(dy)) < TEAR_OFF:
                return
            buttons = self.frame.buttons_width
            self.start = drag.torn_off(window.rect, window.loose_rect, self.x, buttons)
        rect = drag.moved(self.start, dx, dy, self.reach)
        window.place(rect)
        self.cursor = None if rect == self.start else cursors.MOVE
        target = Snap.at(x, y, self.desktop.work_area)
        if target is not self._target and window.role is Role.NORMAL and window.resizable:
            self._preview(target)

    def end(self, dropped: bool) -> None:
        if dropped and self._target:
            self.window.snap(self._target)
            self.window.loose_rect = self.start  # It comes loose where the drag began.
        self._preview(None)

    def _preview(self, target: Snap | None) -> None:
        """Show where the window would snap to, just behind it."""
        screen = self.desktop.screen
        screen.remove(self._preview_layer)
        self._target, self._preview_layer = target, 0
        if target:
            area = target.rect(self.desktop.work_area, self.window.smallest_size()[0])
            tint = premultiplied(self.desktop.theme.ON_ACCENT, 0.25)
            self._preview_layer = screen.add(Look(area, tint, level=Level.NORMAL))
            screen.raise_(self.window.layer.number)
