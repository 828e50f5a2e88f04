"""Video memory, and the picture that a monitor would show of it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import Rect
from fakeos.video import Channel, Mode


class Framebuffer:
    """A linear framebuffer: `pitch * height` real bytes, in memory of its own unless given some."""

    def __init__(self, mode: Mode, memory: NDArray[np.uint8] | None = None) -> None:
        self.mode = mode
        self.memory = np.zeros(mode.pitch * mode.height, np.uint8) if memory is None else memory

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """A view of the memory as (height, width, bytes of a pixel), without the padding."""
        mode = self.mode
        rows = self.memory.reshape(mode.height, mode.pitch)[:, : mode.width * mode.bytes_per_pixel]
        return rows.reshape(mode.height, mode.width, mode.bytes_per_pixel)

    def to_rgb(self, area: Rect | None = None) -> NDArray[np.uint8]:
        """A new (height, width, 3) picture of the screen, or of an area within it."""
        pixels = self.pixels if area is None else self.pixels[area.slices]
        if self.mode.bytes_per_pixel == 2:
            return _palette(self.mode.channels).take(pixels.view("<u2")[..., 0], axis=0)
        picture = np.empty((*pixels.shape[:2], 3), np.uint8)
        for position, channel in enumerate(self.mode.channels):
            picture[..., position] = pixels[..., channel.shift // 8]
        return picture


@cache
def _palette(channels: tuple[Channel, ...]) -> NDArray[np.uint8]:
    """The colour of every 16-bit pixel. Repeating a channel's top bits keeps white white."""
    pixel = np.arange(1 << 16)
    levels = [((pixel & channel.mask) >> channel.shift, channel.bits) for channel in channels]
    widened = [level << (8 - bits) | level >> (2 * bits - 8) for level, bits in levels]
    return np.stack(widened, axis=1).astype(np.uint8)
