"""Finds packets that take several lines, such as `status 0x18`, `dx -8` and `dy 6`."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from wsbe.traces.logs.accounting import MOST_ODD, Verdict, best_readings
from wsbe.traces.logs.tables import Row, Table, shape_of

MOST_TABLES = 6
MOST_PACKETS = 200
"""So many are enough to suggest a pattern."""


def spread_readings(tables: list[Table]) -> list[Verdict]:
    """The sound readings of the best way to make several lines into one, the likeliest first."""
    found = [
        [verdict for verdict in best_readings(stack) if _is_sound(verdict)]
        for stack in _stacks(tables[:MOST_TABLES])
    ]
    return max(found, key=lambda sound: sound[0].size if sound else 0, default=[])


def _is_sound(verdict: Verdict) -> bool:
    reading = verdict.reading
    uses_all = len(reading.columns) == verdict.table.width and not reading.is_stream
    return uses_all and verdict.odd <= MOST_ODD and not verdict.objection


def _stacks(tables: list[Table]) -> Iterator[Table]:
    """The lines may take turns by their labels, or by an index as in `byte 2 = 6`."""
    for count in (2, 3, 4):
        for members in combinations(tables, count):
            yield from _stack(sorted(chain.from_iterable(table.rows for table in members)), count)
    for table in tables:
        if table.width == 2 and len(indexes := set(table.columns[0])) in (3, 4):
            yield from _stack([_index_as_text(row) for row in table.full_rows], len(indexes))


def _index_as_text(row: Row) -> Row:
    label = row.texts[0] + row.cells[0] + row.texts[1]
    return Row(row.line, (label, row.texts[2]), row.cells[1:])


def _stack(rows: list[Row], count: int) -> Iterator[Table]:
    """Makes each `count` rows into one, if they keep coming in the same order."""
    starts = range(0, min(len(rows) - count + 1, count * MOST_PACKETS), count)
    groups = [rows[start : start + count] for start in starts]
    orders = [[shape_of(row.texts) for row in group] for group in groups]
    if len(groups) > 2 and len(set(orders[0])) == count and orders[0] == orders[1] == orders[2]:
        in_order = (group for group, own in zip(groups, orders, strict=True) if own == orders[0])
        yield Table([_merged(group) for group in in_order])


def _merged(rows: Sequence[Row]) -> Row:
    """One row, whose texts have a pattern's `\\n` where a line ends."""
    texts, cells = list(rows[0].texts), list(rows[0].cells)
    for row in rows[1:]:
        texts[-1:] = [rf" \n {row.texts[0]}", *row.texts[1:]]
        cells += row.cells
    return Row(rows[0].line, tuple(texts), cells)
