"""Damage: the parts of a screen that have changed since someone last looked."""

from collections.abc import Iterable

import numpy as np

from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect

MOST_AREAS = 256
BAND_ROWS = 16


class Damage:
    """Gathers areas for one reader. At first, or with too many, it is the whole screen."""

    def __init__(self) -> None:
        self._areas: list[Rect] | None = None

    def add(self, areas: Iterable[Rect]) -> None:
        if self._areas is not None:
            self._areas += areas
            if len(self._areas) > MOST_AREAS:
                self._areas = None

    def take(self, screen: Rect) -> list[Rect]:
        areas, self._areas = self._areas, []
        if areas is None or screen in areas:
            return [screen]
        return areas


class Changes:
    """Finds damage by comparing the framebuffer with a copy, for a system that reports none."""

    def __init__(self, framebuffer: Framebuffer) -> None:
        self._mode = mode = framebuffer.mode
        word = np.dtype(np.uint64 if mode.pitch % 8 == 0 else np.uint8)
        self._word_size = word.itemsize
        rows = framebuffer.memory.reshape(mode.height, mode.pitch)
        self._bands = []
        for top in range(0, mode.height, BAND_ROWS):
            band = rows[top : top + BAND_ROWS]
            copy = bytearray(band.data)  # which compares with memcmp
            words = band.view(word)
            old_words = np.frombuffer(copy, word).reshape(words.shape)
            self._bands.append((top, band.data, copy, words, old_words))

    def take(self) -> list[Rect]:
        mode, damage = self._mode, []
        for top, band, copy, words, old_words in self._bands:
            if copy != band:
                columns = (words != old_words).any(axis=0).tobytes()
                first, end = columns.find(1), columns.rfind(1) + 1
                old_words[:, first:end] = words[:, first:end]
                left = first * self._word_size // mode.bytes_per_pixel
                right = min(-(-end * self._word_size // mode.bytes_per_pixel), mode.width)
                if left < right:
                    damage.append(Rect(left, top, right - left, len(words)))
        return damage
