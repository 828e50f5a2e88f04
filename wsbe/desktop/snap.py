"""The parts of the work area that a window can be made to fill."""

from __future__ import annotations

from enum import Enum

from fakeos.geometry import Rect
from wsbe.kernel import drag


class Snap(Enum):
    """The part of the work area that a window fills."""

    LEFT = drag.SNAP_LEFT
    RIGHT = drag.SNAP_RIGHT
    MAXIMIZED = drag.MAXIMIZED

    @staticmethod
    def at(x: int, y: int, work_area: Rect) -> Snap | None:
        """Where a window goes if it is dropped with the pointer here."""
        value = drag.snap_at(x, y, work_area)
        return None if value == drag.LOOSE else Snap(value)

    def rect(self, work_area: Rect, min_width: int) -> Rect:
        """The frame of a window snapped here. It never leaves the work area."""
        return drag.snap_area(self.value, work_area, min_width)
