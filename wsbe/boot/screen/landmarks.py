"""Guesses from a picture where there is something to click or to drag."""

import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.screen.likeness import background_of
from wsbe.boot.screen.picture import Picture, full_squares

Point = tuple[int, int]

CONTRAST = 20
"""A gradient changes less than this from row to row, over red, green and blue together."""
SHORTEST_EDGE, MOST_EDGES = 64, 1000
BELOW_THE_EDGE = 9
"""So many pixels down, a point is past a window's border and still within its title."""
ALIGNED = 12
CLEARING = 32


def tops(picture: Picture, with_panels: bool) -> list[Point]:
    """A point just under the top of each box, the widest first. A panel spans the whole screen."""
    height, width = picture.shape
    found: list[Rect] = []
    for edge in _level_edges(picture)[:MOST_EDGES]:
        # A title's lower edge, and its window's, lie right below that window's top.
        is_new = all(max(abs(edge.x - e.x), abs(edge.right - e.right)) > ALIGNED for e in found)
        if is_new and (with_panels or edge.width < width):
            found.append(edge)
    found.sort(key=lambda edge: -edge.width)
    # A third of the way along lies clear of the buttons at either end.
    return [(e.x + e.width // 3, min(e.y + BELOW_THE_EDGE, height - 1)) for e in found]


def bare_desktop(picture: Picture, near: Point) -> Point | None:
    """The nearest point that has only the commonest colour round it."""
    squares = np.argwhere(full_squares(picture == background_of(picture), CLEARING))
    middles = [(int(x), int(y)) for y, x in squares * CLEARING + CLEARING // 2]
    return min(middles, key=lambda p: abs(p[0] - near[0]) + abs(p[1] - near[1]), default=None)


def _level_edges(picture: Picture) -> list[Rect]:
    """Each long stretch of a row that is unlike the row above it, from the top down."""
    channels = picture[..., np.newaxis].view(np.uint8).astype(np.int16)
    is_edge = np.abs(np.diff(channels, axis=0)).sum(axis=2) > CONTRAST
    steps = np.diff(is_edge.astype(np.int8), axis=1, prepend=0, append=0)
    (rows, starts), (_, ends) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    long = np.flatnonzero(ends - starts >= SHORTEST_EDGE)
    return [Rect(int(starts[n]), int(rows[n]) + 1, int(ends[n] - starts[n]), 1) for n in long]
