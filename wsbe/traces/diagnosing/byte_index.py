"""Joins a trace's entries into blocks of mouse bytes, and keeps the line and time of each byte."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fakeos.clock import MILLISECOND
from wsbe.kernel.decoder import SILENCE_MS
from wsbe.traces.formats.chunk import Device, Entry

BLOCK = 4096
REMEMBERED = 8 * BLOCK
"""The number of bytes whose lines are kept, which is more than are ever read ahead."""


class Block(NamedTuple):
    data: bytes
    protocol: int
    after_silence: bool


class ByteIndex:
    """Yields the blocks, once. An offset counts the mouse's bytes from the trace's start."""

    def __init__(self, entries: Iterable[Entry], live: bool) -> None:
        self._entries, self._live = entries, live
        self._offsets: list[int] = []
        self._kept: list[Entry] = []
        self.time: int | None = None
        """The time of the latest entry, if the trace has times."""
        self.key_bytes = self.size = 0

    def entry_at(self, offset: int) -> Entry:
        return self._kept[max(0, bisect_right(self._offsets, offset) - 1)]

    def __iter__(self) -> Iterator[Block]:
        """Decoding a block at a time costs a third of decoding a byte at a time."""
        offsets, kept, size = self._offsets, self._kept, 1 if self._live else BLOCK
        offset, heard, mouse = 0, 0, Device.MOUSE
        block, its_protocol, after_silence = bytearray(), 0, False
        for entry in self._entries:
            _, data, time, protocol, device = entry
            self.time = time
            if device is not mouse:
                self.key_bytes += len(data)
                continue
            is_late = time is not None and time // MILLISECOND - heard > SILENCE_MS
            if is_late or protocol != its_protocol:
                yield Block(bytes(block), its_protocol, after_silence)
                block, its_protocol, after_silence = bytearray(), protocol or 0, is_late
            if data:
                offsets.append(offset)
                kept.append(entry)
                block += data
                offset, heard = offset + len(data), (time or 0) // MILLISECOND
            if len(block) >= size:
                yield Block(bytes(block), its_protocol, after_silence)
                block, after_silence = bytearray(), False
                old = bisect_right(offsets, offset - REMEMBERED) - 1
                if old > len(offsets) // 2:
                    del offsets[:old], kept[:old]
        yield Block(bytes(block), its_protocol, after_silence)
        self.size = offset
