"""The memory shared with a guest, and what it has drawn there."""

import mmap
import os

import numpy as np

from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from fakeos.video import Mode
from wsbe.base import memfd
from wsbe.guest.messages import PACKET, Status

ALIGNMENT = 64
"""Enough for any vector store."""
BAND_ROWS = 16


class SharedMemory:
    """A status page and a framebuffer, in a file with no name, which cannot be left behind.

    The framebuffer lies as late in its pages as it can, since most stray writes run past the end,
    and only a guard page tells which line made them.
    """

    def __init__(self, mode: Mode) -> None:
        size = mode.pitch * mode.height
        aligned = size + -size % ALIGNMENT
        self._slack = -aligned % mmap.PAGESIZE
        start = mmap.PAGESIZE + self._slack
        self.file = memfd.create("wsbe-guest")
        os.ftruncate(self.file, start + aligned)
        self._map = mmap.mmap(self.file, 0)
        self.status = Status.from_buffer(self._map)
        self.framebuffer = Framebuffer(mode, np.frombuffer(self._map, np.uint8, size, start))

    def clear(self, pointer: tuple[int, int], main_is_void: bool) -> None:
        """Make it as a guest finds it at power-on."""
        mode = self.framebuffer.mode
        self.framebuffer.memory.fill(0)
        video = mode.width, mode.height, mode.pitch, mode.depth, mode.channels
        fresh = bytes(Status(*video, self._slack, main_is_void, 0, *pointer, PACKET))
        self._map[: len(fresh)] = fresh

    def close(self) -> None:
        """The pixels can still be read, for as long as anything refers to them."""
        os.close(self.file)


class Changes:
    """Finds damage by comparing the framebuffer with a copy, since a guest reports none."""

    def __init__(self, framebuffer: Framebuffer) -> None:
        self._mode = mode = framebuffer.mode
        word = np.dtype(np.uint64 if mode.pitch % 8 == 0 else np.uint8)
        self._word_size = word.itemsize
        rows = framebuffer.memory.reshape(mode.height, mode.pitch)
        self._bands = []
        for top in range(0, mode.height, BAND_ROWS):
            band = rows[top : top + BAND_ROWS]
            copy = bytearray(band.data)  # which compares with memcmp
            words = band.view(word)
            old_words = np.frombuffer(copy, word).reshape(words.shape)
            self._bands.append((top, band.data, copy, words, old_words))

    def take(self) -> list[Rect]:
        mode, damage = self._mode, []
        for top, band, copy, words, old_words in self._bands:
            if copy != band:
                columns = (words != old_words).any(axis=0).tobytes()
                first, end = columns.find(1), columns.rfind(1) + 1
                old_words[:, first:end] = words[:, first:end]
                left = first * self._word_size // mode.bytes_per_pixel
                right = min(-(-end * self._word_size // mode.bytes_per_pixel), mode.width)
                if left < right:
                    damage.append(Rect(left, top, right - left, len(words)))
        return damage
