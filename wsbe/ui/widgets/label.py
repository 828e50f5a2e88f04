"""A text, on one line or wrapped."""

from typing import get_args

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area
from wsbe.kernel import rules
from wsbe.kernel.text import composed
from wsbe.ui.attribute import Caption, ThemeColor
from wsbe.ui.element import Element
from wsbe.ui.font import Font, check_size
from wsbe.ui.painter import Align, Painter

WRAPPED_WIDTH = 120
"""The most that a label which wraps asks of a row."""


class Label(Element):
    """Shows `text`, shortened with an ellipsis if there is no room; or with `wrap`, in lines."""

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
        wrap: bool = False,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        if align not in get_args(Align):
            raise InputError(f"align {align!r}: must be left, center or right")
        if size is not None:
            check_size(size)
        super().__init__(rect, name or str(text))
        self._size, self._bold, self._align, self._wrap = size, bold, align, bool(wrap)
        self.text, self.color = text, color

    def natural_size(self) -> tuple[int, int]:
        """Return the size of its text. A stretched label takes whatever width it gets."""
        font = self._font
        width = 0 if self.stretch else font.width(self.text) + 2
        if self._wrap:
            return min(width, WRAPPED_WIDTH), max(1, len(self._lines())) * font.height
        return width, font.height

    def place(self, rect: Rect) -> None:
        """A label that wraps may want another height once it has its width."""
        lines = len(self._lines()) if self._wrap else 0
        super().place(rect)
        if self._wrap and len(self._lines()) != lines:
            self.size_changed()

    def paint(self, painter: Painter) -> None:
        """Draw the text, a pixel in from the sides, which some glyphs overhang."""
        ink, font = self.color if self.usable else self.theme.TEXT_MUTED, self._font
        area = self.bounds.inset(1, 0)
        if not self._wrap:
            painter.text(area, self.text, ink, font, self._align)
            return
        lines = self._lines()
        top = max(0, area.height - len(lines) * font.height) // 2
        for number, line in enumerate(lines):
            row = Rect(area.x, top + number * font.height, area.width, font.height)
            painter.text(row, line, ink, font, self._align)

    @property
    def _font(self) -> Font:
        return self.theme.font(self._size, self._bold)

    def _lines(self) -> list[str]:
        """Until it has been placed, it is as wide as it likes."""
        font, width = self._font, self._rect.width
        widest = font.width(self.text)  # This also has the font draw any glyph that it lacks.
        return rules.wrapped(font.baked, composed(self.text), width - 2 if width else widest)
