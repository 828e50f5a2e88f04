"""Motion of the mouse in counts, or of the cursor in pixels. Both count right and down."""

from math import hypot
from typing import NamedTuple

from fakeos.geometry import Rect


class Vector(NamedTuple):
    x: float
    y: float

    @classmethod
    def between(cls, start: Rect, end: Rect) -> "Vector":
        """From the middle of one box to the middle of another."""
        return cls(end.center[0] - start.center[0], end.center[1] - start.center[1])

    @property
    def length(self) -> float:
        return hypot(self.x, self.y)

    @property
    def reach(self) -> float:
        """How far it goes along the axis on which it goes further."""
        return max(abs(self.x), abs(self.y))

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y)

    def scaled(self, factors: "Vector") -> "Vector":
        return Vector(self.x * factors.x, self.y * factors.y)

    def times(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor)

    def along(self, step: "Vector") -> float:
        """How many such steps it goes in their direction. It is negative if it goes back."""
        return (self.x * step.x + self.y * step.y) / step.length**2

    def across(self, step: "Vector") -> float:
        """How many such steps it strays to either side of their direction."""
        return abs(self.x * step.y - self.y * step.x) / step.length**2

    def follows(self, step: "Vector") -> bool:
        """Whether it goes more in the step's direction than to the side."""
        return self.along(step) > self.across(step)

    def __str__(self) -> str:
        """Such as "96 px right and 8 px up"."""
        parts = [
            f"{abs(amount):.0f} px {more if amount > 0 else less}"
            for amount, more, less in ((self.x, "right", "left"), (self.y, "down", "up"))
            if round(amount)
        ]
        return " and ".join(parts) or "nowhere"


STILL = Vector(0, 0)
RIGHT, LEFT, DOWN, UP = Vector(1, 0), Vector(-1, 0), Vector(0, 1), Vector(0, -1)
WAYS = {RIGHT: "right", LEFT: "left", DOWN: "down", UP: "up"}
DIAGONALS = (Vector(1, 1), Vector(-1, -1), Vector(1, -1), Vector(-1, 1))
NUDGE = Vector(20, 20)
"""This move brings out a cursor that is hidden at first, or is cut off by the top left corner."""
WIGGLE = ((32, 32), (112, -64), (112, -16))
"""Moves that show on any OS with a cursor, even if its driver drops or misreads the first."""
