"""What a person does at the host's window."""

from dataclasses import dataclass

from fakeos.mouse import Button


@dataclass(frozen=True, slots=True)
class PointerMoved:
    """The host's pointer is over this pixel of the machine's screen, or nearest to it."""

    x: int
    y: int


@dataclass(frozen=True, slots=True)
class MouseMoved:
    """The host's mouse moved this far right and down, while the window had captured it."""

    dx: int
    dy: int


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
    PointerMoved
    | MouseMoved
    | ButtonChanged
    | WheelTurned
    | KeyPressed
    | KeyReleased
    | FocusLost
    | Closed
)
