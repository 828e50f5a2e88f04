"""Messages as bytes: a header, the numbers as 32-bit integers, then each text ended by a NUL."""

import struct
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple, cast

from fakeos.errors import InputError
from wsbe.client.protocol.messages import TYPES, Message
from wsbe.ui.key_events import Modifier

MAX_MESSAGE = 512
HEADER = struct.Struct("<HH")
"""The size of the whole message, and its type."""


class ProtocolError(InputError):
    """The other side broke the protocol, so the connection cannot go on."""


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
