"""A window's shared memory, as both the client and the server see it."""

from mmap import mmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError

MAX_SIDE = 4096
BYTES_PER_PIXEL = 6
"""Shared memory holds a `uint32` colour for every pixel, then a `uint16` stencil value for each."""


def check_size(width: int, height: int) -> None:
    """Refuse a size that no client's window may have."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(f"a window of {width}x{height}: each side must be from 1 to {MAX_SIDE}")


class Buffer(NamedTuple):
    """The memory stays mapped for as long as either array is alive."""

    pixels: NDArray[np.uint32]
    stencil: NDArray[np.uint16]

    @classmethod
    def on(cls, memory: mmap, width: int, height: int) -> "Buffer":
        pixels = np.frombuffer(memory, np.uint32, width * height)
        stencil = np.frombuffer(memory, np.uint16, offset=pixels.nbytes)
        return cls(pixels.reshape(height, width), stencil.reshape(height, width))
