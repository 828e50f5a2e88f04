"""The arithmetic of moving, resizing and snapping, as pure functions in screen space."""

from typing import NamedTuple

from fakeos.geometry import Rect
from fakeos.video import MAX_SIZE
from wsbe.desktop.snap import Snap
from wsbe.ui.frame import Frame, Part

SNAP_DISTANCE = 4
"""How near an edge of the work area the pointer must come."""
REACHABLE_TITLE = 40
"""How much of a title bar, its buttons aside, stays on the screen."""


class Reach(NamedTuple):
    """How far a window's edges may go before its title bar could not be grabbed again."""

    max_left: int
    min_right: int
    min_top: int
    max_top: int


def reach_of(frame: Frame, work_area: Rect) -> Reach:
    return Reach(
        max_left=work_area.right - REACHABLE_TITLE,
        min_right=work_area.x + frame.buttons_width + REACHABLE_TITLE,
        min_top=work_area.y,
        max_top=work_area.bottom - (frame.border.top or REACHABLE_TITLE),
    )


def moved(start: Rect, dx: int, dy: int, reach: Reach) -> Rect:
    """Where a window is once the pointer has gone (dx, dy) from where it pressed the title."""
    left = min(max(start.x + dx, reach.min_right - start.width), reach.max_left)
    top = max(reach.min_top, min(start.y + dy, reach.max_top))
    return Rect(left, top, start.width, start.height)


def resized(
    start: Rect, dx: int, dy: int, edges: Part, minimum: tuple[int, int], reach: Reach
) -> Rect:
    """The same for a press on one edge or two. The other edges stay where they are."""
    left, top, right, bottom = start.x, start.y, start.right, start.bottom
    if Part.LEFT in edges:
        left = max(min(left + dx, right - minimum[0], reach.max_left), right - MAX_SIZE)
    if Part.RIGHT in edges:
        right = min(max(right + dx, left + minimum[0], reach.min_right), left + MAX_SIZE)
    if Part.TOP in edges:
        top = min(top + dy, bottom - minimum[1], reach.max_top)
        top = max(top, reach.min_top, bottom - MAX_SIZE)
    if Part.BOTTOM in edges:
        bottom = min(max(bottom + dy, top + minimum[1]), top + MAX_SIZE)
    return Rect(left, top, right - left, max(1, bottom - top))


def torn_off(snapped: Rect, loose: Rect, pointer_x: int, buttons_width: int) -> Rect:
    """A snapped window at its former size, with the pointer as far along its title as it was."""
    along = (pointer_x - snapped.x) * max(1, loose.width - buttons_width) // snapped.width
    return Rect(pointer_x - along, snapped.y, loose.width, loose.height)


def snap_at(x: int, y: int, work_area: Rect) -> Snap | None:
    """Where a window goes if it is dropped with the pointer here."""
    if y < work_area.y + SNAP_DISTANCE:
        return Snap.MAXIMIZED
    if x < work_area.x + SNAP_DISTANCE:
        return Snap.LEFT
    return Snap.RIGHT if x >= work_area.right - SNAP_DISTANCE else None
