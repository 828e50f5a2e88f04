"""Finds tables that hold one mouse's bytes between them, under labels that differ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, pairwise

from wsbe.traces.formats import likeness
from wsbe.traces.logs.accounting import MOST_ODD, Verdict
from wsbe.traces.logs.readings import meaning
from wsbe.traces.logs.tables import Table, Texts, shape_of
from wsbe.traces.logs.taking import Taken

MOST_MEMBERS = 5


def joined(tables: list[Table]) -> Iterator[Table]:
    """The sets of these tables that are worth reading as one."""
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


def is_one_mouse(verdict: Verdict) -> bool:
    """Whether joined tables read as one stream, or as the packets of one hand, each given once."""
    if verdict.reading.is_stream:
        is_sound = verdict.odd <= MOST_ODD or likeness.of_stream(verdict.data).framed > 0.95
        return is_sound and len(verdict.reading.columns) == 1
    if any(isinstance(taken, bytes) and not likeness.is_packet(taken) for taken in verdict.taken):
        return False
    parts: dict[Texts, list[Taken]] = defaultdict(list)
    for row, taken in zip(verdict.table.full_rows, verdict.taken, strict=True):
        parts[shape_of(row.texts)].append(taken)
    if any(is_copy(one, other) for one, other in combinations(parts.values(), 2)):
        return False
    shapes = (shape_of(row.texts) for row in verdict.table.full_rows)
    steps = pairwise(zip(shapes, verdict.taken, strict=True))
    if len({now[0] for was, now in steps if was[0] == now[0] or was[1] != now[1]}) < len(parts):
        return False  # One of the tables only ever repeats the line before.
    apart = sum(map(_roughness, parts.values()))
    return _roughness(verdict.taken) <= 1.3 * apart + 0.5 * len(verdict.taken)


def _names(table: Table) -> tuple[str, ...]:
    """The names of its numbers, without a tag such as `[idle]`."""
    names = table.names.items()
    return tuple("" if f"{name}]" in table.texts[column] else name for column, name in names)


def _is_narrow(table: Table) -> bool:
    """Whether its rows can hold only one byte of a packet."""
    return len(table.names) <= 3 and all(len(table.list_from(at)) < 3 for at in table.names)


def _take_turns(members: Sequence[Table]) -> bool:
    """Whether each may print one byte of every packet, in the wire's order."""
    counts = [len(table.rows) for table in members]
    in_order = sorted(members, key=lambda table: table.rows[0].line)
    axes = [meaning(name) for table in in_order for name in table.names.values()]
    is_ordered = "y" not in axes or "x" in axes[: axes.index("y")]
    return is_ordered and max(counts) <= 1.25 * min(counts) + 1


def is_copy(one: Sequence[Taken], other: Sequence[Taken]) -> bool:
    """Whether two labels print the same packets, as a handler and the reader of its queue may.

    If all the packets are alike, that cannot be told.
    """
    shorter, longer = sorted((len(one), len(other)))
    is_same = all(a == b for a, b in zip(one, other, strict=False))
    return is_same and shorter + 1 >= 0.9 * longer and len({*one, *other}) > 1


def _roughness(packets: Sequence[Taken]) -> int:
    """How much the speed changes from each packet to the next, in all."""
    counts = [packet[1:3] if isinstance(packet, bytes) else packet[:2] for packet in packets]
    changes = (a - b for was, now in pairwise(counts) for a, b in zip(was, now, strict=False))
    return sum(min(change % 256, -change % 256) for change in changes)
