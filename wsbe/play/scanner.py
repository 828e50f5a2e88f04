"""Finds what has changed on a screen, and keeps the screen's hash up to date on the way."""

import mmap
import zlib
from typing import Any

import numpy as np

from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.kernel.binding import NULL, address_of, lib, new

ALL_BITS = 0xFF


class Scanner:
    """The Python side of native/python/scanner.c."""

    def __init__(self, framebuffer: Framebuffer, kept_bits: int = ALL_BITS) -> None:
        self._framebuffer, mode = framebuffer, framebuffer.mode
        self._copy = np.zeros(framebuffer.memory.size, np.uint8)
        self._spans = np.zeros((-(-mode.height // lib.SCANNER_BAND), 2), np.uint32)
        self._c = new("scanner *")
        self._c.mode = mode.width, mode.height, mode.pitch, mode.depth, *mode.channels
        self._c.memory = address_of(framebuffer.memory)
        self._c.copy = address_of(self._copy)
        self._c.damage = address_of(self._spans)
        self._c.kept_bits = kept_bits
        self._c.page_size = mmap.PAGESIZE
        self._c.first_page_offset = framebuffer.memory.ctypes.data % mmap.PAGESIZE
        self._c.crc = zlib.crc32(bytes(3 * mode.width * mode.height))
        lib.scanner_init(self._c)

    def scan(self, pages: Any = None) -> int:
        """Look at a guest's touched pages, or else at all. Returns the screen's hash."""
        lib.scanner_scan(self._c, pages or NULL)
        crc: int = self._c.crc
        return crc

    def scan_areas(self, damage: list[Rect]) -> int:
        """Look only at the rows that some areas lie in. Returns the screen's hash."""
        for _, y, _, height in damage:
            lib.scanner_scan_rows(self._c, y, y + height)
        crc: int = self._c.crc
        return crc

    def take_damage(self) -> list[Rect]:
        rows, height = lib.SCANNER_BAND, self._framebuffer.mode.height
        damage = [
            Rect(left, band * rows, right - left, min(rows, height - band * rows))
            for band, (left, right) in enumerate(self._spans.tolist())
            if right
        ]
        self._spans.fill(0)
        return damage
