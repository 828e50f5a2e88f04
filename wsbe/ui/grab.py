"""A drag that the policy runs."""

from fakeos.mouse import Button
from wsbe.ui.cursors import Cursor
from wsbe.ui.listener import Listener


class Grab:
    """Follows the pointer until `buttons` are let go. A desktop has one at most."""

    window: Listener | None = None
    """What it drags, if anything. It is cancelled if that leaves the screen."""
    buttons: int = Button.LEFT
    cursor: Cursor | None = None
    """The cursor to show meanwhile."""

    def move(self, x: int, y: int) -> None:
        """Called with the pointer, in screen space, after each move that no element takes."""

    def end(self, dropped: bool) -> None:
        """Called once, with `dropped` true if the buttons were let go and false if cancelled."""
