"""Sorts the start of a log into tables, until they show how to read it."""

import re
from collections.abc import Sequence

from wsbe.traces.formats.source import LONGEST_LINE, Line, Source
from wsbe.traces.formats.times import split_log_time
from wsbe.traces.logs.choice import Choice, Refusal, choose
from wsbe.traces.logs.suggestion import option, pattern_for
from wsbe.traces.logs.tables import (
    CLICK,
    Row,
    Table,
    Texts,
    is_keyboard,
    padded_width,
    shape_of,
    split,
)

ENOUGH_NUMBERS, ENOUGH_NUMBERS_LIVE = 1200, 12
"""The first try at choosing comes when one table has this many numbers."""
FULL = 2 * ENOUGH_NUMBERS
"""A table that has this many numbers, and has not been chosen, keeps no more rows."""
MOST_LINES_HELD, MOST_TEXT_HELD = 50_000, 4 << 20
FEW_ROWS = 10
"""A page of prose or code may have this many lines of one shape that pass for packets."""
LINES_FOR_PROSE = 500
"""The lines at the start that tell prose or code from a log."""

_PROSE_OR_CODE = re.compile(
    r"""^\#+[ ] | ^\| | `  # Markdown
      | [;{}]$ | \w\(.*[),:]$ | ^[\w.]+[ ]=[ ]\D | ^(?:import|from|def|return|\#\w+|/?\*+|//)\s
      | (?:\b[a-z']++[,.]?[ ]){8}  # A sentence
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LONG_NUMBER = re.compile(r"(?!(?:0x)?ffff|(?:0b)?[01]+$)\w{5}")


class LogSample:
    """The start of a log. Add lines until it `is_complete` or the log ends, then `choose`."""

    def __init__(self, source: Source, only_hex: bool) -> None:
        self.held: list[Line] = []
        """The lines that the reader needs: those of the tables, up to the size FULL."""
        self.is_complete = False
        self._source, self._only_hex = source, only_hex
        self._rows: dict[Texts, list[Row]] = {}
        self._sizes: dict[Texts, int] = {}
        self._line_count = self._text_held = 0
        self._prose_lines: set[int] = set()
        self._latest = Row(0, ("",), [])

    @property
    def most_rows(self) -> int:
        return max(map(len, self._rows.values()), default=0)

    def add(self, line: Line) -> None:
        number, text = line
        self._line_count += bool(text.strip())
        if number <= LINES_FOR_PROSE and _PROSE_OR_CODE.search(text):
            self._prose_lines.add(number)
        texts, cells = split(split_log_time(text)[1])
        if not cells and not CLICK.search(texts[0]):
            self.held += [line] if text.strip() == "*" else []
            return
        if number == self._latest.line:  # A very long line comes in pieces.
            texts = (self._latest.texts[0], *texts[1:])
        self._latest, shape = Row(number, texts, cells), shape_of(texts)
        before = self._sizes.get(shape, 0)
        if before >= FULL:
            return
        self.held.append(line)
        self._text_held += len(text)
        if before and not text.endswith("\n") and len(text) < LONGEST_LINE / 2:
            return  # The last line may be cut short, so it is no evidence.
        self._rows.setdefault(shape, []).append(self._latest)
        # The other numbers on a line add little, unless it is a long list of bytes.
        size = self._sizes[shape] = before + min(len(cells) or 1, 4) + len(cells) // 8
        is_due = size // ENOUGH_NUMBERS > before // ENOUGH_NUMBERS
        if self._source.live and size >= ENOUGH_NUMBERS_LIVE:
            is_due |= size < 4 * ENOUGH_NUMBERS_LIVE or size.bit_length() > before.bit_length()
        if len(self.held) >= MOST_LINES_HELD or self._text_held >= MOST_TEXT_HELD:
            self.is_complete = True
        elif is_due:
            self.is_complete = self._can_choose(shape)

    def choose(self) -> Choice | None:
        """Return None if no table is a mouse's. Raise InputError if the user must choose."""
        try:
            choice = self._choose()
            if choice and not self.is_complete:
                best = choice.candidates[0]
                if any(self._sizes[shape] >= FULL for shape in best.table.shapes):
                    pattern = option(pattern_for(best.table, best.reading))
                    raise Refusal(best.table, f"other lines outnumber these. Give {pattern}")
        except Refusal as refusal:
            line = refusal.table.full_rows[0].line
            text = dict(self.held)[line].strip()[:80]
            raise self._source.error(line, f"{text!r}: {refusal}") from None
        return choice

    def _choose(self) -> Choice | None:
        kept = (rows for shape, rows in self._rows.items() if not is_keyboard(shape))
        tables = [Table(_without_cut_row(_without_boot_messages(rows))) for rows in kept]
        try:
            choice = choose(tables, self._line_count, self._only_hex)
        except Refusal as refusal:
            if self._is_in_prose(refusal.table.rows):
                return None
            raise
        return None if choice and self._is_in_prose(choice.candidates[0].table.rows) else choice

    def _is_in_prose(self, rows: Sequence[Row]) -> bool:
        """Say whether these are a few lines of a page, on which a fifth is prose or code."""
        if self._only_hex or len(rows) >= FEW_ROWS or 2 * len(rows) >= self._line_count:
            return False
        own = sum(row.line in self._prose_lines for row in rows)
        others = min(self._line_count - len(rows), LINES_FOR_PROSE)
        return 5 * (len(self._prose_lines) - own) > max(others, 10)

    def _can_choose(self, shape: Texts) -> bool:
        """Say whether more lines would change nothing, now that this shape's table has grown."""
        is_full = self._sizes[shape] >= FULL
        try:
            choice = self._choose()
        except Refusal as refusal:
            return is_full and shape in refusal.table.shapes
        if choice is None:
            return False
        best = choice.candidates[0]
        is_enough = best.packets > (2 if self._source.live else 50)
        return is_enough or (is_full and shape in best.table.shapes)


def _without_cut_row(rows: list[Row]) -> list[Row]:
    """Leave out a last row that ends in mid-number, as a pasted one may before its line feed."""
    is_cut = len(rows) > 2 and rows[-1].cells and len(rows[-1].cells[-1]) < padded_width(rows[:-1])
    return rows[:-1] if is_cut else rows


def _without_boot_messages(rows: list[Row]) -> list[Row]:
    """Leave out first rows that have the shape of the others, but much longer numbers."""

    def long_cells(row: Row) -> set[int]:
        return {column for column, cell in enumerate(row.cells[:8]) if _LONG_NUMBER.match(cell)}

    usual = set().union(*map(long_cells, rows[3:50]))
    unusual = [at for at, row in enumerate(rows[:3]) if long_cells(row) - usual]
    return rows[unusual[-1] + 1 :] if unusual and len(rows) > 8 else rows
