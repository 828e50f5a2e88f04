"""A window's layer on the kernel's screen: one flat colour, or a picture with a stencil."""

from enum import IntEnum

from fakeos.geometry import Rect
from wsbe.desktop.backing import Backing
from wsbe.kernel.screen import Look, Screen

COORDINATE_LIMIT = 1 << 31


class Level(IntEnum):
    """Whatever is raised, each of these stays above the ones before it."""

    WALLPAPER = 0
    WINDOW = 1
    PANEL = 2
    POPUP = 3
    CURSOR = 4


class WindowLayer:
    """Rectangles are the window's frame, in screen space. A shadow makes the layer larger."""

    def __init__(self, screen: Screen, level: Level, transparency: int) -> None:
        self.screen, self.level, self.transparency = screen, level, transparency
        self.number = 0
        """The kernel's number for it, or 0 while it is off the screen."""
        self.backing: Backing | None = None
        self.ignores_alpha = False
        """Whether a client copies straight into the picture, with any value in the top bytes."""

    def move(self, x: int, y: int) -> None:
        if self.backing:
            x, y = self._corner(x, y)
        self.screen.move(self.number, x, y)

    def look(self, rect: Rect, color: int) -> Look:
        look = Look(rect, transparency=self.transparency, level=self.level)
        if not (backing := self.backing):
            return look._replace(color=color, input=Rect(0, 0, rect.width, rect.height))
        return look._replace(
            area=Rect(*self._corner(rect.x, rect.y), *backing.whole[2:]),
            picture=backing.picture,
            opaque=backing.outline.opaque,
            input=backing.frame,
            mask=backing.outline.coverage,
            stencil=backing.stencil,
        )

    def _corner(self, x: int, y: int) -> tuple[int, int]:
        margin = self.backing.outline.margin if self.backing else 0
        return max(x - margin, -COORDINATE_LIMIT), max(y - margin, -COORDINATE_LIMIT)
