"""Scroll bars, and the base of everything that has them."""

from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.base.arguments import Area, as_rect, whole
from wsbe.input.key_events import Modifier
from wsbe.input.mouse_events import MouseDown, MouseEvent, MouseMove, Wheel
from wsbe.ui.element import Element
from wsbe.ui.listener import Child, Listener
from wsbe.ui.painter import Painter

MIN_THUMB = 24
LINES_A_NOTCH = 3
NOWHERE = Rect(0, 0, 0, 0)


class Scrollable(Element):
    """Shows a part of something larger, with a bar along each axis that needs one.

    A subclass says how large that is in `extent`, and draws it less `offset`, within `viewport`.
    """

    stretch = 1
    margin = 0
    """Around the viewport and the bars, for a border."""

    def __init__(self, rect: Area | None = None, name: str = "") -> None:
        super().__init__(rect, name)
        self._offset, self._extent, self._viewport = (0, 0), (0, 0), NOWHERE
        self._bars = [Element.add(self, ScrollBar(self, axis)) for axis in (0, 1)]

    def extent(self, width: int) -> tuple[int, int]:
        """The size of all that there is to see, in a viewport of that width."""
        return 0, 0

    def line_height(self) -> int:
        """A notch of the wheel scrolls three of these."""
        return self.theme.font().height

    def natural_size(self) -> tuple[int, int]:
        """The least that is still of use, whatever it holds."""
        return 64, 48

    @property
    def viewport(self) -> Rect:
        """What the bars leave of it, in its own space."""
        self.catch_up()
        return self._viewport

    @property
    def offset(self) -> tuple[int, int]:
        """The point of the whole that lies at the viewport's top left corner."""
        self.catch_up()
        return self._offset

    @property
    def max_offset(self) -> tuple[int, int]:
        """The offset at which the end is in view."""
        _, _, width, height = self.viewport
        return max(0, self._extent[0] - width), max(0, self._extent[1] - height)

    def scroll_to(self, x: int, y: int) -> None:
        """Set the offset, or the nearest one that there is."""
        right, bottom = self.max_offset
        offset = min(max(whole(x), 0), right), min(max(whole(y), 0), bottom)
        if offset != self._offset:
            self._offset = offset
            self.extent_changed()

    def scroll_by(self, dx: int, dy: int) -> None:
        """Show what lies further right and down."""
        x, y = self.offset
        self.scroll_to(x + dx, y + dy)

    def show(self, area: Area) -> None:
        """Scroll as little as brings an area of the whole into view."""
        area, (x, y), (_, _, width, height) = as_rect(area), self.offset, self.viewport
        x, y = max(x, area.right - width), max(y, area.bottom - height)
        self.scroll_to(min(x, area.x), min(y, area.y))

    def extent_changed(self) -> None:
        """Call this when `extent` may give another size."""
        if not self._needs_arranging:
            self.children_changed()
            self.invalidate()

    def arrange(self) -> None:
        """Decide which bars are needed. Each takes room that may make the other one needed."""
        inside, thickness = self.bounds.inset(self.margin), self.theme.SCROLL_BAR
        width, height = inside[2:]
        for _ in self._bars:
            across, down = self.extent(width)
            width = max(0, inside.width - thickness) if down > height else inside.width
            height = max(0, inside.height - thickness) if across > width else inside.height
        self._viewport = view = Rect(inside.x, inside.y, width, height)
        self._extent = self.extent(width)
        (x, y), (right, bottom) = self._offset, self.max_offset
        self._offset = min(x, right), min(y, bottom)
        self._bars[0].place(Rect(view.x, view.bottom, width, inside.height - height))
        self._bars[1].place(Rect(view.right, view.y, inside.width - width, height))
        for bar in self._bars:
            bar.children_changed()
        self.invalidate()

    def paint(self, painter: Painter) -> None:
        """Take the wheel anywhere within it."""
        painter.claim(self.bounds)

    def on_wheel(self, event: Wheel) -> bool:
        """Scroll; sideways with Shift. At its end, it leaves the wheel to what is around it."""
        before, step = self.offset, LINES_A_NOTCH * self.line_height()
        dx, dy = event.sideways * step, event.notches * step
        if self.dispatcher and Modifier.SHIFT in self.dispatcher.modifiers:
            dx, dy = dy, dx
        self.scroll_by(dx, dy)
        return self.offset != before


class ScrollBar(Element):
    """The gutter. A press beside the thumb scrolls by a page."""

    def __init__(self, view: Scrollable, axis: int) -> None:
        super().__init__(NOWHERE, f"{('horizontal', 'vertical')[axis]} scroll bar")
        self._view, self._axis = view, axis
        self._thumb = self.add(Thumb(self, axis))

    def arrange(self) -> None:
        view, axis, (_, _, width, height) = self._view, self._axis, self.bounds
        room, hidden = (width, height)[axis], view.max_offset[axis]
        length = min(room, max(MIN_THUMB, room * room // max(1, room + hidden)))
        start = (room - length) * view.offset[axis] // max(1, hidden)
        self._thumb.place(Rect(0, start, width, length) if axis else Rect(start, 0, length, height))

    def paint(self, painter: Painter) -> None:
        painter.claim(self.bounds)
        self.theme.box(painter, self.bounds, "gutter", self.look)

    def put_thumb_at(self, start: int) -> None:
        travel = self.rect[2 + self._axis] - self._thumb.rect[2 + self._axis]
        self._scroll_to(round(start * self._view.max_offset[self._axis] / max(1, travel)))

    def on_mouse_down(self, event: MouseDown) -> None:
        if event.button is Button.LEFT:
            page, offset = self.rect[2 + self._axis], self._view.offset[self._axis]
            is_before = (event.x, event.y)[self._axis] < self._thumb.rect[self._axis]
            self._scroll_to(offset - page if is_before else offset + page)

    def on_click(self, event: MouseEvent) -> None:
        """A click on the bar is none on the view."""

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


class ScrollView(Scrollable):
    """Holds one element, such as a long `Column`, at the size that it wants or that there is."""

    def __init__(self, content: Element, *, rect: Area | None = None, name: str = "") -> None:
        super().__init__(rect, name)
        self._clip = super().add(_Clip(NOWHERE, "viewport"))
        self.content = self._clip.add(content)

    def add(self, child: Child) -> Child:
        """Put an element into its content, and return it."""
        return self.content.add(child)

    def extent(self, width: int) -> tuple[int, int]:
        """What its content wants."""
        return self.content.wanted_size()

    def arrange(self) -> None:
        """Slide the content under the viewport."""
        super().arrange()
        (x, y), (width, height), view = self._offset, self._extent, self._viewport
        self._clip.place(view)
        self.content.place(Rect(-x, -y, max(width, view.width), max(height, view.height)))

    def reveal(self, inner: Listener) -> None:
        """Bring what Tab has stopped on into view."""
        if isinstance(inner, Element) and inner is not self:
            left, top = self.content.origin
            self.show(inner.screen_rect.moved(-left, -top))


class _Clip(Element):
    """Keeps the content off the bars. The scroll view places it."""

    def arrange(self) -> None:
        pass

    def children_changed(self) -> None:
        if self.parent:
            self.parent.children_changed()
