"""Reads the standard card's linear framebuffer straight out of QEMU's process.

A screen dump would take about half of the time of a replay.
"""

import os
from pathlib import Path

from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe.boot.qemu import Qemu

VBE_INDEX, VBE_DATA = 0x1CE, 0x1CF
WIDTH, HEIGHT, DEPTH, ENABLE, VIRTUAL_WIDTH, X_OFFSET, Y_OFFSET = 1, 2, 3, 4, 6, 8, 9
ENABLED, SHOWS_LIMITS = 0x01, 0x02
ATTRIBUTE_PORT, SCREEN_ON = 0x3C0, 0x20
EXACT_DEPTHS = (16, 24, 32)
"""Those whose colours QEMU widens as `Framebuffer` does."""

_REGISTERS = (WIDTH, HEIGHT, DEPTH, ENABLE, VIRTUAL_WIDTH, X_OFFSET, Y_OFFSET)
_READS = [access for r in _REGISTERS for access in (f"outw {VBE_INDEX} {r}", f"inw {VBE_DATA}")]


class LinearReader:
    def __init__(self, qemu: Qemu) -> None:
        self._qemu = qemu
        self._framebuffer: Framebuffer | None = None
        self._address: int | None = None
        """Of video memory in QEMU's process, once looked for; 0 if it cannot be read."""

    def read(self) -> Framebuffer | None:
        """None if the card shows anything else. The object is the same until the mode changes."""
        if self._address == 0:
            return None
        index, attribute, *registers = self._qemu.bus(
            f"inw {VBE_INDEX}", f"inb {ATTRIBUTE_PORT}", *_READS
        )
        self._qemu.bus(f"outw {VBE_INDEX} {index}")
        width, height, depth, enable, virtual_width, x, y = registers
        # That port reads as 0 while it awaits data, which is how the video BIOS leaves it.
        is_blanked = attribute and not attribute & SCREEN_ON
        is_on = enable & (ENABLED | SHOWS_LIMITS) == ENABLED and not is_blanked
        if not is_on or depth not in EXACT_DEPTHS or virtual_width < width:
            return None
        if self._address is None:
            self._address = self._find_video_memory()
        mode = Mode(width, height, depth, virtual_width * depth // 8, "bgr")
        if not self._framebuffer or self._framebuffer.mode != mode:
            self._framebuffer = Framebuffer(mode)
        start = self._address + y * mode.pitch + x * mode.bytes_per_pixel
        if not (self._address and self._copy(start, self._framebuffer)):
            self._address = 0
            return None
        return self._framebuffer

    def _find_video_memory(self) -> int:
        address = self._qemu.video_memory(standard_only=True)
        answer = self._qemu.monitor(f"gpa2hva {address}")
        return int(answer.split()[-1], 16) if "(vga.vram) is" in answer else 0

    def _copy(self, start: int, framebuffer: Framebuffer) -> bool:
        """Some hosts let no process read another, not even its child."""
        try:
            with Path(f"/proc/{self._qemu.process.pid}/mem").open("rb", buffering=0) as memory:
                count = os.preadv(memory.fileno(), [framebuffer.memory.data], start)
        except OSError:
            return False
        return count == framebuffer.memory.size
