"""Sends each event to whichever listener's index lies under the pointer."""

import threading
from collections.abc import Callable

from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS
from wsbe.kernel.editor import Clipboard
from wsbe.ui.cursors import Cursor
from wsbe.ui.events import (
    BUTTON_SETS,
    Click,
    DoubleClick,
    KeyDown,
    KeyEvent,
    Modifier,
    MouseDown,
    MouseEvent,
    MouseMove,
    MouseOut,
    MouseOver,
    MouseUp,
    Wheel,
)
from wsbe.ui.focus import KeyFocus
from wsbe.ui.guard import Guard
from wsbe.ui.indexes import Indexes
from wsbe.ui.listener import Listener
from wsbe.ui.theme import Theme

HOLDING_BUTTONS = frozenset(Button(MAIN_BUTTONS))
"""A press of one of these makes the listener under the pointer keep the mouse."""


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


class Dispatcher:
    """Hover, capture and focus. `pick` says what is at a point."""

    def __init__(
        self, pick: Callable[[int, int], Listener | None], guard: Guard, theme: Theme
    ) -> None:
        self.theme = theme
        self.lock = threading.RLock()
        """Held by whoever changes or paints the desktop, so that several threads may use it."""
        self.is_blocked: Callable[[Listener | None], bool] | None = None
        """While a modal dialog is open: says whether it keeps input from a window."""
        self.indexes = Indexes()
        self.focus = KeyFocus()
        self.clipboard = Clipboard()
        self.hovered: Listener | None = None
        self.captured: Listener | None = None
        self.x = self.y = self.buttons = 0
        self.modifiers = Modifier.NONE
        """The pointer, in screen space, and what is held. The manager sets them."""
        self.grab: Grab | None = None
        self.holding = False
        """Whether one of the holding buttons is down, on a listener or on nothing."""
        self.guard = guard
        self._pick = pick
        self._hover_paused = 0
        self._pressed_on: dict[Button, Listener | None] = {}
        """What was hovered at the press, for each held button whose press was delivered."""
        self._last_clicked: Listener | None = None

    def attach(self, top: Listener) -> None:
        listeners = list(top.walk())
        self.indexes.lend([listener for listener in listeners if listener.needs_index])
        for listener in listeners:
            listener.dispatcher = self
        top.apply_theme(self.theme)

    def detach(self, top: Listener) -> None:
        if self.hovered and top in self.hovered.lineage():
            self._hover_paused += 1  # It can still be picked, but must not be hovered again.
            self._hover(None)
            self._hover_paused -= 1
        self.withdraw(top)
        leaving = [listener for listener in top.walk() if listener.dispatcher]
        for listener in leaving:
            self.indexes.take_back(listener)
            listener.dispatcher = None
        for listener in leaving:
            self.guard.call(listener.detached)

    def withdraw(self, top: Listener) -> None:
        """Take the mouse and the keys from a tree."""
        self.cancel_capture(top)
        self.focus.forget(top.root, set(top.walk()))
        if self._last_clicked and top in self._last_clicked.lineage():
            self._last_clicked = None

    def set_barrier(self, is_blocked: Callable[[Listener | None], bool] | None) -> None:
        """Keep input from some windows from now on, even in the middle of a drag."""
        self.is_blocked = is_blocked
        if is_blocked and self.captured and is_blocked(self.captured.root):
            self.captured = None
        if is_blocked and self.grab and is_blocked(self.grab.window):
            self.end_grab(dropped=False)

    def cancel_capture(self, top: Listener) -> None:
        """Take the mouse from a tree. Nothing else gets the rest of its drag."""
        grabbed = self.grab and self.grab.window is top
        if grabbed or (self.captured and top in self.captured.lineage()):
            self.captured = None
            self.end_grab(dropped=False)

    def end_grab(self, dropped: bool) -> None:
        grab, self.grab = self.grab, None
        if grab is not None:
            self.guard.call(grab.end, dropped)

    def refresh_hover(self) -> None:
        """Look under the pointer again. While the mouse is held, only its holder can be hovered."""
        under = self._pick(self.x, self.y)
        if under is not None and (self.is_blocked is not None or not under.usable):
            under = self._receiver(under)
        if self.holding and under is not self.captured:
            under = None
        if under is not self.hovered and not self._hover_paused:
            self._hover(under)

    def move(self) -> None:
        if self.holding:
            taken = self._send(self.captured, MouseMove)
            if self.grab and not taken and self.buttons & MAIN_BUTTONS:
                # What is dragged either stays under the pointer, or asks for a hit test itself.
                try:  # `guard.call` would slow the drag of a plain window by up to a tenth.
                    self.grab.move(self.x, self.y)
                except Exception as error:
                    self.guard.hold(error)
            else:
                self.refresh_hover()  # This comes last, as the handler may move its element.
        else:
            self.refresh_hover()
            if self.hovered is not None:
                self._send(self.hovered, MouseMove)

    def press(self, button: Button, kept: bool) -> bool:
        """Deliver a press, unless the policy has kept it. Returns whether anyone took it."""
        if button in HOLDING_BUTTONS and not self.holding:
            self.holding, self.captured = True, None if kept else self.hovered
            if self.captured is not None:
                self.focus.follow_press(self.captured)
        if kept:
            return True
        self._pressed_on[button] = self.hovered
        return self._send(self.target(), MouseDown, (button,))

    def release(
        self,
        button: Button,
        click: bool,
        double: bool,
        before_click: Callable[[Listener, type[Click | DoubleClick], Button], None],
    ) -> None:
        if self.grab and not self.buttons & int(self.grab.buttons):
            self.end_grab(dropped=True)
        if button in self._pressed_on:
            self._send(self.target(), MouseUp, (button,))
        clicked = self._pressed_on.pop(button, None)
        if click and clicked is not None and clicked is self.hovered:
            double, self._last_clicked = double and clicked is self._last_clicked, clicked
            for kind in (Click, DoubleClick) if double else (Click,):
                # The last handler may have disabled it, or opened a dialog.
                if (clicked.usable and not self.is_blocked) or self._receiver(clicked) is clicked:
                    before_click(clicked, kind, button)
                    self._send(clicked, kind, (button,))

    def let_go(self) -> None:
        """End the capture, once a packet's buttons have been sent, if none is held any more."""
        if self.holding and not self.buttons & MAIN_BUTTONS:
            self.holding, self.captured = False, None
            if self.hovered is None:  # Nothing else could be hovered while the mouse was held.
                self.refresh_hover()

    def wheel(self, notches: int, sideways: int) -> None:
        self.refresh_hover()
        self._send(self.target(), Wheel, (notches, sideways))

    def key(self, event: KeyEvent) -> bool:
        """Deliver a key, and return whether anyone took it."""
        down, focused = isinstance(event, KeyDown), self.focus.listener
        tab = event.key == "tab" and not event.modifiers & ~Modifier.SHIFT
        if down and tab and not (focused and focused.takes_tab):
            self.focus.step(backward=bool(event.modifiers))
            return True
        if focused is None:
            self.refresh_hover()
        receiver = focused or self.hovered
        for listener in receiver.lineage() if receiver else ():
            handler = getattr(listener, "on_key_down" if down else "on_key_up", None)
            if handler and self.guard.call(handler, event) is not False:
                return True
        return False

    def target(self) -> Listener | None:
        """The listener that the buttons and the wheel go to."""
        return self.captured if self.holding else self.hovered

    def _receiver(self, listener: Listener) -> Listener | None:
        """Input for a disabled listener goes to what is around it, and none goes past a dialog."""
        if self.is_blocked and self.is_blocked(listener.root):
            return None
        if listener.usable:
            return listener
        return next((each for each in listener.lineage() if each.usable), None)

    def _hover(self, listener: Listener | None) -> None:
        left, self.hovered = self.hovered, None
        if left is not None:
            self._send(left, MouseOut)
        # The handler may have removed the new listener, or hovered another.
        if listener is not None and listener.dispatcher and self.hovered is None:
            self.hovered = listener
            self._send(listener, MouseOver)

    def _send(
        self, listener: Listener | None, kind: type[MouseEvent], details: tuple[int, ...] = ()
    ) -> bool:
        """Offer an event up the tree. It is made only for a taker, in that taker's own space."""
        if self.is_blocked and listener and kind is not MouseOut and self.is_blocked(listener.root):
            return True
        while listener is not None and listener.dispatcher:
            handler = getattr(listener, kind.handler, None)
            if handler:
                left, top = listener.origin
                event = kind(self.x - left, self.y - top, BUTTON_SETS[self.buttons], *details)
                if self.guard.call(handler, event) is not False:
                    return True
            listener = listener.parent
        return False
