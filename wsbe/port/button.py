"""Takes a theme's push button apart into a `wk_button_look` for each state."""

from wsbe.kernel.frames import Struct
from wsbe.kernel.surface import Surface
from wsbe.port.boxes import as_slices, drawn, from_slices
from wsbe.port.comparison import check_same, check_stencils
from wsbe.port.frame import STATES
from wsbe.ui.boxes import BoxKind, State
from wsbe.ui.color import premultiplied
from wsbe.ui.painter import Painter
from wsbe.ui.theme import Theme


def bake_button(theme: Theme, kind: BoxKind) -> list[Struct]:
    """It is exact at the theme's `CONTROL_HEIGHT`, on a window's own colour."""
    return [_bake(theme, kind, state) for state in STATES]


def _bake(theme: Theme, kind: BoxKind, state: State) -> Struct:
    def paint(painter: Painter) -> int:
        return theme.box(painter, painter.clip, kind, state)

    height, paper = max(1, theme.CONTROL_HEIGHT), premultiplied(theme.WINDOW)
    wide = 4 * height + 100
    slices = as_slices(paint, (wide, height), paper, theme)
    for width in (2 * height + 41, wide + 77):
        size, what = (width, height), f'the "{kind}" box at {width}x{height}'
        in_python, in_c = drawn(paint, size, paper, theme), from_slices(slices, size, paper)
        check_same(in_python.picture, in_c.picture, what)
        check_stencils(in_python.takes_input, in_c.takes_input, what)
    scratch = Surface(wide, height)
    ink = paint(Painter(scratch, None, scratch.bounds, 0, 0, 0, theme))
    return {**slices, "text_color": premultiplied(ink)}
