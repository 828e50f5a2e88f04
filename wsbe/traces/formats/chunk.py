"""The types that every trace comes down to: bytes from a device, at a time."""

from enum import Enum
from typing import NamedTuple

from fakeos.geometry import Rect
from fakeos.video import DEFAULT_MODE, Mode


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


class Entry(NamedTuple):
    """A chunk as a reader finds it, before the packet size and the start of time are known."""

    line: int
    """The line's number counts from 1. A file of raw bytes has only line 0."""
    data: bytes
    time: int | None = None
    """Microseconds, from whenever the file counts them."""
    protocol: int | None = None
    """The mouse's ID, if the file tells it."""
    device: Device = Device.MOUSE


class Header(NamedTuple):
    """The machine that a trace was made on. None is "not said"."""

    mode: str | None = None
    pitch: int | None = None
    order: str | None = None
    scene: str | None = None
    pointer: tuple[int, int] | None = None
    theme: str | None = None
    absolute: bool | None = None
    """Whether the motion comes from positions, which may lie off a screen."""
    resolution: int | None = None
    """The argument of the mouse's command E8, from 0 to 3, if the recorded driver sent one."""
    scaling: int | None = None
    """2 if the recorded driver turned on 2:1 scaling."""
    clients: bool | None = None
    """Whether clients could open windows, which a replay lacks."""
    settle: int | None = None
    """The microseconds that an OS gets to draw after each input."""
    ignore: tuple[Rect, ...] | None = None
    """Areas that are left out of the hashes."""
    qemu: str | None = None
    """The version of QEMU that an OS ran in."""
    machine: str | None = None
    """The hardware that an OS ran on. Only a hash file keeps it."""

    def overruled(self, mode: str | None, pitch: int | None, order: str | None) -> "Header":
        """Under the command line's options. A new mode also discards the pitch."""
        if pitch is None and not mode:
            pitch = self.pitch
        header = self._replace(mode=mode or self.mode, pitch=pitch, order=order or self.order)
        video = header.video()
        pointer = video.bounds.nearest(*self.pointer) if self.pointer else None
        return header._replace(mode=str(video), order=video.order, pointer=pointer)

    def video(self) -> Mode:
        return Mode.parse(self.mode or DEFAULT_MODE, self.pitch, self.order or "bgr")


FIRST_BYTE = rb"[\x08-\x0f\x18-\x1f\x28-\x2f\x38-\x3f]"
"""A regular expression for the bytes that `could_start_packet`."""


def could_start_packet(byte: int) -> bool:
    """Say whether a byte has bit 3 and neither overflow bit, as nearly every first byte has."""
    return byte & 0xC8 == 0x08
