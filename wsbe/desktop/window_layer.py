"""A window's layer on the kernel's screen: one flat colour, or a picture with a stencil."""

from dataclasses import dataclass
from enum import IntEnum

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.video import MAX_SIZE
from wsbe.base.arguments import COORDINATE_LIMIT, coordinate
from wsbe.desktop.backing import Backing
from wsbe.kernel.screen import Look, Screen
from wsbe.kernel.surface import Surface
from wsbe.ui.color import premultiplied


class Level(IntEnum):
    """Whatever is raised, each of these stays above the ones before it. Each `Role` has one."""

    WALLPAPER = 0
    DESKTOP = 1
    NORMAL = 2
    PANEL = 3
    MODAL = 4
    POPUP = 5
    CURSOR = 6


@dataclass(eq=False, slots=True)
class WindowLayer:
    """Rectangles are the window's frame, in screen space. A shadow makes the layer larger."""

    screen: Screen
    level: Level
    transparency: int
    number: int = 0
    """The kernel's number for it, or 0 while it is off the screen."""
    backing: Backing | None = None
    inlay: tuple[Surface, int, int] | None = None

    def show(self, rect: Rect, color: int) -> None:
        self.number = self.screen.add(self._look(rect, color))
        if self.inlay:
            self.set_inlay(*self.inlay)

    def set_inlay(self, surface: Surface | None, x: int = 0, y: int = 0) -> None:
        """Show a surface in place of a part of the picture, or stop. The caller touches it."""
        self.inlay = (surface, x, y) if surface else None
        self.screen.inlay(self.number, surface, x, y)

    def hide(self) -> None:
        self.screen.remove(self.number)
        self.number = 0

    def update(self, rect: Rect, color: int) -> None:
        if self.number:
            self.screen.change(self.number, self._look(rect, color))

    def move(self, x: int, y: int) -> None:
        if self.backing:
            x, y = _corner(x, y, self.backing)
        self.screen.move(self.number, x, y)

    def _look(self, rect: Rect, color: int) -> Look:
        if not (backing := self.backing):
            bounds, fill = Rect(0, 0, rect.width, rect.height), premultiplied(color)
            return Look(rect, fill, input=bounds, transparency=self.transparency, level=self.level)
        return Look(
            area=Rect(*_corner(rect.x, rect.y, backing), *backing.whole[2:]),
            picture=backing.picture,
            opaque=backing.outline.opaque,
            input=backing.frame,
            mask=backing.outline.coverage,
            stencil=backing.stencil,
            transparency=self.transparency,
            level=self.level,
        )


def _corner(x: int, y: int, backing: Backing) -> tuple[int, int]:
    margin = backing.outline.margin
    return max(x - margin, -COORDINATE_LIMIT), max(y - margin, -COORDINATE_LIMIT)


def checked(rect: Rect, solid: bool) -> Rect:
    """Refuse a frame that no window can have. A `solid` one is a flat colour, with no pixels."""
    x, y, width, height = map(coordinate, rect)
    if min(width, height) < 1:
        raise InputError(f"a window of {width}x{height}: each side must be at least 1 pixel")
    if max(width, height) > MAX_SIZE and not solid:
        raise InputError(f"a window of {width}x{height}: with pixels, a side is at most {MAX_SIZE}")
    return Rect(x, y, width, height)
