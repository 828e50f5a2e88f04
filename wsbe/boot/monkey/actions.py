"""What the monkey can do, and the performer that turns it into packets and scancodes.

An action names its place on the screen, and not its motion. So when one is left out, those that
follow still hit what they hit before. One packet, or one press or release of a key, is an *event*.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil

from fakeos.clock import PACKET_INTERVAL
from fakeos.keyboard import Keyboard
from fakeos.mouse import Button
from fakeos.mouse_encoder import pack
from wsbe.boot.monkey.controls import Controls
from wsbe.boot.screen.trials import Send
from wsbe.traces.formats.chunk import Device

Place = tuple[int, int]
"""A pixel. One that lies off the screen pushes the cursor against that edge."""


class Performer:
    """Collects the events of actions, and reckons where the cursor is after them."""

    def __init__(self, controls: Controls, actions: Iterable["Action"] = ()) -> None:
        self.controls = controls
        self.events: list[Send] = []
        self.ends = [0]
        """How many events there were at the start, and after each action."""
        self._place, self._buttons = controls.screen.center, Button.NONE
        self._keyboard = Keyboard()
        self.perform(actions)

    def perform(self, actions: Iterable["Action"]) -> None:
        for action in actions:
            action.perform(self)
            self.ends.append(len(self.events))

    def go_to_the_corner(self) -> None:
        for _ in range(self.controls.strides_to_the_corner):
            self._packet(-self.controls.stride, -self.controls.stride)
        self._place = (0, 0)

    def go_to(self, place: Place) -> None:
        speed, stride = self.controls.speed, self.controls.stride
        across = round((place[0] - self._place[0]) / speed.x)
        down = round((place[1] - self._place[1]) / speed.y)
        for _ in range(ceil(max(abs(across), abs(down)) / stride)):
            dx, dy = (min(max(counts, -stride), stride) for counts in (across, down))
            self._packet(dx, dy)
            across, down = across - dx, down - dy
        self._place = self.controls.screen.nearest(*place)

    def hold(self, buttons: Button) -> None:
        """An OS that looks at the mouse once a frame must see each state, so each is held."""
        self.rest()
        self._buttons = buttons
        self._packet(0, 0)
        self.rest()

    def turn_the_wheel(self, notches: int) -> None:
        self._packet(0, 0, notches)

    def press(self, key: str) -> None:
        self._keyboard.press(key)
        self._scancodes()

    def release(self, key: str) -> None:
        self._keyboard.release(key)
        self._scancodes()

    def rest(self) -> None:
        """Give the OS time to deal with the last event."""
        if self.events:
            self.events[-1] = self.events[-1]._replace(pause=self.controls.pause)

    def _packet(self, dx: int, dy: int, wheel: int = 0) -> None:
        packet = pack(dx, dy, self._buttons, wheel, self.controls.mouse_id)
        self.events.append(Send(packet, PACKET_INTERVAL))

    def _scancodes(self) -> None:
        self.events.append(Send(self._keyboard.port.read(), PACKET_INTERVAL, Device.KEYBOARD))


@dataclass(frozen=True)
class Action:
    times: int = field(default=1, kw_only=True)
    """How often it repeats. This is one number, so that a long run is quick to shrink."""

    def perform(self, performer: Performer) -> None:
        raise NotImplementedError

    def _repeated(self, words: str) -> str:
        return words if self.times == 1 else f"{words} {self.times:,} times"


@dataclass(frozen=True)
class Corner(Action):
    """The corner stops the cursor at a known place, which clears any error in the reckoning."""

    def perform(self, performer: Performer) -> None:
        performer.go_to_the_corner()

    def __str__(self) -> str:
        return "go to the top left corner"


@dataclass(frozen=True)
class Move(Action):
    """The other actions of the mouse begin with this one."""

    place: Place

    def perform(self, performer: Performer) -> None:
        performer.go_to(self.place)

    def __str__(self) -> str:
        return f"move to {self.place}"


@dataclass(frozen=True)
class Click(Move):
    button: Button = Button.LEFT

    def perform(self, performer: Performer) -> None:
        performer.go_to(self.place)
        for _ in range(self.times):
            performer.hold(self.button)
            performer.hold(Button.NONE)

    def __str__(self) -> str:
        button = "" if self.button is Button.LEFT else f"{str(self.button.name).lower()}-"
        return self._repeated(f"{button}click at {self.place}")


@dataclass(frozen=True)
class Drag(Move):
    end: Place

    def perform(self, performer: Performer) -> None:
        performer.go_to(self.place)
        performer.hold(Button.LEFT)
        performer.go_to(self.end)
        performer.hold(Button.NONE)

    def __str__(self) -> str:
        return f"drag from {self.place} to {self.end}"


@dataclass(frozen=True)
class Scroll(Move):
    is_down: bool

    def perform(self, performer: Performer) -> None:
        performer.go_to(self.place)
        for _ in range(self.times):
            performer.turn_the_wheel(1 if self.is_down else -1)

    def __str__(self) -> str:
        return self._repeated(f"scroll {'down' if self.is_down else 'up'} at {self.place}")


@dataclass(frozen=True)
class Key(Action):
    """A key repeats as one does that is held down: with many presses, and one release."""

    name: str
    modifiers: tuple[str, ...] = ()

    def perform(self, performer: Performer) -> None:
        for key in (*self.modifiers, *[self.name] * self.times):
            performer.press(key)
        for key in (self.name, *self.modifiers):
            performer.release(key)

    def __str__(self) -> str:
        return self._repeated(f"press {'+'.join((*self.modifiers, self.name))}")
