"""What the keyboard driver reports."""

from dataclasses import dataclass
from enum import Flag


class Modifier(Flag):
    """Left and right keys count alike, except that the right Alt is AltGr, which only types."""

    NONE = 0
    SHIFT = 1
    CTRL = 2
    ALT = 4
    META = 8


@dataclass(frozen=True, slots=True)
class KeyEvent:
    """A key went down or came up."""

    key: str
    """The key's name whatever is held with it, such as "a", "enter" or "kp_1"."""
    text: str
    """What the press types: "" for a shortcut, a dead key or a key that prints nothing."""
    modifiers: Modifier
    """Those held after this event."""
    repeat: bool = False


@dataclass(frozen=True, slots=True)
class KeyDown(KeyEvent):
    """A key was pressed, or repeats because it is held."""


@dataclass(frozen=True, slots=True)
class KeyUp(KeyEvent):
    """A key was released. Its text is that of its press."""
