"""A scroll bar: a thumb that slides along a gutter. Axis 0 is across, and axis 1 is down."""

from typing import Protocol

from fakeos.geometry import NOWHERE, Rect
from fakeos.mouse import Button
from wsbe.kernel import rules
from wsbe.ui.element import Element
from wsbe.ui.mouse_events import MouseDown, MouseEvent, MouseMove
from wsbe.ui.painter import Painter


class Scrolled(Protocol):
    """What a bar needs of the view that it scrolls."""

    @property
    def offset(self) -> tuple[int, int]: ...
    @property
    def max_offset(self) -> tuple[int, int]: ...
    def scroll_to(self, x: int, y: int) -> None: ...


class ScrollBar(Element):
    """The gutter. A press beside the thumb scrolls by a page."""

    def __init__(self, view: Scrolled, axis: int) -> None:
        super().__init__(NOWHERE, f"{('horizontal', 'vertical')[axis]} scroll bar")
        self._view, self._axis = view, axis
        self._thumb = self.add(Thumb(self, axis))

    def arrange(self) -> None:
        view, axis, (_, _, width, height) = self._view, self._axis, self.bounds
        room = (width, height)[axis]
        start, length = rules.thumb_span(view.offset[axis], room + view.max_offset[axis], room)
        self._thumb.place(Rect(0, start, width, length) if axis else Rect(start, 0, length, height))

    def paint(self, painter: Painter) -> None:
        painter.claim(self.bounds)
        self.theme.box(painter, self.bounds, "gutter", self.look)

    def put_thumb_at(self, start: int) -> None:
        room, hidden = self.rect[2 + self._axis], self._view.max_offset[self._axis]
        self._scroll_to(rules.offset_at_thumb(start, room + hidden, room))

    def on_mouse_down(self, event: MouseDown) -> None:
        if event.button is Button.LEFT:
            page, offset = self.rect[2 + self._axis], self._view.offset[self._axis]
            is_before = (event.x, event.y)[self._axis] < self._thumb.rect[self._axis]
            self._scroll_to(offset - page if is_before else offset + page)

    def on_click(self, event: MouseEvent) -> None:
        """Take the click, so that the view does not treat it as one on its content."""

    on_double_click = on_click

    def _scroll_to(self, position: int) -> None:
        x, y = self._view.offset
        self._view.scroll_to(*((x, position) if self._axis else (position, y)))


class Thumb(Element):
    def __init__(self, bar: ScrollBar, axis: int) -> None:
        super().__init__(NOWHERE, f"{('horizontal', 'vertical')[axis]} thumb")
        self._bar, self._axis, self._held_at = bar, axis, 0

    def paint(self, painter: Painter) -> None:
        painter.claim(self.bounds)
        self.theme.box(painter, self.bounds, "thumb", self.look)

    def on_mouse_down(self, event: MouseDown) -> None:
        self._held_at = (event.x, event.y)[self._axis]
        self.invalidate()

    def on_mouse_move(self, event: MouseMove) -> None:
        if self.pressed and Button.LEFT in event.buttons:
            moved = (event.x, event.y)[self._axis] - self._held_at
            self._bar.put_thumb_at(self.rect[self._axis] + moved)

    def on_mouse_up(self, event: MouseEvent) -> None:
        self.invalidate()

    on_mouse_over = on_mouse_out = on_mouse_up
