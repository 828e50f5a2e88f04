"""From a surface's colour and the way it faces to the colour that is seen."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.three.vectors import Vector, unit

WHITE = 0xFFFFFF
FULL = 256
SKY = 0.3
"""The part of the ambient light that a surface gains by facing up, or loses by facing down."""
SHININESS = 24

Colors = NDArray[np.uint32]
Color = TypeVar("Color", int, Colors)


@dataclass(frozen=True)
class Light:
    """A sun that lies in `direction`, and the part of all light that is `ambient` instead."""

    direction: tuple[float, float, float] = (-0.35, 0.8, 0.5)
    ambient: float = 0.45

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
        level += normals[1] * (lit * self.ambient * SKY) + (FULL * glow + lit * self.ambient)
        return _scaled(colors, np.minimum(level, FULL).astype(np.uint32))

    def shine(
        self, colors: Colors, normals: NDArray[np.float64], gloss: float, back: Vector
    ) -> Colors:
        """Add the sun's reflection, as seen from the direction `back`."""
        between = self.toward + back
        facing = np.maximum(between @ normals / max(float(np.linalg.norm(between)), 1e-9), 0)
        return colors + _scaled(~colors, (facing**SHININESS * (FULL * gloss)).astype(np.uint32))


def lightened(color: Color, part: float) -> Color:
    """A colour moved part of the way to white."""
    return color + _scaled(color ^ WHITE, round(FULL * part))


def _scaled(color: Color, level: Color | int) -> Color:
    """All three channels times level / FULL, two of them in one multiplication."""
    return ((color & 0xFF00FF) * level & 0xFF00FF00 | (color & 0xFF00) * level & 0xFF0000) >> 8
