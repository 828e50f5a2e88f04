"""Tests the readings of a table: its bytes must be packets, and its other numbers have a reason."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

from fakeos.formats import likeness
from fakeos.formats.chunk import could_start_packet
from fakeos.formats.controller import FROM_MOUSE
from fakeos.formats.logs.fields import bytes_reader, number, report_reader
from fakeos.formats.logs.motions import USB, of_motion
from fakeos.formats.logs.readings import Reading, is_indexed, meaning, of_bytes, values
from fakeos.formats.logs.tables import Table
from fakeos.mouse_encoder import X_SIGN, Y_SIGN
from fakeos.report import Report

LEAST_FRAMED = 0.6
MOST_ODD = 0.1

# How much a number that the reading does not use counts against it.
DERIVED, TAKEN_AS_WHEEL, CONSTANT, NAMED, UNEXPLAINED = 0, 1, 2, 20, 1000

Taken = bytes | Report
Taker = Callable[[Sequence[str]], Taken]


@dataclass(frozen=True)
class Verdict:
    """What comes of reading a table in one way."""

    table: Table
    reading: Reading
    taken: list[Taken]
    """From each row."""
    odd: float
    leftovers: int
    objection: str

    @property
    def data(self) -> bytes:
        return b"".join(item for item in self.taken if isinstance(item, bytes))

    @property
    def packets(self) -> float:
        """About how many sound ones there are."""
        count = len(self.data) / 3 if self.reading.is_stream else len(self.taken)
        return count * (1 - self.odd / 2)

    def beats(self, other: "Verdict") -> bool:
        if USB in (self.objection, other.objection):
            return other.objection != USB
        if self.reading.is_motion != other.reading.is_motion:
            bytewise = other if self.reading.is_motion else self
            is_sound = bytewise.odd <= MOST_ODD or not bytewise.objection
            is_sound &= bytewise.leftovers < UNEXPLAINED or not bytewise.reading.is_stream
            return is_sound == (self is bytewise)
        if other.reading.is_stream and not self.reading.is_stream:
            is_same = self.reading.columns == other.reading.columns and not self.objection
            if is_same and self.odd <= other.odd + 0.05:
                return True
        if (self.leftovers < UNEXPLAINED) != (other.leftovers < UNEXPLAINED):
            return self.leftovers < other.leftovers
        if other.odd > 2 * self.odd:
            return True
        is_as_sound = self.odd <= other.odd + 0.05 and self.odd <= 2 * other.odd
        is_as_sound |= (
            min(self.odd, other.odd) > MOST_ODD and other.leftovers >= self.leftovers + NAMED
        )
        mine, theirs = ((bool(v.objection), v.leftovers) for v in (self, other))
        return is_as_sound and mine < theirs


def best_readings(table: Table, only_hex: bool = False) -> list[Verdict]:
    """The readings that fit the table and that no other beats, the likeliest first."""
    readings = dict.fromkeys([*of_bytes(table), *of_motion(table)])
    wanted = (r for r in readings if not only_hex or all(f.radix == "x" for f in r.fields))
    verdicts = [verdict for reading in wanted if (verdict := _judge(table, reading))]
    best = [v for v in verdicts if not any(other.beats(v) for other in verdicts)] or verdicts
    return sorted(best, key=lambda v: (bool(v.objection), v.reading.is_stream, round(v.odd, 1)))


def taker(table: Table, reading: Reading) -> Taker:
    """A function from a row's numbers to its bytes or report, which raises ValueError."""
    columns, fields, width = reading.columns, reading.fields, table.width
    read = (report_reader if reading.is_motion else bytes_reader)(fields)
    start, after = columns[0], width - 1 - columns[-1]
    pick = itemgetter(*columns) if len(columns) > 1 else itemgetter(slice(start, start + 1))
    is_list = columns == tuple(table.list_from(start)[: len(columns)])
    is_list &= all(f.radix == fields[0].radix and f.name[0] == "b" for f in fields)
    read_one = bytes_reader(fields[:1])

    status = status_column(table, reading)

    def take(cells: Sequence[str]) -> Taken:
        if len(cells) == width:
            if status is not None and not number(cells[status], "x") & FROM_MOUSE:
                return b""
            return read(pick(cells))
        if not is_list:
            raise ValueError(f"it has {len(cells)} numbers, where the others have {width}")
        return b"".join(read_one([cell]) for cell in cells[start : len(cells) - after])

    return take


def status_column(table: Table, reading: Reading) -> int | None:
    """The column of the controller's status, if it marks some of a stream's bytes as keys."""
    for column in table.names.keys() - set(reading.columns) if reading.is_stream else ():
        numbers = values(table.columns[column], "x")
        if _is_status(numbers) and len({number & FROM_MOUSE for number in numbers}) == 2:
            return column
    return None


def _is_status(numbers: list[int]) -> bool:
    """Whether these few values each have the bit for a full buffer, and no error bit."""
    return len(set(numbers)) <= 4 and all(n & ~0x3E == 1 and n > 1 for n in numbers)


def only_first_bytes(data: bytes) -> bool:
    """Whether a stream lacks the counts that must come between its packets' first bytes."""
    return len(data) >= 6 and all(map(could_start_packet, data))


def _judge(table: Table, reading: Reading) -> Verdict | None:
    take, rows = taker(table, reading), table.rows if reading.is_stream else table.full_rows
    try:
        taken = [take(row.cells) for row in rows]
    except ValueError:
        return None
    packets = [item for item in taken if isinstance(item, bytes)]
    framed, odd, objection = 1.0, 0.0, reading.objection
    if reading.is_stream:
        framed, odd = likeness.of_stream(b"".join(packets))
        if reading.fields[0].name == "bytes" and {len(row) for row in packets} in ({3}, {4}):
            framed, odd = likeness.of_packets(packets)  # It may be one number, lowest byte last.
        is_plain = table.width == len(reading.columns) and reading.fields[0].radix == "x"
        if odd > 2 * MOST_ODD and framed < 0.9 and not is_plain:
            return None
        if len(reading.columns) == 1 and only_first_bytes(b"".join(packets)):
            return None
        if table.width > len(reading.columns) and all(map(table.is_constant, reading.columns)):
            return None
    elif not reading.is_motion:
        framed, odd = likeness.of_packets(packets)
        if (disagreeing := _signs_disagreeing(table, reading)) is not None:
            odd = disagreeing
            # Unsigned numbers may as well be bytes, so they count down only if all else fits.
            is_doubtful = reading.fields[2].name == "dy" and not _has_negatives(table, reading)
            if is_doubtful and likeness.of_packets(packets).odd:
                return None
    if framed < LEAST_FRAMED:
        return None
    derived = [] if reading.is_stream else _derived_columns(taken)
    costs = {
        column: _cost(table, reading, column, derived)
        for column in table.names
        if column not in reading.columns
    }
    if unexplained := [column for column, cost in costs.items() if cost == UNEXPLAINED]:
        cell = table.columns[unexplained[0]][0]
        objection = objection or f"nothing explains the number {cell} in it"
    elif odd > MOST_ODD and not _is_beyond_doubt(table, reading):
        objection = objection or "the sign bits disagree with the counts"
    if reading.is_stream and odd > 2 * MOST_ODD and NAMED in costs.values():
        return None  # That column may tell the mouse's lines from others.
    has_fourth = len(reading.columns) > 3 and not reading.is_motion
    leftovers = sum(costs.values()) + (TAKEN_AS_WHEEL if has_fourth else 0)
    return Verdict(table, reading, taken, odd, leftovers, objection)


def _has_negatives(table: Table, reading: Reading) -> bool:
    columns = zip(reading.columns[:3], reading.fields, strict=False)
    return any(min(values(table.columns[at], field.radix), default=0) < 0 for at, field in columns)


def _signs_disagreeing(table: Table, reading: Reading) -> float | None:
    """If the counts are printed with signs, the share of rows whose sign bits say otherwise."""
    firsts, xs, ys = (
        values(table.columns[column], field.radix)
        for column, field in zip(reading.columns[:3], reading.fields, strict=False)
    )
    is_down = reading.fields[2].name == "dy"
    if not (is_down or _has_negatives(table, reading)):
        return None
    return sum(
        first & 0x38 != 8 | (X_SIGN if x < 0 else 0) | (Y_SIGN if (-y if is_down else y) < 0 else 0)
        for first, x, y in zip(firsts, xs, ys, strict=True)
    ) / len(firsts)


def _is_beyond_doubt(table: Table, reading: Reading) -> bool:
    """Whether the columns are plainly raw bytes, so that odd ones are no sign of a misreading."""
    cells = {cell for column in reading.columns for cell in table.columns[column]}
    if any(cell[0] == "-" for cell in cells) or reading.fields[-1].name in ("dy", "wheel"):
        return False
    is_hex = all(field.radix == "x" for field in reading.fields)
    if reading.is_stream:
        return len(cells) > 2 and (is_hex or len(table.shapes) == 1)
    firsts, xs = (
        values(table.columns[reading.columns[at]], reading.fields[at].radix) for at in (0, 1)
    )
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


def _derived_columns(taken: list[Taken]) -> list[list[int]]:
    """What a driver may print beside a packet: its bytes, counts, buttons and single bits."""
    if not isinstance(taken[0], bytes):
        return []
    firsts, *counts = (list(column) for column in zip(*taken, strict=True))
    derived = [firsts, *counts, *([-count & 0xFF for count in column] for column in counts)]
    for mask in (7, 15, *(1 << bit for bit in range(8))):
        derived += [[first & mask for first in firsts], [int(first & mask > 0) for first in firsts]]
    return derived


def _cost(table: Table, reading: Reading, column: int, derived: list[list[int]]) -> int:
    """How well a column is explained without being read."""
    if table.is_constant(column):
        return CONSTANT
    readable = [numbers for radix in "dxb" if (numbers := values(table.columns[column], radix))]
    for numbers in readable:
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        is_counter = len(steps) > 1 and sum(step > 0 for step in steps) >= 0.9 * len(steps)
        is_index = all(later in (0, 1, earlier + 1) for earlier, later in pairwise(numbers))
        if is_counter or (reading.is_stream and (is_index or _is_status(numbers))):
            return DERIVED
        if [n & 0xFF for n in numbers] in derived or _is_position(steps, derived):
            return DERIVED
    bytewise = [numbers for numbers in readable if min(numbers) >= -256 and max(numbers) < 256]
    if not bytewise:
        return NAMED
    # The items of a list share its name, as in `pos=(5, 7)`.
    head = min(c for c in table.names if column in table.list_from(c))
    name = table.names[head] if not set(table.list_from(head)) & set(reading.columns) else ""
    is_lost = meaning(name) in (("x", "y", "wheel") if reading.is_stream else ("wheel",))
    like_wheel = any(0 in ns and {n & 0xFF for n in ns} - {0, 1, 2} == {0xFF} for ns in bytewise)
    is_unknown = not name or is_indexed(name) or (like_wheel and not meaning(name))
    return UNEXPLAINED if is_lost or is_unknown else NAMED


def _is_position(steps: list[int], derived: list[list[int]]) -> bool:
    """Whether it moves by one of a packet's counts, except where the screen's edge stops it."""
    moves = [(at, step & 0xFF) for at, step in enumerate(steps) if step]
    return len(moves) > 2 and any(
        sum(counts[at + lag] == step for at, step in moves) >= 0.8 * len(moves)
        for counts in derived[1:7]
        for lag in (0, 1)
    )
