"""Rows and columns."""

import math
from collections import Counter
from typing import TypeVar

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, real, whole
from wsbe.kernel import rules
from wsbe.ui.element import Element
from wsbe.ui.listener import Listener

AnElement = TypeVar("AnElement", bound=Element)


def stretched(element: AnElement, share: float = 1) -> AnElement:
    """Give an element a share of its row's or column's spare room, and return it."""
    if not 0 <= (share := real(share)) < math.inf:
        raise InputError(f"{element!r}: its share of the room cannot be {share}")
    element.stretch = share
    if element.parent:
        element.parent.children_changed()
    return element


class Box(Element):
    """Lines its children up. Each is as thick as the box, and as long as it wants.

    Those that `stretch` divide the remaining length in proportion, if that gives them more.
    """

    _along: int
    """Which of (width, height) it lines them up along."""

    def __init__(
        self,
        *children: Element,
        gap: int | None = None,
        padding: int = 0,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name)
        self._asked_gap, self._padding = None if gap is None else whole(gap), whole(padding)
        self._sizes: dict[Listener, tuple[int, int]] | None = None
        """What each child wants, once that has been asked."""
        self._length = 0
        self._thicknesses: Counter[int] = Counter()
        for child in children:
            self.add(child)

    def natural_size(self) -> tuple[int, int]:
        """Just enough for its children."""
        gaps = max(0, len(self._wanted()) - 1)
        length, thickness = self._length + self._gap * gaps, max(self._thicknesses, default=0)
        width, height = (thickness, length) if self._along else (length, thickness)
        return width + 2 * self._padding, height + 2 * self._padding

    def children_changed(self) -> None:
        """Have itself, and the boxes around it, laid out again."""
        self._sizes = None
        super().children_changed()
        self.size_changed()

    def child_resized(self, child: Listener) -> None:
        """A child that keeps its length, as a column's label does, moves none of the others."""
        sizes, across = self._sizes, 1 - self._along
        if sizes is None or child not in sizes or not isinstance(child, Element):
            self.children_changed()
            return
        old, new = sizes[child], child.wanted_size()
        if old[self._along] != new[self._along]:
            self.children_changed()
        elif old != new:
            sizes[child] = new
            self._thicknesses += Counter({new[across]: 1, old[across]: -1})
            self.size_changed()

    @property
    def _gap(self) -> int:
        return self.theme.GAP if self._asked_gap is None else self._asked_gap

    def _wanted(self) -> dict[Listener, tuple[int, int]]:
        sizes = self._sizes
        if sizes is None:
            sizes = {child: child.wanted_size() for child in self.elements}
            self._length = sum(size[self._along] for size in sizes.values())
            self._thicknesses = Counter(size[1 - self._along] for size in sizes.values())
            self._sizes = sizes
        return sizes

    def arrange(self) -> None:
        """Place the children one after another."""
        inside, children = self.bounds.inset(self._padding), self.elements
        room = inside[2 + self._along] - self._gap * (len(children) - 1)
        at = self._padding
        for child, length in zip(children, self._lengths(children, room), strict=True):
            if self._along:
                child.place(Rect(inside.x, at, inside.width, length))
            else:
                child.place(Rect(at, inside.y, length, inside.height))
            at += length + self._gap

    def _lengths(self, children: list[Element], room: int) -> list[int]:
        self._sizes = None  # A custom child may have changed its size without saying so.
        lengths = {child: self._wanted()[child][self._along] for child in children}
        sharing = [child for child in children if child.stretch]
        room -= sum(length for child, length in lengths.items() if not child.stretch)
        if sharing:
            wanted, shares = [lengths[c] for c in sharing], [c.stretch for c in sharing]
            lengths.update(zip(sharing, rules.share_room(wanted, shares, room), strict=True))
        return list(lengths.values())


class Row(Box):
    """Children from left to right, `gap` pixels apart and `padding` from its edges."""

    _along = 0


class Column(Box):
    """Children from top to bottom, `gap` pixels apart and `padding` from its edges."""

    _along = 1
