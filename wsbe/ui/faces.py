"""Faces: where the pictures of characters come from. Each is one font file at one size."""

import gzip
import io
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from fakeos.errors import InputError
from wsbe.kernel.pen import Pen
from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.text import FontMeasures, Glyph, psf_font, utf8

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

MAX_FILE_BYTES = 128 * 2**20
GZIP_MAGIC = b"\x1f\x8b"
PSF_MAGICS = (b"\x36\x04", b"\x72\xb5\x4a\x86")
PSF1_HAS_TABLE = 2
BITMAP_SIZES = range(1, 257)
VGA_HEIGHTS = range(6, 33)
VGA_SYMBOLS = "\0☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"
"""What a VGA card shows for the control codes."""


class Face(Protocol):
    path: Path
    measures: FontMeasures
    ellipsis: str
    """What ends a shortened line."""

    def glyph(self, character: str) -> Glyph: ...


class FreeTypeFace:
    """A font that Pillow has FreeType draw: TrueType, OpenType, or a bitmap one such as BDF."""

    ellipsis = "…"
    has_drawn = False
    """Whether any such face has drawn a glyph in this process."""

    def __init__(self, path: Path, file: bytes, size: float) -> None:
        self.path = path
        try:
            self._font = _at_nearest_size(file, size)
            _, (_, capital_top) = self._font.getmask2("H", mode="L", anchor="ls")
        except OSError as error:
            kinds = "PSF, TrueType, OpenType, BDF or raw VGA"
            raise InputError(f"{path}: not a {kinds} font ({error})") from None
        ascent, descent = self._font.getmetrics()
        self.measures = FontMeasures(ascent + descent, ascent, -capital_top)

    def glyph(self, character: str) -> Glyph:
        FreeTypeFace.has_drawn = True
        try:
            bitmap, (left, top) = self._font.getmask2(character, mode="L", anchor="ls")
            advance = round(64 * self._font.getlength(character))
        except OSError as error:
            raise InputError(f"{self.path}: the glyph {character!r} is damaged ({error})") from None
        coverage = np.array(bytearray(bitmap), np.uint8).reshape(bitmap.size[::-1])
        return Glyph.of(coverage, left, self.measures.ascent + top, advance)


class BitmapFace:
    """A PSF console font, which the kernel reads."""

    def __init__(self, path: Path, file: bytes) -> None:
        font = psf_font(file)
        if not font:
            raise InputError(
                f"{path}: the PSF is cut short, or has over 65,535 glyphs or 1,024 pixels a side"
            )
        self.path, self._font = path, font
        self.measures = font.measures
        self.ellipsis = "…" if font.has("…") else "..."

    def glyph(self, character: str) -> Glyph:
        text = utf8(character)
        cell = Surface(self._font.width(text), self.measures.height, Format.MASK)
        if character != " " or self._font.has(" "):
            self._font.draw(Pen(cell), 0, 0, text, 0xFFFFFFFF)
        return Glyph.of(cell.array, 0, 0, 64 * cell.bounds.width)


def rasterizer() -> str | None:
    """The libraries that have drawn glyphs so far, if any. Other versions draw some differently."""
    if not FreeTypeFace.has_drawn:
        return None
    from PIL import features

    return f"Pillow {features.version('pil')} with FreeType {features.version('freetype2')}"


def _at_nearest_size(file: bytes, size: float) -> "FreeTypeFont":
    """A bitmap font opens only at the sizes that it holds, and Pillow cannot list those."""
    # Pillow is imported here to save a tenth of the start-up of a scene without text.
    from PIL import ImageFont

    if file.startswith(b"STARTFONT"):
        file += b"\n"  # FreeType refuses a BDF that an editor has saved without a last line feed.

    def opened(size: float) -> "FreeTypeFont":
        return ImageFont.truetype(io.BytesIO(file), size, layout_engine=ImageFont.Layout.BASIC)

    try:
        return opened(size)
    except OSError as error:
        if "pixel size" in str(error):
            for other in sorted(BITMAP_SIZES, key=lambda other: abs(other - size)):
                with suppress(OSError):
                    return opened(other)
        raise


def raw_as_psf(file: bytes) -> bytes | None:
    """A PSF of a VGA card's font: 256 glyphs of code page 437, a byte a row, with no header.

    Only its length and its looks tell such a file. None if this is not one.
    """
    height, rest = divmod(len(file), 256)
    space, letter = (file[code * height : (code + 1) * height] for code in b" A")
    if rest or height not in VGA_HEIGHTS or any(space) or not any(letter):
        return None
    characters = VGA_SYMBOLS + bytes(range(32, 256)).decode("cp437").replace("\x7f", "⌂")
    table = "".join(f"{each}\uffff" for each in characters).encode("utf-16-le")
    return PSF_MAGICS[0] + bytes((PSF1_HAS_TABLE, height)) + file + table


def read_font_file(path: Path) -> bytes:
    """The bytes of a file, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(GZIP_MAGIC)
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: a font may have up to {MAX_FILE_BYTES // 2**20} MiB")
    return data
