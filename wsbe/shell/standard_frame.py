"""The default frame: a title bar with three buttons, and thin edges to resize by."""

from collections.abc import Sequence

from fakeos.geometry import Rect
from wsbe.kernel.surface import Format, Surface
from wsbe.ui import shapes, theme
from wsbe.ui.font import font
from wsbe.ui.frame import EDGE_CURSORS, Border, Frame, FramePart, Part
from wsbe.ui.painter import Painter
from wsbe.ui.shapes import Point

BUTTON_SIZE = 22
BUTTON_STEP = BUTTON_SIZE + 4
CORNER = 16
"""How far a corner's grip reaches along the two edges."""


def _icon(*paths: Sequence[Point]) -> Surface:
    area = Rect(0, 0, BUTTON_SIZE, BUTTON_SIZE)
    first, *others = (shapes.stroke(area, path, 1.2) for path in paths)
    for other in others:
        first = first.clip(min=other)
    return Surface.wrap(first, Format.MASK)


ICONS = {
    Part.CLOSE: _icon([(7, 7), (15, 15)], [(15, 7), (7, 15)]),
    Part.MAXIMIZE: _icon([(6.5, 6.5), (15.5, 6.5), (15.5, 15.5), (6.5, 15.5), (6.5, 6.5)]),
    Part.MINIMIZE: _icon([(6.5, 11.5), (15.5, 11.5)]),
}


class CaptionButton(FramePart):
    def paint(self, painter: Painter) -> None:
        ink = theme.PANEL_TEXT if self.window and self.window.active else theme.TEXT_MUTED
        if self.hovered:
            ink, glow = theme.ON_ACCENT, theme.DANGER if self.part is Part.CLOSE else theme.ACCENT
            painter.rounded(self.bounds, BUTTON_SIZE, glow, 0.7 if self.pressed else 1.0)
        painter.claim(self.bounds)
        painter.without_input().shape(ICONS[self.part], 0, 0, ink)


class TitleBar(FramePart):
    def arrange(self) -> None:
        top = (theme.TITLE_HEIGHT - BUTTON_SIZE) // 2
        for position, button in enumerate(self.elements, start=1):
            left = self.width - position * BUTTON_STEP - 2
            button.place(Rect(left, top, BUTTON_SIZE, BUTTON_SIZE))

    def paint(self, painter: Painter) -> None:
        assert self.window
        active = self.window.active
        painter.fill(self.bounds, theme.TITLE_ACTIVE if active else theme.TITLE_INACTIVE)
        room = Rect(12, 0, self.width - 12 - StandardFrame.buttons_width, self.height)
        ink = theme.PANEL_TEXT if active else theme.TEXT_MUTED
        painter.text(room, self.window.title, ink, font(bold=True))


class ResizeGrip(FramePart):
    """One edge of the frame, or the L where two meet. It only writes the stencil."""

    def __init__(self, edges: Part) -> None:
        super().__init__(edges)
        self._sides = [edge in edges for edge in (Part.LEFT, Part.RIGHT, Part.TOP, Part.BOTTOM)]
        self._depth = CORNER if len(edges) == 2 else theme.FRAME

    def rect_in(self, width: int, height: int) -> Rect:
        left, right, top, bottom = self._sides
        (x, across), (y, down) = self._span(left, right, width), self._span(top, bottom, height)
        return Rect(x, y, across, down)

    def paint(self, painter: Painter) -> None:
        left, right, top, bottom = self._sides
        _, _, width, height = self._rect
        if left or right:
            painter.claim(Rect(0 if left else width - theme.FRAME, 0, theme.FRAME, height))
        if top or bottom:
            painter.claim(Rect(0, 0 if top else height - theme.FRAME, width, theme.FRAME))

    def _span(self, at_start: bool, at_end: bool, length: int) -> tuple[int, int]:
        if at_start or at_end:
            return (0 if at_start else length - self._depth), self._depth
        return CORNER, max(0, length - 2 * CORNER)


class StandardFrame(Frame):
    border = Border(theme.FRAME, theme.TITLE_HEIGHT, theme.FRAME, theme.FRAME)
    radius = theme.WINDOW_RADIUS
    buttons_width = 3 * BUTTON_STEP + theme.FRAME

    def __init__(self) -> None:
        super().__init__(name="frame")
        self._title_bar = self.add(TitleBar(Part.TITLE))
        for part in ICONS:
            self._title_bar.add(CaptionButton(part))
        self._grips = [self.add(ResizeGrip(edges)) for edges in EDGE_CURSORS]

    def paint(self, painter: Painter) -> None:
        """Draw the sides and the bottom in the window's own colour."""
        assert self.window
        (_, _, width, height), color = self._rect, self.window.color
        painter.fill(Rect(0, 0, theme.FRAME, height), color)
        painter.fill(Rect(width - theme.FRAME, 0, theme.FRAME, height), color)
        painter.fill(Rect(0, height - theme.FRAME, width, theme.FRAME), color)

    def arrange(self) -> None:
        """A maximised window has no edges to resize by."""
        _, _, width, height = self._rect
        self._title_bar.place(Rect(0, 0, width, theme.TITLE_HEIGHT))
        maximized = self.window and self.window.maximized
        for grip in self._grips:
            grip.place(Rect(0, 0, 0, 0) if maximized else grip.rect_in(width, height))

    def state_changed(self) -> None:
        """Only the title bar shows the state."""
        self._title_bar.invalidate()
