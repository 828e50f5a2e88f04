"""A script's hands: they work the emulated mouse and keyboard, which send real bytes."""

from collections.abc import Callable
from contextlib import ExitStack

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.keyboard import Keyboard
from fakeos.mouse import Button, Mouse
from wsbe.base.arguments import whole

MAX_STEP = 127
"""The most that one of a script's packets moves along an axis."""

Act = Callable[[Callable[[], None]], None]
"""Lets a packet's time pass, does something to a device, and composes the frame."""


class ScriptedMouse:
    """`Simulator.mouse`. A button is a `MouseButton`, or its name: "left", "right", "middle"."""

    def __init__(
        self, device: Mouse, act: Act, pointer: Callable[[], tuple[int, int]], screen: Rect
    ) -> None:
        self._device, self._act, self._pointer, self._screen = device, act, pointer, screen

    def move_to(self, x: int, y: int, steps: int = 1) -> None:
        """Move in a straight line, in at least `steps` packets, to the nearest pixel on screen."""
        (from_x, from_y), (x, y) = self._pointer(), self._screen.nearest(whole(x), whole(y))
        dx, dy = x - from_x, y - from_y
        steps = max(steps, -(-max(abs(dx), abs(dy)) // MAX_STEP)) if dx or dy else 0
        for step in range(steps):
            self._report(*((d * (step + 1)) // steps - (d * step) // steps for d in (dx, dy)))

    def move_by(self, dx: int, dy: int) -> None:
        """Move right and down."""
        x, y = self._pointer()
        self.move_to(x + whole(dx), y + whole(dy))

    def press(self, button: Button | str = Button.LEFT) -> None:
        """Hold a button down."""
        self._report(buttons=self._device.buttons | _named(button))

    def release(self, button: Button | str = Button.LEFT) -> None:
        """Let a button go."""
        self._report(buttons=self._device.buttons & ~_named(button))

    def click(
        self, x: int | None = None, y: int | None = None, button: Button | str = Button.LEFT
    ) -> None:
        """Press and release: at a point, or where the pointer is."""
        if x is not None and y is not None:
            self.move_to(x, y)
        elif (x, y) != (None, None):
            raise InputError("click takes both x and y, or neither; name the button with button=")
        self.press(button)
        self.release(button)

    def double_click(
        self, x: int | None = None, y: int | None = None, button: Button | str = Button.LEFT
    ) -> None:
        """Click twice."""
        self.click(x, y, button)
        self.click(button=button)

    def drag(
        self,
        start: tuple[int, int],
        end: tuple[int, int],
        button: Button | str = Button.LEFT,
        steps: int = 1,
    ) -> None:
        """Press at one point, move in at least `steps` packets, and release at another."""
        self.move_to(*start)
        self.press(button)
        self.move_to(*end, steps)
        self.release(button)

    def scroll(self, notches: int = 0, sideways: int = 0) -> None:
        """Turn the wheel toward the user, and the other wheel to the right: a packet a notch."""
        for _ in range(abs(notches)):
            self._report(wheel=1 if notches > 0 else -1)
        for _ in range(abs(sideways)):
            self._report(hwheel=1 if sideways > 0 else -1)

    def _report(
        self, dx: int = 0, dy: int = 0, buttons: int | None = None, wheel: int = 0, hwheel: int = 0
    ) -> None:
        self._act(lambda: self._device.report(dx, dy, buttons, wheel, hwheel))


class ScriptedKeyboard:
    """`Simulator.keyboard`. Keys have names such as "a", "enter", "left", "shift" and "f1"."""

    def __init__(self, device: Keyboard, act: Act) -> None:
        self._device, self._act = device, act

    def press(self, key: str) -> None:
        """Hold a key down. Pressing it again is a repeat."""
        self._act(lambda: self._device.press(key))

    def release(self, key: str) -> None:
        """Let a key go."""
        self._act(lambda: self._device.release(key))

    def tap(self, *keys: str) -> None:
        """Press keys in order and release them in reverse: `tap("shift", "tab")`."""
        with ExitStack() as releases:
            for key in keys:
                releases.callback(self.release, key)
                self.press(key)

    def type(self, text: str) -> None:
        """Type text on a US keyboard, accents by AltGr. If some of it cannot be typed, none is."""
        from wsbe.input.keymap import keystrokes

        for chord in [chord for character in text for chord in keystrokes(character)]:
            self.tap(*chord)


def _named(button: Button | str) -> Button:
    if not isinstance(button, str):
        return Button(button)
    if button.upper() not in Button.__members__:
        raise InputError(f"button {button!r}: must be left, right, middle, back or forward")
    return Button[button.upper()]
