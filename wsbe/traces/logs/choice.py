"""Chooses the mouse's table among a log's tables, and its reading, or says why the user must."""

import re
from dataclasses import dataclass

from wsbe.traces.formats import likeness
from wsbe.traces.logs.accounting import Verdict, best_readings
from wsbe.traces.logs.fields import Field
from wsbe.traces.logs.joining import is_one_mouse, joined
from wsbe.traces.logs.motions import BUTTON_DIGITS, USB
from wsbe.traces.logs.readings import Reading, meaning, values
from wsbe.traces.logs.spread import spread_readings
from wsbe.traces.logs.suggestion import option, pattern_for
from wsbe.traces.logs.tables import Table, are_related
from wsbe.traces.logs.words import missed_buttons, pattern_with_words

MOST_TABLES = 12
"""Only the largest tables are read in every way."""

_CLOCK = re.compile(r"[012]\d:[0-5]\d:[0-5]\d$")


class Refusal(Exception):
    """The log cannot be read as it is, for a cause that a row of this table shows."""

    def __init__(self, table: Table, cause: str) -> None:
        super().__init__(cause)
        self.table = table


@dataclass(frozen=True)
class Choice:
    verdicts: list[Verdict]
    """The readings of one table that remain. They agree on every line so far."""
    others: list[Table]


def choose(tables: list[Table], line_count: int, only_hex: bool) -> Choice | None:
    """None if no table has to do with a mouse. Raises Refusal."""
    without_numbers = [table for table in tables if not table.width]
    tables = [table for table in tables if table.width]
    tables.sort(key=lambda table: -len(table.rows) * _weight(table))
    largest = tables[:MOST_TABLES]
    each = (best_readings(table, only_hex) for table in [*largest, *joined(largest)])
    ranked = [found for found in each if found and _is_credible(found[0], line_count, only_hex)]
    ranked.sort(key=lambda verdicts: -_score(verdicts[0]))
    best = ranked[0][0] if ranked else None
    if not only_hex and (not best or best.objection or best.reading.is_stream):
        _refuse_if_spread(spread_readings(largest), best)
    # Some columns of a wide table, such as a touchpad's, may pass for a packet by chance.
    is_weak = not best or (best.objection not in ("", USB) and best.table.width > 4)
    if tables and is_weak and _is_plain_hex(tables[0], line_count, only_hex):
        width = tables[0].width
        reading = Reading(tuple(range(width)), (Field("byte", "x"),) * width)
        return Choice([Verdict(tables[0], reading, [], 1, 0, "")], tables[1:])
    if ranked:
        return _if_beyond_doubt(ranked, tables + without_numbers)
    if tables and tables[0].names_mouse and len(tables[0].rows) >= 3:
        cause = "no reading of its numbers gives packets; describe them with --pattern"
        raise Refusal(tables[0], f"not a mouse trace: {cause}")
    return None


def _refuse_if_spread(spread: list[Verdict], best: Verdict | None) -> None:
    """Packets that take several lines need a pattern, unless the best stream has just those."""
    if best and not best.objection:
        stream = best.data
        packets = (taken for verdict in spread for taken in verdict.taken)
        if all(packet in stream for packet in packets if isinstance(packet, bytes)):
            return
    if spread:
        rivals = [verdict for verdict in spread if not _agree(verdict, spread[0])]
        raise _with_patterns("each packet takes several lines", [spread[0], *rivals[:1]], [])


def _if_beyond_doubt(ranked: list[list[Verdict]], tables: list[Table]) -> Choice:
    verdicts, best = ranked[0], ranked[0][0]
    others = [table for table in tables if not table.shapes & best.table.shapes]
    if best.reading.is_motion and (missed := missed_buttons(best, tables)):
        if pattern := pattern_with_words(best, missed):
            raise Refusal(missed[0], f"it seems to give buttons in words. Give {option(pattern)}")
        raise Refusal(missed[0], "buttons on lines of their own are not read; print the bytes")
    if best.objection == BUTTON_DIGITS:
        raise Refusal(best.table, best.objection)
    if best.objection:
        raise _with_patterns(best.objection, [best], others)
    verdicts = [verdict for verdict in verdicts if not verdict.objection]
    if rivals := [verdict for verdict in verdicts if not _agree(verdict, best)]:
        raise _with_patterns("it can be read in two ways", [best, rivals[0]], others)
    for rival, *_ in ranked[1:]:
        if _competes(rival, best):
            cause = f"line {rival.table.rows[0].line} starts other lines that may be a mouse's"
            raise _with_patterns(cause, [best, rival], [])
    return Choice(verdicts, others)


def _is_credible(verdict: Verdict, line_count: int, only_hex: bool) -> bool:
    """Any long text has a few lines that pass for packets."""
    table = verdict.table
    if len(table.shapes) > 1 and not is_one_mouse(verdict):
        return False
    if only_hex or table.names_mouse:
        return True
    if _is_clock(table):
        return False
    if 2 * len(table.rows) >= line_count:
        return True
    if verdict.reading.is_motion:
        return len(table.rows) >= 3 and any(map(meaning, table.names.values()))
    is_dense = 20 * len(table.rows) > table.rows[-1].line - table.rows[0].line
    is_varied = len(set(verdict.data)) > 2 or verdict.packets > 20
    return verdict.packets >= 3 and verdict.odd <= 0.3 and is_dense and is_varied


def _is_plain_hex(table: Table, line_count: int, only_hex: bool) -> bool:
    """A list of hex bytes needs no reading. What they are is for the next step to say."""
    cells = [cell for row in table.rows for cell in row.cells]
    form = r"(?:0x)?[0-9a-f]{1,2}" if only_hex else r"(?:0x)?[0-9a-f]{2}"
    if len(table.list_from(0)) < table.width or not all(re.fullmatch(form, c) for c in set(cells)):
        return False
    is_main = 2 * len(table.rows) >= line_count or (table.names_mouse and len(table.rows) >= 3)
    is_hex = any(not cell.isdigit() or cell[0] == "0" for cell in cells) and not _is_clock(table)
    lacks_counts = table.width == 1 and likeness.only_first_bytes(bytes(values(cells, "x")))
    return only_hex or (is_main and is_hex and not lacks_counts)


def _with_patterns(cause: str, verdicts: list[Verdict], others: list[Table]) -> Refusal:
    table = verdicts[0].table
    alike = [o for o in others if o.width == table.width and are_related(table.texts, o.texts)]
    alike = [o for o in alike if [*o.names.values()] == [*table.names.values()]]
    patterns = " or else ".join(option(pattern_for(v.table, v.reading, alike)) for v in verdicts)
    advice = "If they are in USB's boot protocol, give" if cause == USB else "Give"
    return Refusal(table, f"{cause}. {advice} {patterns}")


def _is_clock(table: Table) -> bool:
    return ":" in table.texts and all(_CLOCK.match(":".join(row.cells)) for row in table.rows)


def _weight(table: Table) -> int:
    return 10 if table.names_mouse else 1


def _score(verdict: Verdict) -> float:
    """Bytes are worth more than what a driver made of them, and a sure reading than a guess."""
    score = verdict.packets * (1 - 0.9 * verdict.odd) * _weight(verdict.table)
    return score / (30 if verdict.reading.is_motion else 1) / (3 if verdict.objection else 1)


def _agree(one: Verdict, other: Verdict) -> bool:
    if one.reading.is_stream != other.reading.is_stream:
        return one.reading.columns == other.reading.columns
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
