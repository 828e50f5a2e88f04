"""The messages between the server and its clients, and their bytes. See docs/protocol.md.

A message is a header, then its numbers as 32-bit integers, then its texts, each ended by a NUL.
The classes below are the whole definition: the codec follows their fields.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, NamedTuple, cast

from fakeos.errors import InputError
from fakeos.mouse import Button
from wsbe.input.key_events import Modifier

VERSION = 1
MAX_MESSAGE = 512
MAX_SIDE = 4096
BYTES_PER_PIXEL = 6
"""Shared memory holds a `uint32` colour for every pixel, then a `uint16` stencil value for each."""

HEADER = struct.Struct("<HH")
"""The size of the whole message, and its type."""


class ProtocolError(InputError):
    """The other side broke the protocol, so the connection cannot go on."""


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
    """Of the wheel, toward the user."""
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
    """The user asks for the window to be closed."""


Message = Hello | Create | Attach | Present | Move | Destroy | Reply | Goodbye | Event

TYPES: dict[int, type[Message]] = {
    1: Hello, 2: Create, 3: Attach, 4: Present, 5: Move, 6: Destroy, 7: Reply, 8: Goodbye,
    9: Mouse, 10: Key, 11: Focus, 12: Resize, 13: Close,
}  # fmt: skip


class _Layout(NamedTuple):
    type: int
    numbers: list[str]
    texts: list[str]
    packing: struct.Struct
    conversions: list[tuple[int, Callable[[int], object]]]
    """The numbers that stand for a bool or an enum, by position."""


def _layout(number: int, kind: type[Message]) -> _Layout:
    numbers = [field for field in fields(kind) if field.type is not str]
    return _Layout(
        number,
        [field.name for field in numbers],
        [field.name for field in fields(kind) if field.type is str],
        struct.Struct(f"<{len(numbers)}i"),
        [(at, cast(type, f.type)) for at, f in enumerate(numbers) if f.type not in (int, Any)],
    )


_LAYOUTS = {kind: _layout(number, kind) for number, kind in TYPES.items()}


def encode(message: Message) -> bytes:
    """A message's bytes. Raises `InputError` if a field cannot be put on the wire."""
    name, layout = type(message).__name__, _LAYOUTS[type(message)]
    numbers = [getattr(message, field) for field in layout.numbers]
    try:
        body = layout.packing.pack(*[n.value if type(n) is Modifier else n for n in numbers])
    except struct.error:
        raise InputError(f"{message}: each number must be an integer of 32 bits") from None
    for field in layout.texts:
        text = getattr(message, field)
        if not isinstance(text, str) or "\0" in text:
            raise InputError(f"{name}: the {field} must be text without a NUL")
        data, room = text.encode(errors="replace"), MAX_MESSAGE - HEADER.size - len(body) - 1
        if len(data) > room:
            raise InputError(f"{name}: a {field} of {len(data):,} bytes, where at most {room} fit")
        body += data + b"\0"
    return HEADER.pack(HEADER.size + len(body), layout.type) + body


def take(received: bytearray) -> Message | None:
    """Remove the first message from the bytes received; None while it is incomplete."""
    if len(received) < HEADER.size:
        return None
    size, number = HEADER.unpack_from(received)
    if size > MAX_MESSAGE:
        raise ProtocolError(f"a message of {size:,} bytes: the limit is {MAX_MESSAGE}")
    if not (kind := TYPES.get(number)):
        raise ProtocolError(f"a message of unknown type {number}")
    layout = _LAYOUTS[kind]
    texts_at = HEADER.size + layout.packing.size
    if size < texts_at or (size > texts_at and not layout.texts):
        raise ProtocolError(f"{kind.__name__} cannot be {size} bytes long")
    if len(received) < size:
        return None
    values = list(layout.packing.unpack_from(received, HEADER.size))
    try:
        for position, convert in layout.conversions:
            values[position] = convert(values[position])
    except ValueError:
        raise ProtocolError(f"{kind.__name__} with a bad {layout.numbers[position]}") from None
    if layout.texts:
        *texts, rest = received[texts_at:size].decode(errors="replace").split("\0")
        if rest or len(texts) != len(layout.texts):
            raise ProtocolError(f"{kind.__name__} must end each text, and itself, with one NUL")
        values += texts
    del received[:size]
    return kind(*values)


def check_size(width: int, height: int) -> None:
    """Refuse a size that no client's window may have."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(f"a window of {width}x{height}: each side must be from 1 to {MAX_SIDE}")
