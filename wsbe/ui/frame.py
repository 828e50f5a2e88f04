"""A window's frame, and the parts of it that the policy knows by name."""

from collections.abc import Callable
from enum import Flag, auto
from typing import NamedTuple

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, whole
from wsbe.ui import cursors
from wsbe.ui.element import Element
from wsbe.ui.events import MouseEvent
from wsbe.ui.painter import Painter
from wsbe.ui.shapes import Coverage
from wsbe.ui.theme import Theme

MIN_TITLE = 40
"""The narrowest that dragging an edge makes a title, its buttons aside."""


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
BUTTONS = {Part.CLOSE: "close", Part.MAXIMIZE: "maximize", Part.MINIMIZE: "minimize"}
PART_NAMES = {Part.TITLE: "title bar"} | BUTTONS
PART_NAMES |= {
    edges: f"{str(edges.name).lower().replace('|', ' ')} {'corner' if len(edges) == 2 else 'edge'}"
    for edges in EDGE_CURSORS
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

    def inside(self, outer: Rect) -> Rect:
        """What it leaves of a rectangle."""
        (x, y, width, height), (across, down) = outer, self.size
        return Rect(x + self.left, y + self.top, max(0, width - across), max(0, height - down))

    def sides(self, outer: Rect) -> list[Rect]:
        """What it takes of a rectangle: the top, the bottom, and the two sides between them."""
        (x, y, width, height), (left, top, right, bottom) = outer, self
        between = max(0, height - top - bottom)
        return [
            Rect(x, y, width, top),
            Rect(x, y + height - bottom, width, bottom),
            Rect(x, y + top, left, between),
            Rect(x + width - right, y + top, right, between),
        ]


class FramePart(Element):
    """An element of a frame that the policy acts on: it drags a title, and resizes by an edge."""

    is_control = True

    def __init__(self, part: Part, rect: Area | None = None) -> None:
        if part not in PART_NAMES:
            raise InputError(f"{part!r}: a part is a title, a button, an edge or a corner")
        super().__init__(rect, PART_NAMES[part])
        self.part, self.cursor = part, EDGE_CURSORS.get(part)

    def paint(self, painter: Painter) -> None:
        """Take input in all of its rectangle, and draw nothing."""
        painter.claim(self.bounds)

    def _react(self, event: MouseEvent) -> None:
        """Keep the event from the window's own handlers, and repaint a button in its new state."""
        if self.part in BUTTONS:
            self.invalidate()

    on_mouse_over = on_mouse_out = on_mouse_down = on_mouse_up = _react
    on_click = on_double_click = _react


class Frame(Element):
    """What surrounds a window's content. It is as large as the window, and is drawn last.

    Its own `paint` is kept inside `border`, so it cannot cover the content. Its parts can.
    Set `border`, add a `FramePart` for each piece that the mouse works, and place those in
    `arrange`. For the usual kind, `SlicedFrame` does all that.
    """

    needs_index = False
    border = Border()
    radius = 0
    """The radius of the window's corners."""
    buttons_width = 0
    """How much of the right end of the title bar cannot be dragged."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(name="frame")
        self._theme, self.border = theme, _as_border(self.border)

    @property
    def active(self) -> bool:
        """Whether to draw it as the frame of the window that has the keys."""
        return self.window is not None and self.window.looks_active

    @property
    def min_size(self) -> tuple[int, int]:
        """The smallest window that it still works on."""
        across, down = self.border.size
        return max(self.buttons_width + MIN_TITLE, across + 1), max(2 * self.border.top, down + 1)

    def shape(self, width: int, height: int) -> Coverage | None:
        """The window's outline as a (height, width) array of bool or uint8; None to use `radius`.

        It is asked again after each resize, and after `window.reshape()`.
        """
        return None

    def state_changed(self) -> None:
        """Called when its window gains or loses the keys, or is renamed or resized."""
        for side in self.border.sides(self.bounds):
            self.invalidate(side)
        for part in self.elements:
            part.invalidate()

    def _paint_itself(self, painter: Painter) -> None:
        for side in self.border.sides(self.bounds):
            in_side = painter.within(side)
            if not in_side.clip.empty:
                self.paint(in_side)


def new_frame(make: Callable[[Theme], Frame], theme: Theme) -> Frame:
    """Call what a user gave as `frame=`, and check the result."""
    frame = make(theme)
    if not isinstance(frame, Frame):
        raise InputError(f"{frame!r}: a window's frame must be a wsbe.Frame")
    return frame


def _as_border(sides: object) -> Border:
    if isinstance(sides, tuple | list) and len(sides) == len(Border._fields):
        border = Border(*map(whole, sides))
        if min(border) >= 0:
            return border
    raise InputError(f"border {sides!r}: must be (left, top, right, bottom), none below 0")
