"""Turns the classes of `messages` into bytes and back, by way of native/server/protocol.c."""

from collections.abc import Callable
from dataclasses import fields
from operator import index
from typing import Any, NamedTuple, cast

from fakeos.errors import InputError
from wsbe.client.protocol.messages import TYPES, Message
from wsbe.kernel.binding import text_at
from wsbe.kernel.protocol import MAX_MESSAGE, ProtocolError, read_message, write_message
from wsbe.ui.key_events import Modifier

__all__ = ["MAX_MESSAGE", "ProtocolError", "encode", "take"]


class _Fields(NamedTuple):
    type: int
    numbers: dict[str, Callable[[int], object]]
    """With what each number stands for: itself, a bool or an enum."""
    texts: list[str]


_FIELDS = {
    kind: _Fields(
        number,
        {
            f.name: int if f.type is Any else cast(type, f.type)
            for f in fields(kind)
            if f.type is not str
        },
        [field.name for field in fields(kind) if field.type is str],
    )
    for number, kind in TYPES.items()
}


def encode(message: Message) -> bytes:
    """A message's bytes. Raises `InputError` if a field cannot be put on the wire."""
    name, (kind, number_names, text_names) = type(message).__name__, _FIELDS[type(message)]
    values = [getattr(message, field) for field in number_names]
    texts = []
    for field in text_names:
        text = getattr(message, field)
        if not isinstance(text, str) or "\0" in text:
            raise InputError(f"{name}: the {field} must be text without a NUL")
        texts.append(text.encode(errors="replace"))
    try:
        numbers = [n.value if type(n) is Modifier else index(n) for n in values]
        data = write_message(kind, numbers, texts)
    except (TypeError, OverflowError):
        raise InputError(f"{message}: each number must be an integer of 32 bits") from None
    if not data:
        size, room = len(texts[-1]), MAX_MESSAGE - len(write_message(kind, numbers, texts[:-1]))
        raise InputError(f"{name}: a {field} of {size:,} bytes, where at most {room} fit")
    return data


def take(received: bytearray) -> Message | None:
    """Remove the first message from the bytes received; None while it is incomplete."""
    if not received:
        return None
    data = bytes(received[:MAX_MESSAGE])
    size, message = read_message(data)
    if not size:
        return None
    if not (kind := TYPES.get(message.type)):
        raise ProtocolError(f"a message of type {message.type} out of turn")
    _, numbers, texts = _FIELDS[kind]
    values: list[Any]
    values = [meaning(n) for meaning, n in zip(numbers.values(), message.numbers, strict=False)]
    values += [text_at(message.texts[at], "replace") for at in range(len(texts))]
    del received[:size]
    return kind(*values)
