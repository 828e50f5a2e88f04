"""A frame's hash: the CRC-32 of its red, green and blue bytes."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np

from fakeos.geometry import Rect
from wsbe.play.monitor import Picture

BAND_ROWS = 16

Look = Callable[[], tuple[Picture, list[Rect]]]
"""Gives a picture, and what has changed in it since the last call."""


class FrameHash:
    """The CRC-32 of a viewer's picture, which rereads only the bands of rows that have changed.

    CRCs are linear: that of A then B is that of B, XOR that of A moved past as many zero bytes.
    """

    def __init__(self, look: Look) -> None:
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


def leaving_out(areas: Sequence[Rect], look: Look) -> Look:
    """The same view, with some areas black."""
    masked: Picture = np.empty((0, 0, 3), np.uint8)

    def look_around_them() -> tuple[Picture, list[Rect]]:
        nonlocal masked
        picture, damage = look()
        if masked.shape != picture.shape:
            masked = np.empty_like(picture)
        for changed in damage:
            masked[changed.slices] = picture[changed.slices]
            for area in areas:
                masked[changed.intersect(area).slices] = 0
        return masked, damage

    return look_around_them
