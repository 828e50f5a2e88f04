"""A line of text."""

from typing import get_args

from fakeos.errors import InputError
from wsbe.base.arguments import Area
from wsbe.ui import theme
from wsbe.ui.attribute import Caption, Redrawn, rgb
from wsbe.ui.element import Element
from wsbe.ui.font import font
from wsbe.ui.painter import Align, Painter


class Label(Element):
    """Shows `text`, shortened with an ellipsis if there is no room for it."""

    text = Caption()
    color = Redrawn(rgb)

    def __init__(
        self,
        text: str = "",
        *,
        size: int = theme.FONT_SIZE,
        bold: bool = False,
        color: int = theme.TEXT,
        align: Align = "left",
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        if align not in get_args(Align):
            raise InputError(f"align {align!r}: must be left, center or right")
        super().__init__(rect, name or str(text))
        self.text, self._font, self.color, self._align = text, font(size, bold), color, align

    def natural_size(self) -> tuple[int, int]:
        """That of its text; but one that stretches makes do with the width that it gets."""
        return 0 if self.stretch else self._font.width(self.text) + 2, self._font.height

    def paint(self, painter: Painter) -> None:
        """Draw the text, a pixel in from the sides, which some glyphs overhang."""
        painter.text(self.bounds.inset(1, 0), self.text, self.color, self._font, self._align)
