"""A terminal. Its cells, keys and drawing are the C's, in native/terminal."""

from collections.abc import Callable

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, coordinate, whole
from wsbe.kernel.pen import Pen
from wsbe.kernel.terminal import Cell, Cells, size_of
from wsbe.kernel.text import FontMeasures, Glyph, KernelFont, baked_font, composed
from wsbe.ui import cursors
from wsbe.ui.element import Element
from wsbe.ui.events import KeyDown, MouseDown, Wheel
from wsbe.ui.font import LATIN_1, Font
from wsbe.ui.painter import Painter

SPARE_GLYPHS = 1024
"""So many glyphs that have left the view are kept, however many a program has shown."""


class Terminal(Element):
    """Shows what a program writes for TERM=xterm-256color, and turns keys into its input.

    It asks for the room of `columns` by `rows` cells, and then has as many as fit the room that it
    gets. It calls `on_input(bytes)` for each key, and `on_resize(columns, rows)` for a new size.
    """

    focusable = True
    takes_tab = True
    stretch = 1

    def __init__(
        self,
        columns: int = 80,
        rows: int = 24,
        on_input: Callable[[bytes], object] | None = None,
        *,
        on_resize: Callable[[int, int], object] | None = None,
        scrollback: int = 1000,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        self._asked_cells = whole(columns), whole(rows)
        self._cells = Cells(*self._asked_cells, whole(scrollback))
        super().__init__(rect, name)
        self.on_input, self.on_resize, self.cursor = on_input, on_resize, cursors.TEXT
        self._glyphs: _Glyphs | None = None
        self.children_changed()

    @property
    def columns(self) -> int:
        """How many cells it has across."""
        self.catch_up()
        return int(self._cells.c.columns)

    @property
    def rows(self) -> int:
        """How many cells it has down."""
        self.catch_up()
        return int(self._cells.c.rows)

    @property
    def lines(self) -> list[str]:
        """The text of each row of the screen, less the blanks at its end."""
        return [composed(self._cells.text(y)) for y in range(self.rows)]

    @property
    def scrollback(self) -> list[str]:
        """The rows that have left the top of the screen, the oldest first."""
        self.catch_up()
        return [composed(self._cells.text(y)) for y in range(self._cells.first_row, 0)]

    @property
    def caret(self) -> tuple[int, int]:
        """The caret's column and row, from 0."""
        last, caret = self.columns - 1, self._cells.c.caret
        return min(caret.x, last), caret.y

    def cell(self, column: int, row: int) -> Cell:
        """The `text`, `ink`, `paper` and `style` at a place on the screen."""
        column, row = whole(column), whole(row)
        if not (0 <= column < self.columns and 0 <= row < self.rows):
            raise InputError(f"({column}, {row}): not in a terminal of {self.columns}x{self.rows}")
        return self._cells.cell(column, row)

    def write(self, data: bytes) -> int:
        r"""Take a program's output, which may be cut anywhere. A line ends with b"\r\n"."""
        if not isinstance(data, bytes | bytearray | memoryview):
            raise InputError(f"{self!r} takes bytes, not {type(data).__name__}: encode it first")
        with self._locked():
            self.catch_up()
            self._cells.write(data := bytes(data))
            self._show_changes()
        return len(data)

    def natural_size(self) -> tuple[int, int]:
        """Return the room for the columns and rows that it was made with."""
        return size_of(self._font(), *self._asked_cells)

    def place(self, rect: Rect) -> None:
        """Take a new place, and have the cells fitted to it."""
        if rect[2:] != self._rect[2:]:
            self.children_changed()
        super().place(rect)

    def theme_changed(self) -> None:
        """Have the cells fitted again, since the font may differ."""
        self.children_changed()

    def arrange(self) -> None:
        """Have as many cells as fit."""
        super().arrange()
        width, height = map(coordinate, self._rect[2:])
        if self.window and width and height and self._cells.fit(self._font(), width, height):
            self.invalidate()
            if self.on_resize:
                self.on_resize(self._cells.c.columns, self._cells.c.rows)

    def paint(self, painter: Painter) -> None:
        """Draw the rows in view, and the caret."""
        theme, state = self.theme, self._cells.c
        top = -state.scrolled_back
        text = "".join(map(self._cells.text, range(top, top + state.rows)))
        ink = theme.CONSOLE_TEXT if self.usable else theme.TEXT_MUTED
        pen, font = Pen(painter.picture, painter.clip), self._font(text)
        x, y = coordinate(painter.x), coordinate(painter.y)
        self._cells.draw(pen, x, y, font, ink, theme.CONSOLE, self.focused)
        painter.claim(self.bounds)

    def paint_focus(self, painter: Painter) -> None:
        """Draw no ring, because the caret shows the focus."""

    def on_mouse_down(self, event: MouseDown) -> None:
        """A press only gives it the focus."""

    def on_key_down(self, event: KeyDown) -> None:
        """Send the key to the shell. Shift with Page Up or Page Down scrolls instead."""
        if self.focused:  # Keys that nothing has the focus for go to whatever is hovered.
            self._send(self._cells.press(event.key, event.modifiers.value, event.text))

    def on_wheel(self, event: Wheel) -> None:
        """Scroll back; or, on the alternate screen, send arrow keys."""
        self._send(self._cells.turn_wheel(event.notches))

    def _send(self, data: bytes) -> None:
        self._show_changes()
        if data and self.on_input:
            self.on_input(data)

    def _show_changes(self) -> None:
        for area in self._cells.take_stale(self._font()):
            self.invalidate(area)

    def _font(self, text: str = "") -> KernelFont:
        """The theme's console font, with the glyphs of some text in it."""
        if not self._glyphs or self._glyphs.font is not self.theme.console_font:
            self._glyphs = _Glyphs(self.theme.console_font)
        return self._glyphs.baked_with(text)


class _Glyphs:
    """A font keeps each glyph that it has drawn, and a program may show a million, so the terminal
    keeps its own."""

    def __init__(self, font: Font) -> None:
        self.font = font
        self._glyphs: dict[str, Glyph] = {}
        self._bake(set(LATIN_1))

    def baked_with(self, text: str) -> KernelFont:
        if not text.isascii() and not self._glyphs.keys() >= (needed := set(text)):
            self._bake({*needed, *LATIN_1, *list(self._glyphs)[-SPARE_GLYPHS:]})
        return self._baked

    def _bake(self, characters: set[str]) -> None:
        font, old = self.font, self._glyphs
        self._glyphs = {each: old.get(each) or font.glyph(each) for each in characters}
        by_code = {ord(each): glyph for each, glyph in self._glyphs.items()}
        self._baked = baked_font(FontMeasures(font.height, font.ascent, font.cap_height), by_code)
