"""A window's memory, as both the client and the server see it."""

from mmap import mmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsbe.kernel.protocol import buffer_offset


class Buffer(NamedTuple):
    """One frame's worth of it. The memory stays mapped for as long as either array is alive."""

    pixels: NDArray[np.uint32]
    stencil: NDArray[np.uint16]


def buffers_in(memory: mmap, width: int, height: int, count: int) -> list[Buffer]:
    def at(offset: int) -> Buffer:
        pixels = np.frombuffer(memory, np.uint32, width * height, offset)
        stencil = np.frombuffer(memory, np.uint16, width * height, offset + pixels.nbytes)
        return Buffer(pixels.reshape(height, width), stencil.reshape(height, width))

    return [at(buffer_offset(width, height, number)) for number in range(count)]
