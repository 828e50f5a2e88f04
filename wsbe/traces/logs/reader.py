"""Reads a whole log by the reading that was chosen from its start.

Most lines have just the shape of the chosen table. Some differ a little: a task's name may come
before the label, a word such as LEFT after the bytes, or a click may have a label of its own.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from wsbe.traces.formats import conversation, likeness
from wsbe.traces.formats.chunk import Entry, Header
from wsbe.traces.formats.reports import encoded
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import split_log_time
from wsbe.traces.logs.choice import Choice
from wsbe.traces.logs.joining import is_copy
from wsbe.traces.logs.readings import DY_IS_DOWN, Parsed, row_parser, status_column
from wsbe.traces.logs.scoring import Candidate
from wsbe.traces.logs.suggestion import (
    advice_on_buttons,
    missed_buttons,
    option,
    pattern_for,
    similar_tables,
    with_dy_up,
)
from wsbe.traces.logs.tables import (
    Row,
    Table,
    Texts,
    are_related,
    is_keyboard,
    is_separator,
    padded_width,
    shape_of,
    split,
)

MOST_SHOWN = 8
"""A longer list of bytes makes no pattern worth showing."""
MOST_CHECKED = 10_000
"""The most kinds of other line that are searched for clicks."""


def read(source: Source, lines: Iterable[Line], choice: Choice) -> tuple[Header, Iterator[Entry]]:
    table, reading = choice.candidates[0].table, choice.candidates[0].reading
    if status_column(table, reading) is not None:
        source.note(0, "the bytes whose status lacks bit 5 are the keyboard's, and are not played")
    elif len(table.shapes) == 1 and len(reading.columns) <= MOST_SHOWN:
        source.conventions.append(f"as with {option(pattern_for(table, reading))}")
    for convention in reading.conventions:
        if convention == DY_IS_DOWN and any(field.name == "b2" for field in reading.fields):
            convention = "y counts up, as the sign bits say"
        source.conventions.append(convention)
    if reading.is_motion:
        alike = similar_tables(table, choice.others)
        other = option(pattern_for(table, with_dy_up(reading), alike))
        source.note(0, f"taking dy to count down; if it counts up, as on the wire, give {other}")
    parsed = _Reader(source, choice).parsed(lines)
    if reading.is_motion:
        return Header(), encoded(source, parsed)
    entries = (Entry(line, data, time) for line, time, data in parsed)
    return Header(), conversation.after_handshake(source, entries)


def _matcher(texts: Texts, last_width: int) -> Callable[[str], re.Match[str] | None]:
    """Make a function that finds the numbers between just these texts, faster than `split`."""
    number = r"([-+]?(?:0x)?[0-9a-f]++(?:\.\d++)?+|true|false)"
    literals = [r"\s*+".join(map(re.escape, ["", *text.split(), ""])) for text in texts]
    literals[1:-1] = [r"\s++" if text == r"\s*+" else text for text in literals[1:-1]]
    # A line whose last number is cut short is left to the slow way.
    literals[-2] += rf"(?=\w{{{last_width}}})"
    return re.compile(number.join(literals) + r"(?<=\n)").fullmatch


class _Ambiguous(ValueError):
    """Two readings that agreed on all earlier lines differ on this one."""


class _Reader:
    def __init__(self, source: Source, choice: Choice) -> None:
        self._source, self._best = source, choice.candidates[0]
        self._table = self._best.table
        self._readings = [(c.reading, row_parser(c.table, c.reading)) for c in choice.candidates]
        self._similar = _SimilarLines(self._best, choice.others)
        self._shift = lru_cache(1024)(self._similar.shift)
        is_run_of_bytes = self._best.reading.fields[0].name == "bytes"
        self._last_width = 0 if is_run_of_bytes else padded_width(self._table.rows)
        self._is_usual = _matcher(self._table.texts, self._last_width)
        self._checked: set[Texts] = set()

    def parsed(self, lines: Iterable[Line]) -> Iterator[tuple[int, int | None, Any]]:
        """Yield the number, the time, and the bytes or report of each of the mouse's lines."""
        source, latest = self._source, 0
        for number, text in lines:
            time, rest = split_log_time(text)
            try:
                if latest and number != latest and (usual := self._is_usual(rest.lower())):
                    parsed: Parsed | None = self._parse(usual.groups())
                else:
                    parsed = self._parse_other(number, rest, latest)
            except ValueError as error:
                raise source.error(number, f"{text.strip()[:80]!r}: {error}") from None
            if parsed is not None:
                if not latest:
                    source.example = number, text
                latest = number
                yield number, time, parsed

    def _parse(self, cells: Sequence[str]) -> Parsed:
        """Parse a row by all readings that have agreed so far, until a line tells them apart."""
        if len(self._readings) == 1:
            return self._readings[0][1](cells)
        results, failure = [], ValueError()
        for reading, parse_row in self._readings:
            try:
                results.append((parse_row(cells), reading, parse_row))
            except ValueError as error:
                failure = error
        if not results:
            raise failure
        typical = [r for r in results if isinstance(r[0], bytes) and likeness.is_typical(r[0])]
        results = typical or results
        if different := [r for r in results if r[0] != results[0][0]]:
            patterns = (option(pattern_for(self._table, r[1])) for r in (results[0], different[0]))
            raise _Ambiguous(f"it can be read in two ways. Give {' or else '.join(patterns)}")
        self._readings = [(reading, parse_row) for _, reading, parse_row in results]
        return results[0][0]

    def _parse_other(self, number: int, text: str, latest: int) -> Parsed | None:
        """Parse any line, which may be cut or have another shape than the table's."""
        texts, cells = split(text)
        if self._best.reading.is_motion and number > self._table.rows[-1].line:
            self._refuse_button_words(Row(number, texts, cells))
        if not cells:
            if text.strip() == "*" and latest == number - 1 > 0 and not self._similar.label:
                raise ValueError("without offsets '*' has no length: dump with -v")
            return None
        if number == latest:  # A very long line comes in pieces.
            return self._parse([""] * self._readings[0][0].columns[0] + cells)
        if shape_of(texts) in self._table.shapes:
            if number < self._table.rows[0].line:
                return None  # The sample has found it to be a boot message.
            if not text.endswith("\n"):
                return self._parse_cut(texts, cells)
            if len(cells[-1]) < self._last_width and len(cells) <= self._table.width:
                self._source.note(number, "its last number is cut short, and is not read")
                return self._parse_if_possible(cells[:-1])
            return self._parse(cells)
        if (shift := self._shift(texts)) is not None:
            try:
                parsed = self._parse(self._similar.lined_up(cells, shift))
                is_garbage = isinstance(parsed, bytes) and not likeness.is_packet(parsed)
                if self._best.reading.is_stream or not is_garbage:
                    return parsed
            except _Ambiguous:
                raise
            except ValueError:
                pass  # The line only looks like the mouse's.
        if is_keyboard(texts) and latest:
            self._source.note(number, "lines like this one seem to be keys, which are not played")
        elif latest and shift is None and self._is_damaged(texts, cells):
            self._source.note(number, "it starts as the mouse's lines do, but is not read")
        return None

    def _refuse_button_words(self, row: Row) -> None:
        """Raise ValueError for a click that the reading would miss, which came after the sample."""
        if row.texts not in self._checked and len(self._checked) < MOST_CHECKED:
            self._checked.add(row.texts)
            missed = missed_buttons(self._best, [Table([row])])
            if missed and not is_keyboard(row.texts):
                raise ValueError(advice_on_buttons(self._best, missed))

    def _is_damaged(self, texts: Texts, cells: list[str]) -> bool:
        has_label = bool(texts[0]) and texts[0] == self._table.texts[0] and texts[-1][-1:] == "\n"
        return has_label and len(cells) > 1 and cells[0] in self._table.columns[0]

    def _parse_cut(self, texts: Texts, cells: list[str]) -> Parsed | None:
        """Parse the last line of a log, which may end between the digits of a number."""
        widths = {len(row.cells[-1]) for row in self._table.rows[:-1]}
        is_cut = not texts[-1] and len(widths) == 1 and len(cells[-1]) < min(widths)
        if is_cut and self._readings[0][0].fields[0].name != "bytes":
            cells = cells[:-1]
        return self._parse_if_possible(cells)

    def _parse_if_possible(self, cells: list[str]) -> Parsed | None:
        try:
            return self._parse(cells)
        except ValueError:
            return None


class _SimilarLines:
    """Finds the columns of the mouse's table in a line of another shape."""

    def __init__(self, candidate: Candidate, others: Iterable[Table]) -> None:
        self._candidate, self._table = candidate, candidate.table
        self._first, self._last = min(candidate.reading.columns), max(candidate.reading.columns)
        self.label = self._table.label(self._first)
        self._excluded = {min(other.shapes) for other in others if self._is_excluded(other)}

    def shift(self, texts: Texts) -> int | None:
        """Return how many columns further right a line has the numbers, if it has them."""
        return None if shape_of(texts) in self._excluded else self._find(texts)

    def _find(self, texts: Texts) -> int | None:
        if is_keyboard(texts):
            return None
        first, last, ours = self._first, self._last, self._table.texts
        inner = [text.strip() for text in ours[first + 1 : last + 1]]
        found = []
        for start in range(len(texts) - 1 - len(inner)):
            before, *between, after = map(str.strip, texts[start : start + len(inner) + 2])
            if between != inner:
                continue
            has_label = bool(re.search("[a-z]", self.label)) and before.endswith(self.label)
            if self._candidate.reading.is_stream:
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
        """Return a line's numbers, each in the column that the table has it in."""
        used = cells[self._first + shift : self._last + shift + 1]
        return [""] * self._first + used + [""] * (self._table.width - self._last - 1)

    def _is_excluded(self, other: Table) -> bool:
        """Say whether a table was not needed to complete a stream, or only repeats packets."""
        shift = self._find(other.texts)
        if shift is None:
            return False
        if self._candidate.reading.is_stream:
            return len(other.rows) >= 3
        parse_row = row_parser(self._table, self._candidate.reading)
        try:
            theirs = {
                row.line: parse_row(self.lined_up(row.cells, shift)) for row in other.full_rows
            }
        except ValueError:
            return False
        if is_copy(self._candidate.parsed, list(theirs.values())):
            return True
        lines = (row.line for row in self._table.full_rows)
        ours = dict(zip(lines, self._candidate.parsed, strict=True))
        # The line that the last one repeats may lie beyond the sample.
        repeats = all(
            theirs[line] in [ours.get(line + step) for step in (-2, -1, 1, 2)]
            for line in list(theirs)[:-1] or theirs
        )
        has_label = other.texts[self._first + shift].strip().endswith(self.label)
        has_remark = shape_of(other.texts)[-1] != shape_of(self._table.texts)[-1]
        repeats_all = len(theirs) >= 0.9 * len(ours) and len(set(ours.values())) > 1
        return repeats and (repeats_all or not has_label or has_remark)
