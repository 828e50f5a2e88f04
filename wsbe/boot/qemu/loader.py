"""Loads a Multiboot kernel as GRUB would.

QEMU's own loader takes no 64-bit file, knows no Multiboot 2, and sets no video mode. So it is given
a stub that only waits. The kernel is then written into memory from outside, the mode is set, and
the stub is let go on into the kernel.
"""

import re
import struct
from pathlib import Path

from fakeos.video import Mode
from wsbe.boot.hardware import Oddity
from wsbe.boot.qemu import vbe
from wsbe.boot.qemu.multiboot import HAS_ADDRESSES, INDEXED_DEPTH, MAGIC, Kernel
from wsbe.boot.qemu.process import PAGE, Qemu

STUB_HEADER_BYTES, TABLE_OFFSET = 32, 128
FLAT_CODE, FLAT_DATA = 0x00CF9B000000FFFF, 0x00CF93000000FFFF
STACK = 0x7FF00
WAIT, GO_ON = b"\xeb\xfe", b"\x90\x90"
"""A jump to itself, and two instructions that do nothing."""
INFO = 0x10000
"""Where the kernel's boot information goes. GRUB too uses low memory."""
INFO_1_BYTES = 128
COMMAND_LINE_FIELD, VBE_CONTROLLER_FIELD, VBE_MODE_FIELD, VBE_NUMBER_FIELD = 16, 72, 76, 80
PALETTE_FIELD = 112
LOADED_BY = {1: 0x2BADB002, 2: 0x36D76289}
HAS_COMMAND_LINE, HAS_VBE, HAS_FRAMEBUFFER = 1 << 2, 1 << 11, 1 << 12
INDEXED, DIRECT_COLOR, TEXT = 0, 1, 2
BIOS_AREA, BIOS_AREA_BYTES = 0xE0000, 0x20000


def stub_entry(kernel: Kernel) -> int:
    """It lies after the kernel, because QEMU puts the modules of `-initrd` after the stub."""
    return kernel.end + -kernel.end % PAGE + STUB_HEADER_BYTES


def write_stub(kernel: Kernel, path: Path) -> None:
    entry, checksum = stub_entry(kernel), -(MAGIC[1] + HAS_ADDRESSES) % (1 << 32)
    start = entry - STUB_HEADER_BYTES
    header = struct.pack("<8I", MAGIC[1], HAS_ADDRESSES, checksum, start, start, 0, 0, entry)
    # Some kernels rely on GRUB's selectors, 0x10 for code and 0x18 for data, and some on QEMU's
    # 0x08 for code. The unused first entry holds the table's own size and address.
    table = struct.pack("<HI2x3Q", 31, start + TABLE_OFFSET, FLAT_CODE, FLAT_CODE, FLAT_DATA)
    code = [
        WAIT,
        b"\x0f\x01\x15" + struct.pack("<I", start + TABLE_OFFSET),  # lgdt [table]
        b"\xb8" + struct.pack("<I", 0x18),  # mov eax, 0x18
        b"\x8e\xd8\x8e\xc0\x8e\xe0\x8e\xe8\x8e\xd0",  # mov ds, es, fs, gs and ss, eax
        b"\xb8" + struct.pack("<I", LOADED_BY[kernel.version]),  # mov eax, magic
        b"\xbb" + struct.pack("<I", INFO),  # mov ebx, INFO
        b"\xbc" + struct.pack("<I", STACK),  # mov esp, STACK
        b"\xea" + struct.pack("<IH", kernel.entry, 0x10),  # jmp 0x10:entry
    ]
    stub = (header + b"".join(code)).ljust(TABLE_OFFSET, b"\0") + table
    path.write_bytes(stub.ljust(PAGE, b"\0"))


def has_borrowed_selectors(qemu: Qemu, kernel: Kernel) -> bool:
    """Whether the processor still has the stub's GDT, as the kernel has loaded none."""
    table = re.search(r"GDT= *(\w+)", qemu.monitor("info registers"))
    ours = stub_entry(kernel) - STUB_HEADER_BYTES + TABLE_OFFSET
    return bool(table and int(table[1], 16) == ours)


def load(
    qemu: Qemu, kernel: Kernel, command_line: bytes, given: int, oddities: frozenset[Oddity]
) -> None:
    """The stub must be waiting. `given` is the address of the information that QEMU gave it."""
    info = qemu.read_memory(given, 88)
    for address, data, size in kernel.segments:
        qemu.write_memory(address, data)
        if size > len(data):
            qemu.bus(f"memset {address + len(data)} {size - len(data)} 0")
    mode = kernel.mode and vbe.set_mode(qemu, kernel.mode, oddities)
    describe = _information_1 if kernel.version == 1 else _information_2
    qemu.write_memory(INFO, describe(qemu, info, command_line + b"\0", mode))
    qemu.write_memory(stub_entry(kernel), GO_ON)


def _information_1(qemu: Qemu, given: bytes, command_line: bytes, mode: Mode | None) -> bytes:
    """QEMU's own, VBE's block for the mode, the command line, and what else these point to."""
    info = bytearray(given + _framebuffer(qemu, mode)).ljust(INFO_1_BYTES, b"\0")

    def append(field: int, data: bytes) -> None:
        struct.pack_into("<I", info, field, INFO + len(info))
        info.extend(data + bytes(-len(data) % 4))

    (flags,) = struct.unpack_from("<I", info)
    flags |= HAS_COMMAND_LINE | HAS_FRAMEBUFFER | (HAS_VBE if mode else 0)
    struct.pack_into("<I", info, 0, flags)
    if mode:
        append(VBE_MODE_FIELD, vbe.mode_block(mode, qemu.video_memory()))
    else:
        info.extend(bytes(vbe.MODE_BLOCK_BYTES))
    append(COMMAND_LINE_FIELD, command_line)
    if mode:
        struct.pack_into("<H", info, VBE_NUMBER_FIELD, vbe.mode_number(mode) | vbe.LINEAR_MODE)
        append(VBE_CONTROLLER_FIELD, vbe.controller_block(mode, INFO + len(info)))
    if mode and mode.depth == INDEXED_DEPTH:
        struct.pack_into("<H", info, PALETTE_FIELD + 4, vbe.NAMED_COLORS)
        append(PALETTE_FIELD, vbe.palette()[: 3 * vbe.NAMED_COLORS])
    return bytes(info)


def _information_2(qemu: Qemu, given: bytes, command_line: bytes, mode: Mode | None) -> bytes:
    """A list of tags, made from what QEMU has found out."""
    low, high, _, _, modules, module_list, map_size, memory_map = struct.unpack_from(
        "<4x6I16x2I", given
    )
    tags = [(1, command_line), (2, b"wsbe\0"), (4, struct.pack("<2I", low, high))]
    for start, end, name in struct.iter_unpack(
        "<3I4x", qemu.read_memory(module_list, 16 * modules)
    ):
        text = qemu.read_memory(name, 256).partition(b"\0")[0]
        tags.append((3, struct.pack("<2I", start, end) + text + b"\0"))
    ranges = struct.iter_unpack("<4x20s", qemu.read_memory(memory_map, map_size))
    tags.append((6, struct.pack("<2I", 24, 0) + b"".join(one + bytes(4) for (one,) in ranges)))
    is_indexed = mode and mode.depth == INDEXED_DEPTH
    palette = (
        struct.pack("<H", vbe.NAMED_COLORS) + vbe.palette()[: 3 * vbe.NAMED_COLORS]
        if is_indexed
        else b""
    )
    tags.append((8, _framebuffer(qemu, mode) + palette))
    bios = qemu.read_memory(BIOS_AREA, BIOS_AREA_BYTES)
    if acpi := [at for at in range(0, len(bios), 16) if bios.startswith(b"RSD PTR ", at)]:
        tags.append((14, bios[acpi[0] : acpi[0] + 20]))
    info = b""
    for kind, data in (*tags, (0, b"")):
        info += struct.pack("<2I", kind, 8 + len(data)) + data + bytes(-len(data) % 8)
    return struct.pack("<2I", 8 + len(info), 0) + info


def _framebuffer(qemu: Qemu, mode: Mode | None) -> bytes:
    """Both versions describe it alike, with two bytes of padding before the colours."""
    if not mode:
        return struct.pack("<Q3I2B2x", 0xB8000, 160, 80, 25, 16, TEXT)
    sizes = mode.pitch, mode.width, mode.height, mode.depth
    colors = bytes(number for bits, shift in vbe.channels(mode) for number in (shift, bits))
    kind = DIRECT_COLOR if colors else INDEXED
    return struct.pack("<Q3I2B2x", qemu.video_memory(), *sizes, kind) + colors
