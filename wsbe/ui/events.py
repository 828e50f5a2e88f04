"""Mouse and key events, and the driver that makes key events from scancodes.

A listener takes each kind of mouse event in the method that its `handler` names.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag
from typing import ClassVar

from fakeos.mouse import Button
from wsbe.kernel.keyboard import KeyDecoder


@dataclass(frozen=True, slots=True)
class MouseEvent:
    """What every mouse event has."""

    handler: ClassVar[str]

    x: int
    """In the receiver's own space; for the input manager's listeners, that is the screen's."""
    y: int
    buttons: Button
    """All that the event's packet says are held."""


class MouseMove(MouseEvent):
    """The pointer moved. Within a packet, this comes before the buttons' events."""

    __slots__ = ()
    handler = "on_mouse_move"


class MouseOver(MouseEvent):
    """The element came to lie under the pointer, whichever of them moved."""

    __slots__ = ()
    handler = "on_mouse_over"


class MouseOut(MouseEvent):
    """The element no longer lies under the pointer. One follows every MouseOver."""

    __slots__ = ()
    handler = "on_mouse_out"


@dataclass(frozen=True, slots=True)
class ButtonEvent(MouseEvent):
    """An event of one button."""

    button: Button


class MouseDown(ButtonEvent):
    """A button was pressed."""

    __slots__ = ()
    handler = "on_mouse_down"


class MouseUp(ButtonEvent):
    """A button was released."""

    __slots__ = ()
    handler = "on_mouse_up"


class Click(ButtonEvent):
    """A button was released on the element where it was pressed."""

    __slots__ = ()
    handler = "on_click"


class DoubleClick(ButtonEvent):
    """Follows the second of two clicks that are close in place and, by the input's clock, time."""

    __slots__ = ()
    handler = "on_double_click"


@dataclass(frozen=True, slots=True)
class Wheel(MouseEvent):
    """A wheel turned."""

    handler = "on_wheel"

    notches: int
    """How far it turned toward the user."""
    sideways: int
    """How far the other wheel turned to the right."""


BUTTON_SETS = tuple(Button(bits) for bits in range(32))
"""Every set of buttons, by its bits. Making one anew would add a tenth to each event."""
EACH_BUTTON = tuple(tuple(buttons) for buttons in BUTTON_SETS)
"""The single buttons of each set, which would be as slow to list anew."""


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
    """The modifiers that are held after this event."""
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
