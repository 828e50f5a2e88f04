"""Takes a theme's boxes apart, each into a `wk_box_look`.

Most boxes are a few rectangles and rings at fixed distances from the edges. We note those calls as
*strokes*, which C repeats, so the box is right at any size and on any colour. A box that is drawn
in another way becomes a picture that C stretches.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fakeos.geometry import Rect
from wsbe.base.arguments import Area, as_rect, whole
from wsbe.kernel.frames import Struct
from wsbe.kernel.pen import LARGEST, Pen
from wsbe.kernel.surface import Format, Surface
from wsbe.port.comparison import check_same, check_stencils
from wsbe.port.frame import anchored, located
from wsbe.port.slices import Array, blended, exact_sprite, sliced, stretched
from wsbe.ui.boxes import BoxKind, State
from wsbe.ui.color import premultiplied
from wsbe.ui.painter import Painter
from wsbe.ui.theme import Theme

Size = tuple[int, int]
SMALLER, LARGER = (101, 61), (158, 90)
"""The sizes at which a box's calls are noted. An edge that moves between them is the far one."""


class Drawing(NamedTuple):
    picture: Array
    takes_input: Array
    """A mask."""

    def equals(self, other: "Drawing") -> bool:
        return all(map(np.array_equal, self, other))


class BakedBox(NamedTuple):
    strokes: list[Struct]
    slices: Struct
    """The `picture` and `input` of a box that is not made of strokes, and else nothing."""
    text_color: int
    is_exact: bool = True


def _drawn(paint: Callable[[Painter], object], size: Size, behind: int, theme: Theme) -> Drawing:
    picture, stencil = Surface(*size), Surface(*size, Format.INDEX)
    picture.fill(picture.bounds, behind)
    paint(Painter(picture, stencil, picture.bounds, 0, 0, 1, theme))
    return Drawing(picture.array, np.where(stencil.array, np.uint8(255), np.uint8(0)))


def as_slices(paint: Callable[[Painter], object], size: Size, behind: int, theme: Theme) -> Struct:
    """A `picture` that gives the same pixels when blended over `behind`, and its `input`."""
    wanted, on_nothing = _drawn(paint, size, behind, theme), _drawn(paint, size, 0, theme)
    sprite = exact_sprite(on_nothing.picture, np.full_like(wanted.picture, behind), wanted.picture)
    return {"picture": sliced(sprite), "input": sliced(wanted.takes_input, Format.MASK)}


def _from_slices(slices: Struct, size: Size, behind: int) -> Drawing:
    """What C draws from those."""
    sprite = stretched(slices["picture"], *size)
    return Drawing(blended(sprite, np.full_like(sprite, behind)), stretched(slices["input"], *size))


def bake_box(theme: Theme, kind: BoxKind, state: State) -> BakedBox:
    on_panel = kind in ("panel", "menu", "item", "task")
    behind = premultiplied(theme.PANEL if on_panel else theme.WINDOW)
    paint, sizes = _painting(kind, state), _usual_sizes(theme, kind)
    wanted = {size: _drawn(paint, size, behind, theme) for size in sizes}
    smaller, larger = _Recorder(SMALLER, theme), _Recorder(LARGER, theme)
    ink = premultiplied(paint(smaller))
    paint(larger)
    strokes = list(map(_stroke, smaller.calls, larger.calls))
    if all(wanted[size].equals(_from_strokes(strokes, size, behind)) for size in sizes):
        return BakedBox(strokes, {}, ink)
    slices = as_slices(paint, sizes[0], behind, theme)
    is_exact = all(wanted[size].equals(_from_slices(slices, size, behind)) for size in sizes)
    return BakedBox([], slices, ink, is_exact)


def bake_button(theme: Theme, kind: BoxKind, state: State) -> Struct:
    """A `wk_button_look`, which is always a picture. Raises CannotStretch unless that is exact.

    It is checked at the theme's `CONTROL_HEIGHT`, on a window's own colour.
    """
    paint, paper = _painting(kind, state), premultiplied(theme.WINDOW)
    wide, narrow = _usual_sizes(theme, kind)
    slices = as_slices(paint, wide, paper, theme)
    for size in (narrow, (wide[0] + 77, wide[1])):
        what = f'the "{kind}" box at {size[0]}x{size[1]}'
        in_python, in_c = _drawn(paint, size, paper, theme), _from_slices(slices, size, paper)
        check_same(in_python.picture, in_c.picture, what)
        check_stencils(in_python.takes_input, in_c.takes_input, what)
    return {**slices, "text_color": premultiplied(paint(_Recorder(wide, theme)))}


def _painting(kind: BoxKind, state: State) -> Callable[[Painter], int]:
    """Make a function that draws a box over all of a painter, and returns its text's colour."""
    return lambda painter: painter.theme.box(painter, painter.clip, kind, state)


def _usual_sizes(theme: Theme, kind: BoxKind) -> list[Size]:
    """Sizes at which a widget draws the box. A picture is cut from the first."""
    line, bar = max(1, theme.CONTROL_HEIGHT), max(1, theme.SCROLL_BAR)
    row = theme.font().height + 6
    sizes: dict[BoxKind, list[Size]] = {
        "check": [(18, 18)],
        "knob": [(16, 16)],
        "track": [(120, 4), (33, 4)],
        "thumb": [(bar, 120), (bar, 33), (77, bar)],
        "gutter": [(bar, 120), (bar, 77), (77, bar)],
        "row": [(200, row), (77, row)],
        "field": [(200, 120), (133, line)],
        "panel": [(400, line + 12), (333, line + 12)],
        "menu": [(200, 120), (233, 77)],
    }
    return sizes.get(kind, [(4 * line + 100, line), (2 * line + 41, line)])


class _Call(NamedTuple):
    area: Rect
    radius: int
    thickness: int
    """0 for a plain rectangle."""
    color: int
    takes_input: bool


class _Recorder(Painter):
    """Notes rectangles and rings. It loses all else, which the comparison of pixels then shows."""

    def __init__(self, size: Size, theme: Theme) -> None:
        super().__init__(Surface(*size), None, Rect(0, 0, *size), 0, 0, 0, theme)
        self.calls: list[_Call] = []
        self._takes_input = True

    def without_input(self) -> Painter:
        other = _Recorder((self.clip.width, self.clip.height), self.theme)
        other.calls, other._takes_input = self.calls, False
        return other

    def claim(self, area: Area) -> None:
        self._note(area, 0, 0, 0)

    def fill(self, area: Area, color: int, opacity: float = 1.0) -> None:
        self._note(area, 0, 0, premultiplied(color, opacity))

    def rounded(self, area: Area, radius: float, color: int, opacity: float = 1.0) -> None:
        self._note(area, whole(radius), LARGEST, premultiplied(color, opacity))

    def ring(self, area: Area, radius: int, thickness: int, color: int) -> None:
        if (thickness := whole(thickness)) > 0:
            self._note(area, max(whole(radius), thickness), thickness, premultiplied(color))

    def _note(self, area: Area, radius: int, thickness: int, color: int) -> None:
        radius, thickness = min(max(radius, 0), LARGEST), min(thickness, LARGEST)
        self.calls.append(_Call(as_rect(area), radius, thickness, color, self._takes_input))


def _stroke(smaller: _Call, larger: _Call) -> Struct:
    """A radius that grows with the box is there to make its ends round."""
    return {
        "place": anchored(smaller.area, larger.area, SMALLER),
        "radius": smaller.radius if smaller.radius == larger.radius else LARGEST,
        "thickness": smaller.thickness,
        "color": smaller.color,
        "takes_input": smaller.takes_input,
    }


def _from_strokes(strokes: list[Struct], size: Size, behind: int) -> Drawing:
    picture, stencil = Surface(*size), Surface(*size, Format.INDEX)
    picture.fill(picture.bounds, behind)
    for stroke in strokes:
        area, color = located(stroke["place"], size), stroke["color"]
        if stroke["thickness"]:
            pen = Pen(picture, None, stencil if stroke["takes_input"] else None, 255)
            pen.ring(area, stroke["radius"], stroke["thickness"], color)
            continue
        picture.blend_color(area := picture.bounds.intersect(area), color)
        if stroke["takes_input"]:
            stencil.fill(area, 255)
    return Drawing(picture.array, stencil.array)
