"""A knob on a track."""

from collections.abc import Callable

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.base.arguments import Area, real
from wsbe.ui.attribute import Redrawn
from wsbe.ui.boxes import State
from wsbe.ui.element import Element
from wsbe.ui.events import KeyDown, MouseEvent, Wheel
from wsbe.ui.painter import Painter

KNOB = 8
END = KNOB + 3
"""From either end of the slider to the furthest that the knob's middle goes."""
KEY_STEPS = 20
FARTHEST_END = 1e100
_STEPS = {"left": -1, "down": -1, "right": 1, "up": 1, "home": -KEY_STEPS, "end": KEY_STEPS}


def _end(value: float) -> float:
    if not abs(real(value)) <= FARTHEST_END:
        raise InputError(f"{value!r}: a slider's ends lie within ±{FARTHEST_END:g}")
    return float(value)


class Slider(Element):
    """Calls `on_change(value)` as the user drags it, turns the wheel or presses an arrow key."""

    focusable = True
    minimum = Redrawn(_end)
    maximum = Redrawn(_end)

    def __init__(
        self,
        value: float = 0,
        minimum: float = 0,
        maximum: float = 1,
        on_change: Callable[[float], object] | None = None,
        *,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        if not _end(minimum) < _end(maximum):
            raise InputError(f"a slider from {minimum} to {maximum}: the minimum must be the less")
        super().__init__(rect, name)
        self.minimum, self.maximum, self.on_change = minimum, maximum, on_change
        self.value = value

    @property
    def value(self) -> float:
        """From `minimum` to `maximum`. Setting it does not call `on_change`."""
        return min(max(self._value, self.minimum), self.maximum)

    @value.setter
    def value(self, value: float) -> None:
        self._value = real(value)
        self.invalidate()

    def natural_size(self) -> tuple[int, int]:
        """Return the smallest size at which it is usable."""
        return 64, 2 * END

    def paint(self, painter: Painter) -> None:
        """Draw the track and the knob."""
        bounds = self.bounds
        painter.claim(bounds)
        painter = painter.without_input()
        length, middle = bounds.width - 2 * END, bounds.height // 2
        filled = round(length * (self.value - self.minimum) / (self.maximum - self.minimum or 1))
        box, state = self.theme.box, self.look
        box(painter, Rect(END - 2, middle - 2, length + 4, 4), "track", state)
        box(painter, Rect(END - 2, middle - 2, filled + 4, 4), "track", state | State.SELECTED)
        box(painter, Rect(END + filled - KNOB, middle - KNOB, 2 * KNOB, 2 * KNOB), "knob", state)

    def on_mouse_down(self, event: MouseEvent) -> None:
        """Put the knob under the pointer, while the left button holds it."""
        if self.pressed and Button.LEFT in event.buttons:
            share = (event.x - END) / max(1, self.width - 2 * END)
            self._change_to(self.minimum + share * (self.maximum - self.minimum))

    on_mouse_move = on_mouse_down

    def on_mouse_over(self, event: MouseEvent) -> None:
        """Show that the knob can be taken."""
        self.invalidate()

    on_mouse_out = on_mouse_over

    def on_wheel(self, event: Wheel) -> None:
        """Step up for a turn away from the user, or to the right."""
        self._step(event.sideways - event.notches)

    def on_key_down(self, event: KeyDown) -> bool:
        """Step for the arrows; go to an end for Home and End."""
        taken = self.focused and event.key in _STEPS
        if taken:
            self._step(_STEPS[event.key])
        return taken

    def _step(self, steps: int) -> None:
        self._change_to(self.value + steps * (self.maximum - self.minimum) / KEY_STEPS)

    def _change_to(self, value: float) -> None:
        before, self.value = self.value, value
        if self.on_change and self.value != before:
            self.on_change(self.value)
