"""The geometry of moving, resizing and snapping a decorated window. All in screen space."""

from dataclasses import dataclass
from enum import Enum, Flag, auto

from fakeos.geometry import Rect
from fakeos.video import MAX_SIZE
from wsbe.ui import theme

SNAP_DISTANCE = 4
"""How near an edge of the screen the pointer must come."""
REACHABLE_TITLE = 40
"""How much of a title bar, its buttons aside, stays on the screen."""


class Edge(Flag):
    LEFT = auto()
    RIGHT = auto()
    TOP = auto()
    BOTTOM = auto()


class Snap(Enum):
    """The part of the work area that a window fills."""

    LEFT = auto()
    RIGHT = auto()
    MAXIMIZED = auto()

    @classmethod
    def at(cls, x: int, y: int, work_area: Rect) -> "Snap | None":
        """Where a window goes if it is dropped with the pointer here."""
        if y < work_area.y + SNAP_DISTANCE:
            return cls.MAXIMIZED
        if x < work_area.x + SNAP_DISTANCE:
            return cls.LEFT
        return cls.RIGHT if x >= work_area.right - SNAP_DISTANCE else None

    def rect(self, work_area: Rect, minimum: tuple[int, int]) -> Rect:
        """The frame of a window snapped here."""
        half = work_area.width // 2
        share = {Snap.LEFT: half, Snap.RIGHT: work_area.width - half}.get(self, work_area.width)
        width, height = max(share, minimum[0]), max(work_area.height, minimum[1])
        x = work_area.right - width if self is Snap.RIGHT else work_area.x
        return Rect(x, work_area.y, width, height)


@dataclass(frozen=True)
class Reach:
    """How far a window's edges may go before its title bar could not be grabbed again."""

    work_area: Rect
    buttons_width: int

    @property
    def max_left(self) -> int:
        return self.work_area.right - REACHABLE_TITLE

    @property
    def min_right(self) -> int:
        return self.work_area.x + self.buttons_width + REACHABLE_TITLE

    def top(self, y: int) -> int:
        return max(self.work_area.y, min(y, self.work_area.bottom - theme.TITLE_HEIGHT))


@dataclass(frozen=True)
class Grab:
    """A drag in progress. Each step starts again from `start`, so nothing can drift."""

    start: Rect
    pointer: tuple[int, int]

    def moved(self, x: int, y: int, reach: Reach) -> Rect:
        rect = self.start.moved(x - self.pointer[0], y - self.pointer[1])
        left = min(max(rect.x, reach.min_right - rect.width), reach.max_left)
        return Rect(left, reach.top(rect.y), rect.width, rect.height)

    def resized(self, x: int, y: int, edges: Edge, minimum: tuple[int, int], reach: Reach) -> Rect:
        dx, dy = x - self.pointer[0], y - self.pointer[1]
        left, top, right, bottom = *self.start[:2], self.start.right, self.start.bottom
        if Edge.LEFT in edges:
            left = max(min(left + dx, right - minimum[0], reach.max_left), right - MAX_SIZE)
        if Edge.RIGHT in edges:
            right = min(max(right + dx, left + minimum[0], reach.min_right), left + MAX_SIZE)
        if Edge.TOP in edges:
            top = max(reach.top(min(top + dy, bottom - minimum[1])), bottom - MAX_SIZE)
        if Edge.BOTTOM in edges:
            bottom = min(max(bottom + dy, top + minimum[1]), top + MAX_SIZE)
        return Rect(left, top, right - left, max(1, bottom - top))
