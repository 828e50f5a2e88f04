"""Takes a theme's push button apart into a `wk_button_look` for each state."""

from typing import NamedTuple

import numpy as np

from wsbe.kernel.frames import Struct
from wsbe.kernel.surface import Format, Surface
from wsbe.port.comparison import check_same, check_stencils
from wsbe.port.frame import STATES
from wsbe.port.slices import Array, blended, exact_sprite, sliced, stretched
from wsbe.ui.boxes import BoxKind, State
from wsbe.ui.color import premultiplied
from wsbe.ui.painter import Painter
from wsbe.ui.theme import Theme


class _Box(NamedTuple):
    picture: Array
    takes_input: Array
    """A mask."""
    text_color: int


def bake_button(theme: Theme, kind: BoxKind) -> list[Struct]:
    """It is exact at the theme's `CONTROL_HEIGHT`, on a window's own colour."""
    return [_bake(theme, kind, state) for state in STATES]


def _bake(theme: Theme, kind: BoxKind, state: State) -> Struct:
    height, paper = max(1, theme.CONTROL_HEIGHT), premultiplied(theme.WINDOW)

    def draw(width: int, background: int) -> _Box:
        picture, stencil = Surface(width, height), Surface(width, height, Format.INDEX)
        picture.fill(picture.bounds, background)
        painter = Painter(picture, stencil, picture.bounds, 0, 0, 255, theme)
        ink = theme.box(painter, picture.bounds, kind, state)
        return _Box(picture.array, stencil.array, premultiplied(ink))

    wide = 4 * height + 100
    box = draw(wide, paper)
    sprite = exact_sprite(draw(wide, 0).picture, np.full_like(box.picture, paper), box.picture)
    picture, mask = sliced(sprite), sliced(box.takes_input, Format.MASK)

    for width in (2 * height + 41, wide + 77):
        wanted, what = draw(width, paper), f'the "{kind}" box at {width}x{height}'
        in_c = blended(stretched(picture, width, height), np.full_like(wanted.picture, paper))
        check_same(wanted.picture, in_c, what)
        check_stencils(wanted.takes_input, stretched(mask, width, height), what)
    return {"picture": picture, "input": mask, "text_color": box.text_color}
