"""Turns packets and keys into events, for its listeners, then the policy, then the elements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from fakeos.clock import MILLISECOND, SECOND, Clock
from fakeos.geometry import Rect
from fakeos.mouse import Button
from fakeos.report import Report
from wsbe.desktop.roles import MODAL
from wsbe.desktop.stack import WindowStack
from wsbe.ui.dispatcher import HOLDING_BUTTONS, Grab
from wsbe.ui.events import (
    BUTTON_SETS,
    EACH_BUTTON,
    Click,
    DoubleClick,
    KeyDown,
    KeyEvent,
    Modifier,
    MouseDown,
    MouseEvent,
    MouseMove,
    MouseUp,
    Wheel,
)
from wsbe.ui.frame import FramePart
from wsbe.ui.guard import Guard
from wsbe.ui.listener import Listener
from wsbe.ui.widgets.button import Button as PushButton

DOUBLE_CLICK_TIME = 500 * MILLISECOND
CLICK_SLOP = 4
"""How many pixels a hand may slip and still be clicking on one spot."""

Heard = TypeVar("Heard")


class Listeners(Generic[Heard]):
    """Functions that hear every event. One may add, remove or clear them while it is called."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self.current: dict[Callable[[Heard], object], None] = {}

    def add(self, listener: Callable[[Heard], object]) -> None:
        """Have it called from the next event on."""
        self.current[listener] = None

    def remove(self, listener: Callable[[Heard], object]) -> None:
        """Never call it again, not even with the event in hand."""
        self.current.pop(listener, None)

    def clear(self) -> None:
        """Remove them all. Windows and elements still get their input."""
        self.current.clear()

    def notify(self, event: Heard) -> None:
        """Call each with an event."""
        for listener in list(self.current):
            if listener in self.current:
                self._guard.call(listener, event)


@dataclass(slots=True)
class _Press:
    button: Button
    x: int
    y: int
    time: int


class InputManager:
    """Knows where the pointer is and what is held."""

    def __init__(self, clock: Clock, bounds: Rect, stack: WindowStack) -> None:
        self._stack, self._dispatcher = stack, stack.dispatcher
        self._guard = guard = stack.dispatcher.guard
        self.mouse_listeners: Listeners[MouseEvent] = Listeners(guard)
        self.key_listeners: Listeners[KeyEvent] = Listeners(guard)
        self.keys: set[str] = set()
        """The names of the keys that are held."""
        self.press_count = 0
        """How many keys and buttons have been pressed, less repeats."""
        self.latest_key: tuple[KeyDown, float] | None = None
        """The latest of those presses and its time in seconds, unless that was a button's."""
        self._clock = clock
        self._bounds = bounds
        self._width, self._height = self._bounds[2:]
        self._kept_keys: set[str] = set()
        self._pointed_at: Listener | None = None
        self._presses: dict[Button, _Press] = {}
        self._first_click: _Press | None = None

    @property
    def pointer(self) -> tuple[int, int]:
        """Where the pointer is, in screen space."""
        return self._dispatcher.x, self._dispatcher.y

    @property
    def buttons(self) -> Button:
        """The mouse buttons that are held."""
        return BUTTON_SETS[self._dispatcher.buttons]

    @property
    def modifiers(self) -> Modifier:
        """The modifier keys that are held."""
        return self._dispatcher.modifiers

    @property
    def holding(self) -> bool:
        """Whether an earlier press of the left, right or middle button still holds the mouse."""
        return self._dispatcher.holding

    def start_grab(self, grab: Grab) -> None:
        """Have a grab follow the pointer from now on, in place of any other."""
        if self._dispatcher.grab:
            self._dispatcher.end_grab(dropped=False)
        self._dispatcher.grab = grab

    def handle_report(self, report: Report, by_hand: bool = True) -> None:
        """Apply its motion, then its buttons, then its wheel. Only a release by hand clicks."""
        dx, dy, held, wheel, hwheel = report
        dispatcher = self._dispatcher
        held_before = dispatcher.buttons
        dispatcher.buttons = held
        x, y = dispatcher.x + dx, dispatcher.y + dy
        if not (0 <= x < self._width and 0 <= y < self._height):  # Spares most packets a call.
            x, y = self._bounds.nearest(x, y)
        if x != dispatcher.x or y != dispatcher.y:
            dispatcher.x, dispatcher.y = x, y
            if self.mouse_listeners.current:
                self._announce(MouseMove)
            dispatcher.move()
            if dispatcher.hovered is not self._pointed_at and not (
                dispatcher.holding or self._stack.popups
            ):
                self._pointed_at = dispatcher.hovered
                self._guard.call(self._stack.policy.pointed, dispatcher.hovered)
        if held != held_before:
            for button in EACH_BUTTON[held & ~held_before]:
                self._press(button)
            for button in EACH_BUTTON[held_before & ~held]:
                self._release(button, by_hand)
            dispatcher.let_go()
        if wheel or hwheel:
            self._announce(Wheel, wheel, hwheel)
            dispatcher.wheel(wheel, hwheel)

    def handle_key(self, event: KeyEvent) -> None:
        """Pass a key on, unless the policy keeps it."""
        self._dispatcher.modifiers = event.modifiers
        (self.keys.add if isinstance(event, KeyDown) else self.keys.discard)(event.key)
        if isinstance(event, KeyDown) and not event.repeat:
            self.press_count += 1
            self.latest_key = event, self._clock.now / SECOND
        self.key_listeners.notify(event)
        kept = self._guard.call(self._stack.policy.key, event)
        if isinstance(event, KeyDown):
            (self._kept_keys.add if kept else self._kept_keys.discard)(event.key)
        if kept or event.key in self._kept_keys or self._dispatcher.key(event):
            return
        # The key that opened a dialog may still be held, and must not answer it.
        if isinstance(event, KeyDown) and not event.repeat:
            self._guard.call(self._answer_dialog, event.key)

    def _answer_dialog(self, key: str) -> None:
        """Escape does what a dialog's close button does, and Enter presses its primary button."""
        dialog = self._stack.active
        if dialog is None or dialog.role is not MODAL:
            return
        buttons = (each for each in dialog.walk() if isinstance(each, PushButton))
        primary = (button for button in buttons if button.primary and button.usable)
        if key == "escape":
            dialog.on_close_request()
        elif key in ("enter", "kp_enter") and (button := next(primary, None)):
            button.activate()

    def _press(self, button: Button) -> None:
        dispatcher, stack = self._dispatcher, self._stack
        event = MouseDown(dispatcher.x, dispatcher.y, BUTTON_SETS[dispatcher.buttons], button)
        self.press_count += 1
        self.latest_key = None
        self._presses[button] = _Press(button, event.x, event.y, self._clock.now)
        if self.mouse_listeners.current:
            self.mouse_listeners.notify(event)
        if stack.changed or dispatcher.holding:  # Otherwise the last move has seen to it.
            dispatcher.refresh_hover()
        target = dispatcher.target()
        popups = [*stack.popups] if stack.popups else None  # One that this press opens must stay.
        blocked = target is None and dispatcher.is_blocked is not None
        kept = blocked or bool(self._guard.call(stack.policy.pressed, target, event))
        if popups and button in HOLDING_BUTTONS:
            stack.dismiss(popups, target)
            kept = kept or (target is not None and any(p.button is target for p in popups))
        if not dispatcher.press(button, kept) and target is not None and target.dispatcher:
            self._guard.call(stack.policy.ignored, target.root, event)

    def _release(self, button: Button, by_hand: bool) -> None:
        press, first = self._presses[button], self._first_click
        dispatcher = self._dispatcher
        moved = dispatcher.x != press.x or dispatcher.y != press.y
        if moved or self._stack.changed:
            dispatcher.refresh_hover()
        still = by_hand and (not moved or self._near(press))
        double = (
            still
            and first is not None
            and first.button is button
            and self._near(first)
            and press.time - first.time <= DOUBLE_CLICK_TIME
        )
        self._first_click = press if still and not double else None
        if self.mouse_listeners.current:
            for kind, happened in ((MouseUp, True), (Click, still), (DoubleClick, double)):
                if happened:
                    self._announce(kind, button)
        dispatcher.release(button, by_hand, double, self._before_click)

    def _before_click(
        self, target: Listener, kind: type[Click | DoubleClick], button: Button
    ) -> None:
        if isinstance(target, FramePart) and target.dispatcher:
            event = kind(*self.pointer, self.buttons, button)
            self._guard.call(self._stack.policy.clicked, target, event)

    def _near(self, press: _Press) -> bool:
        at = self._dispatcher
        return abs(at.x - press.x) <= CLICK_SLOP and abs(at.y - press.y) <= CLICK_SLOP

    def _announce(self, kind: type[MouseEvent], *details: int) -> None:
        if self.mouse_listeners.current:
            self.mouse_listeners.notify(kind(*self.pointer, self.buttons, *details))
