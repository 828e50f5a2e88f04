"""Mouse events. A listener takes each kind in the method that its `handler` names."""

from dataclasses import dataclass
from typing import ClassVar

from fakeos.mouse import Button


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
    """Toward the user."""
    sideways: int
    """To the right."""


BUTTON_SETS = tuple(Button(bits) for bits in range(32))
"""Every set of buttons, by its bits. Making one anew would add a tenth to each event."""
EACH_BUTTON = tuple(tuple(buttons) for buttons in BUTTON_SETS)
"""The single buttons of each set, which would be as slow to list anew."""
