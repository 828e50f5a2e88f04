"""A line of text."""

from wsbe.ui import theme
from wsbe.ui.element import Element
from wsbe.ui.font import font
from wsbe.ui.painter import Align, Painter
from wsbe.widgets.caption import Caption


class Label(Element):
    """Shows `text`, shortened with an ellipsis if there is no room for it."""

    text = Caption()

    def __init__(
        self,
        text: str = "",
        *,
        size: int = theme.FONT_SIZE,
        bold: bool = False,
        color: int = theme.TEXT,
        align: Align = "left",
        rect: tuple[int, int, int, int] | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name or text)
        self.text, self._font, self._color, self._align = text, font(size, bold), color, align

    def natural_size(self) -> tuple[int, int]:
        """That of its text; but one that stretches makes do with the width that it gets."""
        return 0 if self.stretch else self._font.width(self.text) + 2, self._font.height

    def paint(self, painter: Painter) -> None:
        """Draw the text, a pixel in from the sides, which some glyphs overhang."""
        painter.text(self.bounds.inset(1, 0), self.text, self._color, self._font, self._align)
