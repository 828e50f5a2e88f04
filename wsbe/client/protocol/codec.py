"""Turns the classes of `messages` into bytes and back, by way of native/server/protocol.c."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple, cast

from fakeos.errors import InputError
from wsbe.client.protocol.messages import TYPES, Message
from wsbe.kernel.protocol import MAX_MESSAGE, ProtocolError, take_message, write_message
from wsbe.ui.key_events import Modifier

__all__ = ["MAX_MESSAGE", "ProtocolError", "encode", "take"]


class _Fields(NamedTuple):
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
