"""Writes a theme as a `wk_theme`."""

from collections.abc import Collection, Iterable

from wsbe.kernel.drag import Snap
from wsbe.kernel.frames import Struct
from wsbe.port import fonts
from wsbe.port.boxes import bake_button
from wsbe.port.c_source import InitializerWriter, comment
from wsbe.port.comparison import check_frame
from wsbe.port.frame import STATES, bake_frame, smallest_size, title_font
from wsbe.port.key_table import typeable
from wsbe.port.sample_window import SampleWindow
from wsbe.ui import cursors
from wsbe.ui.color import premultiplied
from wsbe.ui.font import Font
from wsbe.ui.frame import Part
from wsbe.ui.sliced_frame import SlicedFrame
from wsbe.ui.theme import DEFAULT, Theme

THEME = "wm_theme.c"
THEME_FILES = (THEME, fonts.LICENSES)

HEADING = (
    "{}, as `wsbe port export` wrote it. To change it, change the Python theme and export again "
    "with --theme. wm_theme.h explains the structs."
)
IS_DEFAULT = "The default theme"
"""How the heading starts if an export that names no theme may replace the file."""
PREAMBLE = """#include "wm.h"

#if WK_THEME_FORMAT != 1
#error "this theme is older than wm_theme.h: run wsbe port export again, with --theme"
#endif
"""
OPTIONAL_PARTS = Part.MAXIMIZE | Part.MINIMIZE
FORMS = {"loose": None, "snapped": Snap.LEFT, "maximized": Snap.MAXIMIZED}
COLORS = (
    *("desktop", "window", "panel", "panel_text", "text", "text_muted", "control", "border"),
    *("accent", "on_accent", "selection", "danger", "console", "console_text"),
)
CURSORS = {
    getattr(cursors, name): f"WK_CURSOR_{name}"
    for name in (
        *("ARROW", "TEXT", "MOVE", "RESIZE_ACROSS", "RESIZE_DOWN"),
        *("RESIZE_FALLING", "RESIZE_RISING", "NONE"),
    )
}
"""The C name of each cursor, in the order of `wk_cursor_shape`."""


def theme_files(
    theme: Theme,
    characters: str = "",
    typed_in: Collection[str] = ("console_font",),
    more_fonts: Iterable[Font] = (),
) -> dict[str, str]:
    """The text of each of `THEME_FILES`. Raises CannotStretch if C could not draw the same.

    The fonts in `typed_in` hold all that keys can type, and `more_fonts` need only their licences.
    """
    sample = SampleWindow(theme)
    used = {
        "console_font": theme.console_font,
        "font": theme.font(),
        "title_font": title_font(sample),
    }
    font_sources, font_fields = _fonts(used, characters, typed_in)
    fields = {
        "colors": {name: premultiplied(getattr(theme, name.upper())) for name in COLORS},
        "gap": theme.GAP,
        "control_height": theme.CONTROL_HEIGHT,
        **font_fields,
        **bake_frames(sample, used["title_font"]),
        "button": [bake_button(theme, "button", state) for state in STATES],
        "primary_button": [bake_button(theme, "primary", state) for state in STATES],
        "cursors": [_cursor(theme.cursors.get(each, each)) for each in CURSORS],
    }
    heading = comment(HEADING.format(IS_DEFAULT if theme is DEFAULT else "A theme"))
    writer = InitializerWriter()
    definition = f"const wk_theme wk_exported_theme = {writer.initializer(fields, 'theme')};\n"
    return {
        THEME: "\n".join([heading + PREAMBLE, *font_sources, *writer.arrays, definition]),
        fonts.LICENSES: fonts.licenses([*used.values(), *more_fonts]),
    }


def bake_frames(sample: SampleWindow, font: Font) -> Struct:
    """The fields of a `wk_theme` that a window's frame needs, but for its font."""
    frames = {name: bake_frame(sample, snap) for name, snap in FORMS.items()}
    smallest = smallest_size(sample, list(frames.values()))
    for name, snap in FORMS.items():
        check_frame(sample, frames[name], snap, font, smallest)
    return {
        "border": sample.frame.border,
        "min_width": smallest[0],
        "min_height": smallest[1],
        "buttons_width": sample.frame.buttons_width,
        **frames,
        "optional_parts": OPTIONAL_PARTS.value if isinstance(sample.frame, SlicedFrame) else 0,
    }


def _fonts(
    used: dict[str, Font], characters: str, typed_in: Collection[str]
) -> tuple[list[str], Struct]:
    """Fonts that look the same are baked only once."""
    sources: list[str] = []
    names: dict[object, str] = {}
    fields = {}
    typed_looks = {fonts.look_of(used[field]) for field in typed_in}
    for field, font in used.items():
        look = fonts.look_of(font)
        if look not in names:
            names[look] = field
            more = typeable() if look in typed_looks else ""
            sources.append(fonts.bake_font(font, field, characters + more))
        fields[field] = f"&{names[look]}"
    return sources, fields


def _cursor(cursor: cursors.Cursor) -> Struct:
    hot_x, hot_y = cursor.hot_spot
    return {"picture": cursor.picture, "hot_x": hot_x, "hot_y": hot_y}
