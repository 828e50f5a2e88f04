"""A window's frame, and the parts of it that the policy knows by name."""

from enum import Flag, auto
from typing import NamedTuple

from wsbe.base.arguments import Area
from wsbe.input.mouse_events import MouseEvent
from wsbe.ui import cursors
from wsbe.ui.element import Element


class Part(Flag):
    """What a piece of a frame is for. A corner is two edges, such as `Part.TOP | Part.LEFT`."""

    TOP = auto()
    BOTTOM = auto()
    LEFT = auto()
    RIGHT = auto()
    TITLE = auto()
    CLOSE = auto()
    MAXIMIZE = auto()
    MINIMIZE = auto()


EDGE_CURSORS = {
    Part.LEFT: cursors.RESIZE_ACROSS,
    Part.RIGHT: cursors.RESIZE_ACROSS,
    Part.TOP: cursors.RESIZE_DOWN,
    Part.BOTTOM: cursors.RESIZE_DOWN,
    Part.TOP | Part.LEFT: cursors.RESIZE_FALLING,
    Part.BOTTOM | Part.LEFT: cursors.RESIZE_RISING,
    Part.TOP | Part.RIGHT: cursors.RESIZE_RISING,
    Part.BOTTOM | Part.RIGHT: cursors.RESIZE_FALLING,
}


class Border(NamedTuple):
    """How many pixels a frame takes on each side of the content."""

    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    @property
    def size(self) -> tuple[int, int]:
        """What it adds to the width and to the height of the content."""
        return self.left + self.right, self.top + self.bottom


class FramePart(Element):
    """An element of a frame that the policy acts on: it drags a title, and resizes by an edge."""

    is_control = True

    def __init__(self, part: Part, rect: Area | None = None) -> None:
        name = " ".join(str(each.name).lower() for each in part)
        if part in EDGE_CURSORS:
            name += " corner" if len(part) == 2 else " edge"
        super().__init__(rect, "title bar" if part is Part.TITLE else name)
        self.part, self.cursor = part, EDGE_CURSORS.get(part)

    def _react(self, event: MouseEvent) -> None:
        """Keep the event from the window's own handlers, and repaint a button in its new state."""
        if self.part in Part.CLOSE | Part.MAXIMIZE | Part.MINIMIZE:
            self.invalidate()

    on_mouse_over = on_mouse_out = on_mouse_down = on_mouse_up = _react
    on_click = on_double_click = _react


class Frame(Element):
    """What surrounds a window's content. It is as large as the window, and drawn last."""

    needs_index = False
    border = Border()
    radius = 0
    """Of the window's corners."""
    buttons_width = 0
    """How much of the right end of the title bar cannot be dragged."""

    def state_changed(self) -> None:
        """Called when its window gains or loses the keys, or is renamed."""
        self.invalidate()
