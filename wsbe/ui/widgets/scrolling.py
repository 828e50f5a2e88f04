"""The base of everything that scrolls, a view that scrolls any element, and their scroll bars.

Axis 0 is across, and axis 1 is down.
"""

from fakeos.geometry import NOWHERE, Rect
from fakeos.mouse import Button
from wsbe.base.arguments import Area, as_rect, real, whole
from wsbe.kernel import rules
from wsbe.ui.element import Element
from wsbe.ui.events import Modifier, MouseDown, MouseEvent, MouseMove, Wheel
from wsbe.ui.listener import Child, Listener
from wsbe.ui.painter import Painter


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
        """Return the smallest size at which it is usable, whatever it holds."""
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

    def scroll_to(self, x: float, y: float) -> None:
        """Set the offset, or the nearest one that there is."""
        self.catch_up()
        offset = self._nearest(whole(x), whole(y))
        if offset != self._offset:
            self._offset = offset
            self.extent_changed()

    def scroll_by(self, dx: float, dy: float) -> None:
        """Show what lies further right and down."""
        x, y = self.offset
        self.scroll_to(x + real(dx), y + real(dy))

    def show(self, area: Area) -> None:
        """Scroll as little as brings an area of the whole into view."""
        area, (x, y), (_, _, width, height) = as_rect(area), self.offset, self.viewport
        x = rules.offset_showing(x, width, area.x, area.right)
        self.scroll_to(x, rules.offset_showing(y, height, area.y, area.bottom))

    def extent_changed(self) -> None:
        """Call this when `extent` may give another size."""
        if not self._needs_arranging:
            self.children_changed()
            self.invalidate()

    def arrange(self) -> None:
        """Decide which bars are needed. Each takes room that may make the other one needed."""
        view = inside = self.bounds.inset(self.margin)
        for _ in self._bars:
            extent = self._extent_at(view.width)
            view = rules.viewport(inside, self.theme.SCROLL_BAR, view.height, extent)
        _, _, width, height = self._viewport = view
        self._extent = self._extent_at(width)
        self._offset = self._nearest(*self._offset)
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
        before, step = self.offset, rules.LINES_A_NOTCH * self.line_height()
        dx, dy = event.sideways * step, event.notches * step
        if self.dispatcher and Modifier.SHIFT in self.dispatcher.modifiers:
            dx, dy = dy, dx
        self.scroll_by(dx, dy)
        return self.offset != before

    def _extent_at(self, width: int) -> tuple[int, int]:
        across, down = self.extent(width)
        return whole(across), whole(down)

    def _nearest(self, x: int, y: int) -> tuple[int, int]:
        (across, down), (_, _, width, height) = self._extent, self._viewport
        return rules.nearest_offset(x, across, width), rules.nearest_offset(y, down, height)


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


class ScrollBar(Element):
    """A gutter, along which a thumb slides. A press beside the thumb scrolls by a page."""

    def __init__(self, view: Scrollable, axis: int) -> None:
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
