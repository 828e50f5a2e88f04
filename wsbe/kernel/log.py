"""What a console holds: native/terminal/term_log.c."""

from typing import Any

from wsbe.kernel.binding import bytes_at, lib, new, view_of

_MOST = 2**31 - 2


class Log:
    """A `wk_log` that owns its memory: the latest `max_lines` lines, and the one being written."""

    def __init__(self, max_lines: float) -> None:
        self.max_lines = int(min(max_lines, _MOST))
        self._c = new("wk_log *", {"max_lines": self.max_lines})
        self._length = new("size_t *")
        lib.wk_log_clear(self._c)
        self._make_room()

    @property
    def text(self) -> str:
        return _decoded(self._c.text + self._c.first, self._c.end - self._c.first)

    @property
    def open_line(self) -> str:
        return _decoded(self._c.text + self._c.open, self._c.end - self._c.open)

    @property
    def columns(self) -> int:
        return int(self._c.columns)

    @property
    def rows(self) -> int:
        """How many the finished lines wrap into."""
        return int(self._c.rows)

    def row(self, number: int) -> str:
        start = lib.wk_log_row(self._c, number, self._length)
        return _decoded(start, self._length[0])

    def wrap(self, columns: int) -> None:
        lib.wk_log_wrap(self._c, min(columns, _MOST))

    def take_rows_forgotten(self) -> int:
        forgotten, self._c.rows_forgotten = self._c.rows_forgotten, 0
        return int(forgotten)

    def write(self, text: str) -> None:
        codes, done = view_of(text.encode("utf-32-le", "surrogatepass"), "uint32_t[]"), 0
        while True:
            done += lib.wk_log_write(self._c, codes + done, len(text) - done)
            if done == len(text):
                return
            self._make_room()

    def _make_room(self) -> None:
        memory = new("uint32_t[]", lib.wk_log_wanted(self._c))
        lib.wk_log_move(self._c, memory, len(memory))
        self._memory = memory


def _decoded(codes: Any, count: int) -> str:
    return bytes_at(codes, 4 * count).decode("utf-32-le", "surrogatepass")
