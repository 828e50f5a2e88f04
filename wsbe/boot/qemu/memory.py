"""Keeps the machine's RAM out of QEMU's snapshots, so that they cost no more with more of it.

QEMU would look at every page to save a snapshot, and again to load one. But if the RAM is a file in
memory that wsbe shares, the pages that the OS has never touched are holes in it, and are skipped.
"""

import errno
import mmap
import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wsbe.base import memfd

BLOCK = 1 << 16
ZEROS = bytes(BLOCK)
DEFAULT_SIZE = "128"
UNITS = {"k": 10, "m": 20, "": 20, "g": 30}
_SIZE = re.compile(r"(?:size=)?(\d+)([kmg]?)b?", re.IGNORECASE)

Blocks = dict[int, bytes]
"""The content of RAM: each block that is not all zeros, by its offset."""


class SharedRam:
    def __init__(self, size: int) -> None:
        self.descriptor = memfd.create("ram")
        os.ftruncate(self.descriptor, size)
        self._map = mmap.mmap(self.descriptor, size)
        self._latest: Blocks = {}
        backend = f"memory-backend-file,id=pc.ram,size={size},share=on"
        self.arguments = ["-object", f"{backend},mem-path=/dev/fd/{self.descriptor}"]
        self.arguments += ["-machine", "memory-backend=pc.ram"]

    @classmethod
    def suiting(cls, arguments: Sequence[str]) -> "SharedRam | None":
        """None where QEMU must keep the RAM: if its flags lay that out, or the host is no Linux."""
        if sys.platform != "linux" or any("memory-backend" in word for word in arguments):
            return None
        sizes = [size for flag, size in pairwise(arguments) if flag == "-m"]
        match = _SIZE.fullmatch([DEFAULT_SIZE, *sizes][-1])
        size = int(match[1]) << UNITS[match[2].lower()] if match else 0
        return cls(size) if size and not size % BLOCK and "-numa" not in arguments else None

    def save(self) -> Blocks:
        blocks, previous = {}, ZEROS
        for offset in self._touched():
            if (block := self._map[offset : offset + BLOCK]) == ZEROS:
                # An OS may clear all its memory, and that must not slow every snapshot down.
                self._map.madvise(mmap.MADV_REMOVE, offset, BLOCK)
            else:  # Snapshots share what they have in common, and so do neighbouring blocks.
                known = (old for old in (self._latest.get(offset), previous) if old == block)
                blocks[offset] = previous = next(known, None) or block
        self._latest = blocks
        return blocks

    def restore(self, blocks: Blocks) -> None:
        for offset in self._touched() - blocks.keys():
            self._map.madvise(mmap.MADV_REMOVE, offset, BLOCK)
        for offset, block in blocks.items():
            self._map[offset : offset + BLOCK] = block
        self._latest = blocks

    def close(self) -> None:
        self._map.close()
        os.close(self.descriptor)

    def _touched(self) -> set[int]:
        return {
            offset
            for start, end in filled_ranges(self.descriptor)
            for offset in range(start - start % BLOCK, end, BLOCK)
        }


def filled_ranges(descriptor: int) -> Iterator[tuple[int, int]]:
    """Where each part of a file that is no hole starts and ends."""
    end = 0
    while True:
        try:
            start = os.lseek(descriptor, end, os.SEEK_DATA)
        except OSError as error:
            if error.errno == errno.ENXIO:
                return
            raise
        end = os.lseek(descriptor, start, os.SEEK_HOLE)
        yield start, end
