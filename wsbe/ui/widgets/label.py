"""A line of text."""

from typing import get_args

from fakeos.errors import InputError
from wsbe.base.arguments import Area
from wsbe.ui.attribute import Caption, ThemeColor
from wsbe.ui.element import Element
from wsbe.ui.font import check_size
from wsbe.ui.painter import Align, Painter


class Label(Element):
    """Shows `text`, shortened with an ellipsis if there is no room for it."""

    text = Caption()
    color = ThemeColor("TEXT")

    def __init__(
        self,
        text: str = "",
        *,
        size: int | None = None,
        bold: bool = False,
        color: int | None = None,
        align: Align = "left",
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        if align not in get_args(Align):
            raise InputError(f"align {align!r}: must be left, center or right")
        if size is not None:
            check_size(size)
        super().__init__(rect, name or str(text))
        self.text, self.color = text, color
        self._size, self._bold, self._align = size, bold, align

    def natural_size(self) -> tuple[int, int]:
        """Return the size of its text. A stretched label takes whatever width it gets."""
        font = self.theme.font(self._size, self._bold)
        return 0 if self.stretch else font.width(self.text) + 2, font.height

    def paint(self, painter: Painter) -> None:
        """Draw the text, a pixel in from the sides, which some glyphs overhang."""
        ink = self.color if self.usable else self.theme.TEXT_MUTED
        font = self.theme.font(self._size, self._bold)
        painter.text(self.bounds.inset(1, 0), self.text, ink, font, self._align)
