"""What a console holds: lines of text, and the rows that they wrap into."""

import re
from collections import deque

from wsbe.ui.font import composed

MAX_LINE = 4096
"""A longer line goes on as a new one."""
TAB = 8
_PIECE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x1f]|([^\x00-\x1f]{1,4096})")
"""A terminal's escape sequence, a control character, or some plain text."""
_UNFINISHED_ESCAPE = re.compile(r"\x1b(\[[0-?]{0,64}[ -/]{0,4})?\Z")
"""Output from a serial port comes in any pieces, so the rest may be in the next write."""


class Scrollback:
    """Keeps the latest `max_lines` finished lines, and the one that is being written."""

    def __init__(self, max_lines: int) -> None:
        self.lines: deque[str] = deque()
        self.rows: deque[str] = deque()
        self.open_line = ""
        self.columns = 80
        self.rows_forgotten = 0
        self._max_lines, self._column = max_lines, 0
        self._held_back = ""

    def write(self, text: str) -> None:
        text, self._held_back = self._held_back + text, ""
        if unfinished := _UNFINISHED_ESCAPE.search(text):
            text, self._held_back = text[: unfinished.start()], unfinished[0]
        for piece in _PIECE.finditer(composed(text)):
            match piece[0]:
                case "\n":
                    self._finish_line()
                case "\r":
                    self._column = 0
                case "\b":
                    self._column = max(0, self._column - 1)
                case "\t":
                    self._put(" " * (TAB - self._column % TAB))
                case plain if piece[1]:
                    self._put(plain)

    def set_columns(self, columns: int) -> None:
        if columns != self.columns:
            self.columns = columns
            self.rows = deque(row for line in self.lines for row in self.wrapped(line))

    def wrapped(self, line: str) -> list[str]:
        return [line[at : at + self.columns] for at in range(0, len(line) or 1, self.columns)]

    def _put(self, text: str) -> None:
        fitting, line = text[: MAX_LINE - self._column], self.open_line
        end = self._column + len(fitting)
        self.open_line, self._column = line[: self._column] + fitting + line[end:], end
        if fitting != text:
            self._finish_line()
            self._put(text[len(fitting) :])

    def _finish_line(self) -> None:
        self.lines.append(self.open_line)
        self.rows += self.wrapped(self.open_line)
        self.open_line, self._column = "", 0
        if len(self.lines) > self._max_lines:
            for _ in self.wrapped(self.lines.popleft()):
                self.rows.popleft()
                self.rows_forgotten += 1
