"""The elements of a window's frame: its title bar, buttons and edges."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.input.mouse_events import DoubleClick, MouseDown, MouseUp
from wsbe.kernel.surface import Format, Surface
from wsbe.shell.grab import Edge, Grab
from wsbe.ui import cursors, shapes, theme
from wsbe.ui.cursors import Cursor
from wsbe.ui.element import Element
from wsbe.ui.font import font
from wsbe.ui.painter import Painter
from wsbe.ui.shapes import Point
from wsbe.widgets.pressable import Pressable

if TYPE_CHECKING:
    from wsbe.shell.decorated import DecoratedWindow

BUTTON_SIZE = 22
BUTTON_STEP = BUTTON_SIZE + 4
BUTTONS_WIDTH = 3 * BUTTON_STEP + theme.FRAME
CORNER = 16
"""How far a corner's grip reaches along the two edges."""


def _icon(*paths: Sequence[Point]) -> Surface:
    area = Rect(0, 0, BUTTON_SIZE, BUTTON_SIZE)
    first, *others = (shapes.stroke(area, path, 1.2) for path in paths)
    for other in others:
        first = first.clip(min=other)
    return Surface.wrap(first, Format.MASK)


CLOSE = _icon([(7, 7), (15, 15)], [(15, 7), (7, 15)])
MAXIMIZE = _icon([(6.5, 6.5), (15.5, 6.5), (15.5, 15.5), (6.5, 15.5), (6.5, 6.5)])
MINIMIZE = _icon([(6.5, 11.5), (15.5, 11.5)])


class CaptionButton(Pressable):
    focusable = False

    def __init__(self, name: str, icon: Surface, action: Callable[[], object], glow: int) -> None:
        super().__init__(action, name=name)
        self._icon, self._glow = icon, glow

    def paint(self, painter: Painter) -> None:
        ink = theme.PANEL_TEXT if self.window and self.window.active else theme.TEXT_MUTED
        if self.hovered:
            ink = theme.ON_ACCENT
            painter.rounded(self.bounds, BUTTON_SIZE, self._glow, 0.7 if self.pressed else 1.0)
        painter.claim(self.bounds)
        painter.without_input().shape(self._icon, 0, 0, ink)


class Grip(Element):
    """A part of the frame that the left button drags."""

    grab: Grab

    def __init__(self, owner: DecoratedWindow, name: str) -> None:
        super().__init__(name=name)
        self.owner = owner

    @property
    def dragging(self) -> bool:
        return self.dispatcher is not None and self.dispatcher.drag == self.drag_to

    def drag_to(self, x: int, y: int) -> None:
        raise NotImplementedError

    def drop(self) -> None:
        """Called when the button is let go."""

    def on_mouse_down(self, event: MouseDown) -> None:
        if event.button is Button.LEFT and self.dispatcher:
            self.grab = Grab(self.owner.rect, (self.dispatcher.x, self.dispatcher.y))
            self.dispatcher.drag = self.drag_to

    def on_mouse_up(self, event: MouseUp) -> None:
        if event.button is Button.LEFT and self.dispatcher and self.dragging:
            self.dispatcher.drag = None
            self.drop()


class TitleBar(Grip):
    def __init__(self, owner: DecoratedWindow) -> None:
        super().__init__(owner, "title bar")
        self.add(CaptionButton("close", CLOSE, lambda: owner.on_close_request(), theme.DANGER))
        self.add(CaptionButton("maximize", MAXIMIZE, owner.toggle_maximized, theme.ACCENT))
        self.add(CaptionButton("minimize", MINIMIZE, owner.minimize, theme.ACCENT))

    def arrange(self) -> None:
        top = (theme.TITLE_HEIGHT - BUTTON_SIZE) // 2
        for position, button in enumerate(self.elements, start=1):
            left = self.width - position * BUTTON_STEP - 2
            button.place(Rect(left, top, BUTTON_SIZE, BUTTON_SIZE))

    def paint(self, painter: Painter) -> None:
        active = self.owner.active
        painter.fill(self.bounds, theme.TITLE_ACTIVE if active else theme.TITLE_INACTIVE)
        room = Rect(12, 0, self.width - 12 - BUTTONS_WIDTH, self.height)
        ink = theme.PANEL_TEXT if active else theme.TEXT_MUTED
        painter.text(room, self.owner.title, ink, font(bold=True))

    @property
    def cursor(self) -> Cursor | None:  # type: ignore[override]
        return cursors.MOVE if self.dragging and self.owner.rect != self.grab.start else None

    def drag_to(self, x: int, y: int) -> None:
        self.grab = self.owner.drag(self.grab, x, y)

    def drop(self) -> None:
        self.owner.drop(self.grab)

    def on_double_click(self, event: DoubleClick) -> None:
        if event.button is Button.LEFT:
            self.owner.toggle_maximized()


class ResizeGrip(Grip):
    """One edge of the frame, or the L where two meet. It only writes the stencil."""

    def __init__(self, owner: DecoratedWindow, edges: Edge) -> None:
        names = [str(edge.name).lower() for edge in reversed(list(edges))]
        super().__init__(owner, " ".join([*names, "corner" if len(edges) == 2 else "edge"]))
        self.edges = edges
        if len(edges) == 2:
            falling = (Edge.LEFT in edges) == (Edge.TOP in edges)
            self.cursor = cursors.RESIZE_FALLING if falling else cursors.RESIZE_RISING
        else:
            across = edges in Edge.LEFT | Edge.RIGHT
            self.cursor = cursors.RESIZE_ACROSS if across else cursors.RESIZE_DOWN
        self._sides = tuple(edge in edges for edge in Edge)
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

    def drag_to(self, x: int, y: int) -> None:
        self.owner.drag_edges(self.grab, x, y, self.edges)

    def _span(self, at_start: bool, at_end: bool, length: int) -> tuple[int, int]:
        if at_start or at_end:
            return (0 if at_start else length - self._depth), self._depth
        return CORNER, max(0, length - 2 * CORNER)
