"""What a guest has drawn since we last looked. It reports nothing, so we have to find out."""

import mmap
import zlib
from typing import Any

import numpy as np

from fakeos.geometry import Rect
from wsbe.guest.memory import SharedMemory
from wsbe.kernel.binding import NULL, address_of, lib, new

ALL_BITS = 0xFF


class Scanner:
    """The Python side of native/python/scanner.c."""

    def __init__(self, memory: SharedMemory, kept_bits: int) -> None:
        framebuffer = memory.framebuffer
        self._mode = mode = framebuffer.mode
        self._copy = np.zeros(framebuffer.memory.size, np.uint8)
        self._spans = np.zeros((-(-mode.height // lib.SCANNER_BAND), 2), np.uint32)
        self._c = new("scanner *")
        self._c.mode = memory.status.mode
        self._c.memory = address_of(framebuffer.memory)
        self._c.copy = address_of(self._copy)
        self._c.damage = address_of(self._spans)
        self._c.kept_bits = kept_bits
        self._c.page_size, self._c.first_page_offset = mmap.PAGESIZE, memory.slack
        self._c.crc = zlib.crc32(bytes(3 * mode.width * mode.height))
        lib.scanner_init(self._c)

    def scan(self, pages: Any = None) -> int:
        """Look at the pages that `TouchedPages` gives, or at all. Returns the screen's hash."""
        lib.scanner_scan(self._c, pages or NULL)
        crc: int = self._c.crc
        return crc

    def take_damage(self) -> list[Rect]:
        rows, height = lib.SCANNER_BAND, self._mode.height
        damage = [
            Rect(left, band * rows, right - left, min(rows, height - band * rows))
            for band, (left, right) in enumerate(self._spans.tolist())
            if right
        ]
        self._spans.fill(0)
        return damage
