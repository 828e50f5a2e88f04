"""A line of text."""

from wsbe.ui import theme
from wsbe.ui.element import Element
from wsbe.ui.font import font
from wsbe.ui.painter import Align, Painter


class Label(Element):
    """Shows `text`, shortened with an ellipsis if there is no room for it."""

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
        self._text, self._font, self._color, self._align = text, font(size, bold), color, align

    @property
    def text(self) -> str:
        """What it says."""
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.invalidate()
            self.size_changed()

    def natural_size(self) -> tuple[int, int]:
        """That of its text; but one that stretches makes do with the width that it gets."""
        return 0 if self.stretch else self._font.width(self._text) + 2, self._font.height

    def paint(self, painter: Painter) -> None:
        """Draw the text, a pixel in from the sides, which some glyphs overhang."""
        painter.text(self.bounds.inset(1, 0), self._text, self._color, self._font, self._align)
