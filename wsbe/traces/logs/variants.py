"""Finds the mouse's numbers in lines that differ a little from those of its table.

A task's name may come before the label, a word such as LEFT after the bytes, or a click may be
printed under a label of its own.
"""

import re
from collections.abc import Iterable

from wsbe.traces.logs.accounting import Verdict
from wsbe.traces.logs.joining import is_copy
from wsbe.traces.logs.tables import (
    Table,
    Texts,
    are_related,
    is_keyboard,
    is_separator,
    shape_of,
)
from wsbe.traces.logs.taking import taker


class Variants:
    """Says where in a line of another shape the columns of the mouse's table lie."""

    def __init__(self, verdict: Verdict, others: Iterable[Table]) -> None:
        self._verdict, self._table = verdict, verdict.table
        self._first, self._last = min(verdict.reading.columns), max(verdict.reading.columns)
        self.label = self._table.label(self._first)
        self._excluded = {min(other.shapes) for other in others if self._is_excluded(other)}

    def shift(self, texts: Texts) -> int | None:
        """How many columns further right the line has the numbers, if it has them at all."""
        return None if shape_of(texts) in self._excluded else self._find(texts)

    def _find(self, texts: Texts) -> int | None:
        if is_keyboard(texts):
            return None
        first, last, ours = self._first, self._last, self._table.texts
        inner = [text.strip() for text in ours[first + 1 : last + 1]]
        found = []
        for start in range(len(texts) - 1 - len(inner)):
            before, *between, after = (
                text.strip() for text in texts[start : start + len(inner) + 2]
            )
            if between != inner:
                continue
            has_label = bool(re.search("[a-z]", self.label)) and before.endswith(self.label)
            if self._verdict.reading.is_stream:
                is_ours = has_label and after == ours[last + 1].strip()
            else:
                goes_on = start + len(inner) + 2 < len(texts) and is_separator(after)
                is_same_list = goes_on == (len(self._table.list_from(last)) > 1)
                is_start = has_label or start == first
                is_ours = is_start and is_same_list and are_related(ours, texts)
            if is_ours:
                found.append((not has_label, start - first))
        return min(found)[1] if found else None

    def lined_up(self, cells: list[str], shift: int) -> list[str]:
        """The line's numbers, each in the column that the table has it in."""
        used = cells[self._first + shift : self._last + shift + 1]
        return [""] * self._first + used + [""] * (self._table.width - self._last - 1)

    def _is_excluded(self, other: Table) -> bool:
        """A table that was not needed to complete a stream, or that only repeats packets."""
        shift = self._find(other.texts)
        if shift is None:
            return False
        if self._verdict.reading.is_stream:
            return len(other.rows) >= 3
        take = taker(self._table, self._verdict.reading)
        try:
            theirs = {row.line: take(self.lined_up(row.cells, shift)) for row in other.full_rows}
        except ValueError:
            return False
        if is_copy(self._verdict.taken, list(theirs.values())):
            return True
        lines = (row.line for row in self._table.full_rows)
        ours = dict(zip(lines, self._verdict.taken, strict=True))
        # The line that the last one repeats may lie beyond the survey.
        repeats = all(
            theirs[line] in [ours.get(line + step) for step in (-2, -1, 1, 2)]
            for line in list(theirs)[:-1] or theirs
        )
        has_label = other.texts[self._first + shift].strip().endswith(self.label)
        has_remark = shape_of(other.texts)[-1] != shape_of(self._table.texts)[-1]
        repeats_all = len(theirs) >= 0.9 * len(ours) and len(set(ours.values())) > 1
        return repeats and (repeats_all or not has_label or has_remark)
