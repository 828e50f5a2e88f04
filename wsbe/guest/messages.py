"""What passes between us and a guest. native/hosted/messages.h defines and explains all of it."""

from typing import Any, TypeAlias

from wsbe.kernel.binding import lib, packer

Status: TypeAlias = Any
"""A `status_page`."""

MOUSE_BYTE: int = lib.MOUSE_BYTE
SCANCODE: int = lib.SCANCODE
BREAK: int = lib.BREAK
TIME: int = lib.TIME
PACKET: int = lib.PACKET
KEY: int = lib.KEY
HOT_PLUG: int = lib.HOT_PLUG
ANSWERED: int = lib.ANSWERED
HURRY: int = lib.HURRY
WANT_INPUT: int = lib.WANT_INPUT
USES_POINTER: int = lib.USES_POINTER
USES_BYTES: int = lib.USES_BYTES

EVENT = packer("event")
BATCH_BYTES: int = lib.BATCH * EVENT.size


def event(kind: int, time: int = 0, packet: int = 0, value: int = 0) -> bytes:
    """Any event that needs no pointer. A time of 0 leaves the clock as it is."""
    return EVENT.pack(time, packet, 0, 0, kind, value, 0)


def byte_events(kind: int, data: bytes, time: int = 0) -> bytes:
    return b"".join(event(kind, time, value=byte) for byte in data)
