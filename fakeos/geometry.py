"""Rectangles of pixels."""

from typing import NamedTuple

_new = tuple.__new__
"""Makes a named tuple in half the time that its own constructor takes."""


class Rect(NamedTuple):
    """A rectangle by its top left corner and size. Being a tuple, it crosses into C as it is."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The first column past the rectangle."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row past the rectangle."""
        return self.y + self.height

    @property
    def empty(self) -> bool:
        """Whether it holds no pixel."""
        return self.width <= 0 or self.height <= 0

    @property
    def center(self) -> tuple[int, int]:
        """The pixel in the middle."""
        return self.x + self.width // 2, self.y + self.height // 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its rows and columns as an index into an array, within which it must lie."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    def nearest(self, x: int, y: int) -> tuple[int, int]:
        """Its pixel that is nearest to a point: the point itself, if that lies within it."""
        left, top, width, height = self
        if 0 <= x - left < width and 0 <= y - top < height:
            return x, y
        return min(max(x, left), left + width - 1), min(max(y, top), top + height - 1)

    def moved(self, dx: int, dy: int) -> "Rect":
        """The same size, further right and down."""
        x, y, width, height = self
        return _new(Rect, (x + dx, y + dy, width, height))

    def inset(self, dx: int, dy: int | None = None) -> "Rect":
        """Smaller by a margin on every side, or larger by a negative one."""
        dy = dx if dy is None else dy
        x, y, width, height = self
        return Rect(x + dx, y + dy, max(0, width - 2 * dx), max(0, height - 2 * dy))

    def intersect(self, other: tuple[int, int, int, int]) -> "Rect":
        """What both cover, which may be empty."""
        ax, ay, a_width, a_height = self
        bx, by, b_width, b_height = other
        a_right, a_bottom = ax + a_width, ay + a_height
        b_right, b_bottom = bx + b_width, by + b_height
        # Every drawing call comes here, and these are four times as quick as min and max.
        x = ax if ax > bx else bx
        y = ay if ay > by else by
        width = (a_right if a_right < b_right else b_right) - x
        height = (a_bottom if a_bottom < b_bottom else b_bottom) - y
        return _new(Rect, (x, y, width if width > 0 else 0, height if height > 0 else 0))

    def union(self, other: "Rect") -> "Rect":
        """The smallest rectangle that covers both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Rect(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)


NOWHERE = Rect(0, 0, 0, 0)
"""The rectangle of something that is hidden, or has not been placed yet."""
