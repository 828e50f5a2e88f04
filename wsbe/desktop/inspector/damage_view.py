"""Each frame's damage, flashed."""

from collections import deque

import numpy as np

from fakeos.clock import MILLISECOND
from fakeos.geometry import Rect
from wsbe.play.monitor import Picture
from wsbe.play.player import Player

FLASH = np.array([255, 40, 160], np.uint16)
FLASH_TIME = 250 * MILLISECOND
STRENGTH = 150
MAX_FLASHES = 512


class DamageView:
    """A pixel is tinted when it is painted, and fades by the input's clock."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._flashes: deque[tuple[int, Rect]] = deque(maxlen=MAX_FLASHES)

    @property
    def fading(self) -> bool:
        return bool(self._flashes)

    def note(self, damage: list[Rect]) -> None:
        now = self._player.now
        self._flashes.extend((now, area) for area in damage)
        while self._flashes and not 0 <= now - self._flashes[0][0] < FLASH_TIME:
            self._flashes.popleft()

    def draw(self, picture: Picture) -> None:
        now = self._player.now
        if not self._flashes:
            return
        weights = np.zeros((*picture.shape[:2], 1), np.uint16)
        whole = self._flashes[0][1]
        for time, area in self._flashes:
            weights[area.slices] = STRENGTH * (FLASH_TIME - (now - time)) // FLASH_TIME
            whole = whole.union(area)
        weight = weights[whole.slices]
        picture[whole.slices] = (picture[whole.slices] * (256 - weight) + FLASH * weight) >> 8
