"""Tells what changes on the screen with no input: a clock, a caret, or a frame that never ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsbe.boot.screen.picture import Mask, Picture, differences

SHOTS = 24
GOLDEN_RATIO = 1.618034
MIXER = np.uint32(0x9E3779B1)
"""An odd number, by which two values of a pixel become one that stands for both."""


class Animation(NamedTuple):
    changes: Mask
    """The pixels that are ever other than at first."""
    flickers: Mask
    """The pixels that come back to their first value twice or more."""

    @classmethod
    def in_pictures(cls, pictures: Sequence[Picture]) -> "Animation":
        first, *later = pictures
        changes, was_away = np.zeros(first.shape, bool), np.zeros(first.shape, bool)
        returns = np.zeros(first.shape, np.uint8)
        for picture in later:
            is_away = differences(first, picture)
            returns += was_away & ~is_away
            changes |= is_away
            was_away = is_away
        return cls(changes, returns >= 2)


@dataclass(frozen=True)
class Exposure:
    """How to take pictures that can be compared, even of an OS that is always amid a frame.

    Such a screen gets a long exposure: many shots, of which each pixel keeps its lowest and its
    highest value. A cursor that is there only part of the time shows in one or the other.
    """

    gap: int = 0
    """The microseconds between the shots of a long exposure, or 0 if one shot will do."""

    @property
    def duration(self) -> int:
        return SHOTS * self.gap

    def times(self, start: int) -> list[int]:
        """The shots are unevenly spaced, or they might all meet a loop at the same point."""
        shots = range(SHOTS if self.gap else 1)
        return [start + int((shot + shot**2 * GOLDEN_RATIO % 1) * self.gap) for shot in shots]

    def develop(self, shots: Sequence[Picture]) -> Picture:
        if not self.gap:
            return shots[0]
        lowest, highest = shots[0].copy(), shots[0].copy()
        for shot in shots:
            np.minimum(lowest, shot, out=lowest)
            np.maximum(highest, shot, out=highest)
        return lowest + (highest - lowest) * MIXER
