"""What every trace comes down to: bytes from a device, at a time."""

from enum import Enum
from typing import NamedTuple


class Device(Enum):
    MOUSE = "mouse"
    KEYBOARD = "keyboard"


class Chunk(NamedTuple):
    """Bytes that arrived together. They need not be whole packets, and may be none at all."""

    device: Device
    data: bytes
    """Mouse reports, or set 1 scancodes. Replies to the host's commands are no part of them."""
    time: int | None = None
    """Microseconds since the start. With None, each packet comes PACKET_INTERVAL after the last."""
    protocol: int = 0
    """The mouse's ID. A change starts the decoder afresh; a hot plug it follows by itself."""
