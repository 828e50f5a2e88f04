"""What the server and its clients share: messages and memory. See docs/protocol.md.

Each message is a class of its fields, numbers first. `encode` and `take` turn those into bytes and
back, by way of native/server/protocol.c. `buffers_in` finds a window's pixels in its memory.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import IntEnum
from mmap import mmap
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.mouse import Button
from wsbe.kernel.protocol import (
    MAX_MESSAGE,
    ProtocolError,
    buffer_offset,
    take_message,
    write_message,
)
from wsbe.ui.events import Modifier

VERSION = 1
WRITE = 21
"""The type of the one message that has no class. Python's clients share their memory."""


@dataclass(frozen=True, slots=True)
class Hello:
    """A client's first request."""

    version: int


@dataclass(frozen=True, slots=True)
class Create:
    """Open a window under a number of the client's choice. Its shared memory comes along."""

    window: int
    x: int
    y: int
    width: int
    height: int
    decorated: bool
    title: str


@dataclass(frozen=True, slots=True)
class Attach:
    """Replace a window's shared memory with the one that comes along."""

    window: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Present:
    """Copy a rectangle of the pixels, and perhaps of the stencil, to the screen."""

    window: int
    x: int
    y: int
    width: int
    height: int
    stencil: bool


@dataclass(frozen=True, slots=True)
class Move:
    """Put the top left corner of a window's frame at a point on the screen."""

    window: int
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Destroy:
    """Take a window off the desktop."""

    window: int


@dataclass(frozen=True, slots=True)
class Reply:
    """The answer to each request, in order: empty if it was done."""

    refusal: str


@dataclass(frozen=True, slots=True)
class Goodbye:
    """Either side's last message. The server gives a reason if it is dropping the client."""

    reason: str


class CursorShape(IntEnum):
    """The cursors that a client may ask for. They look as the desktop's theme has them."""

    ARROW = 0
    TEXT = 1
    MOVE = 2
    RESIZE_ACROSS = 3
    RESIZE_DOWN = 4
    RESIZE_FALLING = 5
    RESIZE_RISING = 6
    NONE = 7


@dataclass(frozen=True, slots=True)
class SetTitle:
    """Rename a window."""

    window: int
    title: str


@dataclass(frozen=True, slots=True)
class SetCursor:
    """Choose the cursor that shows over a window's pixels."""

    window: int
    shape: CursorShape


@dataclass(frozen=True, slots=True)
class SetAlpha:
    """Say whether the top byte of a window's pixels counts, as premultiplied alpha."""

    window: int
    alpha: bool


@dataclass(frozen=True, slots=True)
class Popup:
    """Open a popup at a point of the pixels of another window. Its shared memory comes along."""

    window: int
    owner: int
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Measure:
    """Ask for `Measures`, which come just before the reply."""


@dataclass(frozen=True, slots=True)
class Measures:
    """How many pixels a frame takes on each side, and the size of the screen."""

    left: int
    top: int
    right: int
    bottom: int
    screen_width: int
    screen_height: int


@dataclass(frozen=True, slots=True)
class Memory:
    """Describe the memory of each `Create`, `Popup` and `Attach` from now on."""

    shared: bool
    buffers: int
    key: int


@dataclass(frozen=True, slots=True)
class Swap:
    """Show the buffer that was drawn in, of which a rectangle is new, and take the other one."""

    window: int
    x: int
    y: int
    width: int
    height: int


class Action(IntEnum):
    """What the mouse did."""

    MOVE = 0
    OVER = 1
    OUT = 2
    DOWN = 3
    UP = 4
    CLICK = 5
    DOUBLE_CLICK = 6
    WHEEL = 7


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to one of a client's windows."""

    window: Any
    """Its number on the wire. `Client.events` puts the window itself here."""


@dataclass(frozen=True, slots=True)
class Mouse(Event):
    """The mouse is at `window.pixels[y, x]`, which in a drag may lie outside the window."""

    action: Action
    x: int
    y: int
    stencil: int
    """The value under the pointer in the stencil last presented, or 0."""
    buttons: Button
    """All that are held."""
    button: Button = Button.NONE
    """The one that went down or up, or clicked."""
    notches: int = 0
    """How far the wheel turned toward the user."""
    sideways: int = 0


@dataclass(frozen=True, slots=True)
class Key(Event):
    """A key went down or came up while the window had the focus."""

    down: bool
    repeat: bool
    modifiers: Modifier
    key: str
    """Its name, such as "a" or "enter"."""
    text: str
    """What it types, if anything."""


@dataclass(frozen=True, slots=True)
class Focus(Event):
    """The window gained or lost the keyboard."""

    focused: bool


@dataclass(frozen=True, slots=True)
class Resize(Event):
    """The inside of the window has a new size."""

    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Close(Event):
    """The user asks for the window to be closed; or it is a popup, and has left the screen."""


Message = (
    Hello | Create | Attach | Present | Move | Destroy | Reply | Goodbye | Event
    | SetTitle | SetCursor | SetAlpha | Popup | Measure | Measures | Memory | Swap
)  # fmt: skip

TYPES: dict[int, type[Message]] = {
    1: Hello, 2: Create, 3: Attach, 4: Present, 5: Move, 6: Destroy, 7: Reply, 8: Goodbye,
    9: Mouse, 10: Key, 11: Focus, 12: Resize, 13: Close,
    14: SetTitle, 15: SetCursor, 16: SetAlpha, 17: Popup, 18: Measure, 19: Measures,
    20: Memory, 22: Swap,
}  # fmt: skip


class _Fields(NamedTuple):
    """The fields of one class of message. They are sorted once, and not for each message."""

    type: int
    numbers: list[str]
    texts: list[str]
    conversions: list[tuple[int, Callable[[int], object]]]
    """The numbers that stand for a bool or an enum, by position."""


def _fields(number: int, kind: type[Message]) -> _Fields:
    numbers = [field for field in fields(kind) if field.type is not str]
    return _Fields(
        number,
        [field.name for field in numbers],
        [field.name for field in fields(kind) if field.type is str],
        [(at, cast(type, f.type)) for at, f in enumerate(numbers) if f.type not in (int, Any)],
    )


_FIELDS = {kind: _fields(number, kind) for number, kind in TYPES.items()}


def encode(message: Message) -> bytearray:
    """A message's bytes. Raises `InputError` if a field cannot be put on the wire."""
    name, (kind, numbers, texts, _) = type(message).__name__, _FIELDS[type(message)]
    values: list[Any]
    values = [n.value if type(n := getattr(message, field)) is Modifier else n for field in numbers]
    for field in texts:
        text = getattr(message, field)
        if not isinstance(text, str) or "\0" in text:
            raise InputError(f"{name}: the {field} must be text without a NUL")
        values.append(text.encode(errors="replace"))
    if data := write_message(kind, values):
        return data
    if data is None:
        raise InputError(f"{message}: each number must be an integer of 32 bits")
    size, room = len(values[-1]), MAX_MESSAGE - len(write_message(kind, [*values[:-1], b""]) or "")
    raise InputError(f"{name}: a {field} of {size:,} bytes, where at most {room} fit")


def take(received: bytearray) -> Message | None:
    """Remove the first message from the bytes received; None while it is incomplete."""
    if not received:
        return None
    number, values = take_message(received)
    if kind := TYPES.get(number):
        for position, convert in _FIELDS[kind].conversions:
            values[position] = convert(values[position])
        return kind(*values)
    if number:
        raise ProtocolError("Write out of turn")
    return None


class Buffer(NamedTuple):
    """One frame of a window's memory, which stays mapped for as long as either array is alive."""

    pixels: NDArray[np.uint32]
    stencil: NDArray[np.uint16]


def buffers_in(memory: mmap, width: int, height: int, count: int) -> list[Buffer]:
    def at(offset: int) -> Buffer:
        pixels = np.frombuffer(memory, np.uint32, width * height, offset)
        stencil = np.frombuffer(memory, np.uint16, width * height, offset + pixels.nbytes)
        return Buffer(pixels.reshape(height, width), stencil.reshape(height, width))

    return [at(buffer_offset(width, height, number)) for number in range(count)]
