"""Bevelled grey frames and a bitmap font, as in the nineties. Copy this file to start your own."""

import numpy as np

import wsbe
from wsbe import Border, BoxKind, Cursor, Painter, Part, Rect, SlicedFrame, State, Theme

BLACK, SHADE, GREY, LIGHT, WHITE, NAVY = 0x000000, 0x808080, 0xC0C0C0, 0xDFDFDF, 0xFFFFFF, 0x000080
# For each ring of a bevel from the outside in: its top and left, then its bottom and right.
RAISED, SUNKEN = [(WHITE, BLACK), (LIGHT, SHADE)], [(SHADE, WHITE), (BLACK, LIGHT)]
ICONS = {
    Part.CLOSE: "##....## .##..##. ..####.. ...##... ..####.. .##..##. ##....##",
    Part.MAXIMIZE: "######## ######## #......# #......# #......# #......# ########",
    Part.MINIMIZE: "........ ........ ........ ........ ........ ######.. ######..",
}
ARROW = """#.......... ##......... #o#........ #oo#....... #ooo#...... #oooo#..... #ooooo#....
           #oooooo#... #ooooooo#.. #oooooooo#. #ooooo##### #oo#oo#.... #o#.#oo#... ##..#oo#...
           #....#oo#.. .....#oo#.. ......##..."""


def pixel_art(rows: str, values: dict[str, int]) -> list[list[int]]:
    return [[values.get(dot, 0) for dot in row] for row in rows.split()]


def bevel(painter: Painter, area: Rect, rings: list[tuple[int, int]], fill: int = GREY) -> None:
    for top_left, bottom_right in rings:
        painter.fill(area, bottom_right)
        painter.fill((area.x, area.y, area.width - 1, area.height - 1), top_left)
        area = area.inset(1)
    painter.fill(area, fill)


def box(painter: Painter, area: Rect, kind: BoxKind, state: State) -> int:
    disabled, selected = State.DISABLED in state, State.SELECTED in state
    match kind:
        case "button" | "primary" | "task":
            down = selected or State.PRESSED in state
            rings = [(BLACK, BLACK)] if kind == "primary" else []
            bevel(painter, area, rings + (SUNKEN if down else RAISED), LIGHT if selected else GREY)
        case "field" | "check":
            bevel(painter, area, SUNKEN, GREY if disabled else WHITE)
        case "track":
            bevel(painter, area, SUNKEN)
        case "knob":
            bevel(painter, area.inset(3, 0), [(SHADE, SHADE)] if disabled else RAISED)
        case "thumb" | "panel" | "menu":
            bevel(painter, area, RAISED)
        case "gutter":
            painter.fill(area, LIGHT)
        case "row" | "item" if selected or (kind == "item" and State.HOVERED in state):
            painter.fill(area, NAVY)
            return WHITE
    return SHADE if disabled else BLACK


class BevelledFrame(SlicedFrame):
    border = Border(left=4, top=26, right=4, bottom=4)
    title_margin = 8

    def __init__(self, theme: Theme) -> None:
        places = {Part.CLOSE: -24, Part.MAXIMIZE: -44, Part.MINIMIZE: -62}
        self.buttons = {part: Rect(x, 6, 18, 16) for part, x in places.items()}
        super().__init__(theme)

    def draw(self, painter: Painter, area: Rect, active: bool) -> None:
        bevel(painter, area, [(LIGHT, BLACK), (WHITE, SHADE)])
        painter.fill((4, 4, area.width - 8, 20), NAVY if active else SHADE)

    def draw_button(
        self, painter: Painter, area: Rect, part: Part, state: State, active: bool
    ) -> None:
        box(painter, area, "button", state)
        sink = 1 if State.PRESSED in state else 0
        icon = np.array(pixel_art(ICONS[part], {"#": 1}), bool)
        painter.shape(icon, area.x + 5 + sink, area.y + 4 + sink, BLACK)

    def title_area(self, width: int) -> Rect:
        return super().title_area(width).moved(0, 1)

    def title_color(self, active: bool) -> int:
        return WHITE if active else LIGHT


arrow = Cursor(lambda: np.array(pixel_art(ARROW, {"#": 0xFF000000, "o": 0xFFFFFFFF}), np.uint32))

theme = Theme(
    DESKTOP=0x008080, DESKTOP_GLOW=0x008080, WINDOW=GREY, BORDER=SHADE, SELECTION=0xA6CAF0,
    PANEL=GREY, PANEL_RAISED=LIGHT, PANEL_TEXT=BLACK, TITLE_ACTIVE=NAVY, TITLE_INACTIVE=LIGHT,
    TEXT=BLACK, TEXT_MUTED=0x606060, CONSOLE=BLACK, CONSOLE_TEXT=GREY, DANGER=0xC00000,
    ACCENT=NAVY, ACCENT_HOVER=NAVY, ACCENT_PRESSED=NAVY, CONTROL_HOVER=WHITE, CONTROL_PRESSED=LIGHT,
    CONTROL_RADIUS=0, WINDOW_RADIUS=0, TITLE_HEIGHT=26, SCROLL_BAR=16,
    typeface=wsbe.fixed_font(),
    shadows=False,
    cursors={wsbe.cursors.ARROW: arrow, wsbe.cursors.MOVE: arrow},
    frame=BevelledFrame,
    box=box,
)  # fmt: skip
