"""A push button."""

from collections.abc import Callable

from wsbe.base.arguments import Area
from wsbe.ui.attribute import Caption
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.pressable import Pressable

PADDING = 12


class Button(Pressable):
    """Calls `action` when clicked. A `primary` one is filled with the accent colour."""

    text = Caption()

    def __init__(
        self,
        text: str,
        action: Callable[[], object] | None = None,
        *,
        primary: bool = False,
        size: int | None = None,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(action, rect, name or text)
        self._primary, self._size = primary, size
        self.text = text

    @property
    def primary(self) -> bool:
        """Whether it is the main button, which Enter presses in a dialog."""
        return self._primary

    def natural_size(self) -> tuple[int, int]:
        """Return the size of its text, with some room around it."""
        return self.theme.font(self._size).width(self.text) + 2 * PADDING, self.theme.CONTROL_HEIGHT

    def paint(self, painter: Painter) -> None:
        """Draw it at rest, hovered or pressed."""
        theme, bounds = self.theme, self.bounds
        ink = theme.box(painter, bounds, "primary" if self._primary else "button", self.look)
        font = theme.font(self._size)
        painter.without_input().text(bounds.inset(4, 0), self.text, ink, font, "center")

    def paint_focus(self, painter: Painter) -> None:
        """Draw a ring that shows on either fill."""
        ink = self.theme.TEXT if self._primary else self.theme.ACCENT
        painter.ring(self.bounds, self.theme.CONTROL_RADIUS, 2, ink)
