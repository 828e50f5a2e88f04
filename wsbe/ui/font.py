"""Text as glyph masks: Pillow rasterises each once, and the kernel blits them."""

import unicodedata
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from wsbe.kernel.surface import Format, Surface
from wsbe.ui import theme

ELLIPSIS = "…"


class Glyph(NamedTuple):
    mask: Surface
    left: int
    top: int
    """From the baseline."""
    advance: float


class Line(NamedTuple):
    """A line of text, laid out from the left end of its baseline."""

    glyphs: tuple[tuple[Surface, int, int], ...]
    stops: tuple[int, ...]
    """Where a caret stands before each character, and after the last."""

    @property
    def width(self) -> int:
        return self.stops[-1]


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
        self.line = lru_cache(maxsize=1024)(self._lay_out)
        """Lay a line of text out."""

    def width(self, text: str) -> int:
        """In pixels."""
        return self.line(text).width

    def shortened(self, text: str, width: int) -> str:
        """The text, or as much as fits in `width` with an ellipsis."""
        text = composed(text)
        if self.width(text) <= width:
            return text
        room = width - self.width(ELLIPSIS)
        fitting = sum(stop <= room for stop in self.line(text).stops[1:])
        return text[:fitting].rstrip() + ELLIPSIS if fitting else text[:1]

    def _lay_out(self, text: str) -> Line:
        glyphs = [self._glyph(character) for character in composed(text)]
        stops = tuple(round(x) for x in accumulate((g.advance for g in glyphs), initial=0.0))
        placed = ((g.mask, x + g.left, g.top) for g, x in zip(glyphs, stops, strict=False))
        return Line(tuple(each for each in placed if not each[0].bounds.empty), stops)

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
