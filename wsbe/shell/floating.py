"""The default policy: windows overlap, and the mouse raises, drags, resizes and snaps them."""

from fakeos.mouse import Button
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.policy import Policy
from wsbe.desktop.stack import Role
from wsbe.desktop.window import Window
from wsbe.input.key_events import KeyEvent
from wsbe.input.mouse_events import Click, DoubleClick, MouseDown
from wsbe.shell.grabs import Move, Resize, Slide
from wsbe.shell.switcher import Switcher
from wsbe.ui.dispatcher import HOLDING_BUTTONS
from wsbe.ui.frame import EDGE_CURSORS, FramePart, Part
from wsbe.ui.listener import Listener


class Floating(Policy):
    """Windows lie where they are put, and the one that was pressed last is on top."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__(desktop)
        self._switcher = Switcher(desktop)

    def pressed(self, target: Listener | None, event: MouseDown) -> bool:
        """Raise the window, and start a drag if the press is on its title or an edge."""
        desktop = self.desktop
        window = desktop.window_of(target)
        # A further button in the middle of a drag changes nothing about who is on top.
        if event.button in HOLDING_BUTTONS and not desktop.input.holding:
            if window:
                window.raise_()
            else:
                desktop.deactivate()
        if window and isinstance(target, FramePart) and event.button is Button.LEFT:
            if target.part is Part.TITLE:
                desktop.input.start_grab(Move(desktop, window))
            elif target.part in EDGE_CURSORS:
                desktop.input.start_grab(Resize(desktop, window, target.part))
        # The press goes on, so that the one click both raises a window and works its button.
        return False

    def ignored(self, window: Window, event: MouseDown) -> None:
        """A window with no title bar is carried by any spot that has no other use."""
        if window.role is Role.NORMAL and not window.frame and event.button in HOLDING_BUTTONS:
            self.desktop.input.start_grab(Slide(self.desktop, window))

    def clicked(self, target: Listener, event: Click | DoubleClick) -> None:
        """Work the frame's buttons. They act on the release, so that the user can back out."""
        window = self.desktop.window_of(target)
        if window and isinstance(target, FramePart) and event.button is Button.LEFT:
            match event, target.part:
                case (Click(), Part.MAXIMIZE) | (DoubleClick(), Part.TITLE):
                    window.toggle_maximized()
                case Click(), Part.MINIMIZE:
                    window.minimize()
                case Click(), Part.CLOSE:
                    window.on_close_request()

    def key(self, event: KeyEvent) -> bool:
        """Alt+Tab switches windows."""
        return self._switcher.handle_key(event)
