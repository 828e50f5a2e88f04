"""The terminal's cells, keys and drawing: native/terminal."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.kernel.binding import address_of, bytes_at, lib, new, rect_from
from wsbe.kernel.keyboard import KEY_NUMBERS, us_keymap
from wsbe.kernel.pen import Pen
from wsbe.kernel.text import KernelFont

_STYLES = {
    name: getattr(lib, f"WK_{name.upper()}")
    for name in ("bold", "faint", "italic", "underlined", "reversed", "concealed", "struck")
}


class Cell(NamedTuple):
    """What a terminal holds at one place."""

    text: str
    """Empty in the right half of a wide character."""
    ink: int | str | None
    """None for the usual colour, a number in the palette of 256, or "#rrggbb"."""
    paper: int | str | None
    style: frozenset[str]
    """Any of bold, faint, italic, underlined, reversed, concealed and struck."""


class Cells:
    """A `wk_term` that owns its memory. Rows of the scrollback have negative numbers."""

    def __init__(self, columns: int, rows: int, history: int) -> None:
        self.c = new("wk_term *")
        self._memory = _memory_for(columns, rows, history)
        lib.wk_term_init(
            self.c, address_of(self._memory), self._memory.size, columns, rows, history
        )
        self._text = new("char[]", lib.WK_TERM_CELL_BYTES * lib.WK_TERM_MAX_SIDE)

    def write(self, data: bytes) -> None:
        lib.wk_term_write(self.c, data, len(data))

    def fit(self, font: KernelFont, width: int, height: int) -> bool:
        """Have as many cells as fit in so many pixels. Returns whether that is a change."""
        size = lib.wk_term_columns_in(font.c, width), lib.wk_term_rows_in(font.c, height)
        if size == (self.c.columns, self.c.rows):
            return False
        memory = _memory_for(*size, self.c.history)
        lib.wk_term_resize(self.c, address_of(memory), memory.size, *size)
        self._memory = memory
        return True

    @property
    def first_row(self) -> int:
        return int(lib.wk_term_first_row(self.c))

    def text(self, y: int) -> str:
        return bytes_at(self._text, lib.wk_term_text(self.c, y, self._text)).decode()

    def cell(self, x: int, y: int) -> Cell:
        return _cell(lib.wk_term_cell(self.c, x, y))

    @property
    def brush(self) -> Cell:
        """The colours and style of what is written next."""
        return _cell(self.c.caret.brush)

    def press(self, key: str, modifiers: int, text: str) -> bytes:
        """What a key sends to the shell."""
        arguments = us_keymap(), KEY_NUMBERS[key], modifiers, text.encode()
        return bytes_at(self._text, lib.wk_term_key(self.c, *arguments, self._text))

    def turn_wheel(self, notches: int) -> bytes:
        """What the wheel sends to the shell."""
        return bytes_at(self._text, lib.wk_term_wheel(self.c, notches, self._text))

    def take_stale(self, font: KernelFont) -> Iterator[Rect]:
        area = new("wk_rect *")
        while lib.wk_term_take_stale(self.c, font.c, area):
            yield rect_from(area)

    def draw(self, pen: Pen, x: int, y: int, font: KernelFont, *look: Any) -> None:
        """`look` is the rest of a `wk_term_look`."""
        lib.wk_term_draw(self.c, new("wk_term_look *", (font.c, *look)), pen.c, x, y)


def size_of(font: KernelFont, columns: int, rows: int) -> tuple[int, int]:
    """The pixels that so many cells take."""
    return lib.wk_term_width(font.c, columns), lib.wk_term_height(font.c, rows)


def _memory_for(columns: int, rows: int, history: int) -> Any:
    """Memory for the cells. It is left unwritten, so unused scrollback costs nothing."""
    side, most = lib.WK_TERM_MAX_SIDE, lib.WK_TERM_MAX_HISTORY
    if not (2 <= columns <= side and 1 <= rows <= side):
        raise InputError(f"a terminal of {columns}x{rows}: must be from 2x1 to {side}x{side} cells")
    if not 0 <= history <= most:
        raise InputError(f"a scrollback of {history} rows: must be from 0 to {most:,}")
    return np.empty(lib.wk_term_bytes(columns, rows, history), np.uint8)


def _cell(cell: Any) -> Cell:
    text = "".join(chr(code) for code in (cell.code, cell.mark) if code)
    style = frozenset(name for name, bit in _STYLES.items() if cell.style & bit)
    return Cell(text, _color(cell.ink), _color(cell.paper), style)


def _color(value: int) -> int | str | None:
    if value >> 24:
        return f"#{value & 0xFFFFFF:06x}"
    return value - int(lib.WK_PALETTE) if value else None
