"""The kernel's fonts, and its calls that measure and draw a line of UTF-8."""

import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.kernel.binding import NULL, keeping, lib, new
from wsbe.kernel.pen import Pen

_FAR = 2**31 - 1
_draw_text = lib.wk_text
"""Looked up once, as `lib` is slower at it than a module."""


class Glyph(NamedTuple):
    """The picture of a character: `wk_glyph`, with its coverage."""

    advance: int = 0
    """In 64ths of a pixel."""
    left: int = 0
    top: int = 0
    """From the top of the line."""
    width: int = 0
    height: int = 0
    coverage: bytes = b""
    """Its rows, each padded to a multiple of four bytes."""

    @classmethod
    def of(cls, coverage: NDArray[np.uint8], left: int, top: int, advance: int) -> "Glyph":
        """Make a glyph of a (height, width) array, less its blank margins."""
        rows, columns = np.flatnonzero(coverage.any(1)), np.flatnonzero(coverage.any(0))
        if not rows.size:
            return cls(advance)
        ink = coverage[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        height, width = ink.shape
        padded = np.zeros((height, width + -width % 4), np.uint8)
        padded[:, :width] = ink
        left, top = left + int(columns[0]), top + int(rows[0])
        return cls(advance, left, top, width, height, padded.tobytes())


class FontMeasures(NamedTuple):
    """A font's sizes in pixels, as `wk_font` has them."""

    height: int
    ascent: int
    cap_height: int


class KernelFont:
    """A `wk_font` that owns its memory."""

    def __init__(self, c_font: Any, *owners: object) -> None:
        self.c = keeping(c_font, *owners)
        self.measures = FontMeasures(c_font.height, c_font.ascent, c_font.cap_height)

    def has(self, character: str) -> bool:
        return bool(lib.wk_has_glyph(self.c, ord(character)))

    def width(self, text: bytes) -> int:
        width: int = lib.wk_text_width(self.c, text, len(text), NULL)
        return width

    def stops(self, text: str) -> tuple[int, ...]:
        """Where a caret stands before each character, and after the last."""
        encoded, stops = utf8(text), new("int32_t[]", len(text) + 1)
        lib.wk_text_width(self.c, encoded, len(encoded), stops)
        return tuple(stops)

    def fitting(self, text: bytes, width: int) -> str:
        """As much of the text as fits in a width."""
        size = lib.wk_text_fit(self.c, text, len(text), min(max(width, -1), _FAR))
        return text[:size].decode(errors="surrogatepass")

    def draw(self, pen: Pen, x: int, y: int, text: bytes, color: int) -> None:
        """Draw a line with its top left corner at (x, y)."""
        try:
            _draw_text(pen.c, self.c, x, y, text, len(text), color)
        except OverflowError:
            return  # A place that does not fit 32 bits is far from any picture.


def utf8(text: str) -> bytes:
    """Half of a surrogate pair is let through, so that it counts as one character in C too."""
    return text.encode(errors="surrogatepass")


def composed(text: str) -> str:
    """The text with each letter and its accents as one character, as a font holds them."""
    return unicodedata.normalize("NFC", text)


def psf_font(file: bytes) -> KernelFont | None:
    """The font in a PSF file, or None if the kernel refuses it."""
    memory, c_font = new("char[]", file), new("wk_font *")
    return KernelFont(c_font, memory) if lib.wk_load_psf(c_font, memory, len(file)) else None


def baked_font(measures: FontMeasures, glyphs: Mapping[int, Glyph]) -> KernelFont:
    """A font of some glyphs, by their Unicode numbers."""
    rows, coverage = _tables(glyphs)
    c_glyphs, c_coverage = new("wk_glyph[]", rows), new("uint8_t[]", coverage)
    c_font = new("wk_font *", (*measures, c_glyphs, len(rows), c_coverage))
    return KernelFont(c_font, c_glyphs, c_coverage)


def baked_source(name: str, measures: FontMeasures, glyphs: Mapping[int, Glyph]) -> str:
    """The same font as C source, which defines `const wk_font NAME`."""
    if not (name.isascii() and name.isidentifier()):
        raise InputError(f"{name!r}: a font's name in C has only letters, digits and underscores")
    rows, coverage = _tables(glyphs)
    starts = range(0, len(coverage), 24)
    return "\n".join(
        [
            '#include "wk.h"\n',
            f"static const uint8_t {name}_coverage[] = {{",
            *(f"    {','.join(map(str, coverage[at : at + 24]))}," for at in starts),
            "};\n",
            "/* code, offset, advance, left, top, width, height */",
            f"static const wk_glyph {name}_glyphs[] = {{",
            *(f"    {{{code:#x}, {', '.join(map(str, rest))}}}," for code, *rest in rows),
            "};\n",
            f"const wk_font {name} = {{",
            *(f"    .{field} = {value}," for field, value in measures._asdict().items()),
            f"    .glyphs = {name}_glyphs,",
            f"    .glyph_count = {len(rows)},",
            f"    .coverage = {name}_coverage,",
            "};\n",
        ]
    )


def _tables(glyphs: Mapping[int, Glyph]) -> tuple[list[tuple[int, ...]], bytes]:
    """The fields of each `wk_glyph`, and the coverage of them all."""
    rows: list[tuple[int, ...]] = []
    coverage = bytearray()
    for code in sorted(glyphs):
        advance, left, top, width, height, pixels = glyphs[code]
        if len(pixels) != (width + -width % 4) * height:
            raise InputError(f"glyph U+{code:04X}: its coverage is not {width}x{height} pixels")
        rows.append((code, len(coverage), advance, left, top, width, height))
        coverage += pixels
    return rows, bytes(coverage)
