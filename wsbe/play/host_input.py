"""Does to the emulated mouse and keyboard what the person at the window does to the host's."""

import platform

from fakeos.clock import SECOND
from fakeos.host import events as host
from fakeos.mouse import Button
from wsbe.play.watch import LOOK_EVERY, Reloader
from wsbe.play.window import LiveWindow

MAX_LAG = SECOND // 20
"""How late a system may run and still catch up. A slower one would fall behind for ever."""
FREE = "click to capture the mouse"
CAPTURED = "Ctrl+Alt+G frees the mouse"
UNCAPTURED = "hold Ctrl+Alt to line the pointers up"


def can_capture() -> bool:
    """Windows lets no window of WSL hold the pointer, and its motion then comes out wrong."""
    return "microsoft" not in platform.release().lower()


class HostInput:
    """An `InputSource`. A PS/2 mouse knows only motion, so it follows the host's in three ways.

    If the system says where its pointer is, each move is measured from there, and its cursor stays
    under the host's. If not, a click captures the host's mouse, as QEMU's own window does.

    Without `captures`, the mouse moves as far as the host's pointer does. The two may then be
    apart, so the host's is shown, and Ctrl+Alt lifts the mouse off the desk while it moves.
    """

    def __init__(
        self, window: LiveWindow, reloader: Reloader | None = None, captures: bool = True
    ) -> None:
        self._window, self._player, self._reloader = window, window.player, reloader
        self._mouse, self._keyboard = self._player.devices.mouse, self._player.devices.keyboard
        self._host_pointer: tuple[int, int] | None = None
        self._caps_lock = False
        is_blind = self._player.system.pointer is None
        self._must_capture, self._can_lift = is_blind and captures, is_blind and not captures
        self._capture(False)
        if self._can_lift:
            window.display.show_pointer()
            window.set_status(UNCAPTURED)

    def next_turn(self) -> int | None:
        wake = self._player.next_wake
        if not self._reloader:
            return wake
        look = self._player.now + LOOK_EVERY
        return look if wake is None else min(wake, look)

    def take_turn(self, events: list[host.HostEvent]) -> None:
        window, player = self._window, self._player
        if (wake := player.next_wake) is not None:
            window.now = min(window.now, max(wake, player.now) + MAX_LAG)
        player.run_until(window.now)
        for event in events:
            self._perform(event)
        if self._reloader and self._reloader.poll():
            window.now = player.now

    def _perform(self, event: host.HostEvent) -> None:
        mouse, keyboard = self._mouse, self._keyboard
        match event:
            case host.PointerMoved(x, y) if self._can_lift and keyboard.held >= {"ctrl", "alt"}:
                self._host_pointer = x, y
            case host.PointerMoved(x, y):
                from_x, from_y = self._player.system.pointer or self._host_pointer or (x, y)
                self._host_pointer = x, y
                if (x, y) != (from_x, from_y):
                    mouse.report(x - from_x, y - from_y)
            case host.MouseMoved(dx, dy):
                mouse.report(dx, dy)
            case host.ButtonChanged(_, down) if self._must_capture and not self._captured:
                self._capture(down)  # The system's cursor is elsewhere, so it must not click.
            case host.ButtonChanged(button, down) if down or button in mouse.buttons:
                mouse.report(buttons=mouse.buttons | button if down else mouse.buttons & ~button)
            case host.WheelTurned(wheel, hwheel):
                mouse.report(wheel=wheel, hwheel=hwheel)
            case host.KeyPressed("g") if self._captured and keyboard.held >= {"ctrl", "alt"}:
                self._let_go()
            case host.KeyPressed():
                self._press(event)
            case host.KeyReleased(key):
                keyboard.release(key)
            case host.FocusLost():
                self._let_go()

    def _let_go(self) -> None:
        self._capture(False)
        self._keyboard.release_all()
        if self._mouse.buttons:
            self._mouse.report(buttons=Button.NONE)

    def _press(self, event: host.KeyPressed) -> None:
        if event.key == "capslock":
            self._caps_lock ^= not event.repeat
        elif event.caps_lock != self._caps_lock:  # It was switched in another window.
            self._caps_lock = event.caps_lock
            self._keyboard.press("capslock")
            self._keyboard.release("capslock")
        self._keyboard.press(event.key)

    def _capture(self, wanted: bool) -> None:
        self._captured = wanted and self._must_capture
        if self._must_capture:
            self._host_pointer = None
            self._window.display.capture_mouse(wanted)
            self._window.set_status(CAPTURED if wanted else FREE)
