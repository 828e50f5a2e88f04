"""Sends each event to whichever listener's index lies under the pointer."""

from collections.abc import Callable

from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS
from wsbe.input.key_events import KeyDown, KeyEvent, Modifier
from wsbe.input.mouse_events import (
    BUTTON_SETS,
    Click,
    DoubleClick,
    MouseDown,
    MouseEvent,
    MouseMove,
    MouseOut,
    MouseOver,
    MouseUp,
    Wheel,
)
from wsbe.ui.focus import Focus
from wsbe.ui.guard import Guard
from wsbe.ui.indexes import Indexes
from wsbe.ui.listener import Listener

HOLDING_BUTTONS = frozenset(Button(MAIN_BUTTONS))
"""Those that make the pressed listener keep the mouse. `in` is much quicker than `&` on a flag."""


class Dispatcher:
    """Hover, capture and focus. `pick` says what is at a point; `on_press` hears of each grab."""

    def __init__(
        self,
        pick: Callable[[int, int], Listener | None],
        on_press: Callable[[Listener | None], None],
        guard: Guard,
    ) -> None:
        self.indexes = Indexes()
        self.focus = Focus()
        self.hovered: Listener | None = None
        self.captured: Listener | None = None
        self.x = self.y = self.buttons = 0
        self.modifiers = Modifier.NONE
        """The pointer, in screen space, and what is held. The manager sets them."""
        self.drag: Callable[[int, int], None] | None = None
        """Until the mouse is let go, this gets the pointer after each move that no one takes."""
        self._pick = pick
        self._on_press = on_press
        self.guard = guard
        self._holding = False
        self._saying_goodbye = 0
        self._pressed_on: dict[Button, Listener | None] = {}
        self._last_clicked: Listener | None = None

    def attach(self, top: Listener) -> None:
        listeners = list(top.walk())
        self.indexes.lend([listener for listener in listeners if listener.needs_index])
        for listener in listeners:
            listener.dispatcher = self

    def detach(self, top: Listener) -> None:
        if self.hovered and top in self.hovered.lineage():
            self._saying_goodbye += 1  # It can still be picked, but must not be hovered again.
            self._hover(None)
            self._saying_goodbye -= 1
        self.cancel_capture(top)
        leaving = [listener for listener in top.walk() if listener.dispatcher]
        self.focus.forget(top.root, set(leaving))
        for listener in leaving:
            self.indexes.take_back(listener)
            listener.dispatcher = None
        for listener in leaving:
            self.guard.call(listener.detached)

    def cancel_capture(self, top: Listener) -> None:
        """Take the mouse from a tree. Nothing else gets the rest of its drag."""
        if self.captured and top in self.captured.lineage():
            self.captured = self.drag = None

    def refresh_hover(self) -> None:
        """Look under the pointer again. While the mouse is held, only its holder can be hovered."""
        under = self._pick(self.x, self.y)
        if self._holding and under is not self.captured:
            under = None
        if under is not self.hovered and not self._saying_goodbye:
            self._hover(under)

    def move(self) -> None:
        if self._holding:
            taken = self._send(self.captured, MouseMove)
            if self.drag and not taken and self.buttons & MAIN_BUTTONS:
                self.drag(self.x, self.y)  # What it drags stays under the pointer, or says so.
            else:
                self.refresh_hover()  # Afterwards, as the handler may follow the pointer too.
        else:
            self.refresh_hover()
            self._send(self.hovered, MouseMove)

    def press(self, button: Button) -> None:
        self.refresh_hover()
        self._pressed_on[button] = self.hovered
        if button in HOLDING_BUTTONS and not self._holding:
            self._holding, self.captured = True, self.hovered
            self._on_press(self.captured)
            if self.captured:
                self.focus.follow_press(self.captured)
        self._send(self._target(), MouseDown, (button,))

    def release(self, button: Button, click: bool, double: bool) -> None:
        self.refresh_hover()
        self._send(self._target(), MouseUp, (button,))
        clicked = self._pressed_on.pop(button)
        if click and clicked and clicked is self.hovered:
            double, self._last_clicked = double and clicked is self._last_clicked, clicked
            self._send(clicked, Click, (button,))
            if double:
                self._send(clicked, DoubleClick, (button,))

    def let_go(self) -> None:
        """End the capture, once a packet's buttons have been sent, if none is held any more."""
        if self._holding and not self.buttons & MAIN_BUTTONS:
            self._holding, self.captured, self.drag = False, None, None
            if not self.hovered:  # Whatever else is under the pointer was kept from being hovered.
                self.refresh_hover()

    def wheel(self, notches: int, sideways: int) -> None:
        self._send(self._target(), Wheel, (notches, sideways))

    def key(self, event: KeyEvent) -> None:
        down, focused = isinstance(event, KeyDown), self.focus.listener
        tab = event.key == "tab" and not event.modifiers & ~Modifier.SHIFT
        if down and tab and not (focused and focused.takes_tab):
            self.focus.step(backward=bool(event.modifiers))
            return
        receiver = focused or self.hovered
        for listener in receiver.lineage() if receiver else ():
            handler = getattr(listener, "on_key_down" if down else "on_key_up", None)
            if handler and self.guard.call(handler, event) is not False:
                return

    def _target(self) -> Listener | None:
        return self.captured if self._holding else self.hovered

    def _hover(self, listener: Listener | None) -> None:
        left, self.hovered = self.hovered, None
        self._send(left, MouseOut)
        if listener and listener.dispatcher and not self.hovered:  # That may have removed it.
            self.hovered = listener
            self._send(listener, MouseOver)

    def _send(
        self, listener: Listener | None, kind: type[MouseEvent], details: tuple[int, ...] = ()
    ) -> bool:
        """Offer an event up the tree. It is made only for a taker, in that taker's own space."""
        while listener and listener.dispatcher:
            handler = getattr(listener, kind.handler, None)
            if handler:
                left, top = listener.origin
                event = kind(self.x - left, self.y - top, BUTTON_SETS[self.buttons], *details)
                if self.guard.call(handler, event) is not False:
                    return True
            listener = listener.parent
        return False
