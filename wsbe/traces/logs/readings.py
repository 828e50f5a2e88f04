"""Lists the ways in which a table's columns could be a mouse's bytes, and applies one to a row."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations, product
from operator import itemgetter

from fakeos.mouse_encoder import ALWAYS_SET
from fakeos.report import Report
from wsbe.traces.formats.controller import FROM_MOUSE
from wsbe.traces.logs.fields import (
    BUTTON_BITS,
    PACKET,
    STREAM,
    TRUTH,
    Field,
    bytes_reader,
    number,
    report_reader,
)
from wsbe.traces.logs.tables import Table

WIRE_ORDER = "unnamed bytes are in the wire's order"
PAIRS_ARE_HEX = "zero-padded pairs of digits are hex"
DY_IS_DOWN = "a named dy counts down, unless sign bits disagree"
SIGNS_DISAGREE = "the sign bits disagree with the counts"
NOT_HEX = "the pairs of digits make no sense in hex"
FIRST_IS_LAST = "the first byte seems to be printed last"

MOST_COLUMNS = 24
"""A wider table can only be a list of bytes."""
MOST_FIRST_BYTES = 5
SURELY_DECIMAL = 12
"""A column with this many different numbers over 9 would have a letter, if it were hex."""

DELTA = r"(?:d|delta|rel|raw|mov|move|motion|movement|off|offset|diff)"
_AXIS = rf"(?:\w+_|mouse|m)?{DELTA}?_?(?:%s)(?:_?{DELTA}|_\w+|byte)?"
_MEANINGS = {
    "x": _AXIS % "x|horiz|horizontal",
    "y": _AXIS % "y|vert|vertical",
    "wheel": _AXIS % "z|w|wheel|whl|scroll",
    "flags": r"(?:\w+_)?(?:flags?|flg|f|stat(?:us|e)?|st|head(?:er)?|hdr|info|first|raw)",
    "buttons": r"(?:\w+_)?(?:buttons?|btns?|but|b)(?:_?(?:mask|state))?",
    **{
        name: rf"(?:btn_?|button_?)?(?:{name}|{name[0]}|{name[:3]})_?(?:b|mb|btn|button)?"
        for name in BUTTON_BITS
    },
}
_INDEXED = re.compile(r"(.*?)[ \[]?([0-4])")

Parsed = bytes | Report
"""A reading makes a row into bytes, or into a report if it reads motion."""


@dataclass(frozen=True)
class Reading:
    """One way to read a table: some of its columns, and the field that each holds."""

    columns: tuple[int, ...]
    fields: tuple[Field, ...]
    conventions: tuple[str, ...] = ()
    objection: str = ""
    """The reason why the reading may only be suggested, however well it fits."""

    @property
    def is_stream(self) -> bool:
        """True if packets may start anywhere in a line."""
        return self.fields[0].name in STREAM

    @property
    def is_motion(self) -> bool:
        """True if the lines hold what a driver made of the packets, and not their bytes."""
        return not self.is_stream and self.fields[0].name != "b0"


def meaning(name: str) -> str:
    """Return what a column's name says that it holds, or ""."""
    return next((key for key, words in _MEANINGS.items() if re.fullmatch(words, name)), "")


def is_indexed(name: str) -> bool:
    """Say whether a name gives a byte's place, as `b1` and `packet[1]` do."""
    return _INDEXED.fullmatch(name) is not None


def of_bytes(table: Table) -> Iterator[Reading]:
    yield from _streams(table)
    if 2 <= table.width <= MOST_COLUMNS:
        yield from _packets(table)


def values(cells: Sequence[str], radix: str) -> list[int]:
    """Return the cells' values, or none if one of them is not in this radix."""
    try:
        known = {cell: number(cell, radix) for cell in set(cells)}
    except ValueError:
        return []
    return [known[cell] for cell in cells]


def radixes_of(table: Table, columns: Sequence[int]) -> list[str]:
    """Return the radixes that the columns' digits allow, the likeliest first."""
    cells = table.cells(columns)
    radixes = [radix for radix in "bdx" if values(list(cells), radix)]
    if max(map(len, cells)) < 3 or cells <= TRUTH.keys():
        radixes = [radix for radix in radixes if radix != "b"]
    if all(re.fullmatch("0?[0-3][0-7][0-7]|0[0-7][0-7]?", cell) for cell in cells):
        return [*radixes, "o"]
    is_marked = any(cell.startswith("0x") for cell in cells)
    if is_marked and any(re.fullmatch(r"-\d+|[1-9]\d+", cell) for cell in cells):
        return []  # One print statement marks all its hex numbers, or none.
    is_signed = any(cell[0] in "+-" for cell in cells)
    over_nine = sum(len(cell.lstrip("0")) > 1 for cell in cells)
    if "d" in radixes and (is_signed or over_nine >= SURELY_DECIMAL):
        return [radix for radix in radixes if radix != "x" or are_padded_pairs(cells)]
    return radixes


def are_padded_pairs(cells: set[str]) -> bool:
    are_pairs = all(len(cell) == 2 and cell.isalnum() for cell in cells)
    return are_pairs and any(cell[0] == "0" for cell in cells)


def in_each_radix(table: Table, plan: Reading) -> Iterator[Reading]:
    """Yield a plan in each possible radix. The first byte may have a radix of its own."""
    columns, names = plan.columns, [field.name for field in plan.fields]
    groups = [columns[:1], columns[1:]] if names[0] == "b0" else [columns]
    all_are_pairs = are_padded_pairs(table.cells(columns))
    are_pairs = [all_are_pairs or are_padded_pairs(table.cells(group)) for group in groups]
    for radixes in product(*(radixes_of(table, group) for group in groups)):
        if radixes == ("d", "x") or ("o" in radixes and len(set(radixes)) > 1):
            continue  # Nobody prints flags in decimal beside counts in hex, or mixes in octal.
        each = [radix for group, radix in zip(groups, radixes, strict=True) for _ in group]
        reading = replace(plan, fields=tuple(map(Field, names, each)))
        of_pairs = {radix for radix, pairs in zip(radixes, are_pairs, strict=True) if pairs}
        if of_pairs - {"x"}:
            reading = replace(reading, objection=NOT_HEX)
        elif of_pairs:
            reading = replace(reading, conventions=(*reading.conventions, PAIRS_ARE_HEX))
        yield reading


def planned(columns: Sequence[int], names: Sequence[str], *conventions: str) -> Reading:
    """Make a *plan*: a reading whose radixes are still to be chosen."""
    fields = (Field(name, "x") for name in names[: len(columns)])
    return Reading(tuple(columns), tuple(fields), conventions)


def _streams(table: Table) -> Iterator[Reading]:
    """Yield readings of one column, or of a list, as the bytes in the order that they came."""
    xs, ys = named(table, "x"), named(table, "y")
    axes = xs + ys if xs and ys else []
    for column in list(table.names)[:MOST_COLUMNS]:
        if table.width <= MOST_COLUMNS and column not in axes:
            yield from in_each_radix(table, planned([column], ["byte"]))
            yield from _whole_packets(table, column)
        if re.fullmatch(r"(?:0x)?(?:[0-9a-f]{2}){3,}", table.columns[column][0]):
            yield planned([column], ["bytes"], WIRE_ORDER)
        items = table.list_from(column)
        if len(items) > 1 and (column < 3 or len(table.list_from(column - 3)) <= 3):
            yield from in_each_radix(table, planned(items, ["byte"] * len(items), WIRE_ORDER))


def _whole_packets(table: Table, column: int) -> Iterator[Reading]:
    """Yield readings of a column whose numbers each hold a packet, as a `uint32_t` does."""
    cells = table.columns[column]
    if len(set(cells)) < 3 or 2 * sum(len(cell) > 2 for cell in cells) < len(cells):
        return
    for radix in "xd" if max(map(len, cells)) > 4 else "":
        largest = max(values(cells, radix), default=0)
        field = Field("packet4" if largest >> 24 else "packet3", radix)
        yield Reading((column,), (field,), objection=FIRST_IS_LAST)


def first_bytes(table: Table) -> Iterator[int]:
    """Yield the columns in which most numbers have bit 3, and that are no part of the text."""
    for column, name in table.names.items():
        in_radixes = (values(table.columns[column], radix) for radix in radixes_of(table, [column]))
        has_bit_3 = any(
            4 * sum(v & ~0xF7 == ALWAYS_SET for v in vs) >= 3 * len(vs) for vs in in_radixes
        )
        is_byte = len(table.list_from(column)) > 1 or is_indexed(name) or meaning(name) == "flags"
        is_text = table.is_constant(column) and not table.columns[column][0].startswith("0")
        if has_bit_3 and (is_byte or not is_text):
            yield column


def _packets(table: Table) -> Iterator[Reading]:
    """Yield readings of a column of first bytes, with two or three other columns."""
    for first in islice(first_bytes(table), MOST_FIRST_BYTES):
        for plan in _counts_for(table, first):
            for reading in in_each_radix(table, plan):
                yield reading
                # Only a number with a sign can be a dy that the driver has turned over.
                is_signed = any("ffff" in cell for cell in table.columns[plan.columns[2]])
                if reading.fields[2].radix == "d" or is_signed:
                    radixes = (field.radix for field in reading.fields)
                    fields = map(Field, ("b0", "dx", "dy", "wheel"), radixes)
                    yield replace(reading, fields=tuple(fields))


def _counts_for(table: Table, first: int) -> Iterator[Reading]:
    """Yield plans for the columns of x, y and the wheel: by their names, or else their places."""
    names = table.names
    xs, ys, wheels = (named(table, word, first) for word in ("x", "y", "wheel"))
    for x, y, wheel in product(xs, ys, [[], *([column] for column in wheels)]):
        yield planned([first, x, y, *wheel], PACKET, DY_IS_DOWN)

    after = [column for column in names if column > first][:3]
    if index := _INDEXED.fullmatch(names[first]):
        stem, start = names[first][:-1], int(index[2])
        places = {name: column for column, name in names.items()}
        later = [places.get(f"{stem}{start + step}") for step in (1, 2, 3)]
        if None not in later[:2]:
            after, names = [column for column in later if column is not None], {}
    alike = {"", table.names[first], *(names.get(column, "") for column in after[:1])}
    after = after[:2] + [column for column in after[2:] if names.get(column, "") in alike]
    called = {names.get(column, "") for column in after[:2]} - {""}
    if len(called) == 2 or len(after) < 2:
        # Names that mean nothing to us may come in any order, so only sign bits can tell.
        unknown = [c for c, name in names.items() if c != first and name and not meaning(name)]
        for pair in permutations(unknown[:5], 2):
            yield planned([first, *pair], PACKET)
    else:
        for rest in (after[:2], after[:3], *([*after[:2], c] for c in wheels if c not in after)):
            yield planned([first, *rest], PACKET, *([WIRE_ORDER] if names else []))
        swapped = planned([first, after[1], after[0], *after[2:]], PACKET)
        yield replace(swapped, objection="the sign bits say that y comes before x")
    if first >= 2 and not any(names.get(column) for column in (first - 1, first)):
        last = planned([first, first - 2, first - 1], PACKET)
        yield replace(last, objection=FIRST_IS_LAST)


def named(table: Table, word: str, but: int = -1) -> list[int]:
    """Return the columns whose names have this meaning."""
    return [c for c, name in table.names.items() if c != but and meaning(name) == word]


def row_parser(table: Table, reading: Reading) -> Callable[[Sequence[str]], Parsed]:
    """Make a function from a row's numbers to its bytes or report, which raises ValueError."""
    columns, fields, width = reading.columns, reading.fields, table.width
    read = (report_reader if reading.is_motion else bytes_reader)(fields)
    start, after = columns[0], width - 1 - columns[-1]
    pick = itemgetter(*columns) if len(columns) > 1 else itemgetter(slice(start, start + 1))
    # A list of bytes may be shorter or longer on some lines, as when a byte was lost.
    is_list = columns == tuple(table.list_from(start)[: len(columns)])
    is_list &= all(f.radix == fields[0].radix and f.name[0] == "b" for f in fields)
    read_one = bytes_reader(fields[:1])
    status = status_column(table, reading)

    def parse_row(cells: Sequence[str]) -> Parsed:
        if len(cells) == width:
            if status is not None and not number(cells[status], "x") & FROM_MOUSE:
                return b""
            return read(pick(cells))
        if not is_list:
            raise ValueError(f"it has {len(cells)} numbers, where the others have {width}")
        return b"".join(read_one([cell]) for cell in cells[start : len(cells) - after])

    return parse_row


def status_column(table: Table, reading: Reading) -> int | None:
    """Return the column of the controller's status, if it marks some bytes as keys."""
    for column in table.names.keys() - set(reading.columns) if reading.is_stream else ():
        numbers = values(table.columns[column], "x")
        if is_status(numbers) and len({number & FROM_MOUSE for number in numbers}) == 2:
            return column
    return None


def is_status(numbers: list[int]) -> bool:
    """Say whether these are a few values with the bit for a full buffer, and no error bit."""
    return len(set(numbers)) <= 4 and all(n & ~0x3E == 1 and n > 1 for n in numbers)
