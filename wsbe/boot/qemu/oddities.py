"""Gives a machine the odd hardware that its description asks for.

QEMU has flags for some of it. The video modes are changed by wsbe's own firmware, whose source in
`native/firmware/` says how, and the RAM is filled from outside before the first instruction.
"""

import re
import struct
from pathlib import Path

from wsbe.base.native_sources import NATIVE
from wsbe.boot.description import Description
from wsbe.boot.hardware import Oddity
from wsbe.boot.qemu.display import MARKS
from wsbe.boot.qemu.flags import escaped
from wsbe.boot.qemu.process import STANDARD_VGA_VENDOR, Qemu

FIRMWARE = NATIVE / "firmware"
SETTINGS_FOLLOW = b"wsbe settings:"
ROM_BLOCK = 512
STANDARD_VGA_DEVICE = 0x1111

FLAGS = {
    # A BIOS aligns the framebuffer to its size, so a larger one lies lower.
    Oddity.ADDRESS: ("-global", "VGA.vgamem_mb=64", "-global", "vmware-svga.vgamem_mb=64"),
    Oddity.NO_CONTROLLER: ("-machine", "i8042=off"),
}

DIRT = 0xA5
DIRTY_BYTES = 64 << 20
"""How much of each end of the RAM is filled. All of a large RAM would make snapshots slow."""


def arguments(description: Description, folder: Path) -> list[str]:
    """QEMU's flags. The firmware's file is made in `folder`."""
    words = [word for odd in sorted(description.oddities) for word in FLAGS.get(odd, ())]
    if not description.has_odd_firmware:
        return words
    settings, path = sum(MARKS.get(odd, 0) for odd in description.oddities), folder / "video.rom"
    if description.is_uefi:
        path.write_bytes(_as_pci_rom(_with_settings("gop.efi", settings)))
        return [*words, "-global", f"VGA.romfile={path}"]
    rom = _with_settings("vbe.rom", settings)
    path.write_bytes(rom[:-1] + bytes([-sum(rom) % 256]))
    return [*words, "-option-rom", escaped(path)]


def _with_settings(name: str, settings: int) -> bytes:
    built = (FIRMWARE / name).read_bytes()
    return built.replace(SETTINGS_FOLLOW + b"\0", SETTINGS_FOLLOW + bytes([settings]))


def _as_pci_rom(driver: bytes) -> bytes:
    """UEFI runs the driver in a card's ROM. A block with two headers comes before it."""
    blocks, pci_offset = 1 + len(driver) // ROM_BLOCK, 28
    is_uefi, boot_driver, x86_64, uefi_code, is_last = 0x0EF1, 11, 0x8664, 3, 0x80
    kind = is_uefi, boot_driver, x86_64
    header = struct.pack("<2sHI2H10x2H2x", b"\x55\xaa", blocks, *kind, ROM_BLOCK, pci_offset)
    card = STANDARD_VGA_VENDOR, STANDARD_VGA_DEVICE
    pci = struct.pack("<4s2H2xH4xH2x2B2x", b"PCIR", *card, 24, blocks, uefi_code, is_last)
    return (header + pci).ljust(ROM_BLOCK, b"\0") + driver


def soil_ram(qemu: Qemu) -> None:
    """Fill both ends of each stretch of RAM, since loaders and kernels take it from the ends."""
    placed = re.findall(r"addr=(\w+) size=(\w+) mem=ram", qemu.monitor("info roms"))
    kept = {int(at, 16): qemu.read_memory(int(at, 16), int(size, 16)) for at, size in placed}
    whole_map = qemu.monitor("info mtree -f").partition('AS "memory"')[2].partition("FlatView")[0]
    for first, last in re.findall(r"(\w+)-(\w+) \(prio \d+, ram\): (?!vga\.)", whole_map):
        start, end = int(first, 16), int(last, 16) + 1
        size = min(end - start, DIRTY_BYTES)
        qemu.bus(*(f"memset {at} {size} {DIRT}" for at in {start, end - size}))
    for address, data in kept.items():  # QEMU has already put these files of the user's there.
        qemu.write_memory(address, data)
