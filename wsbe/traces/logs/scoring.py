"""Tries the readings of a table, and keeps those that explain it best.

A reading must give packets, and few of them may be atypical (formats/likeness.py). Each column that
it leaves unread adds a penalty, which is the smaller the better that column is explained.
"""

from dataclasses import dataclass
from itertools import pairwise

from fakeos.mouse_encoder import ALWAYS_SET, X_SIGN, Y_SIGN
from wsbe.traces.formats import likeness
from wsbe.traces.formats.likeness import Likeness
from wsbe.traces.logs.motions import USB, of_motion
from wsbe.traces.logs.readings import (
    MOST_COLUMNS,
    NOT_HEX,
    SIGNS_DISAGREE,
    Parsed,
    Reading,
    are_padded_pairs,
    is_indexed,
    is_status,
    meaning,
    of_bytes,
    row_parser,
    values,
)
from wsbe.traces.logs.tables import Table

MIN_FRAMED = 0.6
"""This share of a reading's bytes must lie in what could be packets."""
MAX_ATYPICAL = 0.1
"""A reading is in doubt if a larger share of its packets is atypical."""
ATYPICAL_MARGIN = 0.05
"""Two readings are equally good if their shares of atypical packets differ by less."""

# The penalties for a column that a reading leaves unread.
DERIVED = 0
"""The column counts the lines, is the controller's status, or follows from the packets."""
TAKEN_AS_WHEEL = 1
"""The column is read as a fourth byte, which any small number can pass for."""
CONSTANT = 2
NAMED = 20
"""The column's name or its size says that it is something else."""
UNEXPLAINED = 1000


@dataclass(frozen=True)
class Candidate:
    """A reading, with what comes of trying it on its table."""

    table: Table
    reading: Reading
    parsed: list[Parsed]
    """The bytes or the report of each row."""
    atypical: float
    """The share of packets that a hand would hardly make."""
    penalty: int
    """The sum of the penalties for the other columns."""
    objection: str
    """The reason why the reading may only be suggested, if there is one."""

    @property
    def data(self) -> bytes:
        return b"".join(item for item in self.parsed if isinstance(item, bytes))

    @property
    def packets(self) -> float:
        """An estimate of the number of good packets."""
        count = len(self.data) / 3 if self.reading.is_stream else len(self.parsed)
        return count * (1 - self.atypical / 2)

    @property
    def size(self) -> int:
        """The count of numbers that the reading uses."""
        return len(self.parsed) * len(self.reading.columns)

    def beats(self, other: "Candidate") -> bool:
        """Say whether this explains the table clearly better.

        The first rule that applies decides.
        """
        # A USB mouse's bytes may pass for PS/2 packets by chance, but not the other way round.
        if USB in (self.objection, other.objection):
            return other.objection != USB
        # Bytes come before what a driver made of them, if they are typical.
        if self.reading.is_motion != other.reading.is_motion:
            return not other._has_good_bytes if self.reading.is_motion else self._has_good_bytes
        # A reading that accounts for every number comes before one that does not.
        if (self.penalty < UNEXPLAINED) != (other.penalty < UNEXPLAINED):
            return self.penalty < other.penalty
        if other.atypical > 2 * self.atypical:
            return True
        if self.atypical > other.atypical + ATYPICAL_MARGIN:
            return False
        # Unlike a stream of the same bytes, packets explain why the lines start where they do.
        is_same_stream = other.reading.is_stream and self.reading.columns == other.reading.columns
        if is_same_stream and not (self.reading.is_stream or self.objection):
            return True
        mine, theirs = ((bool(c.objection), c.penalty) for c in (self, other))
        return self.atypical <= 2 * other.atypical and mine < theirs

    @property
    def _has_good_bytes(self) -> bool:
        if self.reading.is_stream and self.penalty >= UNEXPLAINED:
            return False
        return self.atypical <= MAX_ATYPICAL or not self.objection


def best_candidates(table: Table, only_hex: bool = False) -> list[Candidate]:
    """Return the readings that fit the table and that no other beats, the likeliest first."""
    readings = dict.fromkeys([*of_bytes(table), *of_motion(table)])
    wanted = (r for r in readings if not only_hex or all(f.radix == "x" for f in r.fields))
    candidates = [candidate for reading in wanted if (candidate := _judge(table, reading))]
    # Padded pairs that give whole packets in hex are hex, even if the moves are unusually large.
    in_hex = {at for c in candidates if _is_whole_in_hex(c) for at in c.reading.columns}
    candidates = [c for c in candidates if c.objection != NOT_HEX or {*c.reading.columns} - in_hex]
    best = [c for c in candidates if not any(other.beats(c) for other in candidates)] or candidates
    best.sort(key=lambda c: (bool(c.objection), c.reading.is_stream, round(c.atypical, 1)))
    return best


def _is_whole_in_hex(candidate: Candidate) -> bool:
    cells = candidate.table.cells(candidate.reading.columns)
    if candidate.objection or not are_padded_pairs(cells):
        return False
    if candidate.reading.is_stream:
        return likeness.of_stream(candidate.data).framed == 1
    return all(isinstance(row, bytes) and likeness.is_packet(row) for row in candidate.parsed)


def _judge(table: Table, reading: Reading) -> Candidate | None:
    """Try a reading on a table. Return None if it gives no packets."""
    if len(table.names) - len(reading.columns) > MOST_COLUMNS:
        return None
    parse_row = row_parser(table, reading)
    rows = table.rows if reading.is_stream else table.full_rows
    try:
        parsed = [parse_row(row.cells) for row in rows]
    except ValueError:
        return None
    framed, atypical = 1.0, 0.0
    if not reading.is_motion:
        measure = _likeness_of_stream if reading.is_stream else _likeness_of_packets
        packets = [row for row in parsed if isinstance(row, bytes)]
        framed, atypical = measure(table, reading, packets)
    if framed < MIN_FRAMED:
        return None
    penalties, objection = _penalties(table, reading, parsed), reading.objection
    if unexplained := [column for column, penalty in penalties.items() if penalty == UNEXPLAINED]:
        cell = table.columns[unexplained[0]][0]
        objection = objection or f"nothing explains the number {cell} in it"
    elif atypical > MAX_ATYPICAL and not _is_beyond_doubt(table, reading):
        objection = objection or SIGNS_DISAGREE
    if reading.is_stream and atypical > 2 * MAX_ATYPICAL and NAMED in penalties.values():
        return None  # That column may tell the mouse's lines from others.
    has_fourth = len(reading.columns) > 3 and not reading.is_motion
    penalty = sum(penalties.values()) + (TAKEN_AS_WHEEL if has_fourth else 0)
    return Candidate(table, reading, parsed, atypical, penalty, objection)


def _likeness_of_stream(table: Table, reading: Reading, rows: list[bytes]) -> Likeness:
    data, is_whole_row = b"".join(rows), table.width == len(reading.columns)
    if reading.fields[0].name != "byte" and set(map(len, rows)) in ({3}, {4}):
        # A number that holds a whole packet must start with the packet's first byte.
        found = likeness.of_packets(rows)
        return likeness.NONE if reading.objection and found.atypical > 2 * MAX_ATYPICAL else found
    is_constant = not is_whole_row and all(map(table.is_constant, reading.columns))
    # A few first bytes under each other would pass for a packet by themselves.
    is_too_few = len(data) < 6 and len(table.list_from(reading.columns[0])) >= 3
    lacks_counts = len(reading.columns) == 1 and (is_too_few or likeness.only_first_bytes(data))
    if is_constant or lacks_counts:
        return likeness.NONE
    found = likeness.of_stream(data)
    # Plain hex may be broken. Any other reading that is both atypical and broken is a wrong one.
    is_plain = is_whole_row and reading.fields[0].radix == "x"
    is_garbage = found.atypical > 2 * MAX_ATYPICAL and found.framed < 0.9
    return likeness.NONE if is_garbage and not is_plain else found


def _likeness_of_packets(table: Table, reading: Reading, rows: list[bytes]) -> Likeness:
    """Measure rows of one packet each. Signed counts are typical if the sign bits agree."""
    found, is_down = likeness.of_packets(rows), reading.fields[2].name == "dy"
    firsts, xs, ys = _first_three(table, reading)
    if min(xs + ys) >= 0:
        # Unsigned counts may as well be bytes, so they count down only if all are typical.
        return likeness.NONE if is_down and found.atypical else found
    disagreeing = sum(
        first & (ALWAYS_SET | X_SIGN | Y_SIGN) != ALWAYS_SET | _signs(x, -y if is_down else y)
        for first, x, y in zip(firsts, xs, ys, strict=True)
    )
    return found._replace(atypical=disagreeing / len(rows))


def _first_three(table: Table, reading: Reading) -> list[list[int]]:
    columns = zip(reading.columns[:3], reading.fields, strict=False)
    return [values(table.columns[column], field.radix) for column, field in columns]


def _signs(dx: int, up: int) -> int:
    return (X_SIGN if dx < 0 else 0) | (Y_SIGN if up < 0 else 0)


def _is_beyond_doubt(table: Table, reading: Reading) -> bool:
    """Say whether the columns are plainly raw bytes, even if their packets are atypical."""
    cells = table.cells(reading.columns)
    if any(cell[0] == "-" for cell in cells) or reading.fields[-1].name in ("dy", "wheel"):
        return False
    is_hex = all(field.radix == "x" for field in reading.fields)
    if reading.is_stream:
        return len(cells) > 2 and (is_hex or len(table.shapes) == 1)
    firsts, xs, ys = _first_three(table, reading)
    # A position falls whenever the sign bit is set, and a count does not.
    moves = [
        (bool(first & X_SIGN), x < was)
        for first, (was, x) in zip(firsts[1:], pairwise(xs), strict=True)
        if x != was
    ]
    is_position = sum(is_set == falls for is_set, falls in moves) > 0.9 * len(moves)
    # Counts that have lost their signs never come near 256, as small moves left or down do.
    is_unsigned = any(first & (X_SIGN | Y_SIGN) for first in firsts) and max(xs + ys) < 0xC0
    is_named = bool(meaning(table.names.get(reading.columns[1], ""))) and not is_hex
    is_status = table.is_constant(reading.columns[0]) and len(table.names) > len(reading.columns)
    return not (is_status or (is_named and (is_position or is_unsigned)))


def _penalties(table: Table, reading: Reading, parsed: list[Parsed]) -> dict[int, int]:
    """Return the penalty for each column that a reading leaves unread."""
    derived = [] if reading.is_stream else _derived_columns(parsed)
    unused = (column for column in table.names if column not in reading.columns)
    return {column: _penalty(table, reading, column, derived) for column in unused}


def _derived_columns(parsed: list[Parsed]) -> list[list[int]]:
    """Return what a driver may print beside a packet: its bytes, counts, buttons and bits."""
    if not isinstance(parsed[0], bytes):
        return []
    firsts, *counts = (list(column) for column in zip(*parsed, strict=True))
    derived = [firsts, *counts, *([-count & 0xFF for count in column] for column in counts)]
    for mask in (7, 15, *(1 << bit for bit in range(8))):
        derived += [[first & mask for first in firsts], [int(first & mask > 0) for first in firsts]]
    return derived


def _penalty(table: Table, reading: Reading, column: int, derived: list[list[int]]) -> int:
    """Return the penalty for leaving a column unread."""
    if table.is_constant(column):
        return CONSTANT
    readable = [numbers for radix in "dxb" if (numbers := values(table.columns[column], radix))]
    for numbers in readable:
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        is_counter = len(steps) > 1 and sum(step > 0 for step in steps) >= 0.9 * len(steps)
        is_index = all(later in (0, 1, earlier + 1) for earlier, later in pairwise(numbers))
        if is_counter or (reading.is_stream and (is_index or is_status(numbers))):
            return DERIVED
        if [n & 0xFF for n in numbers] in derived or _is_position(steps, derived):
            return DERIVED
    bytewise = [numbers for numbers in readable if min(numbers) >= -256 and max(numbers) < 256]
    if not bytewise:
        return NAMED
    # The items of a list share its name, as in `pos=(5, 7)`.
    head = min(c for c in table.names if column in table.list_from(c))
    name = table.names[head] if not set(table.list_from(head)) & set(reading.columns) else ""
    # To leave out a wheel, or counts beside a supposed stream, would lose input.
    is_lost = meaning(name) in (("x", "y", "wheel") if reading.is_stream else ("wheel",))
    like_wheel = any(0 in ns and {n & 0xFF for n in ns} - {0, 1, 2} == {0xFF} for ns in bytewise)
    is_unknown = not name or is_indexed(name) or (like_wheel and not meaning(name))
    return UNEXPLAINED if is_lost or is_unknown else NAMED


def _is_position(steps: list[int], derived: list[list[int]]) -> bool:
    """Say whether a column moves by one of the counts, except where an edge stops it."""
    moves = [(at, step & 0xFF) for at, step in enumerate(steps) if step]
    return len(moves) > 2 and any(
        sum(counts[at + lag] == step for at, step in moves) >= 0.8 * len(moves)
        for counts in derived[1:7]
        for lag in (0, 1)
    )
