"""The part of a window that has to do with its place: moving, resizing and snapping."""

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, as_rect
from wsbe.desktop.painted_window import PaintedWindow
from wsbe.desktop.roles import Role
from wsbe.desktop.snap import Snap
from wsbe.desktop.window_layer import checked, coordinate


class PlacedWindow(PaintedWindow):
    """Points and rectangles are in screen space, and are those of the outer frame."""

    role: Role
    snapped: Snap | None = None
    loose_rect: Rect
    """While it is snapped: where `restore` puts it."""
    _min_size: tuple[int, int] | None = None

    @property
    def x(self) -> int:
        """The left edge of its frame on the screen, shadow aside."""
        return self._rect.x

    @property
    def y(self) -> int:
        """The top edge of its frame on the screen, shadow aside."""
        return self._rect.y

    @property
    def origin(self) -> tuple[int, int]:
        """The same as (x, y)."""
        return self._rect[:2]

    @property
    def min_size(self) -> tuple[int, int]:
        """The smallest size that dragging an edge gives, if its rows and columns need no more."""
        return self._min_size or (self.frame.min_size if self.frame else (1, 1))

    @min_size.setter
    def min_size(self, size: tuple[int, int]) -> None:
        self._min_size = as_rect((0, 0, *size))[2:]

    @property
    def maximized(self) -> bool:
        """Whether it fills the work area."""
        return self.snapped is Snap.MAXIMIZED

    def move_to(self, x: int, y: int) -> None:
        """Put its top left corner anywhere, on the screen or off it. It keeps the size it has."""
        x, y = coordinate(x), coordinate(y)
        with self._lock:
            if self.snapped:
                self._set_rect(self._rect, snapped=None)
            self.slide(x, y)
            self._stack.changed = True
            if self.role is Role.PANEL:
                self._stack.follow_panels()

    def resize(self, width: int, height: int) -> None:
        """Set the size of its frame."""
        self.place((self.x, self.y, width, height))

    def place(self, rect: Area) -> None:
        """Move and resize it at once. It is then no longer snapped."""
        rect = as_rect(rect)
        if self.snapped:
            self.snap(None)
        if rect[2:] == self._rect[2:]:
            self.move_to(rect.x, rect.y)
        else:
            self._set_rect(rect, snapped=None)

    def snap(self, where: Snap | None) -> None:
        """Fill a part of the work area; or with None, go back to the frame it had before."""
        if where and self.role is Role.PANEL:
            raise InputError(f"{self!r} is a panel, and so lies outside the work area")
        if not self.snapped:
            self.loose_rect = self._rect
        work_area = self._stack.work_area
        rect = where.rect(work_area, self.smallest_size()[0]) if where else self.loose_rect
        self._set_rect(rect, where)

    def maximize(self) -> None:
        """Fill the work area."""
        self.snap(Snap.MAXIMIZED)

    def toggle_maximized(self) -> None:
        """What the middle button of the title bar does."""
        self.snap(None if self.maximized else Snap.MAXIMIZED)

    def smallest_size(self) -> tuple[int, int]:
        """`min_size`, or what its rows and columns need. What does not fit now does not count."""
        _, _, width, height = self.loose_rect if self.snapped else self._rect
        (across, down), least = self.border.size, self.min_size
        needs = [each.natural_size() for each in self._content.elements if each.fills_parent]
        widths = [needed + across for needed, _ in needs if needed + across <= width]
        heights = [needed + down for _, needed in needs if needed + down <= height]
        return max([min(least[0], width), *widths]), max([min(least[1], height), *heights])

    def slide(self, x: int, y: int) -> None:
        """Move along with the pointer, so that no hit test is needed afterwards."""
        rect = self._rect
        # This is `Rect(x, y, ...)` in half the time, which is 5% of a drag.
        self._rect = tuple.__new__(Rect, (x, y, rect.width, rect.height))
        self.layer.move(x, y)

    def _set_rect(self, rect: Rect, snapped: Snap | None) -> None:
        if not self.resizable and rect[2:] != self._rect[2:]:
            raise InputError(f"{self!r} has a shape, and so a fixed size")
        with self._lock:
            self._rect, self.snapped = checked(rect, solid=not self.layer.backing), snapped
            self.reshape()
            self.notify()
            if self.role is Role.PANEL:
                self._stack.follow_panels()

    def _is_bare(self) -> bool:
        return self.snapped is not None
