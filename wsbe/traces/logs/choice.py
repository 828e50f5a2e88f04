"""Chooses the mouse's table among a log's tables, and its reading, or says why the user must."""

import re
from dataclasses import dataclass, replace

from wsbe.traces.formats import likeness
from wsbe.traces.logs.fields import Field
from wsbe.traces.logs.joining import is_one_mouse, joined, multiline_candidates
from wsbe.traces.logs.motions import BUTTON_CASE, BUTTON_DIGITS, USB
from wsbe.traces.logs.readings import Reading, meaning, values
from wsbe.traces.logs.scoring import Candidate, best_candidates
from wsbe.traces.logs.suggestion import (
    advice_on_buttons,
    missed_buttons,
    offer,
    pattern_for,
    similar_tables,
    with_dy_up,
)
from wsbe.traces.logs.tables import Table, are_related

MOST_TABLES = 12
"""Only this many of the largest tables are read in every way."""

_SIGN = re.compile(r"sign|sgn|neg|dir|^s_?[xy]$|^[xy]_?s$")
_CLOCK = re.compile(r"[012]\d:[0-5]\d:[0-5]\d$")


class Refusal(Exception):
    """The log cannot be read as it is, for a cause that a row of this table shows."""

    def __init__(self, table: Table, cause: str) -> None:
        super().__init__(cause)
        self.table = table


@dataclass(frozen=True)
class Choice:
    candidates: list[Candidate]
    """The readings of one table that remain, which agree on every line so far."""
    others: list[Table]


def choose(tables: list[Table], line_count: int, only_hex: bool) -> Choice | None:
    """Return None if no table has to do with a mouse. Raise Refusal if the user must choose."""
    without_numbers = [table for table in tables if not table.width]
    tables = [table for table in tables if table.width]
    tables.sort(key=lambda table: -len(table.rows) * _weight(table))
    largest = tables[:MOST_TABLES]
    each = (best_candidates(table, only_hex) for table in [*largest, *joined(largest)])
    ranked = [found for found in each if found and _is_credible(found[0], line_count, only_hex)]
    ranked.sort(key=lambda candidates: -_score(candidates[0]))
    best = ranked[0][0] if ranked else None
    if not only_hex and (not best or best.objection or best.reading.is_stream):
        _refuse_if_multiline(multiline_candidates(largest), best)
    # Some columns of a wide table, such as a touchpad's, may pass for a packet by chance.
    is_weak = not best or (best.objection not in ("", USB) and best.table.width > 4)
    if tables and is_weak and _is_plain_hex(tables[0], line_count, only_hex):
        width = tables[0].width
        reading = Reading(tuple(range(width)), (Field("byte", "x"),) * width)
        return Choice([Candidate(tables[0], reading, [], 1, 0, "")], tables[1:])
    if ranked:
        return _if_beyond_doubt(ranked, tables + without_numbers)
    if tables and tables[0].names_mouse and len(tables[0].rows) >= 3:
        cause = "no reading of its numbers gives packets; describe them with --pattern"
        raise Refusal(tables[0], f"not a mouse trace: {cause}")
    return None


def _refuse_if_multiline(multiline: list[Candidate], best: Candidate | None) -> None:
    """Refuse packets that take several lines, unless the best stream has just those bytes."""
    if best and not best.objection:
        stream = best.data
        packets = (parsed for candidate in multiline for parsed in candidate.parsed)
        if all(packet in stream for packet in packets if isinstance(packet, bytes)):
            return
    if multiline:
        different = [candidate for candidate in multiline if not _agree(candidate, multiline[0])]
        raise _with_patterns("each packet takes several lines", [multiline[0], *different[:1]], [])


def _if_beyond_doubt(ranked: list[list[Candidate]], tables: list[Table]) -> Choice:
    """Choose the best candidate, unless it misses buttons, has an objection or has an equal."""
    candidates, best = ranked[0], ranked[0][0]
    others = [table for table in tables if not table.shapes & best.table.shapes]
    if best.reading.is_motion:
        _refuse_separate_signs(best, tables)
        if missed := missed_buttons(best, tables):
            raise Refusal(missed[0], advice_on_buttons(best, missed))
    if best.objection in (BUTTON_DIGITS, BUTTON_CASE):
        raise Refusal(best.table, best.objection)
    if best.objection:
        raise _with_patterns(best.objection, [best], others)
    candidates = [candidate for candidate in candidates if not candidate.objection]
    if different := [candidate for candidate in candidates if not _agree(candidate, best)]:
        raise _with_patterns("it can be read in two ways", [best, different[0]], others)
    for other, *_ in ranked[1:]:
        if _competes(other, best):
            cause = f"line {other.table.rows[0].line} starts other lines that may be a mouse's"
            raise _with_patterns(cause, [best, other], [])
    return Choice(candidates, others)


def _refuse_separate_signs(best: Candidate, tables: list[Table]) -> None:
    """Refuse motion whose signs are printed apart from its counts, as in `dy=5 ysign=1`."""
    table, columns = best.table, best.reading.columns
    if best.reading.fields[1].name != "dy":
        return
    unread = {name: table.columns[at] for at, name in table.names.items() if at not in columns}
    signs = {name: cells for name, cells in unread.items() if _SIGN.search(name)}
    if all(dx >= 0 and dy >= 0 for dx, dy, *_ in best.parsed):
        # A sign may also be a bit under any name, or a word that varies between the numbers.
        bits = [cells for cells in unread.values() if len(set(cells)) == 2]
        lines = [row.texts for each in similar_tables(table, tables) for row in each.full_rows]
        between = {"".join(texts[min(columns) + 1 : max(columns) + 1]) for texts in lines}
        if signs or len(bits) > 1 or len({"".join(text.split()) for text in between}) > 1:
            cause = "the signs seem to be printed apart from the counts, and are not read"
            raise Refusal(table, f"{cause}; print the bytes, or dx and dy with their signs")
    is_negative = [dy < 0 for _, dy, *_ in best.parsed]
    for name, cells in signs.items():
        if "y" in name and any(is_negative) and [*map(bool, values(cells, "x"))] == is_negative:
            upward = replace(best, reading=with_dy_up(best.reading))
            raise _with_patterns(f"{name} says that dy counts up, as on the wire", [upward], tables)


def _is_credible(candidate: Candidate, line_count: int, only_hex: bool) -> bool:
    """Say whether a table can be the mouse's. Any long text has lines that pass for packets."""
    table = candidate.table
    if len(table.shapes) > 1 and not is_one_mouse(candidate):
        return False
    if only_hex or table.names_mouse:
        return True
    if _is_clock(table):
        return False
    if 2 * len(table.rows) >= line_count:
        return True
    if candidate.reading.is_motion:
        return len(table.rows) >= 3 and any(map(meaning, table.names.values()))
    is_dense = 20 * len(table.rows) > table.rows[-1].line - table.rows[0].line
    is_varied = len(set(candidate.data)) > 2 or candidate.packets > 20
    return candidate.packets >= 3 and candidate.atypical <= 0.3 and is_dense and is_varied


def _is_plain_hex(table: Table, line_count: int, only_hex: bool) -> bool:
    """Say whether a table is a list of hex bytes, which packet_size.py can judge by itself."""
    cells = [cell for row in table.rows for cell in row.cells]
    form = r"(?:0x)?[0-9a-f]{1,2}" if only_hex else r"(?:0x)?[0-9a-f]{2}"
    if len(table.list_from(0)) < table.width or not all(re.fullmatch(form, c) for c in set(cells)):
        return False
    is_main = 2 * len(table.rows) >= line_count or (table.names_mouse and len(table.rows) >= 3)
    is_hex = any(not cell.isdigit() or cell[0] == "0" for cell in cells) and not _is_clock(table)
    lacks_counts = table.width == 1 and likeness.only_first_bytes(bytes(values(cells, "x")))
    return only_hex or (is_main and is_hex and not lacks_counts)


def _with_patterns(cause: str, candidates: list[Candidate], others: list[Table]) -> Refusal:
    table = candidates[0].table
    alike = similar_tables(table, others)
    patterns = offer([pattern_for(c.table, c.reading, alike) for c in candidates])
    advice = "If they are in USB's boot protocol, give" if cause == USB else "Give"
    return Refusal(table, f"{cause}. {advice} {patterns}")


def _is_clock(table: Table) -> bool:
    return ":" in table.texts and all(_CLOCK.match(":".join(row.cells)) for row in table.rows)


def _weight(table: Table) -> int:
    return 10 if table.names_mouse else 1


def _score(candidate: Candidate) -> float:
    """Rank a candidate. Bytes beat what a driver made of them, and a sure reading beats a guess."""
    score = candidate.packets * (1 - 0.9 * candidate.atypical) * _weight(candidate.table)
    return score / (30 if candidate.reading.is_motion else 1) / (3 if candidate.objection else 1)


def _agree(one: Candidate, other: Candidate) -> bool:
    if one.reading.is_stream != other.reading.is_stream:
        return one.reading.columns == other.reading.columns
    return one.parsed == other.parsed


def _competes(other: Candidate, best: Candidate) -> bool:
    """Say whether another table holds packets that are neither copies nor the same mouse's."""
    if other.objection or other.reading.is_motion or other.table.shapes & best.table.shapes:
        return False
    if 2 * _score(other) < _score(best) or other.packets < 3:
        return False
    if not best.reading.is_stream and are_related(best.table.texts, other.table.texts):
        return False
    ours, theirs = best.data, other.data
    pieces = [theirs[at : at + 3] for at in range(0, len(theirs) - 2, 3)]
    return sum(piece in ours for piece in pieces) < 0.8 * len(pieces)
