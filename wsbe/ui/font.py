"""Fonts. A face draws each character once; the kernel then measures and draws whole lines."""

import os
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path

import font_roboto

from fakeos.errors import InputError
from wsbe.base.arguments import real
from wsbe.kernel.text import Glyph, KernelFont, baked_font, baked_source, composed, utf8
from wsbe.ui.faces import PSF_MAGICS, BitmapFace, Face, FreeTypeFace, raw_as_psf, read_font_file

USUAL_SIZE = 14
MAX_SIZE = 4096
SHORT_LINES, SHORT_LINE = 1024, 250
"""So many lines of up to `SHORT_LINE` characters are remembered, but only two longer ones."""
LATIN_1 = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100)]))

Family = Callable[[float, bool], Face]
"""Gives the face for a size, and for whether it is bold."""


class TextLine:
    """A line of text whose glyphs are all in its font."""

    def __init__(self, font: "Font", text: str) -> None:
        self._font, self._text = font, text
        self.utf8 = utf8(text)
        self.width = font.baked.width(self.utf8)
        # These are quicker to read here than from the font, which works them out on demand.
        self.height, self.ascent, self.cap_height = font.baked.measures

    @cached_property
    def stops(self) -> tuple[int, ...]:
        """Where a caret stands before each character, and after the last."""
        return self._font.baked.stops(self._text)


class Font:
    """A family at one size and weight. Get one from `font`, `fixed_font` or `load_font`."""

    baked: KernelFont
    """The glyphs of all the lines so far."""

    def __init__(self, family: Family, size: float, bold: bool) -> None:
        check_size(size)
        self._family, self.size, self.bold = family, size, bold
        self._variants = {(size, bold): self}
        self._drawn: set[str] = set()
        # Blanks keep the places of ASCII, where the kernel finds a glyph without a search.
        self._glyphs = dict.fromkeys(range(128), Glyph())
        self._short_lines: dict[str, TextLine] = {}
        self._long_line = lru_cache(maxsize=2)(self._lay_out)

    @cached_property
    def height(self) -> int:
        """The height of a line, in pixels."""
        return self._face.measures.height

    @cached_property
    def ascent(self) -> int:
        """The distance from the top of a line to its baseline, in pixels."""
        return self._face.measures.ascent

    @cached_property
    def cap_height(self) -> int:
        """The height of a capital letter, in pixels."""
        return self._face.measures.cap_height

    @property
    def file(self) -> Path:
        """The file that its glyphs come from."""
        return self._face.path

    @property
    def is_rasterized(self) -> bool:
        """Whether Pillow draws its glyphs, so that they may differ between versions of that."""
        return isinstance(self._face, FreeTypeFace)

    def variant(self, size: float | None = None, bold: bool = False) -> "Font":
        """The same family at another size or weight. A bitmap font keeps its own size."""
        key = self.size if size is None else size, bold
        variant = self._variants.get(key)
        if not variant:
            variant = self._variants[key] = Font(self._family, *key)
            variant._variants = self._variants
        return variant

    def line(self, text: str) -> TextLine:
        """Lay a line of text out."""
        if not isinstance(text, str):
            raise InputError(f"text {text!r}: must be a str")
        # Every text that is drawn comes here, and a dict answers sooner than an lru_cache.
        if line := self._short_lines.get(text):
            return line
        if len(text) > SHORT_LINE:
            return self._long_line(text)
        if len(self._short_lines) == SHORT_LINES:
            self._short_lines.clear()
        line = self._short_lines[text] = self._lay_out(text)
        return line

    def width(self, text: str) -> int:
        """The width of a line of text, in pixels."""
        return self.line(text).width

    def shortened(self, text: str, width: int) -> str:
        """The text, or as much as fits in `width` with an ellipsis."""
        line, ellipsis = self.line(text), self._face.ellipsis
        if line.width <= real(width):
            return composed(text)
        room = int(max(real(width), 0) - self.width(ellipsis))
        fitting = self.baked.fitting(line.utf8, room)
        return fitting.rstrip() + ellipsis if fitting else ""

    def glyph(self, character: str) -> Glyph:
        """The picture of a character. One that cannot be printed is shown as a space."""
        return self._face.glyph(character if character.isprintable() else " ")

    def as_c(self, name: str, characters: str = "") -> str:
        """C source for `const wk_font NAME`, with Latin-1, the ellipsis and `characters`."""
        glyphs = self._glyphs_of({*LATIN_1, *self._face.ellipsis, *composed(characters)})
        return baked_source(name, self._face.measures, glyphs)

    @cached_property
    def _face(self) -> Face:
        return self._family(self.size, self.bold)

    def _lay_out(self, text: str) -> TextLine:
        text = composed(text)
        if not self._drawn or not self._drawn.issuperset(text):
            missing = {" ", *text} - self._drawn
            self._glyphs.update(self._glyphs_of(missing))
            self.baked = baked_font(self._face.measures, self._glyphs)
            self._drawn |= missing
        return TextLine(self, text)

    def _glyphs_of(self, characters: Iterable[str]) -> dict[int, Glyph]:
        return {ord(each): self.glyph(each) for each in characters}


def check_size(size: float) -> None:
    if not 1 <= real(size) <= MAX_SIZE:
        raise InputError(f"font size {size!r}: must be from 1 to {MAX_SIZE} pixels")


def font(size: float = USUAL_SIZE, bold: bool = False) -> Font:
    """Roboto at a size in pixels."""
    return _ROBOTO.variant(size, bold)


@cache
def fixed_font() -> Font:
    """A monospace bitmap font of 8 by 13 pixels: Latin, Greek and Cyrillic."""
    file = Path(__file__).parent / "fonts" / "fixed-8x13.psf.gz"
    return Font(lambda size, bold: _face_in(file)(size), USUAL_SIZE, False)


def load_font(
    path: str | os.PathLike[str],
    size: float = USUAL_SIZE,
    bold: str | os.PathLike[str] | None = None,
) -> Font:
    """The font in a PSF, TrueType, OpenType, BDF or raw VGA file, which may be gzipped.

    `size` is in pixels, and a bitmap font keeps its own. `bold` is a second file, for titles.
    """
    if isinstance(bold, bool):
        raise InputError(f"bold={bold}: give the path of the font's bold file, or leave it out")
    regular = _face_in(Path(path))
    heavy = regular if bold is None else _face_in(Path(bold))
    loaded = Font(lambda size, bold: (heavy if bold else regular)(size), size, False)
    # A bad file is reported now, and not when a window is first painted.
    regular(size)
    heavy(size)
    return loaded


def _face_in(path: Path) -> Callable[[float], Face]:
    """Reads a file, and returns what gives its face at each size."""
    file = read_font_file(path)
    if psf := file if file.startswith(PSF_MAGICS) else raw_as_psf(file):
        face = BitmapFace(path, psf)
        return lambda size: face
    return cache(lambda size: FreeTypeFace(path, file, size))


def _roboto(size: float, bold: bool) -> Face:
    return _face_in(Path(font_roboto.font_files["RobotoMedium" if bold else "Roboto"]))(size)


_ROBOTO = Font(_roboto, USUAL_SIZE, False)
