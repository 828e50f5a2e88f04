"""Video modes, described as VBE describes them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from fakeos.errors import InputError
from fakeos.geometry import Rect

DEFAULT_MODE = "1024x768x32"
MAX_SIZE = 8192
MAX_PITCH = 65535  # VBE's field has 16 bits.
LINEAR_FRAMEBUFFER = 1 << 14

CHANNEL_BITS = {15: (5, 5, 5), 16: (5, 6, 5), 24: (8, 8, 8), 32: (8, 8, 8)}

_STANDARD_SIZES = [(320, 200), (640, 480), (800, 600), (1024, 768), (1280, 1024)]
STANDARD_MODES = dict(
    enumerate([(*size, depth) for size in _STANDARD_SIZES for depth in (15, 16, 24)], start=0x10D)
)


class Channel(NamedTuple):
    """Where one colour lies in a pixel: VBE's mask size and field position."""

    bits: int
    shift: int

    @property
    def mask(self) -> int:
        return ((1 << self.bits) - 1) << self.shift


@dataclass(frozen=True)
class Mode:
    """A video mode. Build one with `Mode.parse`, which checks it."""

    width: int
    height: int
    depth: int
    pitch: int
    """Bytes from one row to the next."""
    order: str
    """The order of the channels from the lowest bit, and so of the bytes in memory."""

    @classmethod
    def parse(cls, text: str | int, pitch: int | None = None, order: str = "bgr") -> "Mode":
        """Read `1024x768x32`, `1024x768` (32 bits) or a VBE mode number such as `0x118`."""
        width, height, depth = _size_and_depth(hex(text) if isinstance(text, int) else text)
        if not (1 <= width <= MAX_SIZE and 1 <= height <= MAX_SIZE):
            raise InputError(f"mode {text!r}: width and height must be from 1 to {MAX_SIZE}")
        if depth not in CHANNEL_BITS:
            raise InputError(f"mode {text!r}: the depth must be 15, 16, 24 or 32 bits")
        if order.lower() not in ("bgr", "rgb"):
            raise InputError(f"order {order!r}: must be bgr or rgb")
        tight = width * ((depth + 7) // 8)
        if pitch is not None and not tight <= pitch <= MAX_PITCH:
            raise InputError(
                f"pitch {pitch}: {width}x{height}x{depth} needs from {tight} to {MAX_PITCH} bytes"
            )
        return cls(width, height, depth, pitch or tight, order.lower())

    def __str__(self) -> str:
        return f"{self.width}x{self.height}x{self.depth}"

    @property
    def bytes_per_pixel(self) -> int:
        return (self.depth + 7) // 8

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.width, self.height)

    @property
    def channels(self) -> tuple[Channel, Channel, Channel]:
        """Red, green and blue."""
        outer, green, _ = CHANNEL_BITS[self.depth]
        low, middle, high = Channel(outer, 0), Channel(green, outer), Channel(outer, outer + green)
        return (high, middle, low) if self.order == "bgr" else (low, middle, high)


def _size_and_depth(text: str) -> tuple[int, int, int]:
    plain = text.strip().lower()
    if match := re.fullmatch(r"0x([0-9a-f]{3,4})|([0-9a-f]{3,4})h?", plain):
        number = int(match[1] or match[2], 16) & ~LINEAR_FRAMEBUFFER
        if number not in STANDARD_MODES:
            raise InputError(f"mode {text!r}: the direct-colour VBE modes are 0x10D to 0x11B")
        return STANDARD_MODES[number]
    if match := re.fullmatch(r"(\d{1,9}) *[x×] *(\d{1,9})(?: *[x×] *(\d{1,9}))?", plain):
        return int(match[1]), int(match[2]), int(match[3] or 32)
    raise InputError(f"mode {text!r}: write WIDTHxHEIGHTxDEPTH, as in {DEFAULT_MODE}, or 0x118")
