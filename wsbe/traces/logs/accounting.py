"""Tests the readings of a table: its bytes must be packets, and its other numbers have a reason."""

from dataclasses import dataclass
from itertools import pairwise

from fakeos.mouse_encoder import ALWAYS_SET, X_SIGN, Y_SIGN
from wsbe.traces.formats import likeness
from wsbe.traces.formats.likeness import Likeness
from wsbe.traces.logs import leftovers
from wsbe.traces.logs.leftovers import NAMED, TAKEN_AS_WHEEL, UNEXPLAINED
from wsbe.traces.logs.motions import USB, of_motion
from wsbe.traces.logs.readings import (
    MOST_COLUMNS,
    SIGNS_DISAGREE,
    Reading,
    meaning,
    of_bytes,
    values,
)
from wsbe.traces.logs.tables import Table
from wsbe.traces.logs.taking import Taken, taker

LEAST_FRAMED = 0.6
"""The share of a reading's bytes that must lie in what could be packets."""
MOST_ODD = 0.1
"""A reading is sound if at most this share of its packets is odd."""
AS_ODD = 0.05
"""Readings whose shares of odd packets differ by less are equally sound."""


@dataclass(frozen=True)
class Verdict:
    """What comes of reading a table in one way."""

    table: Table
    reading: Reading
    taken: list[Taken]
    """From each row."""
    odd: float
    """The share of packets that a hand would hardly make."""
    leftovers: int
    """How much the other columns count against it."""
    objection: str
    """Why it may only be suggested, if that is so."""

    @property
    def data(self) -> bytes:
        return b"".join(item for item in self.taken if isinstance(item, bytes))

    @property
    def packets(self) -> float:
        """About how many sound ones there are."""
        count = len(self.data) / 3 if self.reading.is_stream else len(self.taken)
        return count * (1 - self.odd / 2)

    @property
    def size(self) -> int:
        """How many numbers it reads."""
        return len(self.taken) * len(self.reading.columns)

    def beats(self, other: "Verdict") -> bool:
        """Whether it explains the table clearly better. The first rule that applies decides."""
        # A USB mouse's bytes may pass for PS/2 packets by chance, but not the other way round.
        if USB in (self.objection, other.objection):
            return other.objection != USB
        # Bytes come before what a driver made of them, if they are sound.
        if self.reading.is_motion != other.reading.is_motion:
            return not other._has_sound_bytes if self.reading.is_motion else self._has_sound_bytes
        # A reading that accounts for every number comes before one that does not.
        if (self.leftovers < UNEXPLAINED) != (other.leftovers < UNEXPLAINED):
            return self.leftovers < other.leftovers
        if other.odd > 2 * self.odd:
            return True
        if self.odd > other.odd + AS_ODD:
            return False
        # Unlike a stream of the same bytes, packets explain why the lines start where they do.
        is_same_stream = other.reading.is_stream and self.reading.columns == other.reading.columns
        if is_same_stream and not (self.reading.is_stream or self.objection):
            return True
        mine, theirs = ((bool(v.objection), v.leftovers) for v in (self, other))
        return self.odd <= 2 * other.odd and mine < theirs

    @property
    def _has_sound_bytes(self) -> bool:
        if self.reading.is_stream and self.leftovers >= UNEXPLAINED:
            return False
        return self.odd <= MOST_ODD or not self.objection


def best_readings(table: Table, only_hex: bool = False) -> list[Verdict]:
    """The readings that fit the table and that no other beats, the likeliest first."""
    readings = dict.fromkeys([*of_bytes(table), *of_motion(table)])
    wanted = (r for r in readings if not only_hex or all(f.radix == "x" for f in r.fields))
    verdicts = [verdict for reading in wanted if (verdict := _judge(table, reading))]
    best = [v for v in verdicts if not any(other.beats(v) for other in verdicts)] or verdicts
    return sorted(best, key=lambda v: (bool(v.objection), v.reading.is_stream, round(v.odd, 1)))


def _judge(table: Table, reading: Reading) -> Verdict | None:
    """None if the reading gives no packets."""
    if len(table.names) - len(reading.columns) > MOST_COLUMNS:
        return None
    take, rows = taker(table, reading), table.rows if reading.is_stream else table.full_rows
    try:
        taken = [take(row.cells) for row in rows]
    except ValueError:
        return None
    framed, odd = 1.0, 0.0
    if not reading.is_motion:
        measure = _likeness_of_stream if reading.is_stream else _likeness_of_packets
        framed, odd = measure(table, reading, [row for row in taken if isinstance(row, bytes)])
    if framed < LEAST_FRAMED:
        return None
    costs, objection = leftovers.costs(table, reading, taken), reading.objection
    if unexplained := [column for column, cost in costs.items() if cost == UNEXPLAINED]:
        cell = table.columns[unexplained[0]][0]
        objection = objection or f"nothing explains the number {cell} in it"
    elif odd > MOST_ODD and not _is_beyond_doubt(table, reading):
        objection = objection or SIGNS_DISAGREE
    if reading.is_stream and odd > 2 * MOST_ODD and NAMED in costs.values():
        return None  # That column may tell the mouse's lines from others.
    has_fourth = len(reading.columns) > 3 and not reading.is_motion
    cost = sum(costs.values()) + (TAKEN_AS_WHEEL if has_fourth else 0)
    return Verdict(table, reading, taken, odd, cost, objection)


def _likeness_of_stream(table: Table, reading: Reading, rows: list[bytes]) -> Likeness:
    data, is_whole_row = b"".join(rows), table.width == len(reading.columns)
    if reading.fields[0].name != "byte" and set(map(len, rows)) in ({3}, {4}):
        # A number that holds a whole packet must start with the packet's first byte.
        found = likeness.of_packets(rows)
        return likeness.NONE if reading.objection and found.odd > 2 * MOST_ODD else found
    is_constant = not is_whole_row and all(map(table.is_constant, reading.columns))
    if is_constant or (len(reading.columns) == 1 and likeness.only_first_bytes(data)):
        return likeness.NONE
    found = likeness.of_stream(data)
    # Plain hex may be broken. Any other reading that is both odd and broken is a wrong one.
    is_plain = is_whole_row and reading.fields[0].radix == "x"
    return found if is_plain or found.odd <= 2 * MOST_ODD or found.framed >= 0.9 else likeness.NONE


def _likeness_of_packets(table: Table, reading: Reading, rows: list[bytes]) -> Likeness:
    """Counts that are printed with signs are odd only if the sign bits say otherwise."""
    found, is_down = likeness.of_packets(rows), reading.fields[2].name == "dy"
    firsts, xs, ys = _first_three(table, reading)
    if min(xs + ys) >= 0:
        # These may as well be bytes, so they count down only if nothing speaks against it.
        return likeness.NONE if is_down and found.odd else found
    disagreeing = sum(
        first & (ALWAYS_SET | X_SIGN | Y_SIGN) != ALWAYS_SET | _signs(x, -y if is_down else y)
        for first, x, y in zip(firsts, xs, ys, strict=True)
    )
    return found._replace(odd=disagreeing / len(rows))


def _first_three(table: Table, reading: Reading) -> list[list[int]]:
    columns = zip(reading.columns[:3], reading.fields, strict=False)
    return [values(table.columns[column], field.radix) for column, field in columns]


def _signs(dx: int, up: int) -> int:
    return (X_SIGN if dx < 0 else 0) | (Y_SIGN if up < 0 else 0)


def _is_beyond_doubt(table: Table, reading: Reading) -> bool:
    """Whether the columns are plainly raw bytes, so that odd ones are no sign of a misreading."""
    cells = table.cells(reading.columns)
    if any(cell[0] == "-" for cell in cells) or reading.fields[-1].name in ("dy", "wheel"):
        return False
    is_hex = all(field.radix == "x" for field in reading.fields)
    if reading.is_stream:
        return len(cells) > 2 and (is_hex or len(table.shapes) == 1)
    firsts, xs, _ = _first_three(table, reading)
    # A position falls whenever the sign bit is set, and a count does not.
    moves = [
        (bool(first & X_SIGN), x < was)
        for first, (was, x) in zip(firsts[1:], pairwise(xs), strict=True)
        if x != was
    ]
    is_position = sum(is_set == falls for is_set, falls in moves) > 0.9 * len(moves)
    is_position &= bool(meaning(table.names[reading.columns[1]])) and not is_hex
    is_status = table.is_constant(reading.columns[0]) and len(table.names) > len(reading.columns)
    return not (is_position or is_status)
