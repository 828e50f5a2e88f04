"""Takes pictures that can be compared, even of an OS that is always halfway through a frame.

Such a screen gets a long exposure: many pictures, of which each pixel keeps its lowest and its
highest value. A cursor that is there only part of the time shows in one or the other.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from wsbe.boot.check.pictures import Mask, Picture, patches, touch
from wsbe.boot.machine import Machine

SHOTS = 24
GAPS = (700, 2_900, 11_300, 37_000)
"""Microseconds between shots, for ever slower loops."""
LARGE_PART = 1 / 50
"""Of the screen. It is more than a clock or a caret takes."""
GOLDEN_RATIO = 1.618034
MIXER = np.uint32(0x9E3779B1)
"""An odd number, by which two values of a pixel become one that stands for both."""


def snap(machine: Machine, size: tuple[int, ...] | None = None) -> Picture:
    """The screen now. It is blank if the OS has left the video mode of this size."""
    image = Image.fromarray(machine.display.capture().pixels)
    picture = np.frombuffer(image.tobytes("raw", "RGBX"), np.uint32).reshape(image.height, -1)
    return picture if size in (None, picture.shape) else np.zeros(size or (), np.uint32)


@dataclass(frozen=True)
class Camera:
    size: tuple[int, ...]
    gap: int = 0
    """Between the shots of a long exposure, or 0 if one shot will do."""

    @classmethod
    def suiting(cls, machine: Machine, move_the_mouse: Callable[[], None]) -> "Camera":
        """Watch an OS at rest, for the shortest exposure that spans two of its frames."""
        size = snap(machine).shape
        for gap in GAPS:
            camera = cls(size, gap)
            changed, returns = camera.watch(machine)
            is_small = changed.mean() < LARGE_PART
            if returns.any() and is_small:
                # A spinner or a counter stays where it is. Only a cursor needs the exposure.
                move_the_mouse()
                areas, later = patches(changed), patches(camera.watch(machine)[1])
                if all(any(touch(patch, area) for area in areas) for patch in later):
                    break
            if returns.any():
                return camera
            if is_small and gap == GAPS[-2]:
                break
        return cls(size)

    @property
    def exposure(self) -> int:
        return SHOTS * self.gap

    def take(self, machine: Machine) -> Picture:
        shots = self.shots(machine)
        lowest = highest = next(shots)
        for shot in shots:
            lowest, highest = np.minimum(lowest, shot), np.maximum(highest, shot)
        return lowest + (highest - lowest) * MIXER if self.gap else lowest

    def watch(self, machine: Machine) -> tuple[Mask, Mask]:
        """The pixels that change, and those that come back to their first value twice or more."""
        shots = self.shots(machine)
        first = next(shots)
        changed, was_away = np.zeros(self.size, bool), np.zeros(self.size, bool)
        returns = np.zeros(self.size, np.uint8)
        for shot in shots:
            is_away = shot != first
            returns += was_away & ~is_away
            changed |= is_away
            was_away = is_away
        return changed, returns >= 2

    def shots(self, machine: Machine) -> Iterator[Picture]:
        """They are unevenly spaced, or they might all meet a loop at the same point."""
        start = machine.now
        for number in range(SHOTS if self.gap else 1):
            machine.run_until(start + int((number + number**2 * GOLDEN_RATIO % 1) * self.gap))
            yield snap(machine, self.size)
