"""Sorts the start of a log into tables, and chooses the mouse's table and its reading."""

import re
from dataclasses import dataclass
from itertools import chain

from fakeos.errors import InputError
from fakeos.formats.logs.accounting import Verdict, best_readings, only_first_bytes
from fakeos.formats.logs.fields import Field
from fakeos.formats.logs.joining import is_one_mouse, joined
from fakeos.formats.logs.motions import USB
from fakeos.formats.logs.pattern import describing
from fakeos.formats.logs.readings import Reading, meaning, values
from fakeos.formats.logs.tables import Row, Table, Texts, is_keyboard, shape_of, split
from fakeos.formats.logs.variants import are_related, buttons_elsewhere
from fakeos.formats.source import LONGEST_LINE, Line, Source
from fakeos.formats.times import split_log_time

ENOUGH_NUMBERS = 1200
ENOUGH_NUMBERS_LIVE = 12
MOST_LINES_HELD = 50_000
MOST_TABLES = 12
"""Only the largest tables are read in every way."""

_CLOCK = re.compile(r"^[012]\d:[0-5]\d:[0-5]\d$")


@dataclass(frozen=True)
class Choice:
    verdicts: list[Verdict]
    """The readings of one table that remain. They agree on every line so far."""
    others: list[Table]


class Survey:
    """Give it lines until `is_complete`, or there are no more. Then `choose`."""

    def __init__(self, source: Source, only_hex: bool) -> None:
        self.held: list[Line] = []
        """The lines that have numbers, but for the later ones of tables that hold no packets."""
        self.is_complete = False
        self._source, self._only_hex = source, only_hex
        self._rows: dict[Texts, list[Row]] = {}
        self._sizes: dict[Texts, int] = {}
        self._line_count = 0
        self._latest = Row(0, ("",), [])

    @property
    def most_rows(self) -> int:
        return max(map(len, self._rows.values()), default=0)

    def add(self, line: Line) -> None:
        number, text = line
        self._line_count += bool(text.strip())
        texts, cells = split(split_log_time(text)[1])
        if not cells:
            self.held += [line] if text.strip() == "*" else []
            return
        if number == self._latest.line:  # It is a further piece of a very long line.
            texts = (self._latest.texts[0], *texts[1:])
        self._latest, shape = Row(number, texts, cells), shape_of(texts)
        before = self._sizes.get(shape, 0)
        if before >= 2 * ENOUGH_NUMBERS:
            return
        self.held.append(line)
        if before and not text.endswith("\n") and len(text) < LONGEST_LINE / 2:
            return  # The last line may be cut short, so it is no evidence.
        self._rows.setdefault(shape, []).append(self._latest)
        size = self._sizes[shape] = before + min(len(cells), 4) + len(cells) // 8
        is_due = size // ENOUGH_NUMBERS > before // ENOUGH_NUMBERS
        if self._source.live and size >= ENOUGH_NUMBERS_LIVE:
            is_due |= size < 4 * ENOUGH_NUMBERS_LIVE or size.bit_length() > before.bit_length()
        if len(self.held) >= MOST_LINES_HELD:
            self.is_complete = True
        elif is_due:
            self.is_complete = self._can_choose(size)

    def choose(self) -> Choice | None:
        """None if no table has to do with a mouse. Raises InputError if the user must choose."""
        tables = self._tables()
        ranked = self._ranked(tables)
        if not ranked:
            plain = self._as_plain_bytes(tables)
            if not plain and tables and tables[0].names_mouse and len(tables[0].rows) >= 3:
                cause = "no reading of its numbers gives packets; describe them with --pattern"
                raise self._error(tables[0], f"not a mouse trace: {cause}")
            return plain
        verdicts, best = ranked[0], ranked[0][0]
        others = [table for table in tables if not table.shapes & best.table.shapes]
        if best.reading.is_motion and (elsewhere := buttons_elsewhere(best, tables)):
            cause = "buttons in words or on lines of their own are not read; print the bytes"
            raise self._error(elsewhere, cause)
        if not best.reading.is_complete:
            raise self._error(best.table, best.objection)
        if best.objection:
            if (
                best.table.width > 4
                and best.objection != USB
                and (plain := self._as_plain_bytes(tables))
            ):
                return plain
            raise self._refusal(best.objection, [best], others)
        verdicts = [verdict for verdict in verdicts if not verdict.objection]
        if rivals := [verdict for verdict in verdicts if not _agree(verdict, best)]:
            raise self._refusal("it can be read in two ways", [best, rivals[0]], others)
        for rival, *_ in ranked[1:]:
            if _competes(rival, best):
                cause = f"line {rival.table.rows[0].line} starts other lines that may be a mouse's"
                raise self._refusal(cause, [best, rival], [])
        return Choice(verdicts, others)

    def _can_choose(self, size: int) -> bool:
        try:
            choice = self.choose()
        except InputError:
            return size >= 2 * ENOUGH_NUMBERS
        enough = 3 if self._source.live else 50
        return choice is not None and (choice.verdicts[0].packets > enough or size > ENOUGH_NUMBERS)

    def _tables(self) -> list[Table]:
        tables = [
            Table(_without_strangers(rows))
            for shape, rows in self._rows.items()
            if not is_keyboard(shape)
        ]
        return sorted(tables, key=lambda t: -self._sizes[min(t.shapes)] * _weight(t))

    def _ranked(self, tables: list[Table]) -> list[list[Verdict]]:
        """The best readings of each table that has any, with the likeliest table first."""
        largest = tables[:MOST_TABLES]
        each = (best_readings(table, self._only_hex) for table in chain(largest, joined(largest)))
        found = [verdicts for verdicts in each if verdicts and self._is_credible(verdicts[0])]
        return sorted(found, key=lambda verdicts: -_score(verdicts[0]))

    def _is_credible(self, verdict: Verdict) -> bool:
        """Any long text has a few lines that pass for packets."""
        table = verdict.table
        if len(table.shapes) > 1 and not is_one_mouse(verdict):
            return False
        if self._only_hex or table.names_mouse:
            return True
        if _is_clock(table):
            return False
        if 2 * len(table.rows) >= self._line_count:
            return True
        if verdict.reading.is_motion:
            return len(table.rows) >= 3 and any(map(meaning, table.names.values()))
        is_dense = 20 * len(table.rows) > table.rows[-1].line - table.rows[0].line
        is_varied = len(set(verdict.data)) > 2 or verdict.packets > 20
        return verdict.packets >= 3 and verdict.odd <= 0.3 and is_dense and is_varied

    def _as_plain_bytes(self, tables: list[Table]) -> Choice | None:
        """A list of hex bytes needs no reading. What they are is for the next step to say."""
        if not tables:
            return None
        table = tables[0]
        cells = {cell for row in table.rows for cell in row.cells}
        form = r"(?:0x)?[0-9a-f]{1,2}" if self._only_hex else r"(?:0x)?[0-9a-f]{2}"
        is_main = 2 * len(table.rows) >= self._line_count or self._only_hex
        is_main |= table.names_mouse and len(table.rows) >= 3
        is_list = len(table.list_from(0)) == table.width and not _is_clock(table)
        is_hex = self._only_hex or any(not cell.isdigit() or cell[0] == "0" for cell in cells)
        if not (is_main and is_list and is_hex and all(re.fullmatch(form, c) for c in cells)):
            return None
        if (
            not self._only_hex
            and table.width == 1
            and only_first_bytes(bytes(values(table.columns[0], "x")))
        ):
            return None
        reading = Reading(tuple(range(table.width)), (Field("byte", "x"),) * table.width)
        return Choice([Verdict(table, reading, [], 1, 0, "")], tables[1:])

    def _refusal(self, cause: str, verdicts: list[Verdict], others: list[Table]) -> InputError:
        table = verdicts[0].table
        alike = [o for o in others if o.width == table.width and are_related(table.texts, o.texts)]
        alike = [o for o in alike if [*o.names.values()] == [*table.names.values()]]
        patterns = " or else ".join(describing(v.table, v.reading, alike) for v in verdicts)
        advice = "If they are in USB's boot protocol, give" if cause == USB else "Give"
        return self._error(table, f"{cause}. {advice} {patterns}")

    def _error(self, table: Table, cause: str) -> InputError:
        line = table.full_rows[0].line
        return self._source.error(line, f"{dict(self.held)[line].strip()[:80]!r}: {cause}")


def _is_clock(table: Table) -> bool:
    return ":" in table.texts and all(_CLOCK.match(":".join(row.cells)) for row in table.rows)


def _without_strangers(rows: list[Row]) -> list[Row]:
    """A boot message may share the shape of lines that have no label, but not their sizes."""

    def long_cells(row: Row) -> set[int]:
        is_long = re.compile(r"(?!(?:0x)?ffff|(?:0b)?[01]+$)\w{5}").match
        return {column for column, cell in enumerate(row.cells[:8]) if is_long(cell)}

    usual = set().union(*map(long_cells, rows[3:50]))
    strangers = [at for at, row in enumerate(rows[:3]) if long_cells(row) - usual]
    return rows[strangers[-1] + 1 :] if strangers and len(rows) > 8 else rows


def _weight(table: Table) -> int:
    return 10 if table.names_mouse else 1


def _score(verdict: Verdict) -> float:
    """Bytes are worth more than what a driver made of them, and a sure reading than a guess."""
    score = verdict.packets * (1 - 0.9 * verdict.odd) * _weight(verdict.table)
    return score / (30 if verdict.reading.is_motion else 1) / (3 if verdict.objection else 1)


def _agree(one: Verdict, other: Verdict) -> bool:
    if one.reading.is_stream != other.reading.is_stream:
        return one.reading.columns == other.reading.columns and one.data[:3] in other.data
    return one.taken == other.taken


def _competes(rival: Verdict, best: Verdict) -> bool:
    """Whether another table holds packets too, which are neither copies nor the same mouse's."""
    if rival.objection or rival.reading.is_motion or rival.table.shapes & best.table.shapes:
        return False
    if 2 * _score(rival) < _score(best) or rival.packets < 3:
        return False
    if not best.reading.is_stream and are_related(best.table.texts, rival.table.texts):
        return False
    ours, theirs = best.data, rival.data
    pieces = [theirs[at : at + 3] for at in range(0, len(theirs) - 2, 3)]
    return sum(piece in ours for piece in pieces) < 0.8 * len(pieces)
