"""Key events, and the driver that makes them from scancodes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag

from wsbe.kernel.keyboard import KeyDecoder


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


class KeyboardDriver:
    """Calls `on_key` for each press and release. Num Lock starts on."""

    def __init__(self, on_key: Callable[[KeyEvent], None]) -> None:
        self._on_key, self._decoder = on_key, KeyDecoder()
        self._texts: dict[str, str] = {}

    def receive(self, scancodes: bytes) -> None:
        """Take scancodes of set 1, which may be cut anywhere. Those of no known key do nothing."""
        for key, down, repeat, modifiers, text in self._decoder.decode(scancodes):
            if down:
                self._texts[key] = text
            kind = KeyDown if down else KeyUp
            self._on_key(kind(key, self._texts[key], Modifier(modifiers), repeat))
