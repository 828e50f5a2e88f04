"""The parts of the work area that a window can be made to fill."""

from enum import Enum, auto

from fakeos.geometry import Rect


class Snap(Enum):
    """The part of the work area that a window fills."""

    LEFT = auto()
    RIGHT = auto()
    MAXIMIZED = auto()

    def rect(self, work_area: Rect, min_width: int) -> Rect:
        """The frame of a window snapped here. It never leaves the work area."""
        half = work_area.width // 2
        share = {Snap.LEFT: half, Snap.RIGHT: work_area.width - half}.get(self, work_area.width)
        width, height = min(max(share, min_width), work_area.width), work_area.height
        x = work_area.right - width if self is Snap.RIGHT else work_area.x
        return Rect(x, work_area.y, width, height)
