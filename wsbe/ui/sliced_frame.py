"""The usual frame: one small picture stretched by nine slices, a title, and buttons.

+---+-------+---+     The four corners keep their size. The top and the bottom stretch across,
| 1 |   2   | 3 |     and the sides stretch down. The content lies over slice 5.
+---+-------+---+
| 4 |   5   | 6 |
+---+-------+---+
| 7 |   8   | 9 |
+---+-------+---+
"""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType

import numpy as np

from fakeos.geometry import NOWHERE, Rect
from wsbe.base.arguments import as_rect
from wsbe.kernel.surface import Format, Surface
from wsbe.ui.boxes import State
from wsbe.ui.color import premultiplied
from wsbe.ui.frame import EDGE_CURSORS, Border, Frame, FramePart, Part
from wsbe.ui.painter import Painter
from wsbe.ui.theme import Theme

CORNER = 16
"""How far a corner's grip reaches along the two edges."""
CORNER_DEPTH = 12
"""How far past the rounding it reaches inward, counted across plus down."""
MIN_GRIP = 4


class SlicedFrame(Frame):
    """Set `border` and `buttons`, and write `draw` and `draw_button`. It adds all the parts."""

    buttons: Mapping[Part, Rect] = MappingProxyType({})
    """Where each lies. A negative x counts from the window's right edge."""
    title_margin = 12
    """The room between the title and the window's left edge, or the buttons there."""
    middle = (1, 1)
    """The size of the middle slice in the picture: more than a pixel for a gradient."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.buttons = {part: as_rect(area) for part, area in self.buttons.items()}
        self.buttons_width = self.buttons_width or -min([0, *(r.x for r in self.buttons.values())])
        self._pictures: dict[tuple[bool, int], Surface] = {}
        self._title_bar = self.add(_TitleBar(self, Part.TITLE))
        self._buttons = [self._title_bar.add(_Button(self, part)) for part in self.buttons]
        self._grips = [self.add(_Grip(self, edges)) for edges in EDGE_CURSORS]

    def draw(self, painter: Painter, area: Rect, active: bool) -> None:
        """Draw the small picture, which starts in the window's colour. `slices` cut it in nine."""

    def draw_button(
        self, painter: Painter, area: Rect, part: Part, state: State, active: bool
    ) -> None:
        """Draw a button over the frame. `state` is `HOVERED`, that and `PRESSED`, or `NORMAL`."""

    def title_color(self, active: bool) -> int:
        """The colour of the title's text."""
        return self.theme.PANEL_TEXT if active else self.theme.TEXT_MUTED

    def title_area(self, width: int) -> Rect:
        """Where the title is written in a window of that width, from the left and in bold."""
        left = max([0, *(rect.right for rect in self.buttons.values() if rect.x >= 0)])
        left += self.title_margin
        return Rect(left, 0, width - left - self.buttons_width, self.border.top)

    @property
    def slices(self) -> Border:
        """How much of each side of the picture does not stretch. It is at least `border`."""
        return self.border

    def picture(self, active: bool, color: int) -> Surface:
        """What `draw` makes for a window of a colour."""
        if (active, color) not in self._pictures:
            across, down = self.slices.size
            picture = Surface(across + self.middle[0], down + self.middle[1])
            picture.fill(picture.bounds, premultiplied(color))
            painter = Painter(picture, None, picture.bounds, 0, 0, 0, self.theme)
            self.draw(painter, picture.bounds, active)
            self._pictures = {key: each for key, each in self._pictures.items() if key[1] == color}
            self._pictures[active, color] = picture
        return self._pictures[active, color]

    def render(self, parent: Painter, in_control: bool = False) -> None:
        """Most repaints are of a widget in the middle of the window, which it does not reach."""
        inside = self.border.inside(self._rect).inset(CORNER).moved(parent.x, parent.y)
        if inside.intersect(parent.clip) != parent.clip:
            super().render(parent, in_control)

    def paint(self, painter: Painter) -> None:
        """Stretch the picture around the content."""
        assert self.window
        picture = self.picture(self.active, self.window.color)
        middle = Rect(self.slices.left, self.slices.top, *self.middle)
        area = self._rect.moved(painter.x, painter.y)
        painter.picture.stretch(painter.clip, area, picture, middle)

    def arrange(self) -> None:
        """Place the parts. A maximised window has no grips, and a dialog only a close button."""
        assert self.window
        (_, _, width, height), maximized = self._rect, self.window.maximized
        self._title_bar.place(Rect(0, 0, width, self.border.top))
        for button in self._buttons:
            wanted = self.window.role == "normal" or button.part is Part.CLOSE
            wanted &= self.window.resizable or button.part is not Part.MAXIMIZE
            button.fit(self.buttons[button.part] if wanted else NOWHERE, width, maximized)
        for grip in self._grips:
            grip.place(NOWHERE if maximized else grip.rect_in(width, height))

    def state_changed(self) -> None:
        """Repaint the title bar, and the other sides only if they show which window is active."""
        assert self.window
        active, inactive = (self.picture(each, self.window.color).array for each in (True, False))
        if active[self.border.top :].tobytes() == inactive[self.border.top :].tobytes():
            self._title_bar.invalidate()
        else:
            super().state_changed()


class _SlicedPart(FramePart):
    def __init__(self, frame: SlicedFrame, part: Part) -> None:
        super().__init__(part)
        self._frame, self.fills_parent = frame, False


class _TitleBar(_SlicedPart):
    def paint(self, painter: Painter) -> None:
        assert self.window
        frame = self._frame
        painter.claim(self.bounds)
        area, ink = frame.title_area(self.width), frame.title_color(frame.active)
        painter.text(area, self.window.title, ink, self.theme.font(bold=True))


class _Button(_SlicedPart):
    def fit(self, rect: Rect, width: int, maximized: bool) -> None:
        """The outermost button of a maximised window also takes the corner of the screen."""
        face = hit = rect.moved(width, 0) if rect.x < 0 else rect
        if maximized and face.x < face.width:
            hit = face.union(Rect(0, 0, 1, 1))
        elif maximized and width - face.right < face.width:
            hit = face.union(Rect(width - 1, 0, 1, 1))
        self._face = face.moved(-hit.x, -hit.y)
        self.place(hit)

    def paint(self, painter: Painter) -> None:
        painter.claim(self.bounds)
        frame = self._frame
        frame.draw_button(painter.without_input(), self._face, self.part, self.look, frame.active)


class _Grip(_SlicedPart):
    """One edge of the frame, or a corner. It only writes the stencil."""

    def __init__(self, frame: SlicedFrame, edges: Part) -> None:
        super().__init__(frame, edges)
        self._sides = [edge in edges for edge in (Part.LEFT, Part.RIGHT, Part.TOP, Part.BOTTOM)]
        self._is_corner = sum(self._sides) == 2
        self._thickness = max(MIN_GRIP, frame.border.left)

    def rect_in(self, width: int, height: int) -> Rect:
        left, right, top, bottom = self._sides
        (x, across), (y, down) = self._span(left, right, width), self._span(top, bottom, height)
        return Rect(x, y, across, down)

    def paint(self, painter: Painter) -> None:
        if not self._is_corner:
            painter.claim(self.bounds)
        elif painter.stencil:
            _, right, _, bottom = self._sides
            mask = _corner_mask(self._thickness, self._frame.radius, right, bottom)
            painter.stencil.stamp(painter.clip, mask, painter.x, painter.y, painter.index)

    def _span(self, at_start: bool, at_end: bool, length: int) -> tuple[int, int]:
        depth = CORNER if self._is_corner else self._thickness
        if at_start or at_end:
            return (0 if at_start else length - depth), depth
        return CORNER, max(0, length - 2 * CORNER)


@cache
def _corner_mask(thickness: int, radius: int, right: bool, bottom: bool) -> Surface:
    """The L where two edges meet, with its angle filled in so that it is easy to hit."""
    y, x = np.ogrid[:CORNER, :CORNER]
    inside = (x < thickness) | (y < thickness) | (x + y < radius + CORNER_DEPTH)
    turned = inside[:: -1 if bottom else 1, :: -1 if right else 1]
    return Surface.wrap(np.ascontiguousarray(turned * np.uint8(255)), Format.MASK)
