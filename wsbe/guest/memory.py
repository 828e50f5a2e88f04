"""The memory shared with a guest."""

import mmap
import os

import numpy as np

from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe.base import memfd
from wsbe.guest.build import Program
from wsbe.guest.messages import PACKET, Status
from wsbe.kernel.binding import struct_in

NAME = "wsbe-guest"
ALIGNMENT = 64
"""Enough for any vector store."""


class SharedMemory:
    """A status page and a framebuffer, in a file with no name, which cannot be left behind.

    The framebuffer lies as late in its pages as it can, since most stray writes run past the end,
    and only a guard page tells which line made them.
    """

    def __init__(self, mode: Mode) -> None:
        size = mode.pitch * mode.height
        aligned = size + -size % ALIGNMENT
        self.slack = -aligned % mmap.PAGESIZE
        self.framebuffer_pages = (self.slack + aligned) // mmap.PAGESIZE
        start = mmap.PAGESIZE + self.slack
        self.file = memfd.create(NAME)
        os.ftruncate(self.file, start + aligned)
        self._map = mmap.mmap(self.file, 0)
        self.status: Status = struct_in(self._map, "status_page")
        self.framebuffer = Framebuffer(mode, np.frombuffer(self._map, np.uint8, size, start))

    def clear(self, pointer: tuple[int, int], program: Program) -> None:
        """Make it as a guest finds it at power-on."""
        mode = self.framebuffer.mode
        self.framebuffer.memory.fill(0)
        self._map[: mmap.PAGESIZE] = bytes(mmap.PAGESIZE)
        status = self.status
        status.mode = mode.width, mode.height, mode.pitch, mode.depth, *mode.channels
        status.slack = self.slack
        status.main_is_void, status.reads_input = program.main_is_void, program.reads_input
        status.latest = {"x": pointer[0], "y": pointer[1], "kind": PACKET}

    def close(self) -> None:
        """The pixels can still be read, for as long as anything refers to them."""
        os.close(self.file)
