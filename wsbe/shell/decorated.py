"""A window with a frame: it can be moved by its title bar, resized, snapped and maximised."""

from itertools import product

from fakeos.geometry import Rect
from wsbe.desktop import outline
from wsbe.desktop.stack import Level
from wsbe.desktop.window import Window
from wsbe.input.mouse_events import MouseDown
from wsbe.kernel.screen import Look
from wsbe.shell.chrome import BUTTONS_WIDTH, ResizeGrip, TitleBar
from wsbe.shell.grab import REACHABLE_TITLE, Edge, Grab, Reach, Snap
from wsbe.ui import theme
from wsbe.ui.color import premultiplied
from wsbe.ui.element import Element
from wsbe.ui.painter import Painter

FRAME_SIZE = (2 * theme.FRAME, theme.TITLE_HEIGHT + theme.FRAME)
"""What the frame adds to the width and the height of the content."""
TEAR_OFF = 8
"""How far a snapped window must be dragged to come loose."""

_GRIPS = [
    *Edge,
    *(side | end for side, end in product(Edge.LEFT | Edge.RIGHT, Edge.TOP | Edge.BOTTOM)),
]


class DecoratedWindow(Window):
    """What `Desktop.create_window` makes unless it is told otherwise."""

    decorated = True
    radius = theme.WINDOW_RADIUS
    min_size = (BUTTONS_WIDTH + REACHABLE_TITLE, 2 * theme.TITLE_HEIGHT)
    """The smallest frame that dragging an edge gives, if its rows and columns need no more."""
    snapped: Snap | None = None
    """Where it is snapped, if it is."""

    _loose_rect = Rect(0, 0, 0, 0)
    _drop_target: Snap | None = None
    _preview_layer = 0

    @property
    def maximized(self) -> bool:
        """Whether it fills the work area."""
        return self.snapped is Snap.MAXIMIZED

    def maximize(self) -> None:
        """Fill the work area."""
        self.snap(Snap.MAXIMIZED)

    def restore(self) -> None:
        """Come back from the taskbar; or, if on the screen, from being maximised or snapped."""
        if self.visible:
            self.snap(None)
        self.raise_()

    def toggle_maximized(self) -> None:
        """What the middle button of the title bar does."""
        self.snap(None if self.maximized else Snap.MAXIMIZED)

    def snap(self, where: Snap | None) -> None:
        """Fill a part of the work area; or with None, go back to the frame it had before."""
        if not self.snapped:
            self._loose_rect = self.rect
        target = where.rect(self._stack.work_area, self._minimum()) if where else self._loose_rect
        self.snapped, self._rect = where, target
        self._reshape()

    def place(self, rect: Rect) -> None:
        """Move and resize it at once. It is then no longer snapped."""
        if self.snapped:
            self.snap(None)
        super().place(rect)

    def move_to(self, x: int, y: int) -> None:
        """Put its top left corner anywhere. If it was snapped, it keeps the size it has."""
        if self.snapped:
            self.snapped = None
            self._reshape()
        super().move_to(x, y)

    def on_mouse_down(self, event: MouseDown) -> None:
        """Only the title bar drags."""

    def paint(self, painter: Painter) -> None:
        """Draw the border."""
        _, _, width, height = self._rect
        painter.fill(Rect(0, 0, theme.FRAME, height), self.color)
        painter.fill(Rect(width - theme.FRAME, 0, theme.FRAME, height), self.color)
        painter.fill(Rect(0, height - theme.FRAME, width, theme.FRAME), self.color)

    def arrange(self) -> None:
        """Place the content and the parts of the frame."""
        _, _, width, height = self._rect
        inside = max(0, width - FRAME_SIZE[0]), max(0, height - FRAME_SIZE[1])
        self._content.place(Rect(theme.FRAME, theme.TITLE_HEIGHT, *inside))
        self._title_bar.place(Rect(0, 0, width, theme.TITLE_HEIGHT))
        for grip in self._grips:
            grip.place(Rect(0, 0, 0, 0) if self.maximized else grip.rect_in(width, height))

    def activation_changed(self) -> None:
        """Redraw the title bar."""
        self._title_bar.invalidate()

    def minimize(self) -> None:
        """Take it off the screen until it is raised, even in mid-drag."""
        self._preview(None)
        super().minimize()

    # What the title bar and the grips call.

    def drag(self, grab: Grab, x: int, y: int) -> Grab:
        """Follow the pointer, and return the grab to go on with."""
        if self.snapped:
            if max(abs(x - grab.pointer[0]), abs(y - grab.pointer[1])) < TEAR_OFF:
                return grab
            # The pointer keeps its place along the title bar, in proportion.
            _, _, width, height = self._loose_rect
            along = (grab.pointer[0] - self.x) * max(1, width - BUTTONS_WIDTH) // self.width
            grab = Grab(Rect(grab.pointer[0] - along, self.y, width, height), grab.pointer)
        self.place(grab.moved(x, y, self._reach()))
        self._preview(Snap.at(x, y, self._stack.work_area))
        return grab

    def drop(self, grab: Grab) -> None:
        """Snap, if the drag ended at an edge of the screen. It comes loose where the drag began."""
        target = self._drop_target
        self._preview(None)
        if target:
            self.snap(target)
            self._loose_rect = grab.start

    def drag_edges(self, grab: Grab, x: int, y: int, edges: Edge) -> None:
        """Resize to follow the pointer."""
        self.place(grab.resized(x, y, edges, self._minimum(), self._reach()))

    def _build_frame(self) -> None:
        self._title_bar = Element.add(self, TitleBar(self))
        self._grips = [Element.add(self, ResizeGrip(self, edges)) for edges in _GRIPS]

    def _outline(self) -> outline.Outline:
        if self.snapped:
            return outline.of_rectangle(self.width, self.height, radius=0, shadow=False)
        return super()._outline()

    def _reach(self) -> Reach:
        return Reach(self._stack.work_area, BUTTONS_WIDTH)

    def _minimum(self) -> tuple[int, int]:
        width, height = self.min_size
        for element in self._content.elements:
            if element.fills_parent:
                needed = element.natural_size()
                width = max(width, needed[0] + FRAME_SIZE[0])
                height = max(height, needed[1] + FRAME_SIZE[1])
        return width, height

    def _preview(self, target: Snap | None) -> None:
        """Show where the window would snap to, just behind it."""
        if target is self._drop_target:
            return
        screen = self._stack.screen
        screen.remove(self._preview_layer)
        self._drop_target, self._preview_layer = target, 0
        if target:
            area = target.rect(self._stack.work_area, self._minimum())
            tint = premultiplied(theme.ON_ACCENT, 0.25)
            self._preview_layer = screen.add(Look(area, tint, level=Level.WINDOW))
            screen.raise_(self._layer)
