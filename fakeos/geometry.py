"""Rectangles of pixels."""

from typing import NamedTuple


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

    def moved(self, dx: int, dy: int) -> "Rect":
        """The same size, further right and down."""
        x, y, width, height = self
        return Rect(x + dx, y + dy, width, height)

    def inset(self, dx: int, dy: int | None = None) -> "Rect":
        """Smaller by a margin on every side, or larger by a negative one."""
        dy = dx if dy is None else dy
        x, y, width, height = self
        return Rect(x + dx, y + dy, max(0, width - 2 * dx), max(0, height - 2 * dy))

    def intersect(self, other: "Rect") -> "Rect":
        """What both cover, which may be empty."""
        ax, ay, a_width, a_height = self
        bx, by, b_width, b_height = other
        x, y = max(ax, bx), max(ay, by)
        right, bottom = min(ax + a_width, bx + b_width), min(ay + a_height, by + b_height)
        return Rect(x, y, max(0, right - x), max(0, bottom - y))

    def union(self, other: "Rect") -> "Rect":
        """The smallest rectangle that covers both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Rect(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)
