"""The arithmetic of moving, resizing and snapping, in screen space. `wm.h` describes each call."""

from typing import Any, NewType

from fakeos.geometry import Rect
from wsbe.kernel.binding import lib

LOOSE: int = lib.WK_LOOSE
SNAP_LEFT: int = lib.WK_SNAP_LEFT
SNAP_RIGHT: int = lib.WK_SNAP_RIGHT
MAXIMIZED: int = lib.WK_MAXIMIZED

Reach = NewType("Reach", object)
"""How far a window's edges may go before its title bar could not be grabbed again."""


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


def snap_at(x: int, y: int, work_area: Rect) -> int:
    snap: int = lib.wk_snap_at(x, y, work_area)
    return snap


def snap_area(snap: int, work_area: Rect, min_width: int) -> Rect:
    return rect_from(lib.wk_snap_area(snap, work_area, min_width))


def beside_panel(work_area: Rect, panel: Rect) -> Rect:
    return rect_from(lib.wk_beside_panel(work_area, panel))


def centered(work_area: Rect, width: int, height: int) -> Rect:
    return rect_from(lib.wk_centered(work_area, width, height))


def rect_from(c_rect: Any) -> Rect:
    return Rect(c_rect.x, c_rect.y, c_rect.width, c_rect.height)
