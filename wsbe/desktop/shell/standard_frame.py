"""The default frame: a flat title bar with three round buttons."""

from functools import cache

from fakeos.geometry import Rect
from wsbe.kernel.surface import Format, Surface
from wsbe.ui import shapes
from wsbe.ui.boxes import State
from wsbe.ui.frame import Border, Part
from wsbe.ui.painter import Painter
from wsbe.ui.shapes import Point
from wsbe.ui.sliced_frame import SlicedFrame
from wsbe.ui.theme import Theme

BUTTON_SIZE = 22
BUTTON_STEP = BUTTON_SIZE + 4
ICONS: dict[Part, list[list[Point]]] = {
    Part.CLOSE: [[(7, 7), (15, 15)], [(15, 7), (7, 15)]],
    Part.MAXIMIZE: [[(6.5, 6.5), (15.5, 6.5), (15.5, 15.5), (6.5, 15.5), (6.5, 6.5)]],
    Part.MINIMIZE: [[(6.5, 11.5), (15.5, 11.5)]],
}
"""The lines on each button, from the right."""


class StandardFrame(SlicedFrame):
    """The frame of a theme that names none, in that theme's colours and measures."""

    def __init__(self, theme: Theme) -> None:
        self.border = Border(theme.FRAME, theme.TITLE_HEIGHT, theme.FRAME, theme.FRAME)
        self.radius = theme.WINDOW_RADIUS
        top = (theme.TITLE_HEIGHT - BUTTON_SIZE) // 2
        self.buttons = {
            part: Rect(-2 - place * BUTTON_STEP, top, BUTTON_SIZE, BUTTON_SIZE)
            for place, part in enumerate(ICONS, start=1)
        }
        self.buttons_width = len(ICONS) * BUTTON_STEP + 4
        super().__init__(theme)

    def draw(self, painter: Painter, area: Rect, active: bool) -> None:
        """Only the title bar has a colour of its own."""
        color = self.theme.TITLE_ACTIVE if active else self.theme.TITLE_INACTIVE
        painter.fill(area._replace(height=self.border.top), color)

    def draw_button(
        self, painter: Painter, area: Rect, part: Part, state: State, active: bool
    ) -> None:
        """An icon, on a disc while it is hovered."""
        theme, ink = self.theme, self.title_color(active)
        if State.HOVERED in state:
            ink, disc = theme.ON_ACCENT, theme.DANGER if part is Part.CLOSE else theme.ACCENT
            painter.rounded(area, BUTTON_SIZE, disc, 0.7 if State.PRESSED in state else 1.0)
        painter.shape(_icon(part), area.x, area.y, ink)


@cache
def _icon(part: Part) -> Surface:
    area = Rect(0, 0, BUTTON_SIZE, BUTTON_SIZE)
    first, *others = (shapes.stroke(area, path, 1.2) for path in ICONS[part])
    for other in others:
        first = first.clip(min=other)
    return Surface.wrap(first, Format.MASK)
