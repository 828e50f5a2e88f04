"""What a window can be for, and the room that panels leave to the others."""

from collections.abc import Iterable
from enum import StrEnum

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.desktop.window_layer import Level


class Role(StrEnum):
    """What a window is for, from the lowest on the screen to the highest."""

    DESKTOP = "desktop"
    """Lies on the background, under all other windows."""
    NORMAL = "normal"
    PANEL = "panel"
    """Takes the edge of the screen that it lies at out of the work area."""
    MODAL = "modal"
    """While it is on the screen, only it and its popups get input."""
    POPUP = "popup"
    """Closes on a press elsewhere, and when a window that is no popup gets the keys."""

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"role {value!r}: must be one of {', '.join(cls)}")


# Every press tests roles, and a plain name is several times quicker to look up than `Role.PANEL`.
NORMAL, PANEL, MODAL, POPUP = Role.NORMAL, Role.PANEL, Role.MODAL, Role.POPUP

LEVELS = {
    Role.DESKTOP: Level.DESKTOP,
    Role.NORMAL: Level.WINDOW,
    Role.PANEL: Level.PANEL,
    Role.MODAL: Level.MODAL,
    Role.POPUP: Level.POPUP,
}


def work_area(screen: Rect, panels: Iterable[Rect]) -> Rect:
    """A wide panel takes the top or the bottom, and a tall one the left or the right."""
    left, top, right, bottom = 0, 0, screen.width, screen.height
    for panel in panels:
        if panel.width >= panel.height:
            top, bottom = _reserve(top, bottom, panel.y, panel.bottom)
        else:
            left, right = _reserve(left, right, panel.x, panel.right)
    return Rect(left, top, right - left, bottom - top)


def _reserve(low: int, high: int, start: int, end: int) -> tuple[int, int]:
    """What a panel leaves of a span. It counts if it is within its own thickness of an end."""
    before, after = start - low, high - end
    if min(before, after) > end - start:
        return low, high
    if before < after:
        return min(max(low, end), high - 1), high
    return low, max(min(high, start), low + 1)
