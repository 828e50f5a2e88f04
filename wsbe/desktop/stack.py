"""Which windows there are, in what order, and which of them may have input."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.desktop.policy import Policy
from wsbe.desktop.roles import MODAL, NORMAL, PANEL, POPUP, Role
from wsbe.kernel import drag
from wsbe.kernel.screen import Screen
from wsbe.ui.dispatcher import Dispatcher
from wsbe.ui.guard import Guard
from wsbe.ui.listener import Listener
from wsbe.ui.theme import Theme

if TYPE_CHECKING:
    from wsbe.desktop.window import Window

MAX_WINDOWS = 50_000


class WindowStack:
    """What windows share. It holds the rules of the roles, so that they hold under any policy."""

    policy: Policy

    def __init__(self, screen: Screen, bounds: Rect, guard: Guard, theme: Theme) -> None:
        self.screen = screen
        self.work_area = self._bounds = bounds
        self.dispatcher = Dispatcher(self.pick, guard, theme)
        self.windows: OrderedDict[Window, None] = OrderedDict()
        """All that are open. Those of one role are in order from bottom to top."""
        self.shown: dict[Role, OrderedDict[Window, None]] = {role: OrderedDict() for role in Role}
        """The ones that are on the screen, in the same order."""
        self.popups = self.shown[POPUP]
        self.by_layer: dict[int, Window] = {}
        self.active: Window | None = None
        self.observers: list[Callable[[], None]] = []
        """Called when a window comes, goes, is activated or is renamed."""
        self.changed = False
        """Whether something else may lie under the pointer now."""
        self.unpainted: dict[Window, None] = {}
        self.resized: dict[Window, None] = {}
        """The windows whose layers do not have their new size yet."""
        self._guard = guard
        self._panels: list[Window] = []
        self._opening_behind: set[Window] = set()
        self._owners = self.dispatcher.indexes.owners

    def pick(self, x: int, y: int) -> Listener | None:
        """The one hit test: the index buffer names a window, and its stencil an element."""
        if self.resized:
            self.fit_resized()
        hit = self.screen.hit(x, y)
        if self.unpainted and (window := self.by_layer.get(hit >> 16)) in self.unpainted:
            del self.unpainted[window]
            window.flush()
            hit = self.screen.hit(x, y)
        element = self._owners[hit & 0xFFFF]
        return self.by_layer.get(hit >> 16) if element is None else element

    def repaint_later(self, window: Window) -> None:
        self.unpainted[window] = None
        self.changed = True

    def fit_resized(self) -> None:
        windows, self.resized = self.resized, {}
        for window in windows:
            window.fit_to_size()

    def flush(self) -> None:
        if self.resized:
            self.fit_resized()
        windows, self.unpainted = self.unpainted, {}
        for window in windows:
            window.flush()

    def top(self, role: Role = NORMAL) -> Window | None:
        """The highest window of a role on the screen."""
        return next(reversed(self.shown[role]), None)

    def is_blocked(self, window: Listener | None) -> bool:
        """Whether a modal dialog keeps input from a window, or from the background."""
        modal = self.top(MODAL)
        for popup in reversed(self.popups):
            if window is popup:
                window = popup.owner or popup.opened_from
        return modal is not None and window is not modal

    def open(self, window: Window, behind: bool) -> None:
        if len(self.windows) >= MAX_WINDOWS:
            raise InputError(f"a desktop holds at most {MAX_WINDOWS:,} windows")
        self.dispatcher.attach(window)
        self.windows[window] = None
        if window.role is PANEL:
            self._panels.append(window)
        self._show(window)
        if behind:
            self.restack(window, to_top=False)
            self._opening_behind.add(window)
        self._guard.call(self.policy.opened, window)
        self._came_or_went(window)
        self._opening_behind.discard(window)

    def raise_(self, window: Window) -> None:
        was_hidden = not window.layer.number
        if was_hidden:
            self._show(window)
        self.restack(window, to_top=True)
        if window.role is not PANEL:
            self.activate(window)
        if was_hidden:
            self._came_or_went(window)

    def restack(self, window: Window, to_top: bool) -> None:
        """Put a window above or below the others of its role, and change nothing else."""
        self.windows.move_to_end(window, to_top)
        if number := window.layer.number:
            self.shown[window.role].move_to_end(window, to_top)
            (self.screen.raise_ if to_top else self.screen.lower)(number)
            self.changed = True
            if window.role is MODAL:
                self._follow_modals()

    def activate(self, window: Window | None) -> None:
        if window in self._opening_behind:
            return
        if self.dispatcher.is_blocked and self.is_blocked(window):
            if window is not None and window.role is NORMAL:
                # It has to wait, and gets the keys when the lowest dialog closes.
                next(iter(self.shown[MODAL])).opened_from = window
            keeps_keys = self.active and self.active.visible and not self.is_blocked(self.active)
            window = self.active if keeps_keys else self.top(MODAL)
        previous, self.active = self.active, window
        if window is previous:
            return
        self.dispatcher.focus.enter(window)
        for affected in (previous, window):
            while affected is not None:  # A window looks active while a popup of its own is.
                if affected.frame is not None or affected.observers:
                    affected.notify()
                affected = affected.owner
        if self.popups and (window is None or window.role is not POPUP):
            for popup in reversed(list(self.popups)):
                popup.close()
        if self.observers:
            self.notify()

    def dismiss(self, popups: list[Window], pressed: Listener | None) -> None:
        """Close popups from the top down, as far as the one that a press belongs to."""
        pressed_in = list(pressed.lineage()) if pressed else []
        for popup in reversed(popups):
            if popup in pressed_in or popup.anchor in pressed_in:
                return
            popup.close()

    def hide(self, window: Window) -> None:
        if not window.visible:
            return
        del self.by_layer[window.layer.number], self.shown[window.role][window]
        window.layer.hide()
        self.changed = True
        self.dispatcher.cancel_capture(window)
        for popup in [popup for popup in self.popups if popup.owner is window]:
            popup.close()
        if window.role is MODAL:
            self._follow_modals()
        if window is self.active:
            successor = self._guard.call(self.policy.next_active, window)
            self.activate(successor if successor and successor.visible else None)
        if not window.closed:
            self._came_or_went(window)

    def close(self, window: Window) -> None:
        del self.windows[window]
        self.hide(window)
        self.dispatcher.detach(window)
        if window.role is PANEL:
            self._panels.remove(window)
        self._guard.call(self.policy.closed, window)
        self._came_or_went(window)
        self.resized.pop(window, None)
        self.unpainted.pop(window, None)  # The next frame may be long in coming.

    def follow_panels(self) -> None:
        """Work the work area out again, and fit the windows to it."""
        panels = [panel.rect for panel in self._panels if panel.visible]
        area = reduce(drag.beside_panel, panels, self._bounds)
        if area != self.work_area:
            self.work_area = area
            for window in [window for window in self.windows if window.snapped]:
                window.snap(window.snapped)
            self._guard.call(self.policy.arrange)

    def notify(self) -> None:
        for observer in self.observers:
            observer()

    def _show(self, window: Window) -> None:
        window.layer.show(window.rect, window.color)
        self.by_layer[window.layer.number] = window
        self.shown[window.role][window] = None
        self.changed = True
        if window.role in (POPUP, MODAL):
            window.opened_from = self.active
        if window.role is MODAL:
            self._follow_modals()

    def _follow_modals(self) -> None:
        modal = self.top(MODAL)
        self.dispatcher.set_barrier(self.is_blocked if modal else None)
        if modal:
            self.activate(self.active)  # This passes the keys on, if that window is now blocked.

    def _came_or_went(self, window: Window) -> None:
        """A window has come onto the screen or left it."""
        if window.role is PANEL:
            self.follow_panels()
        elif window.role is NORMAL:
            self._guard.call(self.policy.arrange)
        self.notify()
