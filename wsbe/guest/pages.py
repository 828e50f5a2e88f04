"""Which pages of the framebuffer a guest has touched, as Linux sees it.

A page of a shared file is mapped into a process when the process first touches it. So the guest
unmaps all its pages now and then, which loses nothing, and we read in /proc which are back.
Unlike write protection, this raises no signal, so debuggers and system calls work as ever.
"""

import mmap
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from wsbe.guest.memory import NAME, SharedMemory
from wsbe.kernel.binding import address_of

ENTRY_BYTES = 8
UNMAP_EVERY = 4
"""In frames. A page costs more to map again than to compare, and the next frames often want it."""
REPAINTER_UNMAP_EVERY = 64
"""The same after a frame that touched most pages, since such a guest would map them all again."""
ALL_EVERY = 256
"""All pages are compared after so many frames, in case the guest has forked behind libc's back."""


class TouchedPages:
    """Every page counts as touched once the guest has forked, or where /proc does not tell."""

    def __init__(self, pid: int, memory: SharedMemory) -> None:
        self._status = memory.status
        self._entries = np.zeros(memory.framebuffer_pages, np.uint64)
        self._pointer = address_of(self._entries, "uint64_t *")
        self._looks = self._next_unmap = 0
        self._has_just_unmapped = False
        self._file: int | None = None
        with suppress(OSError, KeyError):
            self._open(Path("/proc", str(pid)))

    def look(self) -> Any:
        """All pages touched since the last look, and maybe more; or None for every page."""
        looks = self._looks
        self._looks += 1
        if self._file is None or self._status.has_forked:
            return None
        size = os.preadv(self._file, [self._entries.data], self._offset)
        if self._has_just_unmapped and self._are_most_mapped():
            self._next_unmap = looks + REPAINTER_UNMAP_EVERY
        self._has_just_unmapped = looks >= self._next_unmap
        if self._has_just_unmapped:
            self._status.unmap_pages = True
            self._next_unmap = looks + UNMAP_EVERY
        has_ended = size < self._entries.nbytes
        return None if has_ended or looks % ALL_EVERY == 0 else self._pointer

    def _are_most_mapped(self) -> bool:
        """A sample will do, since this only decides how often to unmap."""
        count = len(self._entries)
        return all(self._pointer[page] >> 63 for page in range(0, count, count // 8 + 1))

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def _open(self, process: Path) -> None:
        maps = (process / "maps").read_text(errors="replace")
        parts = re.findall(rf"^(\w+)-\w+ \S+ (\w+) .*memfd:{NAME}", maps, re.MULTILINE)
        offsets = {
            int(at, 16): int(start, 16) // mmap.PAGESIZE * ENTRY_BYTES for start, at in parts
        }
        status_page, self._offset = offsets[0], offsets[mmap.PAGESIZE]
        self._file = os.open(process / "pagemap", os.O_RDONLY)
        # The guest has just written to its status page, so an honest map shows that one.
        if not int.from_bytes(os.pread(self._file, ENTRY_BYTES, status_page), "little") >> 63:
            self.close()
