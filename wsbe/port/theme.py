"""Writes a theme as a `wk_theme`."""

from wsbe.desktop.snap import Snap
from wsbe.kernel.frames import Struct
from wsbe.port import fonts
from wsbe.port.button import bake_button
from wsbe.port.c_source import InitializerWriter, comment
from wsbe.port.comparison import check_frame
from wsbe.port.frame import bake_frame, smallest_size, title_font
from wsbe.port.key_table import typeable
from wsbe.port.sample_window import SampleWindow
from wsbe.ui import cursors
from wsbe.ui.color import premultiplied
from wsbe.ui.font import LATIN_1, Font
from wsbe.ui.theme import Theme

THEME = "wm_theme.c"
THEME_FILES = (THEME, fonts.LICENSES)

HEADING = comment(
    "A theme, as `wsbe port export --theme` wrote it. To change it, change the Python theme and "
    "export again. wm_theme.h explains the structs."
)
PREAMBLE = """#include "wm.h"

#if WK_THEME_FORMAT != 1
#error "this theme is older than wm_theme.h: run wsbe port export again, with --theme"
#endif
"""
FORMS = {"loose": None, "snapped": Snap.LEFT, "maximized": Snap.MAXIMIZED}
COLORS = (
    *("desktop", "window", "panel", "panel_text", "text", "text_muted", "control", "border"),
    *("accent", "on_accent", "selection", "danger", "console", "console_text"),
)
CURSORS = (
    *(cursors.ARROW, cursors.TEXT, cursors.MOVE, cursors.RESIZE_ACROSS, cursors.RESIZE_DOWN),
    *(cursors.RESIZE_FALLING, cursors.RESIZE_RISING, cursors.NONE),
)
"""In the order of `wk_cursor_shape`."""


def theme_files(theme: Theme, characters: str = "") -> dict[str, str]:
    """The text of each of `THEME_FILES`. Raises CannotStretch if C could not draw the same."""
    sample = SampleWindow(theme)
    used = {
        "console_font": theme.console_font,
        "font": theme.font(),
        "title_font": title_font(sample),
    }
    font_sources, font_fields = _fonts(used, characters)
    fields = {
        "colors": {name: premultiplied(getattr(theme, name.upper())) for name in COLORS},
        "gap": theme.GAP,
        "control_height": theme.CONTROL_HEIGHT,
        **font_fields,
        **_frames(sample, used["title_font"]),
        "button": bake_button(theme, "button"),
        "primary_button": bake_button(theme, "primary"),
        "cursors": [_cursor(theme.cursors.get(each, each)) for each in CURSORS],
    }
    writer = InitializerWriter()
    definition = f"const wk_theme wk_exported_theme = {writer.initializer(fields, 'theme')};\n"
    return {
        THEME: "\n".join([HEADING + PREAMBLE, *font_sources, *writer.arrays, definition]),
        fonts.LICENSES: fonts.licenses(used.values()),
    }


def _frames(sample: SampleWindow, font: Font) -> Struct:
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
    }


def _fonts(used: dict[str, Font], characters: str) -> tuple[list[str], Struct]:
    """A console shows whatever is typed. Fonts that look the same are baked only once."""
    sources: list[str] = []
    names: dict[object, str] = {}
    fields = {}
    for field, font in used.items():
        look = font.file, font.height, font.width(LATIN_1)
        if look not in names:
            names[look] = field
            more = typeable() if field == "console_font" else ""
            sources.append(fonts.bake_font(font, field, characters + more))
        fields[field] = f"&{names[look]}"
    return sources, fields


def _cursor(cursor: cursors.Cursor) -> Struct:
    hot_x, hot_y = cursor.hot_spot
    return {"picture": cursor.picture, "hot_x": hot_x, "hot_y": hot_y}
