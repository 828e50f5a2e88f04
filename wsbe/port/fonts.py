"""Bakes a theme's fonts, and finds their licences."""

import io
import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError

from wsbe.base.terminal import printable, warn
from wsbe.kernel.text import composed
from wsbe.port.c_source import comment
from wsbe.ui.faces import PSF_MAGICS, rasterizer, read_font_file
from wsbe.ui.font import LATIN_1, Font, fixed_font

LICENSES = "FONT-LICENSES"
LICENSE_FILE = re.compile(r"(licen[cs]e|copying|copyright|ofl|ufl)([-_.].*)?", re.IGNORECASE)
NOTICES = (0, 13, 14)
"""The entries of a TrueType name table: the copyright, the licence, and the licence's address."""


def look_of(font: Font) -> object:
    """A key that is equal for fonts that look the same, as the sizes of a bitmap font do."""
    return font.file, font.height, font.width(LATIN_1)


def bake_font(font: Font, name: str, characters: str, is_public: bool = False) -> str:
    """C source for a `wk_font`, which says what it holds."""
    characters = "".join(filter(str.isprintable, composed(characters)))
    source = font.as_c(name, characters).removeprefix('#include "wk.h"\n\n')
    drawn_by = f" It was drawn by {rasterizer()}." if font.is_rasterized else ""
    heading = comment(
        printable(f"{font.file.name}, {font.height} pixels a line. {LICENSES} has its licence.")
        + drawn_by,
        f"It holds {_ranges(LATIN_1 + characters)} and its ellipsis. Where the file has no such "
        "character, that is the file's own stand-in. Any other character shows as a question mark.",
    )
    if not is_public:
        source = source.replace("\nconst wk_font", "\nstatic const wk_font")
    return heading + source


def licenses(fonts: Iterable[Font]) -> str:
    """The notices of each font's file, and then the licences that lie beside them."""
    sections: list[tuple[str, str]] = []
    texts: dict[str, str] = {}
    for file in dict.fromkeys(font.file for font in fonts):
        notices, beside = _notices(file), _licenses_beside(file)
        texts |= {path.read_text("utf-8-sig", errors="replace"): path.name for path in beside}
        if beside:
            notices.append(f"See {', '.join(path.name for path in beside)} below.")
        if not notices:
            warn(f"{file}: no licence was found in it or beside it, so add one to {LICENSES}")
            notices = ["No licence was found in this file or beside it."]
        sections.append((file.name, "\n\n".join(notices)))
    sections += [(name, text) for text, name in texts.items()]
    parts = [f"==== {printable(name)} ====\n\n{text.strip()}\n" for name, text in sections]
    heading = "The theme, and any scene, hold glyphs that were drawn from these fonts.\n"
    return "\n".join([heading, *parts])


def _notices(file: Path) -> list[str]:
    if file == fixed_font().file:
        return ["This is the X Window System's misc-fixed font, which is in the public domain."]
    data = read_font_file(file)
    if data.startswith(PSF_MAGICS):
        return []
    try:
        names = TTFont(io.BytesIO(data), fontNumber=0)["name"]
    except (TTLibError, KeyError, ImportError):  # Pillow draws some formats that this cannot read.
        return []
    return list(filter(None, map(names.getDebugName, NOTICES)))


def _licenses_beside(file: Path) -> list[Path]:
    beside = sorted(file.parent.iterdir())
    return [path for path in beside if LICENSE_FILE.fullmatch(path.name) and path.is_file()]


def _ranges(characters: str) -> str:
    """Such as "U+0020-007E, U+20AC"."""
    codes = sorted(set(map(ord, characters)))
    ranges = []
    for _, numbered in groupby(enumerate(codes), lambda pair: pair[1] - pair[0]):
        first, *rest = (code for _, code in numbered)
        ranges.append(f"U+{first:04X}-{rest[-1]:04X}" if rest else f"U+{first:04X}")
    return ", ".join(ranges)
