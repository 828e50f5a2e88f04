"""Writes what widgets need of a theme as a `wk_widget_theme`."""

from typing import get_args

import numpy as np

from wsbe.desktop import outline
from wsbe.kernel import rules
from wsbe.kernel.frames import Struct
from wsbe.port import fonts
from wsbe.port.boxes import BakedBox, bake_box
from wsbe.port.c_source import InitializerWriter, comment
from wsbe.port.frame import bake_outline
from wsbe.port.sample_window import Pose, SampleWindow
from wsbe.port.slices import stretched
from wsbe.ui.boxes import BoxKind, State
from wsbe.ui.theme import Theme
from wsbe.ui.widgets.checkbox import tick

WIDGET_THEME = "ui_theme.c"
HEADING = comment(
    "The look of widgets, as `wsbe port export --scene` wrote it. To change it, change the Python "
    "theme and export again. ui_theme.h explains the structs."
)
MENU_WIDTH, ANY_HEIGHT = 180, 1 << 14


def widget_theme(theme: Theme, characters: str, left_behind: list[str]) -> str:
    """The source of `WIDGET_THEME`. A box that C cannot draw the same is added to `left_behind`."""
    writer, sources = InitializerWriter(), [HEADING + '#include "ui.h"\n']
    small = theme.font(max(1, theme.FONT_SIZE - 2))
    if has_small_font := fonts.look_of(small) != fonts.look_of(theme.font()):
        sources.append(fonts.bake_font(small, "small_font", characters))
    looks: dict[str, int] = {}
    look_of = []
    for kind in get_args(BoxKind):
        boxes = {state: bake_box(theme, kind, state) for state in set(map(_possible, range(32)))}
        places = {
            state: looks.setdefault(box_look(boxes[state], kind, writer), len(looks))
            for state in sorted(boxes, key=lambda state: state.value)
        }
        look_of.append([places[_possible(bits)] for bits in range(32)])
        if not all(box.is_exact for box in boxes.values()):
            left_behind.append(
                f'the theme\'s "{kind}" box is stretched, and so differs at some sizes'
            )
    fields = {
        "control_radius": theme.CONTROL_RADIUS,
        "scroll_bar": theme.SCROLL_BAR,
        "small_font": "&small_font" if has_small_font else "NULL",
        "tick": tick(),
        "looks": writer.define("wk_box_look[]", "looks", list(looks)),
        "look_of": ["{" + ",".join(map(str, row)) + "}" for row in look_of],
        "menu_shapes": writer.define("wk_menu_shape[]", "menu_shapes", _menu_shapes(theme, writer)),
    }
    initializer = writer.initializer(fields, "theme")
    definition = f"const wk_widget_theme wk_exported_widget_theme = {initializer};\n"
    return "\n".join([*sources, *writer.arrays, definition])


def box_look(box: BakedBox, name: str, writer: InitializerWriter) -> str:
    """The initialiser of a `wk_box_look`."""
    fields: dict[str, object] = {}
    if box.strokes:
        fields["strokes"] = writer.define("wk_stroke[]", f"{name}_strokes", box.strokes)
        fields["stroke_count"] = len(box.strokes)
    for field, slices in box.slices.items():
        fields[field] = "&" + writer.define("wk_slices", f"{name}_{field}_slices", slices)
    return writer.initializer({**fields, "text_color": box.text_color}, name)


def _possible(bits: int) -> State:
    """The nearest state that a widget can be in."""
    state = State(bits)
    if State.DISABLED in state:
        return state & (State.DISABLED | State.SELECTED)
    return state if State.HOVERED in state else state & ~State.PRESSED


def _menu_shapes(theme: Theme, writer: InitializerWriter) -> list[Struct]:
    """A `wk_menu_shape` for any height. Before it comes one for each low menu that differs."""
    tall = 4 * theme.WINDOW_RADIUS + 120
    usual, shapes = _menu_shape(theme, tall), []
    for entries in (1, 2, 3):
        height = entries * (theme.CONTROL_HEIGHT + 2) - 2 + 2 * rules.MENU_PADDING
        if not _are_alike(low := _menu_shape(theme, height), usual, height):
            frame = "&" + writer.define("wk_frame", "low_menu", low)
            shapes.append({"up_to_height": height, "frame": frame})
    # A shadow takes 16 KB, so a menu shares that of a window if it looks the same.
    size = MENU_WIDTH, tall
    of_window = bake_outline(SampleWindow(theme).take(Pose(size)).outline, size)
    if _are_alike(of_window, usual, tall):
        frame = "&wk_exported_theme.loose"
    else:
        frame = "&" + writer.define("wk_frame", "menu", usual)
    return [*shapes, {"up_to_height": ANY_HEIGHT, "frame": frame}]


def _menu_shape(theme: Theme, height: int) -> Struct:
    size = MENU_WIDTH, height
    return bake_outline(outline.of_rectangle(*size, theme.WINDOW_RADIUS, theme.shadows), size)


def _are_alike(first: Struct, second: Struct, height: int) -> bool:
    """Whether two outlines give a menu of that height the same corners and shadow."""
    size = MENU_WIDTH + 2 * first["margin"], height + 2 * first["margin"]
    return first.keys() == second.keys() and all(
        np.array_equal(stretched(first[mask], *size), stretched(second[mask], *size))
        for mask in first.keys() & {"outline", "shadow"}
    )
