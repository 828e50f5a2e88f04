"""A window's shared memory, as both the client and the server see it."""

from mmap import mmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Buffer(NamedTuple):
    """The memory stays mapped for as long as either array is alive."""

    pixels: NDArray[np.uint32]
    stencil: NDArray[np.uint16]

    @classmethod
    def on(cls, memory: mmap, width: int, height: int) -> "Buffer":
        pixels = np.frombuffer(memory, np.uint32, width * height)
        stencil = np.frombuffer(memory, np.uint16, offset=pixels.nbytes)
        return cls(pixels.reshape(height, width), stencil.reshape(height, width))
