"""From a surface's colour and the way it faces to the colour that is seen."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.three.vectors import Vector, Y, unit

FULL = 256
SKY = 0.36
"""The part of the ambient light gained by facing up and sunward: it gives shaded sides shape."""
SHININESS = 5
"""How often a cosine is squared to make a highlight: many times quicker than a power."""

Colors = NDArray[np.uint32]


@dataclass(frozen=True)
class Light:
    """A sun that lies in `direction`, and the part of all light that is `ambient` instead."""

    direction: tuple[float, float, float] = (-0.35, 0.8, 0.5)
    ambient: float = 0.58

    def __post_init__(self) -> None:
        unit(self.direction)
        if not 0 <= self.ambient <= 1:
            raise InputError(f"ambient light {self.ambient!r}: must be from 0 to 1")

    @cached_property
    def toward(self) -> Vector:
        """The direction, one long."""
        return unit(self.direction)

    def shade(self, colors: Colors, normals: NDArray[np.float64], glow: float) -> Colors:
        """Light surfaces with 3 × N unit normals. The part `glow` of a colour needs no light."""
        lit = FULL * (1 - glow)
        level = np.maximum(self.toward * (lit * (1 - self.ambient)) @ normals, 0)
        sky = (Y + self.toward) * (lit * self.ambient * SKY / 2)
        level += sky @ normals + (FULL * glow + lit * self.ambient)
        return scaled(colors, np.minimum(level, FULL).astype(np.uint32))

    def shine(
        self, colors: Colors, normals: NDArray[np.float64], gloss: float, back: Vector
    ) -> Colors:
        """Add the sun's reflection, as seen from the direction `back`."""
        between = self.toward + back
        facing = np.maximum(between / (math.hypot(*between) or 1) @ normals, 0)
        for _ in range(SHININESS):
            facing *= facing
        return lightened(colors, (facing * (FULL * gloss)).astype(np.uint32))


def lightened(colors: Colors, levels: Colors | int) -> Colors:
    """Colours moved level / FULL of the way to white."""
    return colors + scaled(np.invert(colors), levels)


def scaled(colors: Colors, levels: Colors | int) -> Colors:
    """All three channels times level / FULL, two of them in one multiplication."""
    red_and_blue, green = (colors & 0xFF00FF) * levels, (colors & 0xFF00) * levels
    return ((red_and_blue & 0xFF00FF00 | green & 0xFF0000) >> 8).astype(np.uint32, copy=False)
