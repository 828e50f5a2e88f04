"""Finds a reason for each number in a table that a reading does not use."""

from itertools import pairwise

from wsbe.traces.logs.readings import Reading, is_indexed, meaning, values
from wsbe.traces.logs.tables import Table
from wsbe.traces.logs.taking import Taken, is_status

# How much a column counts against a reading.
DERIVED = 0
"""It counts the lines, is the controller's status, or follows from the packets."""
TAKEN_AS_WHEEL = 1
"""It is read as a fourth byte, which any small number can pass for."""
CONSTANT = 2
NAMED = 20
"""Its name or its size says that it is something else."""
UNEXPLAINED = 1000


def costs(table: Table, reading: Reading, taken: list[Taken]) -> dict[int, int]:
    """What each unused column counts against a reading, given what that takes from the rows."""
    derived = [] if reading.is_stream else _derived_columns(taken)
    unused = (column for column in table.names if column not in reading.columns)
    return {column: _cost(table, reading, column, derived) for column in unused}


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
    """Whether it moves by one of a packet's counts, except where the screen's edge stops it."""
    moves = [(at, step & 0xFF) for at, step in enumerate(steps) if step]
    return len(moves) > 2 and any(
        sum(counts[at + lag] == step for at, step in moves) >= 0.8 * len(moves)
        for counts in derived[1:7]
        for lag in (0, 1)
    )
