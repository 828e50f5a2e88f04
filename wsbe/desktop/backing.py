"""A window's own picture and stencil, and the parts of them that are out of date."""

from collections.abc import Callable
from functools import reduce

from fakeos.geometry import Rect
from wsbe.desktop.outline import Outline
from wsbe.kernel.surface import Format, Surface
from wsbe.ui.color import OPAQUE
from wsbe.ui.painter import Painter

RECENT_AREAS = 16
"""A new area is merged with one of the last so many, if it overlaps that."""
GROWTH = 128
"""Spare pixels after a resize, so that the next steps of the same drag allocate nothing."""


class Backing:
    """Areas are given in the window's space, and returned in the layer's, which has the margin."""

    def __init__(self, width: int, height: int, outline: Outline) -> None:
        self.picture = self.stencil = Surface(0, 0)
        self.before_change: Callable[[], None] | None = None
        """Warns a client's window, which copies straight into the picture, of a repaint."""
        self.reshape(width, height, outline)

    def reshape(self, width: int, height: int, outline: Outline) -> None:
        if self.before_change:
            self.before_change()
        self.outline = outline
        self.frame = Rect(outline.margin, outline.margin, width, height)
        self.whole = whole = self.frame.inset(-outline.margin)
        _, _, have_width, have_height = self.picture.bounds
        spare = (have_width - whole.width, have_height - whole.height)
        if min(spare) < 0 or max(spare) > 4 * GROWTH:
            extra = GROWTH if have_width else 0
            self.picture = Surface(whole.width + extra, whole.height + extra)
            self.stencil = Surface(whole.width + extra, whole.height + extra, Format.INDEX)
        self.dirty, self._merge_at = [whole], RECENT_AREAS

    def invalidate(self, area: Rect) -> None:
        if self.before_change:
            self.before_change()
        if self.dirty and self.dirty[0] is self.whole:
            return
        area = area.moved(*self.frame[:2]).intersect(self.frame)
        if area.empty:
            return
        for position in range(max(0, len(self.dirty) - RECENT_AREAS), len(self.dirty)):
            listed = self.dirty[position]
            if not listed.intersect(area).empty:
                self.dirty[position] = listed.union(area)
                return
        self.dirty.append(area)
        if len(self.dirty) > self._merge_at:
            self._merge_if_dense()

    def repaint(self, render: Callable[[Painter], None]) -> list[Rect]:
        """Have `render` paint what is out of date, cut that to the outline, and return it."""
        dirty, self.dirty, self._merge_at = self.dirty, [], RECENT_AREAS
        _, opaque, coverage, shadow = self.outline
        for area in dirty:
            render(Painter(self.picture, self.stencil, area, self.frame.x, self.frame.y, 0))
            if coverage:
                for edge in _around(area, area.intersect(opaque)):
                    self.picture.trim(edge, coverage, 0, 0)
                    if shadow:
                        self.picture.blend_mask(edge, shadow, 0, 0, OPAQUE)
        return dirty

    def _merge_if_dense(self) -> None:
        """Many areas become one only if they fill much of it, so little is painted needlessly."""
        around = reduce(Rect.union, self.dirty)
        if 3 * sum(area.width * area.height for area in self.dirty) >= around.width * around.height:
            self.dirty = [around]
        self._merge_at = max(RECENT_AREAS, 2 * len(self.dirty))


def _around(area: Rect, hole: Rect) -> list[Rect]:
    if hole.empty:
        return [area]
    sides = [
        Rect(area.x, area.y, area.width, hole.y - area.y),
        Rect(area.x, hole.y, hole.x - area.x, hole.height),
        Rect(hole.right, hole.y, area.right - hole.right, hole.height),
        Rect(area.x, hole.bottom, area.width, area.bottom - hole.bottom),
    ]
    return [side for side in sides if not side.empty]
