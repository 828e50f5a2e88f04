"""What passes between us and a guest. native/hosted/messages.h defines and explains all of it."""

from typing import Any, TypeAlias

from wsbe.kernel.binding import lib, packer

Status: TypeAlias = Any
"""A `status_page`."""

MOUSE_BYTE: int = lib.MOUSE_BYTE
SCANCODE: int = lib.SCANCODE
BREAK: int = lib.BREAK
PACKET: int = lib.PACKET
KEY: int = lib.KEY
HOT_PLUG: int = lib.HOT_PLUG
ANSWERED: int = lib.ANSWERED
WANT_INPUT: int = lib.WANT_INPUT
USES_POINTER: int = lib.USES_POINTER
USES_BYTES: int = lib.USES_BYTES

EVENT = packer("event")
BATCH_BYTES: int = lib.BATCH * EVENT.size


def byte_events(kind: int, data: bytes) -> bytes:
    return b"".join(EVENT.pack(0, 0, 0, kind, byte) for byte in data)
