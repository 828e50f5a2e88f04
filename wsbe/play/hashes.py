"""Frame hashes: taking them, and reading a file of them."""

import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from fakeos.formats.source import open_source
from fakeos.geometry import Rect
from wsbe.play.monitor import Picture

BAND_ROWS = 16


class FrameHash:
    """The CRC-32 of a viewer's picture, which rereads only the bands of rows that have changed.

    CRCs are linear: that of A then B is that of B, XOR that of A moved past as many zero bytes.
    """

    def __init__(self, look: Callable[[], tuple[Picture, list[Rect]]]) -> None:
        self._look = look
        self._picture: Picture | None = None

    def take(self) -> tuple[int, Picture]:
        """The hash of the picture as it is now, and that picture."""
        picture, damage = self._look()
        if picture is not self._picture:
            self._cut_into_bands(picture)
        stale: set[int] = set()
        for _, y, _, height in damage:
            top = y + self._padding
            stale.update(range(top // BAND_ROWS, (top + height - 1) // BAND_ROWS + 1))
        for band in stale:
            self._crcs[band] = zlib.crc32(self._bands[band])
        a, b, c, d = self._moved
        crc = 0
        for next_crc in self._crcs:
            crc = a[crc & 255] ^ b[crc >> 8 & 255] ^ c[crc >> 16 & 255] ^ d[crc >> 24] ^ next_crc
        return crc, picture

    def _cut_into_bands(self, picture: Picture) -> None:
        # The short band comes first, so that every move is over the same length.
        self._picture, self._padding = picture, -len(picture) % BAND_ROWS
        starts = range(-self._padding, len(picture), BAND_ROWS)
        self._bands = [picture[max(0, start) : start + BAND_ROWS].data for start in starts]
        self._crcs = [0] * len(self._bands)
        self._moved = _tables_to_move_past(BAND_ROWS * picture[0].nbytes)


def _tables_to_move_past(length: int) -> list[list[int]]:
    """For each byte of a CRC, what each of its values turns into."""
    zeros = bytes(length)
    tables, base = [[0] for _ in range(4)], zlib.crc32(zeros)
    for bit in range(32):
        moved = zlib.crc32(zeros, 1 << bit) ^ base
        tables[bit // 8] += [value ^ moved for value in tables[bit // 8]]
    return tables


def read_hashes(path: Path) -> Iterator[int]:
    with open_source(path) as source:
        for number, text in source.lines():
            if value := text.partition("#")[0].strip():
                if not re.fullmatch("(0x)?[0-9a-f]{8}", value, re.IGNORECASE):
                    cause = f"expected a frame's hash of 8 hex digits, not {value[:20]!r}"
                    raise source.error(number, cause)
                yield int(value, 16)
