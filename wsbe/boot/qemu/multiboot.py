"""Reads a Multiboot kernel, of version 1 or 2: what to load where, and the video mode it wants."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from fakeos.video import CHANNEL_BITS, DEFAULT_MODE, Mode

MAGIC = {1: 0x1BADB002, 2: 0xE85250D6}
SEARCHED_BYTES = {1: 8192, 2: 32768}
WANTS_VIDEO, HAS_ADDRESSES = 1 << 2, 1 << 16
END_TAG, ADDRESS_TAG, ENTRY_TAG, FRAMEBUFFER_TAG = 0, 2, 3, 5
LOADABLE = 1
FILE_START = 0xFFFFFFFF
"""As the address to load at, this asks for the whole file."""
INDEXED_DEPTH = 8
DAMAGE = (ValueError, OverflowError, struct.error)
"""What `read_kernel` raises for a damaged file."""


class Segment(NamedTuple):
    address: int
    """A physical one."""
    data: bytes
    size: int
    """In memory, where zeros follow the data."""


@dataclass(frozen=True)
class Kernel:
    version: int
    segments: list[Segment]
    entry: int
    mode: Mode | None

    @property
    def end(self) -> int:
        return max(segment.address + segment.size for segment in self.segments)


def find_header(start_of_file: bytes) -> tuple[int, int] | None:
    """The version of the Multiboot header and its offset, if there is one."""
    for version, words in ((1, 3), (2, 4)):
        for offset in range(0, min(SEARCHED_BYTES[version], len(start_of_file) - 15), 4):
            fields = struct.unpack_from(f"<{words}I", start_of_file, offset)
            if fields[0] == MAGIC[version] and sum(fields) % (1 << 32) == 0:
                return version, offset
    return None


def read_kernel(file: bytes, version: int, header: int) -> Kernel:
    addresses: tuple[int, ...] | None = None
    entry = mode = None
    if version == 1:
        (flags,) = struct.unpack_from("<I", file, header + 4)
        if flags & HAS_ADDRESSES:
            addresses = struct.unpack_from("<4I", file, header + 12)
            (entry,) = struct.unpack_from("<I", file, header + 28)
        if flags & WANTS_VIDEO:
            is_text, *wanted = struct.unpack_from("<4I", file, header + 32)
            mode = None if is_text else _mode(*wanted)
    else:
        tags = _tags(file, header + 16)
        if ADDRESS_TAG in tags:
            addresses = struct.unpack("<4I", tags[ADDRESS_TAG])
        if ENTRY_TAG in tags:
            (entry,) = struct.unpack_from("<I", tags[ENTRY_TAG])
        if FRAMEBUFFER_TAG in tags:
            mode = _mode(*struct.unpack_from("<3I", tags[FRAMEBUFFER_TAG]))
    if addresses and entry is not None:
        return Kernel(version, [_flat_segment(file, header, *addresses)], entry, mode)
    segments, elf_entry = _read_elf(file)
    return Kernel(version, segments, entry or elf_entry, mode)


def _tags(file: bytes, offset: int) -> dict[int, bytes]:
    tags: dict[int, bytes] = {}
    while True:
        kind, _, size = struct.unpack_from("<HHI", file, offset)
        if kind == END_TAG or size < 8:
            return tags
        tags[kind] = file[offset + 8 : offset + size]
        offset += size + -size % 8


def _mode(width: int, height: int, depth: int) -> Mode:
    """Zeros mean any. The card needs a width that is a multiple of 8."""
    if not (8 <= width <= 2560 and 0 < height <= 1600):
        width, height = map(int, DEFAULT_MODE.split("x")[:2])
    width, depth = width - width % 8, depth if depth in (INDEXED_DEPTH, *CHANNEL_BITS) else 32
    return Mode(width, height, depth, width * -(-depth // 8), "bgr")


def _flat_segment(file: bytes, header: int, at: int, start: int, end: int, zeros: int) -> Segment:
    """`at` is the header's own address, and `zeros` the end of what is to be cleared."""
    if start == FILE_START:
        start = at - header
    offset = header - (at - start)
    if offset < 0 or start < 0:
        raise ValueError
    data = file[offset : offset + end - start] if end else file[offset:]
    return Segment(start, data, max(len(data), zeros - start))


def _read_elf(file: bytes) -> tuple[list[Segment], int]:
    """Its segments, and the physical address of its entry."""
    if not file.startswith(b"\x7fELF"):
        raise ValueError
    is_64_bit = file[4] == 2
    entry, table, row, count = struct.unpack_from("<QQ14xHH" if is_64_bit else "<II10xHH", file, 24)
    segments, physical_entry = [], entry
    for at in range(table, table + count * row, row):
        fields = struct.unpack_from("<I4x5Q" if is_64_bit else "<6I", file, at)
        kind, offset, virtual, physical, stored, size = fields
        if kind == LOADABLE and size:
            if offset + stored > len(file):
                raise ValueError
            segments.append(Segment(physical, file[offset : offset + stored], size))
            if virtual <= entry < virtual + size:
                physical_entry = entry - virtual + physical
    if not segments or physical_entry >> 32:
        raise ValueError
    return segments, physical_entry
