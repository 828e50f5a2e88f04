"""What passes between us and a guest: native/hosted/hosted.h, in Python."""

import ctypes as c
import struct
from enum import IntEnum

MOUSE_BYTE, SCANCODE, BREAK, PACKET, KEY, HOT_PLUG, ANSWERED = range(7)
EVENT = struct.Struct("=IHHHH")
"""The packet's number, the pointer's x and y, the kind, and a byte or the buttons."""
BATCH_BYTES = 1024 * EVENT.size
WANT_INPUT = 0x100

USES_NO_MOUSE, USES_POINTER, USES_BYTES = range(3)


class Fault(IntEnum):
    NONE = 0
    CRASH = 1
    STRAY_WRITE = 2
    STRAY_READ = 3
    DEAD_CANARY = 4
    MAIN_RETURNED = 5


class Status(c.Structure):
    """The first page of the shared memory."""

    _fields_ = (
        ("width", c.c_uint16),
        ("height", c.c_uint16),
        ("pitch", c.c_uint32),
        ("depth", c.c_uint8),
        ("channels", c.c_uint8 * 2 * 3),
        ("slack", c.c_uint32),
        ("main_is_void", c.c_uint32),
        ("packet", c.c_uint32),
        ("x", c.c_uint16),
        ("y", c.c_uint16),
        ("kind", c.c_uint16),
        ("value", c.c_uint16),
        ("turns", c.c_uint32),
        ("mouse_use", c.c_uint32),
        ("fault", c.c_uint32),
        ("detail", c.c_int64),
        ("frames", c.c_uint64 * 32),
    )


def byte_events(kind: int, data: bytes) -> bytes:
    return b"".join(EVENT.pack(0, 0, 0, kind, byte) for byte in data)
