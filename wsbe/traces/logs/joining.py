"""Makes several tables into one, for a mouse that is printed on several kinds of line.

`joined` puts the rows of tables under each other, as for `move: 08 01 00` and `click: 09 00 00`.
`multiline_candidates` puts them side by side, as for `status 0x18`, `dx -8` and `dy 6`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, pairwise

from wsbe.traces.formats import likeness
from wsbe.traces.logs.readings import Parsed, meaning
from wsbe.traces.logs.scoring import MAX_ATYPICAL, Candidate, best_candidates
from wsbe.traces.logs.tables import Row, Table, Texts, shape_of

MOST_MEMBERS = 5

MOST_STACKED_TABLES = 6
MOST_STACKED_PACKETS = 200
"""This many packets are enough to suggest a pattern."""


def joined(tables: list[Table]) -> Iterator[Table]:
    """Yield the sets of these tables that are worth reading as one."""
    alike: dict[tuple[int, Texts], list[Table]] = defaultdict(list)
    for table in tables:
        if len(table.rows) > 1:
            # A task's name may come before the numbers, and a button's name after them.
            between = shape_of(table.texts)[1:-1]
            alike[table.width, tuple(text[-1:] for text in between)].append(table)
    for group in alike.values():
        by_names = defaultdict(list)
        for table in group:
            by_names[_names(table)].append(table)
        narrow = [table for table in group if _is_narrow(table)][:MOST_MEMBERS]
        subsets = chain.from_iterable(combinations(narrow, count) for count in (2, 3, 4))
        sets = [*map(tuple, by_names.values()), *filter(_take_turns, subsets)]
        for members in dict.fromkeys(sets):
            if len(members) > 1:
                yield Table(sorted(chain.from_iterable(table.rows for table in members)))


def is_one_mouse(candidate: Candidate) -> bool:
    """Say whether joined tables are one stream, or one hand's packets with each given once."""
    if candidate.reading.is_stream:
        is_framed = likeness.of_stream(candidate.data).framed > 0.95
        is_packets = is_framed or candidate.atypical <= MAX_ATYPICAL
        return is_packets and len(candidate.reading.columns) == 1
    if any(isinstance(row, bytes) and not likeness.is_packet(row) for row in candidate.parsed):
        return False
    parts: dict[Texts, list[Parsed]] = defaultdict(list)
    for row, parsed in zip(candidate.table.full_rows, candidate.parsed, strict=True):
        parts[shape_of(row.texts)].append(parsed)
    if any(is_copy(one, other) for one, other in combinations(parts.values(), 2)):
        return False
    shapes = (shape_of(row.texts) for row in candidate.table.full_rows)
    steps = pairwise(zip(shapes, candidate.parsed, strict=True))
    if len({now[0] for was, now in steps if was[0] == now[0] or was[1] != now[1]}) < len(parts):
        return False  # One of the tables only ever repeats the line before.
    apart = sum(map(_roughness, parts.values()))
    return _roughness(candidate.parsed) <= 1.3 * apart + 0.5 * len(candidate.parsed)


def _names(table: Table) -> tuple[str, ...]:
    """Return the names of a table's numbers, without a tag such as `[idle]`."""
    names = table.names.items()
    return tuple("" if f"{name}]" in table.texts[column] else name for column, name in names)


def _is_narrow(table: Table) -> bool:
    """Say whether a table's rows can hold only one byte of a packet."""
    return len(table.names) <= 3 and all(len(table.list_from(at)) < 3 for at in table.names)


def _take_turns(members: Sequence[Table]) -> bool:
    """Say whether each table may print one byte of every packet, in the wire's order."""
    counts = [len(table.rows) for table in members]
    in_order = sorted(members, key=lambda table: table.rows[0].line)
    axes = [meaning(name) for table in in_order for name in table.names.values()]
    is_ordered = "y" not in axes or "x" in axes[: axes.index("y")]
    return is_ordered and max(counts) <= 1.25 * min(counts) + 1


def is_copy(one: Sequence[Parsed], other: Sequence[Parsed]) -> bool:
    """Say whether two labels print the same packets, as a handler and its queue's reader may.

    Packets that are all alike do not show it.
    """
    shorter, longer = sorted((len(one), len(other)))
    is_same = all(a == b for a, b in zip(one, other, strict=False))
    return is_same and shorter + 1 >= 0.9 * longer and len({*one, *other}) > 1


def _roughness(packets: Sequence[Parsed]) -> int:
    """Add up how much the speed changes from each packet to the next."""
    counts = [packet[1:3] if isinstance(packet, bytes) else packet[:2] for packet in packets]
    changes = (a - b for was, now in pairwise(counts) for a, b in zip(was, now, strict=False))
    return sum(min(change % 256, -change % 256) for change in changes)


def multiline_candidates(tables: list[Table]) -> list[Candidate]:
    """Return the readings of the best way to make several lines one, the likeliest first."""
    stacks = _stacks(tables[:MOST_STACKED_TABLES])
    found = [list(filter(_is_complete, best_candidates(stack))) for stack in stacks]
    return max(found, key=lambda candidates: candidates[0].size if candidates else 0, default=[])


def _is_complete(candidate: Candidate) -> bool:
    """Say whether a candidate reads every column as part of a packet, beyond doubt."""
    reading = candidate.reading
    uses_all = len(reading.columns) == candidate.table.width and not reading.is_stream
    return uses_all and candidate.atypical <= MAX_ATYPICAL and not candidate.objection


def _stacks(tables: list[Table]) -> Iterator[Table]:
    """Yield tables of lines that take turns by their labels, or by an index as in `byte 2 = 6`."""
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
    """Make each `count` rows into one, if they keep coming in the same order."""
    starts = range(0, min(len(rows) - count + 1, count * MOST_STACKED_PACKETS), count)
    groups = [rows[start : start + count] for start in starts]
    orders = [[shape_of(row.texts) for row in group] for group in groups]
    if len(groups) > 2 and len(set(orders[0])) == count and orders[0] == orders[1] == orders[2]:
        in_order = (group for group, own in zip(groups, orders, strict=True) if own == orders[0])
        yield Table([_merged(group) for group in in_order])


def _merged(rows: Sequence[Row]) -> Row:
    """Make rows into one, whose texts have a pattern's `\\n` where a line ends."""
    texts, cells = list(rows[0].texts), list(rows[0].cells)
    for row in rows[1:]:
        texts[-1:] = [rf" \n {row.texts[0]}", *row.texts[1:]]
        cells += row.cells
    return Row(rows[0].line, tuple(texts), cells)
