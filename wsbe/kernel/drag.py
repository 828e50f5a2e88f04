"""The arithmetic of moving, resizing and snapping, in screen space. `wm.h` describes each call."""

from enum import Enum
from typing import NewType

from fakeos.geometry import Rect
from wsbe.kernel.binding import lib, rect_from

Reach = NewType("Reach", object)
"""How far a window's edges may go before its title bar could not be grabbed again."""


class Snap(Enum):
    """The part of the work area that a window fills."""

    LEFT = lib.WK_SNAP_LEFT
    RIGHT = lib.WK_SNAP_RIGHT
    MAXIMIZED = lib.WK_MAXIMIZED

    @staticmethod
    def at(x: int, y: int, work_area: Rect) -> "Snap | None":
        """Where a window goes if it is dropped with the pointer here."""
        value = lib.wk_snap_at(x, y, work_area)
        return None if value == lib.WK_LOOSE else Snap(value)

    def rect(self, work_area: Rect, min_width: int) -> Rect:
        """The frame of a window snapped here. It never leaves the work area."""
        return rect_from(lib.wk_snap_area(self.value, work_area, min_width))


def reach_of(work_area: Rect, title_height: int, buttons_width: int) -> Reach:
    return Reach(lib.wk_reach_of(work_area, title_height, buttons_width))


def moved(start: Rect, dx: int, dy: int, reach: Reach) -> Rect:
    return rect_from(lib.wk_moved(start, dx, dy, reach))


def resized(
    start: Rect, dx: int, dy: int, edges: int, minimum: tuple[int, int], reach: Reach
) -> Rect:
    return rect_from(lib.wk_resized(start, dx, dy, edges, *minimum, reach))


def torn_off(snapped: Rect, loose: Rect, pointer_x: int, buttons_width: int) -> Rect:
    return rect_from(lib.wk_torn_off(snapped, loose, pointer_x, buttons_width))


def beside_panel(work_area: Rect, panel: Rect) -> Rect:
    return rect_from(lib.wk_beside_panel(work_area, panel))


def centered(work_area: Rect, width: int, height: int) -> Rect:
    return rect_from(lib.wk_centered(work_area, width, height))
