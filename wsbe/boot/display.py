"""What the machine's monitor shows, in any video mode."""

import os

from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe.boot.linear import LinearReader
from wsbe.boot.qemu import Qemu

GRAPHICS_PORT, MODE_REGISTER, IS_GRAPHICS = 0x3CE, 6, 1
CRTC_PORT = 0x3D4
LAST_COLUMN, LAST_SCANLINE, CARET_TOP, CARET_BOTTOM, HALF_ROW_LENGTH = 0x01, 0x09, 0x0A, 0x0B, 0x13
START_ADDRESS, CARET_ADDRESS = 0x0C, 0x0E
CARET_OFF, SCANLINE = 0x20, 0x1F
CARET_COLOR = 0xA8


class Display:
    """Has QEMU write its picture to a file in memory, which it has inherited."""

    def __init__(self, qemu: Qemu, dump: int) -> None:
        self._qemu, self._dump = qemu, dump
        self._framebuffer: Framebuffer | None = None
        self._linear = LinearReader(qemu)

    def capture_quickly(self) -> Framebuffer:
        """The same picture as `capture`, but in the card's own format where that is quicker."""
        return self._linear.read() or self.capture()

    def capture(self) -> Framebuffer:
        """The screen as RGB. The same object is filled again until the size changes."""
        if self._read(GRAPHICS_PORT, [MODE_REGISTER])[0] & IS_GRAPHICS:
            return self._take_dump()
        # QEMU blinks a text mode's caret when someone looks, so looking would change later frames.
        crtc = self._read(CRTC_PORT, list(range(HALF_ROW_LENGTH + 1)))
        self._write(CRTC_PORT, CARET_TOP, crtc[CARET_TOP] | CARET_OFF)
        framebuffer = self._take_dump()
        self._write(CRTC_PORT, CARET_TOP, crtc[CARET_TOP])
        if not crtc[CARET_TOP] & CARET_OFF and crtc[HALF_ROW_LENGTH]:
            _draw_caret(framebuffer, crtc)
        return framebuffer

    def _take_dump(self) -> Framebuffer:
        self._qemu.ask("screendump", {"filename": f"/dev/fd/{self._dump}"})
        _, width, height, _ = os.pread(self._dump, 32, 0).split(None, 3)
        mode = Mode(int(width), int(height), 24, 3 * int(width), "rgb")
        if not self._framebuffer or self._framebuffer.mode != mode:
            self._framebuffer = Framebuffer(mode)
        header = b"P6\n%s %s\n255\n" % (width, height)
        os.preadv(self._dump, [self._framebuffer.memory.data], len(header))
        return self._framebuffer

    def _read(self, port: int, registers: list[int]) -> list[int]:
        """VGA registers are chosen by an index, which the OS may be using just now."""
        reads = [access for r in registers for access in (f"outb {port} {r}", f"inb {port + 1}")]
        index, *values = self._qemu.bus(f"inb {port}", *reads)
        self._qemu.bus(f"outb {port} {index}")
        return values

    def _write(self, port: int, register: int, value: int) -> None:
        (index,) = self._qemu.bus(f"inb {port}", f"outw {port} {value << 8 | register}")
        self._qemu.bus(f"outb {port} {index}")


def _draw_caret(framebuffer: Framebuffer, crtc: list[int]) -> None:
    """A steady one, where the card's registers put it."""
    start, caret = (int.from_bytes(crtc[at : at + 2]) for at in (START_ADDRESS, CARET_ADDRESS))
    row, column = divmod(caret - start, 2 * crtc[HALF_ROW_LENGTH])
    width = framebuffer.mode.width // (crtc[LAST_COLUMN] + 1)
    height = (crtc[LAST_SCANLINE] & SCANLINE) + 1
    if row >= 0:
        cell = framebuffer.pixels[row * height :, column * width :][:height, :width]
        cell[crtc[CARET_TOP] & SCANLINE : (crtc[CARET_BOTTOM] & SCANLINE) + 1] = CARET_COLOR
