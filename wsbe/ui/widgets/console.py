"""A text console that scrolls, with a command line if it is given one."""

from collections.abc import Callable

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, real
from wsbe.kernel.editor import Editor
from wsbe.kernel.log import Log
from wsbe.kernel.text import composed
from wsbe.ui.events import KeyDown, MouseDown
from wsbe.ui.painter import Painter
from wsbe.ui.widgets.scrolling import Scrollable

PADDING = 4


class Console(Scrollable):
    """Shows what is written to it, so `print(..., file=console)` works. Long lines wrap.

    With `on_submit`, it shows `prompt`, lets the user edit a line, and calls `on_submit(line)` on
    Enter. Up and Down bring earlier lines back.
    """

    focusable = True

    def __init__(
        self,
        on_submit: Callable[[str], object] | None = None,
        *,
        prompt: str = "> ",
        max_lines: int = 10_000,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        if real(max_lines) < 1:
            raise InputError(f"a console of {max_lines} lines: it must keep at least one")
        super().__init__(rect, name)
        self.on_submit, self._prompt, self._max_lines = on_submit, prompt, max_lines
        self._editor = Editor()
        self._history: list[str] = []
        self._steps_back = 0
        self.clear()

    @property
    def text(self) -> str:
        """All that it still holds, without the line that the user is editing."""
        return self._log.text

    def write(self, text: str) -> int:
        """Add text. It follows line feeds, returns, tabs and backspaces, and skips colour codes."""
        if not isinstance(text, str):
            raise InputError(f"{self!r} takes a str, not {type(text).__name__}: decode it first")
        with self._locked():
            self._log.write(composed(text))
            self.extent_changed()
        return len(text)

    def flush(self) -> None:
        """Do nothing. `print` and `logging` expect a file to have this method."""

    def clear(self) -> None:
        """Forget all that was written."""
        self._log, self._follows_end = Log(real(self._max_lines)), True
        self.extent_changed()

    def line_height(self) -> int:
        """Return the height of the theme's console font."""
        return self.theme.console_font.height

    def extent(self, width: int) -> tuple[int, int]:
        """Lines wrap as if the bar were always there, so they do not jump when it comes."""
        room = self.width - self.theme.SCROLL_BAR - 2 * PADDING
        self._log.wrap(max(1, room // max(1, self.theme.console_font.width("M"))))
        rows = self._log.rows + len(self._last_rows())
        return 0, rows * self.line_height() + 2 * PADDING

    def scroll_to(self, x: float, y: float) -> None:
        """It follows new text only while its end is in view."""
        super().scroll_to(x, y)
        self._follows_end = y >= self.max_offset[1]

    def arrange(self) -> None:
        """Stay at the end, or on the same text while old lines are forgotten above it."""
        forgotten = self._log.take_rows_forgotten()
        kept = max(0, self._offset[1] - forgotten * self.line_height())
        self._offset = 0, self.extent(0)[1] if self._follows_end else kept
        super().arrange()

    def paint(self, painter: Painter) -> None:
        """Draw the rows in view, and the caret."""
        theme, view = self.theme, self.viewport
        font, step = theme.console_font, self.line_height()
        painter.fill(self.bounds, theme.CONSOLE)
        painter = painter.without_input().within(view)
        ink = theme.CONSOLE_TEXT if self.usable else theme.TEXT_MUTED
        rows, last_rows, top = self._log.rows, self._last_rows(), PADDING - self.offset[1]
        end = min(rows + len(last_rows), (view.height - top) // step + 1)
        for number in range(max(0, -top // step), end):
            row = self._log.row(number) if number < rows else last_rows[number - rows]
            painter.text(Rect(PADDING, top + number * step, font.width(row), step), row, ink, font)
        if self.on_submit and self.focused:
            start = len(self._log.open_line + self._prompt)
            selection, caret = self._editor.selection, self._editor.caret
            for position in {*range(selection.start, selection.stop), caret}:
                down, across = divmod(start + position, self._log.columns)
                left = PADDING + font.width(last_rows[down][:across])
                cell = Rect(left, top + (rows + down) * step, font.width("M"), step)
                painter.fill(cell, ink, 0.6 if position == caret else 0.3)

    def paint_focus(self, painter: Painter) -> None:
        """Draw no ring, because the caret shows the focus."""

    def on_mouse_down(self, event: MouseDown) -> None:
        """A press only gives it the focus."""

    def on_key_down(self, event: KeyDown) -> bool:
        """Scroll by Page Up and Page Down, and edit the command line."""
        assert self.dispatcher
        clipboard = self.dispatcher.clipboard
        if event.key in ("pageup", "pagedown"):
            page = max(self.line_height(), self.viewport.height - self.line_height())
            self.scroll_by(0, -page if event.key == "pageup" else page)
            return True
        if not self.on_submit:
            return False
        if event.key in ("enter", "kp_enter"):
            self._submit(self.on_submit)
        elif event.key in ("up", "down"):
            self._recall(self._steps_back + (1 if event.key == "up" else -1))
        elif not self._editor.press(event.key, event.modifiers.value, event.text, clipboard):
            return False
        self._follows_end = True
        self.extent_changed()
        return True

    def _last_rows(self) -> list[str]:
        """The unfinished line, with any command line and a space for the caret after it."""
        command = f"{self._prompt}{self._editor.text} " if self.on_submit else ""
        line, columns = self._log.open_line + command, self._log.columns
        return [line[at : at + columns] for at in range(0, len(line) or 1, columns)]

    def _submit(self, on_submit: Callable[[str], object]) -> None:
        line, self._editor, self._steps_back = self._editor.text, Editor(), 0
        if line:
            self._history.append(line)
        self.write(f"{self._prompt}{line}\n")
        on_submit(line)

    def _recall(self, steps_back: int) -> None:
        if 0 <= steps_back <= len(self._history):
            self._steps_back, self._editor = steps_back, Editor()
            self._editor.insert(self._history[-steps_back] if steps_back else "")
