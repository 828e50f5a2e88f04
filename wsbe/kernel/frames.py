"""Draws an exported frame as the C window manager does, so that it can be held against Python's."""

from collections.abc import Mapping
from typing import Any

from wsbe.kernel.binding import lib, new
from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.text import KernelFont, utf8

Struct = Mapping[str, Any]
"""The fields of a struct of `wm_theme.h`: numbers, surfaces, and lists and structs of those."""


def draw_frame(
    frame: Struct,
    size: tuple[int, int],
    *,
    title: str,
    font: KernelFont,
    active: bool,
    hovered_part: int,
    pressed: bool,
    content: Surface,
    content_corner: tuple[int, int],
) -> Surface:
    """The layer of a window of that size, with its `wk_frame` around some content."""
    c_frame, c_title = new("wk_frame *", _for_cffi(frame)), new("char[]", utf8(title))
    state = new(
        "wk_frame_state *", (c_frame, font.c, c_title, *size, active, hovered_part, pressed)
    )
    margin = c_frame.margin
    picture = Surface(size[0] + 2 * margin, size[1] + 2 * margin)
    outline = Surface(*picture.bounds[2:], Format.MASK)
    window = picture.bounds.inset(margin)
    lib.wk_draw_outline(picture.c, outline.c, c_frame)
    lib.wk_draw_frame(picture.c, window, state)
    picture.copy(window, content, margin + content_corner[0], margin + content_corner[1])
    lib.wk_cut_to_outline(picture.c, window, outline.c, c_frame)
    return picture


def _for_cffi(value: object) -> object:
    if isinstance(value, Surface):
        return value.c[0]
    if isinstance(value, Mapping):
        return {name: _for_cffi(field) for name, field in value.items()}
    return [_for_cffi(item) for item in value] if isinstance(value, list) else value
