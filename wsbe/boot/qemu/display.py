"""What the machine's monitor shows, in any video mode.

QEMU can dump its picture to a file, but that would take half of the time of a replay. So the
standard card's linear framebuffer is read straight out of QEMU's process, where the host allows it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from fakeos.framebuffer import Framebuffer
from fakeos.video import CHANNEL_BITS, Mode
from wsbe.boot.hardware import Oddity
from wsbe.boot.qemu.process import Qemu

VBE_INDEX, VBE_DATA = 0x1CE, 0x1CF
WIDTH, HEIGHT, DEPTH, ENABLE, VIRTUAL_WIDTH, X_OFFSET, Y_OFFSET = 1, 2, 3, 4, 6, 8, 9
ENABLED, SHOWS_LIMITS, LINEAR = 0x01, 0x02, 0x40
MARKS = {Oddity.PITCH: 1, Oddity.DEPTH_24: 2, Oddity.SWAPPED_COLORS: 4, Oddity.ADDRESS: 8}
"""The bits that wsbe's firmware leaves in the high byte of ENABLE when it sets an odd mode."""

ATTRIBUTE_PORT, RETRACE_PORT = 0x3C0, 0x3DA
SCREEN_ON, ATTRIBUTE_MODE, BLINKING = 0x20, 0x10, 0x08
GRAPHICS_PORT, MODE_REGISTER, IS_GRAPHICS = 0x3CE, 6, 1
CRTC_PORT = 0x3D4
LAST_COLUMN, LAST_SCANLINE, CARET_TOP, CARET_BOTTOM, HALF_ROW_LENGTH = 0x01, 0x09, 0x0A, 0x0B, 0x13
START_ADDRESS, CARET_ADDRESS = 0x0C, 0x0E
CARET_OFF, SCANLINE = 0x20, 0x1F
CARET_COLOR = 0xA8

_REGISTERS = (WIDTH, HEIGHT, DEPTH, ENABLE, VIRTUAL_WIDTH, X_OFFSET, Y_OFFSET)
_READS = [access for r in _REGISTERS for access in (f"outw {VBE_INDEX} {r}", f"inw {VBE_DATA}")]


class CardMode(NamedTuple):
    """A mode of direct colour, as the card's Bochs registers hold it."""

    mode: Mode
    offset: int
    """Where in video memory the picture starts."""
    oddities: frozenset[Oddity]
    """What wsbe's firmware or loader was told to make odd about it. None if the OS has set it."""


class Display:
    def __init__(self, qemu: Qemu) -> None:
        self._qemu = qemu
        self._framebuffer: Framebuffer | None = None
        self._video_memory = 0
        """Where that lies in QEMU's process, once it has been found."""

    def card_mode(self) -> CardMode | None:
        """None in text mode, in a mode with a palette, and while the screen is blanked."""
        index, attribute, *registers = self._qemu.bus(
            f"inw {VBE_INDEX}", f"inb {ATTRIBUTE_PORT}", *_READS
        )
        self._qemu.bus(f"outw {VBE_INDEX} {index}")
        width, height, depth, enable, virtual_width, x, y = registers
        # That port reads as 0 while it awaits data, which is how the video BIOS leaves it.
        is_blanked = attribute and not attribute & SCREEN_ON
        is_on = enable & (ENABLED | SHOWS_LIMITS) == ENABLED and not is_blanked
        if not is_on or depth not in CHANNEL_BITS or virtual_width < width:
            return None
        oddities = frozenset(odd for odd, mark in MARKS.items() if enable >> 8 & mark)
        order = "rgb" if Oddity.SWAPPED_COLORS in oddities else "bgr"
        mode = Mode(width, height, depth, virtual_width * -(-depth // 8), order)
        offset = y * mode.pitch + x * mode.bytes_per_pixel
        return CardMode(mode, offset, oddities)

    def capture(self) -> Framebuffer:
        """The screen. The same object is filled again until the mode changes."""
        if not (card := self.card_mode()):
            return self.dump()
        if framebuffer := self._read_directly(card.mode, card.offset):
            return framebuffer
        framebuffer = self.dump()
        if card.mode.depth == 15:  # Only QEMU 9 and later repeat the top bits, so white is white.
            framebuffer.memory |= framebuffer.memory >> 5
        if card.mode.order == "rgb":  # QEMU does not know that red and blue have been swapped.
            framebuffer.pixels[:] = framebuffer.pixels[..., ::-1]
        return framebuffer

    def shows_text(self) -> bool:
        return not self._read(GRAPHICS_PORT, [MODE_REGISTER])[0] & IS_GRAPHICS

    def dump(self) -> Framebuffer:
        """The screen as QEMU itself draws it, but that nothing blinks.

        QEMU blinks a text mode by the host's clock, so the picture would differ from run to run.
        """
        if not self.shows_text():
            return self._screendump()
        crtc = self._read(CRTC_PORT, list(range(HALF_ROW_LENGTH + 1)))
        self._write(CRTC_PORT, CARET_TOP, crtc[CARET_TOP] | CARET_OFF)
        with self._steady_text():
            framebuffer = self._screendump()
        self._write(CRTC_PORT, CARET_TOP, crtc[CARET_TOP])
        if not crtc[CARET_TOP] & CARET_OFF and crtc[HALF_ROW_LENGTH]:
            _draw_caret(framebuffer, crtc)
        return framebuffer

    def _sized(self, mode: Mode) -> Framebuffer:
        if not self._framebuffer or self._framebuffer.mode != mode:
            self._framebuffer = Framebuffer(mode)
        return self._framebuffer

    def _read_directly(self, mode: Mode, offset: int) -> Framebuffer | None:
        """None for another card, and on a host that lets no process read another's memory."""
        qemu = self._qemu
        if not self._video_memory:
            answer = qemu.monitor(f"gpa2hva {qemu.video_memory(standard_only=True)}")
            if "(vga.vram) is" not in answer:
                return None
            self._video_memory = int(answer.split()[-1], 16)
        try:
            with Path(f"/proc/{qemu.process.pid}/mem").open("rb", buffering=0) as memory:
                framebuffer = self._sized(mode)
                os.preadv(memory.fileno(), [framebuffer.memory.data], self._video_memory + offset)
        except OSError:
            return None
        return framebuffer

    def _screendump(self) -> Framebuffer:
        """QEMU writes a PPM file: lines with its kind, its size and 255, and then the RGB bytes."""
        with self._qemu.written_by("screendump") as file:
            _, size, _ = file.readline(), file.readline(), file.readline()
            width, height = map(int, size.split())
            framebuffer = self._sized(Mode(width, height, 24, 3 * width, "rgb"))
            file.readinto(framebuffer.memory.data)
        return framebuffer

    @contextmanager
    def _steady_text(self) -> Iterator[None]:
        """Turn the blinking of characters off for the block.

        The attribute port takes an index and data in turn. A read of the retrace port makes it
        await an index, and also flips a bit that the OS can see, so that port is read twice.
        """
        await_index = [f"inb {RETRACE_PORT}"] * 2
        choose_mode = [*await_index, f"outb {ATTRIBUTE_PORT} {ATTRIBUTE_MODE | SCREEN_ON}"]
        look, look_at_data = f"inb {ATTRIBUTE_PORT}", f"inb {ATTRIBUTE_PORT + 1}"
        awaited_index, _, _, index = self._qemu.bus(look, *await_index, look)
        mode = self._qemu.bus(*choose_mode, look_at_data)[-1]
        put_back = [f"outb {ATTRIBUTE_PORT} {index}", *(await_index if awaited_index else [])]
        self._qemu.bus(f"outb {ATTRIBUTE_PORT} {mode & ~BLINKING}", *put_back)
        yield
        self._qemu.bus(*choose_mode, f"outb {ATTRIBUTE_PORT} {mode}", *put_back)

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
    """Draw a steady caret where the card's registers put it."""
    start, caret = (int.from_bytes(crtc[at : at + 2]) for at in (START_ADDRESS, CARET_ADDRESS))
    row, column = divmod(caret - start, 2 * crtc[HALF_ROW_LENGTH])
    width = framebuffer.mode.width // (crtc[LAST_COLUMN] + 1)
    height = (crtc[LAST_SCANLINE] & SCANLINE) + 1
    if row >= 0:
        cell = framebuffer.pixels[row * height :, column * width :][:height, :width]
        cell[crtc[CARET_TOP] & SCANLINE : (crtc[CARET_BOTTOM] & SCANLINE) + 1] = CARET_COLOR
