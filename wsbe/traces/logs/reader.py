"""Reads a log in the way that its survey chose."""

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
from wsbe.traces.logs.readings import DY_IS_DOWN
from wsbe.traces.logs.suggestion import option, pattern_for
from wsbe.traces.logs.tables import Texts, is_keyboard, shape_of, split
from wsbe.traces.logs.taking import Taken, status_column, taker
from wsbe.traces.logs.variants import Variants

MOST_SHOWN = 8
"""A longer list of bytes makes no pattern worth showing."""


def read(source: Source, lines: Iterable[Line], choice: Choice) -> tuple[Header, Iterator[Entry]]:
    table, reading = choice.verdicts[0].table, choice.verdicts[0].reading
    if status_column(table, reading) is not None:
        source.note(0, "the bytes whose status lacks bit 5 are the keyboard's, and are not played")
    elif len(table.shapes) == 1 and len(reading.columns) <= MOST_SHOWN:
        source.conventions.append(f"as with {option(pattern_for(table, reading))}")
    for convention in reading.conventions:
        if convention == DY_IS_DOWN and any(field.name == "b2" for field in reading.fields):
            convention = "y counts up, as the sign bits say"
        source.conventions.append(convention)
    taken = _Reader(source, choice).taken(lines)
    if reading.is_motion:
        return Header(), encoded(source, taken)
    entries = (Entry(line, data, time) for line, time, data in taken)
    return Header(), conversation.after_handshake(source, entries)


def _matcher(texts: Texts) -> Callable[[str], re.Match[str] | None]:
    """Finds the numbers of a whole line with just these texts, three times as fast as `split`."""
    number = r"([-+]?(?:0x)?[0-9a-f]++(?:\.\d++)?+|true|false)"
    literals = [r"\s*+".join(map(re.escape, ["", *text.split(), ""])) for text in texts]
    literals[1:-1] = [r"\s++" if text == r"\s*+" else text for text in literals[1:-1]]
    return re.compile(number.join(literals) + r"(?<=\n)").fullmatch


class _Ambiguous(ValueError):
    """Two readings that agreed on all earlier lines differ on this one."""


class _Reader:
    def __init__(self, source: Source, choice: Choice) -> None:
        self._source, self._table = source, choice.verdicts[0].table
        self._readings = [(v.reading, taker(v.table, v.reading)) for v in choice.verdicts]
        self._is_stream = choice.verdicts[0].reading.is_stream
        self._variants = Variants(choice.verdicts[0], choice.others)
        self._shift = lru_cache(1024)(self._variants.shift)
        self._is_usual = _matcher(self._table.texts)

    def taken(self, lines: Iterable[Line]) -> Iterator[tuple[int, int | None, Any]]:
        """Each of the mouse's lines: its number, its time, and its bytes or report."""
        source, latest = self._source, 0
        for number, text in lines:
            time, rest = split_log_time(text)
            try:
                if latest and number != latest and (usual := self._is_usual(rest.lower())):
                    taken: Taken | None = self._take(usual.groups())
                else:
                    taken = self._take_other(number, rest, latest)
            except ValueError as error:
                raise source.error(number, f"{text.strip()[:80]!r}: {error}") from None
            if taken is not None:
                if not latest:
                    source.example = number, text
                latest = number
                yield number, time, taken

    def _take(self, cells: Sequence[str]) -> Taken:
        """Readings that have agreed so far are all followed, until a line tells them apart."""
        if len(self._readings) == 1:
            return self._readings[0][1](cells)
        results, failure = [], ValueError()
        for reading, take in self._readings:
            try:
                results.append((take(cells), reading, take))
            except ValueError as error:
                failure = error
        if not results:
            raise failure
        sound = [r for r in results if isinstance(r[0], bytes) and likeness.is_gentle(r[0])]
        results = sound or results
        if rivals := [r for r in results if r[0] != results[0][0]]:
            patterns = (option(pattern_for(self._table, r[1])) for r in (results[0], rivals[0]))
            raise _Ambiguous(f"it can be read in two ways. Give {' or else '.join(patterns)}")
        self._readings = [(reading, take) for _, reading, take in results]
        return results[0][0]

    def _take_other(self, number: int, text: str, latest: int) -> Taken | None:
        """From any line, which may be cut, or have another shape than the table's."""
        texts, cells = split(text)
        if not cells:
            if text.strip() == "*" and latest == number - 1 > 0 and not self._variants.label:
                raise ValueError("without offsets '*' has no length: dump with -v")
            return None
        if number == latest:  # It is a further piece of a very long line.
            return self._take([""] * self._readings[0][0].columns[0] + cells)
        if shape_of(texts) in self._table.shapes:
            if number < self._table.rows[0].line:
                return None  # The survey has found it to be a boot message.
            return self._take(cells) if text.endswith("\n") else self._take_cut(texts, cells)
        if (shift := self._shift(texts)) is not None:
            try:
                taken = self._take(self._variants.lined_up(cells, shift))
                if self._is_stream or not isinstance(taken, bytes) or likeness.is_packet(taken):
                    return taken
            except _Ambiguous:
                raise
            except ValueError:
                pass  # The line only looks like the mouse's.
        if is_keyboard(texts) and latest:
            self._source.note(number, "lines like this one seem to be keys, which are not played")
        elif latest and shift is None and self._is_damaged(texts, cells):
            self._source.note(number, "it starts as the mouse's lines do, but is not read")
        return None

    def _is_damaged(self, texts: Texts, cells: list[str]) -> bool:
        has_label = bool(texts[0]) and texts[0] == self._table.texts[0] and texts[-1][-1:] == "\n"
        return has_label and len(cells) > 1 and cells[0] in self._table.columns[0]

    def _take_cut(self, texts: Texts, cells: list[str]) -> Taken | None:
        """The last line of a log may end between the digits of a number."""
        widths = {len(row.cells[-1]) for row in self._table.rows[:-1]}
        is_cut = not texts[-1] and len(widths) == 1 and len(cells[-1]) < min(widths)
        if is_cut and self._readings[0][0].fields[0].name != "bytes":
            cells = cells[:-1]
        try:
            return self._take(cells)
        except ValueError:
            return None
