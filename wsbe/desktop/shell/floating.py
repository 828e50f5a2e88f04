"""The default policy: windows overlap, and the mouse raises, drags, resizes and snaps them."""

from functools import partial

from fakeos.mouse import Button
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.policy import Policy
from wsbe.desktop.roles import MODAL, NORMAL, PANEL, POPUP
from wsbe.desktop.shell.grabs import MoveGrab, ResizeGrab, Slide
from wsbe.desktop.window import Window
from wsbe.ui.dispatcher import HOLDING_BUTTONS
from wsbe.ui.events import Click, DoubleClick, KeyEvent, Modifier, MouseDown
from wsbe.ui.frame import EDGE_CURSORS, FramePart, Part
from wsbe.ui.listener import Listener


class Floating(Policy):
    """Windows lie where they are put, and the one that was pressed last is on top."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__(desktop)
        self._switcher = switcher = Switcher(desktop)
        # Ctrl does as well as Alt, because the host's own window manager often keeps Alt+Tab.
        for held in ("alt", "ctrl", "ctrl+alt"):
            self.bindings[f"{held}+tab"] = partial(switcher.step, 1)
            self.bindings[f"{held}+shift+tab"] = partial(switcher.step, -1)

    def pressed(self, target: Listener | None, event: MouseDown) -> bool:
        """Raise the window, and start a drag if the press is on its title or an edge."""
        desktop = self.desktop
        window = desktop.window_of(target)
        # A further button in the middle of a drag changes nothing about who is on top.
        if event.button in HOLDING_BUTTONS and not desktop.input.holding:
            if window is None:
                desktop.deactivate()
            elif window.role is POPUP or (window.role is PANEL and _wants_keys(target)):
                window.activate()
            else:
                window.raise_()
        if isinstance(target, FramePart) and window and event.button is Button.LEFT:
            if target.part is Part.TITLE:
                self.start_move(window)
            elif target.part in EDGE_CURSORS:
                self.start_resize(window, target.part)
        # The press goes on, so that the one click both raises a window and works its button.
        return False

    def ignored(self, window: Window, event: MouseDown) -> None:
        """A window with no title bar is carried by any spot that has no other use."""
        movable = window.role in (NORMAL, MODAL)
        if movable and window.frame is None and event.button in HOLDING_BUTTONS:
            self.desktop.input.start_grab(Slide(window, event.x, event.y))

    def clicked(self, target: FramePart, event: Click | DoubleClick) -> None:
        """Work the frame's buttons. They act on the release, so that the user can back out."""
        window = self.desktop.window_of(target)
        if window and event.button is Button.LEFT:
            match event, target.part:
                case (Click(), Part.MAXIMIZE) | (DoubleClick(), Part.TITLE) if (
                    window.role is NORMAL and window.resizable
                ):
                    window.toggle_maximized()
                case Click(), Part.MINIMIZE:
                    window.minimize()
                case Click(), Part.CLOSE:
                    window.on_close_request()

    def key(self, event: KeyEvent) -> bool | None:
        """Run the bindings. A round of Alt+Tab lasts for as long as the modifier is held."""
        if not event.modifiers & (Modifier.ALT | Modifier.CTRL):
            self._switcher.end_round()
        return super().key(event)

    def start_move(self, window: Window) -> None:
        """Have a window follow the pointer until the button is let go, and snap at the edges."""
        self.desktop.input.start_grab(MoveGrab(self.desktop, window))

    def start_resize(self, window: Window, edges: Part) -> None:
        """Have one edge of a window, or two, follow the pointer until the button is let go."""
        if window.resizable:
            self.desktop.input.start_grab(ResizeGrab(self.desktop, window, edges))


def _wants_keys(target: Listener | None) -> bool:
    """A panel leaves the keys where they are, unless the press is on the likes of a text field."""
    return target is not None and any(e.focusable and e.focus_on_press for e in target.lineage())


class Switcher:
    """Alt+Tab. Each step shows the next window in the order of use. Only the last stays raised."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self.end_round()

    def end_round(self) -> None:
        self._round: list[Window] = []
        """From top to bottom, as they lay when the round began."""
        self._was_minimized: Window | None = None

    def step(self, direction: int) -> None:
        desktop, active = self._desktop, self._desktop.active_window
        self._round = [w for w in self._round or desktop.windows[::-1] if not w.closed]
        if not self._round:
            return
        place = self._round.index(active) if active in self._round else None
        window = self._round[0 if place is None else (place + direction) % len(self._round)]
        # The window that the last step showed goes back under those that were above it.
        for above in reversed(self._round[: place or 0]):
            desktop.stack.restack(above, to_top=True)
        passed, self._was_minimized = self._was_minimized, None if window.visible else window
        window.raise_()
        if passed and passed is not window:
            passed.minimize()
