"""Collects the pieces of a scene's C files, and puts them together."""

from textwrap import indent

from wsbe.desktop.window import Window
from wsbe.kernel.text import composed
from wsbe.port import fonts
from wsbe.port.c_source import INDENT, InitializerWriter, Names, comment, string_literal
from wsbe.port.scene.callbacks import CALLBACKS, Callbacks
from wsbe.ui.element import Element
from wsbe.ui.font import LATIN_1, Font
from wsbe.ui.theme import Theme

HEADER, SOURCE, DATA = "scene.h", "scene.c", "scene_data.c"
TERMINAL_HEADER = "term_ui.h"

HEADER_START = (
    comment(
        "A scene, as `wsbe port export --scene` wrote it. Each window is a struct of its widgets, "
        "so a callback reaches them by casting `widget->form`, or what wk_find_window returns."
    )
    + """#ifndef SCENE_H
#define SCENE_H

#include "ui.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Call it once, after wk_start_desktop. If memory is refused, it stops and returns false. */
bool open_scene(wk_desktop *desktop);
"""
)
HEADER_END = "#ifdef __cplusplus\n}\n#endif\n\n#endif\n"
SOURCE_START = comment(
    "The windows of a scene, as `wsbe port export --scene` wrote them. You may go on editing this "
    "file: a later export then stops, rather than lose your changes."
)
DATA_START = comment("The pictures, fonts and long lists of a scene.")


class SceneSource:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.names = Names("open_scene", "wk_window")
        self.callbacks = Callbacks(self.names)
        self.writer = InitializerWriter()
        """Writes the data file."""
        self.declarations: list[str] = []
        self.definitions: list[str] = []
        self.start: list[str] = []
        """The lines of `open_scene`."""
        self.openers: dict[str, str] = {}
        """The function for each body, so that equal windows share one."""
        self.opened_by: dict[Window, str] = {}
        """The function for each window that has been written."""
        self.frames: dict[object, str] = {}
        """The `wk_theme` for each way in which a window's frame differs from the theme's."""
        self.fonts: dict[Font, str] = {}
        self.typed_in: set[str] = set()
        """Those of the theme's fonts that show what the user types."""
        self.has_terminal = False
        self.left_behind: list[str] = []
        self._data: dict[str, str] = {}
        """The declaration of each thing in the data file, by its name."""
        self._characters: set[str] = set()

    def leave(self, what: Element | str, why: str) -> None:
        """List something that does not cross over."""
        if isinstance(what, Element):
            inside = "" if isinstance(what, Window) else f" in {what.root.name!r}"
            what = f"{type(what).__name__} {what.name!r}{inside}"
        self.left_behind.append(f"{what}: {why}")

    def string(self, text: str, line_feeds: bool = False) -> str:
        """A literal. As in Python, what cannot be printed is shown as a space."""
        kept = "\n" if line_feeds else ""
        text = "".join(c if c.isprintable() or c in kept else " " for c in composed(text))
        self._characters.update(text)
        return string_literal(text)

    def characters(self) -> str:
        """What the scene's texts hold beyond Latin-1, and so its fonts must."""
        return "".join(sorted(self._characters - {*LATIN_1, "\n"}))

    def define(self, c_type: str, name: str, value: object) -> str:
        """Put a constant into the data file, and return its name. Equal ones share one."""
        name = self.writer.define(c_type, f"scene_{name}", value, is_public=True)
        self._data[name] = f"extern {self.writer.declaration(c_type, name)};"
        return name

    def font(self, font: Font) -> str:
        """An expression for a pointer to a font, which is baked unless the theme has it."""
        if fonts.look_of(font) == fonts.look_of(self.theme.font()):
            return "desktop->theme->font"
        return "&" + self.baked_font(font)

    def baked_font(self, font: Font) -> str:
        if font not in self.fonts:
            name = self.names.new(f"scene_font_{font.size:.0f}{'_bold' * font.bold}")
            self.fonts[font], self._data[name] = name, f"extern const wk_font {name};"
        return self.fonts[font]

    def files(self, characters: str) -> dict[str, str]:
        prototypes = [f"{callback.prototype};" for callback in self.callbacks.all]
        widgets = TERMINAL_HEADER if self.has_terminal else "ui.h"
        header = [
            HEADER_START.replace('"ui.h"', f'"{widgets}"'),
            *self.declarations,
            *_section(f"The callbacks ({CALLBACKS}), which are yours to fill in", prototypes),
            *_section(f"The data ({DATA})", list(self._data.values())),
            HEADER_END,
        ]
        include = f'#include "{HEADER}"\n'
        body = indent("\n".join([*self.start, "return true;"]), INDENT)
        start = f"bool open_scene(wk_desktop *desktop)\n{{\n{body}\n}}\n"
        baked = [fonts.bake_font(*each, characters, is_public=True) for each in self.fonts.items()]
        return {
            HEADER: "\n".join(header),
            SOURCE: "\n".join([SOURCE_START + include, *self.definitions, start]),
            DATA: "\n".join([DATA_START + include, *baked, *self.writer.arrays]),
        }


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"/* ---- {title} ---- */\n", "\n".join(lines) + "\n"] if lines else []
