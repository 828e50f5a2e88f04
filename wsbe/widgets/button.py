"""A push button."""

from collections.abc import Callable

from wsbe.base.arguments import Area
from wsbe.ui import theme
from wsbe.ui.attribute import Caption
from wsbe.ui.font import font
from wsbe.ui.painter import Painter
from wsbe.widgets.pressable import Pressable

PLAIN = (theme.CONTROL, theme.CONTROL_HOVER, theme.CONTROL_PRESSED)
PRIMARY = (theme.ACCENT, theme.ACCENT_HOVER, theme.ACCENT_PRESSED)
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
        size: int = theme.FONT_SIZE,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(action, rect, name or text)
        self._primary, self._font = primary, font(size)
        self.text = text

    def natural_size(self) -> tuple[int, int]:
        """That of its text, with some room."""
        return self._font.width(self.text) + 2 * PADDING, theme.CONTROL_HEIGHT

    def paint(self, painter: Painter) -> None:
        """Draw it at rest, hovered or pressed."""
        bounds = self.bounds
        shade = (1 + self.pressed) if self.hovered else 0
        painter.rounded(bounds, theme.CONTROL_RADIUS, (PRIMARY if self._primary else PLAIN)[shade])
        decoration = painter.without_input()
        if not self._primary:
            decoration.ring(bounds, theme.CONTROL_RADIUS, 1, theme.BORDER)
        ink = theme.ON_ACCENT if self._primary else theme.TEXT
        decoration.text(bounds.inset(4, 0), self.text, ink, self._font, "center")

    def paint_focus(self, painter: Painter) -> None:
        """Draw a ring that shows on either fill."""
        ink = theme.TEXT if self._primary else theme.ACCENT
        painter.ring(self.bounds, theme.CONTROL_RADIUS, 2, ink)
