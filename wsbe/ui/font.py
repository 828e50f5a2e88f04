"""Text as glyph masks: Pillow rasterises each once, and the kernel blits them."""

import unicodedata
from bisect import bisect
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from wsbe.kernel.surface import Format, Surface
from wsbe.ui import theme

ELLIPSIS = "…"
SHORT_LINE = 100


class Glyph(NamedTuple):
    mask: Surface
    left: int
    top: int
    """From the baseline."""
    advance: float


class Line(NamedTuple):
    """A line of text, laid out from the left end of its baseline."""

    glyphs: tuple[Glyph, ...]
    stops: tuple[int, ...]
    """Where a caret stands before each character, and after the last."""

    @property
    def width(self) -> int:
        return self.stops[-1]

    def masks(self, left: int, right: int) -> list[tuple[Surface, int, int]]:
        """The glyphs that start between two points along it, each with where it goes."""
        span = slice(bisect(self.stops, left), bisect(self.stops, right))
        placed = zip(self.glyphs[span], self.stops[span], strict=False)
        return [(glyph.mask, x + glyph.left, glyph.top) for glyph, x in placed]


class Font:
    """Roboto at one size and weight. Get one from `font()`, which shares the glyphs."""

    def __init__(self, size: int, bold: bool) -> None:
        # Pillow takes long to load, and a scene without text never needs it.
        import font_roboto
        from PIL import ImageFont

        file = font_roboto.font_files["RobotoMedium" if bold else "Roboto"]
        self._face = ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
        self._glyphs: dict[str, Glyph] = {}
        self.cap_height = -self._glyph("H").top
        self.height = sum(self._face.getmetrics())
        self._short_line = lru_cache(maxsize=1024)(self._lay_out)
        self._long_line = lru_cache(maxsize=2)(self._lay_out)

    def line(self, text: str) -> Line:
        """Lay a line of text out."""
        return (self._short_line if len(text) <= SHORT_LINE else self._long_line)(text)

    def width(self, text: str) -> int:
        """In pixels."""
        return self.line(text).width

    def shortened(self, text: str, width: int) -> str:
        """The text, or as much as fits in `width` with an ellipsis."""
        text = composed(text)
        if self.width(text) <= width:
            return text
        room = width - self.width(ELLIPSIS)
        fitting = max(0, bisect(self.line(text).stops, room) - 1)
        return text[:fitting].rstrip() + ELLIPSIS if fitting else ""

    def _lay_out(self, text: str) -> Line:
        glyphs = tuple(map(self._glyph, composed(text)))
        advances = accumulate((glyph.advance for glyph in glyphs), initial=0.0)
        return Line(glyphs, tuple(map(round, advances)))

    def _glyph(self, character: str) -> Glyph:
        if character not in self._glyphs:
            shown = character if character.isprintable() else " "
            bitmap, (left, top) = self._face.getmask2(shown, mode="L", anchor="ls")
            coverage = np.array(bytearray(bitmap), np.uint8).reshape(bitmap.size[::-1])
            mask = Surface.wrap(coverage, Format.MASK)
            self._glyphs[character] = Glyph(mask, left, top, self._face.getlength(shown))
        return self._glyphs[character]


def composed(text: str) -> str:
    """With each letter and its accents as one character, which is how a font holds them."""
    return unicodedata.normalize("NFC", text)


@cache
def font(size: int = theme.FONT_SIZE, bold: bool = False) -> Font:
    """The theme's font at a size in pixels."""
    return Font(size, bold)
