"""Sets a video mode for a Multiboot kernel, and describes it as the video BIOS would."""

import struct

from fakeos.video import Mode
from wsbe.boot.hardware import OF_THE_MODE, Oddity
from wsbe.boot.qemu.display import (
    DEPTH,
    ENABLE,
    ENABLED,
    HEIGHT,
    LINEAR,
    MARKS,
    VBE_DATA,
    VBE_INDEX,
    VIRTUAL_WIDTH,
    WIDTH,
)
from wsbe.boot.qemu.multiboot import INDEXED_DEPTH
from wsbe.boot.qemu.process import Qemu

LINEAR_MODE = 0x4000
PADDING = 32
"""The pixels after each row under the oddity `pitch`, as in native/firmware/firmware.h."""
MODE_BLOCK_BYTES, CONTROLLER_BLOCK_BYTES = 256, 512
PACKED_PIXEL, DIRECT_COLOR = 4, 6
VIDEO_MEMORY = 16 << 20
MODE_NUMBERS = {
    (320, 200): {8: 0x146, 15: 0x10D, 16: 0x10E, 24: 0x10F, 32: 0x140},
    (640, 400): {8: 0x100, 32: 0x141},
    (640, 480): {8: 0x101, 15: 0x110, 16: 0x111, 24: 0x112, 32: 0x142},
    (800, 600): {8: 0x103, 15: 0x113, 16: 0x114, 24: 0x115, 32: 0x143},
    (1024, 768): {8: 0x105, 15: 0x116, 16: 0x117, 24: 0x118, 32: 0x144},
    (1280, 1024): {8: 0x107, 15: 0x119, 16: 0x11A, 24: 0x11B, 32: 0x145},
}
OTHER_MODE = 0x1FF

PALETTE_INDEX, PALETTE_DATA = 0x3C8, 0x3C9
NAMED_COLORS = 16
"""GRUB tells a kernel of only so many of the palette's colours."""
GRAYS = (0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63)
RINGS = (
    *((0, 16, 31, 47, 63), (31, 39, 47, 55, 63), (45, 49, 54, 58, 63)),
    *((0, 7, 14, 21, 28), (14, 17, 21, 24, 28), (20, 22, 24, 26, 28)),
    *((0, 4, 8, 12, 16), (8, 10, 12, 14, 16), (11, 12, 13, 15, 16)),
)
"""VGA's palette has nine rings of 24 hues. Each ring mixes its hues from five levels."""
WAVE = (0, 1, 2, 3, *[4] * 9, 3, 2, 1, *[0] * 8)
"""The level of red around a ring. Green follows a third of a turn later, and blue two thirds."""


def set_mode(qemu: Qemu, wanted: Mode, oddities: frozenset[Oddity]) -> Mode:
    """Return the mode that the kernel gets. It is odd in the same ways as the firmware's are."""
    oddities &= frozenset() if wanted.depth == INDEXED_DEPTH else OF_THE_MODE
    width, height = wanted.width, wanted.height
    depth = 24 if wanted.depth == 32 and Oddity.DEPTH_24 in oddities else wanted.depth
    row = width + PADDING if Oddity.PITCH in oddities else width
    enable = sum(MARKS[odd] for odd in oddities) << 8 | LINEAR | ENABLED
    # Enabling the mode resets the virtual width, so that comes last.
    registers = {WIDTH: width, HEIGHT: height, DEPTH: depth, ENABLE: enable, VIRTUAL_WIDTH: row}
    for index, value in registers.items():
        qemu.bus(f"outw {VBE_INDEX} {index}", f"outw {VBE_DATA} {value}")
    if depth == INDEXED_DEPTH:
        qemu.bus(f"outb {PALETTE_INDEX} 0", *(f"outb {PALETTE_DATA} {n >> 2}" for n in palette()))
    order = "rgb" if Oddity.SWAPPED_COLORS in oddities else "bgr"
    return Mode(width, height, depth, row * -(-depth // 8), order)


def palette() -> bytes:
    """VGA's usual 256 colours, as a byte each of red, green and blue. The card keeps six bits."""
    levels = []
    for color in range(16):  # Those of text mode, of which number 6 is brown and not dark yellow.
        text = [42 * (color >> bit & 1) + 21 * (color >> 3) for bit in (2, 1, 0)]
        levels += [42, 21, 0] if color == 6 else text
    levels += [gray for gray in GRAYS for _ in "rgb"]
    levels += [ring[WAVE[hue - lag]] for ring in RINGS for hue in range(24) for lag in (0, 8, 16)]
    return bytes(level << 2 for level in levels).ljust(3 * 256, b"\0")


def channels(mode: Mode) -> tuple[tuple[int, int], ...]:
    """The bits and the shift of red, green and blue. A mode with a palette has none."""
    return () if mode.depth == INDEXED_DEPTH else mode.channels


def mode_number(mode: Mode) -> int:
    return MODE_NUMBERS.get((mode.width, mode.height), {}).get(mode.depth, OTHER_MODE)


def mode_block(mode: Mode, framebuffer: int) -> bytes:
    """What function 4F01 returns."""
    colors = bytes(number for channel in channels(mode) for number in channel)
    model = DIRECT_COLOR if colors else PACKED_PIXEL
    fields = 0xBB, mode.pitch, mode.width, mode.height, mode.depth, model, colors, framebuffer
    return struct.pack("<H14x3H3xBxB3x6s3xI", *fields).ljust(MODE_BLOCK_BYTES, b"\0")


def controller_block(mode: Mode, address: int) -> bytes:
    """What function 4F00 returns, for a card with this one mode. The block will be at `address`."""

    def pointer(offset: int) -> int:
        return (address + offset) >> 4 << 16 | (address + offset) & 15

    modes, name = pointer(34), pointer(38)
    fields = b"VESA", 0x300, name, modes, VIDEO_MEMORY >> 16, name, name, name
    block = struct.pack("<4sHI4xIH2x3I2H", *fields, mode_number(mode), 0xFFFF) + b"wsbe"
    return block.ljust(CONTROLLER_BLOCK_BYTES, b"\0")
