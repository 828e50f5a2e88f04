"""What a person does at the host's window, and how that works the machine's devices."""

from collections.abc import Callable
from dataclasses import dataclass

from fakeos.machine import Machine
from fakeos.mouse import Button


@dataclass(frozen=True, slots=True)
class PointerMoved:
    """The host's pointer is over this pixel of the machine's screen, or nearest to it."""

    x: int
    y: int


@dataclass(frozen=True, slots=True)
class ButtonChanged:
    button: Button
    down: bool


@dataclass(frozen=True, slots=True)
class WheelTurned:
    """Notches toward the user, and to the right."""

    wheel: int
    hwheel: int


@dataclass(frozen=True, slots=True)
class KeyPressed:
    key: str
    repeat: bool = False
    caps_lock: bool = False
    """Whether the host's Caps Lock is on."""


@dataclass(frozen=True, slots=True)
class KeyReleased:
    key: str


@dataclass(frozen=True, slots=True)
class FocusLost:
    """Releases will now go to another window."""


@dataclass(frozen=True, slots=True)
class Closed:
    """The window's close button, Ctrl+C or SIGTERM."""


HostEvent = (
    PointerMoved | ButtonChanged | WheelTurned | KeyPressed | KeyReleased | FocusLost | Closed
)


class Hands:
    """Does to a machine's mouse and keyboard what was done to the host's.

    A PS/2 mouse knows only motion. Measuring each move from where the machine's `pointer()` really
    is keeps its cursor under the host's with no grab, whatever was missed outside the window.
    """

    def __init__(self, machine: Machine, pointer: Callable[[], tuple[int, int]]) -> None:
        self._mouse, self._keyboard = machine.mouse, machine.keyboard
        self._pointer = pointer
        self._caps_lock = False

    def perform(self, event: HostEvent) -> None:
        mouse, keyboard = self._mouse, self._keyboard
        match event:
            case PointerMoved(x, y):
                from_x, from_y = self._pointer()
                if (x, y) != (from_x, from_y):
                    mouse.report(x - from_x, y - from_y)
            case ButtonChanged(button, down):
                mouse.report(buttons=mouse.buttons | button if down else mouse.buttons & ~button)
            case WheelTurned(wheel, hwheel):
                mouse.report(wheel=wheel, hwheel=hwheel)
            case KeyPressed(key, repeat, caps_lock):
                if key == "capslock":
                    self._caps_lock ^= not repeat
                elif caps_lock != self._caps_lock:  # it was switched in another window
                    self._caps_lock = caps_lock
                    keyboard.press("capslock")
                    keyboard.release("capslock")
                keyboard.press(key)
            case KeyReleased(key):
                keyboard.release(key)
            case FocusLost():
                keyboard.release_all()
                if mouse.buttons:
                    mouse.report(buttons=Button.NONE)
