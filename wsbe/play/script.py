"""The emulated mouse and keyboard, which send real bytes, and how a script works them."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.keyboard import Keyboard
from fakeos.keymap import keystrokes
from fakeos.mouse import Button, Mouse
from fakeos.mouse_commands import KNOCKS, Command
from wsbe.base.arguments import as_rect, whole
from wsbe.play.system import System

MAX_STEP = 127
"""The most that one of a script's packets moves along an axis."""
HERE = object()
"""The place of a click that is given none. It is not None, which `find` may return."""

Point = tuple[float, float]


class Devices:
    """A five-button wheel mouse and a keyboard, set up as a driver would, and their listeners."""

    def __init__(self, on_mouse: Callable[[bytes], None], on_key: Callable[[bytes], None]) -> None:
        self.mouse, self.keyboard = Mouse(), Keyboard()
        for rate in (*KNOCKS[3], *KNOCKS[4]):
            self.mouse.write(Command.SET_SAMPLE_RATE)
            self.mouse.write(rate)
        self.mouse.write(Command.ENABLE_REPORTING)
        self.mouse.port.clear()  # The acknowledgements are no input.
        self.mouse.port.listen(on_mouse)
        self.keyboard.port.listen(on_key)


class ScriptedMouse:
    """`Simulator.mouse`. A button is a `MouseButton`, or its name: "left", "right", "middle".

    A place is a point, the middle of a rectangle or, on the Desktop, an element. `locate` finds a
    pixel that hits one.
    """

    def __init__(
        self,
        device: Mouse,
        let_time_pass: Callable[[], None],
        system: System,
        locate: Callable[[Any], Point],
    ) -> None:
        self._device, self._let_time_pass = device, let_time_pass
        self._system, self._locate = system, locate
        self.steer: Callable[[Rect, int], None] = self._go_straight
        """Takes the pointer to a target. A booted OS has another way, as it tells no position."""

    def move_to(self, x: Any, y: float | None = None, steps: int = 1) -> None:
        """Move to a place, in at least `steps` packets."""
        self.steer(self._target(x if y is None else (x, y)), steps)

    def move_by(self, dx: int, dy: int, steps: int = 1) -> None:
        """Move right and down, in at least `steps` packets."""
        if pointer := self._system.pointer:
            self.move_to(pointer[0] + whole(dx), pointer[1] + whole(dy), steps)
        else:
            self._travel(whole(dx), whole(dy), steps)

    def press(self, button: Button | str = Button.LEFT) -> None:
        """Hold a button down."""
        self._report(buttons=self._device.buttons | _named(button))

    def release(self, button: Button | str = Button.LEFT) -> None:
        """Let a button go."""
        self._report(buttons=self._device.buttons & ~_named(button))

    def click(
        self, x: Any = HERE, y: float | None = None, button: Button | str = Button.LEFT
    ) -> None:
        """Press and release: at a place, or where the pointer is."""
        button = _named(button)
        if x is not HERE or y is not None:
            self.move_to(x, y)
        with self._holding(button):
            pass

    def double_click(
        self, x: Any = HERE, y: float | None = None, button: Button | str = Button.LEFT
    ) -> None:
        """Click twice."""
        self.click(x, y, button)
        self.click(button=button)

    def drag(
        self, start: Any, end: Any, button: Button | str = Button.LEFT, steps: int = 1
    ) -> None:
        """Press at one place, move in at least `steps` packets, and release at another."""
        start, end = self._target(start), self._target(end)
        self.move_to(start)
        with self._holding(button):
            self.move_to(end, steps=steps)

    def scroll(self, notches: int = 0, sideways: int = 0) -> None:
        """Turn the wheel toward the user, and the other wheel to the right: a packet a notch."""
        for _ in range(abs(notches)):
            self._report(wheel=1 if notches > 0 else -1)
        for _ in range(abs(sideways)):
            self._report(hwheel=1 if sideways > 0 else -1)

    @contextmanager
    def _holding(self, button: Button | str) -> Iterator[None]:
        """The button is let go even if a handler raises, so that the next call starts clean."""
        try:
            self.press(button)
            yield
        finally:
            self.release(button)

    def _target(self, place: Any) -> Rect:
        """A point becomes a rectangle of one pixel."""
        if place is None:
            raise InputError("None is no place for the mouse; has `find` found nothing?")
        is_numbers = isinstance(place, Sequence | np.ndarray) and not isinstance(place, str)
        if is_numbers and len(place) == 4:
            return as_rect(place)
        x, y = place if is_numbers and len(place) == 2 else self._locate(place)
        return Rect(whole(x), whole(y), 1, 1)

    def _go_straight(self, target: Rect, steps: int) -> None:
        """A target beyond the screen is as good as the nearest pixel on it."""
        pointer = self._system.pointer
        if pointer is None:
            raise InputError("this system does not tell where its pointer is, so use move_by")
        x, y = self._system.screen().mode.bounds.nearest(*target.center)
        self._travel(x - pointer[0], y - pointer[1], steps)

    def _travel(self, dx: int, dy: int, steps: int) -> None:
        if dx or dy:
            steps = max(steps, math.ceil(max(abs(dx), abs(dy)) / MAX_STEP))
            for step in range(steps):
                self._report(*((d * (step + 1)) // steps - (d * step) // steps for d in (dx, dy)))

    def _report(
        self, dx: int = 0, dy: int = 0, buttons: int | None = None, wheel: int = 0, hwheel: int = 0
    ) -> None:
        self._let_time_pass()
        self._device.report(dx, dy, buttons, wheel, hwheel)


class ScriptedKeyboard:
    """`Simulator.keyboard`. Keys have names such as "a", "enter", "left", "shift" and "f1"."""

    def __init__(self, device: Keyboard, let_time_pass: Callable[[], None]) -> None:
        self._device, self._let_time_pass = device, let_time_pass

    def press(self, key: str) -> None:
        """Hold a key down. Pressing it again is a repeat."""
        self._let_time_pass()
        self._device.press(key)

    def release(self, key: str) -> None:
        """Let a key go."""
        self._let_time_pass()
        self._device.release(key)

    def tap(self, *keys: str) -> None:
        """Press keys in order and release them in reverse: `tap("shift", "tab")`."""
        with ExitStack() as releases:
            for key in keys:
                releases.callback(self.release, key)
                self.press(key)

    def type(self, text: str) -> None:
        """Type text on a US keyboard, accents by AltGr. If some of it cannot be typed, none is."""
        for chord in [chord for character in text for chord in keystrokes(character)]:
            self.tap(*chord)


def _named(button: Button | str) -> Button:
    if not isinstance(button, str):
        return Button(button)
    if button.upper() not in Button.__members__:
        raise InputError(f"button {button!r}: must be left, right, middle, back or forward")
    return Button[button.upper()]
