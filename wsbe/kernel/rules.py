"""The rules of scrolling, lists, layout and menus. `ui_rules.h` describes each call.

Python's numbers have no limit, so each is first brought within what C can multiply.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from fakeos.geometry import Rect
from wsbe.kernel.binding import NULL, lib, new, rect_from
from wsbe.kernel.keyboard import KEY_NUMBERS
from wsbe.kernel.text import KernelFont, utf8

LINES_A_NOTCH: int = lib.WK_LINES_A_NOTCH
MENU_PADDING: int = lib.WK_MENU_PADDING
_FARTHEST, _LONGEST = 2**29, 2**46
"""The limits of a place in pixels, and of an extent that is scrolled."""


def near(pixels: int) -> int:
    return pixels if -_FARTHEST < pixels < _FARTHEST else _FARTHEST if pixels > 0 else -_FARTHEST


def _long(pixels: int) -> int:
    return pixels if -_LONGEST < pixels < _LONGEST else _LONGEST if pixels > 0 else -_LONGEST


def _near_rect(rect: Rect) -> tuple[int, ...]:
    return rect if max(rect) < _FARTHEST > -min(rect) else tuple(map(near, rect))


# Scrolling and lists.


def nearest_offset(offset: int, extent: int, view: int) -> int:
    return int(lib.wk_nearest_offset(_long(offset), _long(extent), near(view)))


def offset_showing(offset: int, view: int, start: int, end: int) -> int:
    return int(lib.wk_offset_showing(_long(offset), near(view), _long(start), _long(end)))


def viewport(inside: Rect, bar: int, height: int, extent: tuple[int, int]) -> Rect:
    return rect_from(lib.wk_viewport(_near_rect(inside), bar, near(height), *map(_long, extent)))


def thumb_span(offset: int, extent: int, view: int) -> tuple[int, int]:
    span = lib.wk_thumb_span(_long(offset), _long(extent), near(view))
    return span.start, span.length


def offset_at_thumb(start: int, extent: int, view: int) -> int:
    return int(lib.wk_offset_at_thumb(near(start), _long(extent), near(view)))


def row_at(y: int, row_height: int, rows: int) -> int | None:
    row: int = lib.wk_row_at(_long(y), near(row_height), rows)
    return None if row < 0 else row


def row_after_key(
    key: str, selected: int | None, rows: int, row_height: int, view: int
) -> int | None:
    number, start = KEY_NUMBERS.get(key, 0), -1 if selected is None else int(selected)
    row: int = lib.wk_row_after_key(number, start, rows, near(row_height), near(view))
    return None if row < 0 else row


# Layout.


def weights_of(shares: Sequence[float]) -> list[int]:
    """Whole numbers in the same proportions: plain ones if there are such, as an export shows."""
    for scale in (1, 10, 100, 1000):
        weights = [round(min(share * scale, 2**32)) for share in shares]
        exact = (math.isclose(w, share * scale) for w, share in zip(weights, shares, strict=True))
        if all(exact) and sum(weights) < 2**31:
            return weights
    largest = max(shares)
    return [max(1, round(share / largest * 2**31)) if share else 0 for share in shares]


def share_room(lengths: Sequence[int], shares: Sequence[float], room: int) -> list[int]:
    """What each child that stretches gets, given what it wants and its share."""
    c_shares, last = new("wk_share[]", len(lengths)), NULL
    for place, (length, weight) in enumerate(zip(lengths, weights_of(shares), strict=True)):
        c_shares[place] = last, weight, near(length)
        last = c_shares + place
    lib.wk_share_room(last, near(room))
    return [share.length for share in c_shares]


def wrapped(font: KernelFont, text: str, width: int) -> list[str]:
    """The lines that a text makes at a width."""
    rest, used, lines = utf8(text), new("size_t *"), []
    while rest:
        length = lib.wk_wrap_line(font.c, rest, len(rest), near(width), used)
        lines.append(rest[:length].decode(errors="surrogatepass"))
        rest = rest[used[0] :]
    return lines


# Menus and the taskbar, in screen space.


class MenuMeasures(NamedTuple):
    """A `wk_menu_measures`."""

    width: int
    height: int
    scroll_bar: int
    screen_width: int
    screen_height: int

    @property
    def c(self) -> Any:
        return new("wk_menu_measures *", tuple(map(near, self)))


class MenuMove(IntEnum):
    STAY = lib.WK_MENU_STAY
    CLOSE = lib.WK_MENU_CLOSE
    EXPAND = lib.WK_MENU_EXPAND
    PREVIOUS = lib.WK_MENU_PREVIOUS
    NEXT = lib.WK_MENU_NEXT


class Edge(IntEnum):
    BOTTOM = lib.WK_AT_BOTTOM
    TOP = lib.WK_AT_TOP
    LEFT = lib.WK_AT_LEFT
    RIGHT = lib.WK_AT_RIGHT


def place_menu(menu: MenuMeasures, x: int, below: int, above: int) -> Rect:
    return rect_from(lib.wk_place_menu(menu.c, near(x), near(below), near(above)))


def place_submenu(menu: MenuMeasures, beside: Rect, entry_top: int) -> Rect:
    return rect_from(lib.wk_place_submenu(menu.c, _near_rect(beside), near(entry_top)))


def place_launcher_menu(menu: MenuMeasures, taskbar: Rect, edge: Edge) -> Rect:
    return rect_from(lib.wk_place_launcher_menu(menu.c, _near_rect(taskbar), edge))


def menu_key(key: str, is_submenu: bool) -> MenuMove:
    return MenuMove(lib.wk_menu_key(KEY_NUMBERS.get(key, 0), is_submenu))


def place_taskbar(screen: Rect, edge: Edge, control_height: int) -> Rect:
    return rect_from(lib.wk_place_taskbar(screen.width, screen.height, edge, control_height))


def tasks_that_fit(area: Rect, edge: Edge) -> int:
    return int(lib.wk_tasks_that_fit(area, edge))


def place_task(area: Rect, edge: Edge, control_height: int, position: int, count: int) -> Rect:
    return rect_from(lib.wk_place_task(area, edge, control_height, position, count))


def cascade(launched: int) -> int:
    return int(lib.wk_cascade(launched))


def place_launched(window: Rect, corner: int, work_area: Rect) -> Rect:
    return rect_from(lib.wk_place_launched(_near_rect(window), corner, work_area))
