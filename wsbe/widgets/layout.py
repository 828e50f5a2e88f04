"""Rows and columns."""

from typing import TypeVar

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, whole
from wsbe.ui import theme
from wsbe.ui.element import Element

AnElement = TypeVar("AnElement", bound=Element)


def stretched(element: AnElement, share: float = 1) -> AnElement:
    """Give an element a share of its row's or column's spare room, and return it."""
    if not share >= 0:
        raise InputError(f"{element!r}: its share of the room cannot be {share}")
    element.stretch = share
    element.size_changed()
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
        gap: int = theme.GAP,
        padding: int = 0,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name)
        self._gap, self._padding = whole(gap), whole(padding)
        self._natural_size: tuple[int, int] | None = None
        for child in children:
            self.add(child)

    def natural_size(self) -> tuple[int, int]:
        """Just enough for its children."""
        if self._natural_size is None:
            sizes = [child.wanted_size() for child in self.elements] or [(0, 0)]
            length = sum(size[self._along] for size in sizes) + self._gap * (len(sizes) - 1)
            thickness = max(size[1 - self._along] for size in sizes)
            width, height = (thickness, length) if self._along else (length, thickness)
            self._natural_size = width + 2 * self._padding, height + 2 * self._padding
        return self._natural_size

    def children_changed(self) -> None:
        """Have itself, and the boxes around it, laid out again."""
        self._natural_size = None
        super().children_changed()
        self.size_changed()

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
        lengths = {child: child.wanted_size()[self._along] for child in children}
        sharing = [child for child in children if child.stretch]
        room -= sum(length for child, length in lengths.items() if not child.stretch)
        shares = sum(child.stretch for child in sharing)
        # The neediest go first, so that what they take over their share comes off the others'.
        for child in sorted(sharing, key=lambda child: -lengths[child] / child.stretch):
            lengths[child] = max(lengths[child], int(room * child.stretch / shares + 1e-6))
            room, shares = room - lengths[child], shares - child.stretch
        return list(lengths.values())


class Row(Box):
    """Children from left to right, `gap` pixels apart and `padding` from its edges."""

    _along = 0


class Column(Box):
    """Children from top to bottom, `gap` pixels apart and `padding` from its edges."""

    _along = 1
