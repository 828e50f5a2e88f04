"""Lists the ways in which a table's columns could be a mouse's bytes or motion."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product

from fakeos.formats.logs.fields import BUTTON_BITS, PACKET, TRUTH, Field, number
from fakeos.formats.logs.tables import Table, is_separator

WIRE_ORDER = "unnamed bytes are in the wire's order"
PAIRS_ARE_HEX = "zero-padded pairs of digits are hex"
DY_IS_DOWN = "a named dy counts down, unless sign bits disagree"
USB = "these look like a USB mouse's reports, whose buttons lack bit 3, and not like PS/2 packets"

MOST_COLUMNS = 24
"""A wider table can only be a list of bytes."""
SURELY_DECIMAL = 12
"""In hex, one of so many different numbers over 9 would have a letter."""

_DELTA = r"(?:d|delta|rel|raw|mov|move|motion|movement|off|offset|diff)"
_AXIS = rf"(?:\w+_|mouse|m)?{_DELTA}?_?(?:%s)(?:_?{_DELTA}|_\w+|byte)?"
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


@dataclass(frozen=True)
class Reading:
    columns: tuple[int, ...]
    fields: tuple[Field, ...]
    conventions: tuple[str, ...] = ()
    objection: str = ""
    """Why it may only be suggested, however well it fits."""

    @property
    def is_stream(self) -> bool:
        """Whether packets may start anywhere in a line."""
        return self.fields[0].name.startswith("byte")

    @property
    def is_motion(self) -> bool:
        """Whether the lines hold what a driver made of the packets, and not their bytes."""
        return not self.is_stream and self.fields[0].name != "b0"


def meaning(name: str) -> str:
    """What a column's name says that it holds, or ""."""
    return next((key for key, words in _MEANINGS.items() if re.fullmatch(words, name)), "")


def is_indexed(name: str) -> bool:
    """Whether it names a byte by its place, as `b1` and `packet[1]` do."""
    return _INDEXED.fullmatch(name) is not None


def candidates(table: Table) -> Iterator[Reading]:
    yield from _streams(table)
    if 2 <= table.width <= MOST_COLUMNS:
        yield from _packets(table)
        yield from _motions(table)


def values(cells: Sequence[str], radix: str) -> list[int]:
    """The cells' values, or none if one of them is not in this radix."""
    try:
        known = {cell: number(cell, radix) for cell in set(cells)}
    except ValueError:
        return []
    return [known[cell] for cell in cells]


def _radixes(table: Table, columns: Sequence[int]) -> list[str]:
    """Those that the columns' digits allow, the likeliest first."""
    cells = {cell for column in columns for cell in table.columns[column]}
    radixes = [radix for radix in "bdx" if values(list(cells), radix)]
    if max(map(len, cells)) < 3 or cells <= TRUTH.keys():
        radixes = [radix for radix in radixes if radix != "b"]
    is_signed = any(cell[0] in "+-" for cell in cells)
    if "d" in radixes and (
        is_signed or sum(len(c.lstrip("0")) > 1 for c in cells) >= SURELY_DECIMAL
    ):
        return [radix for radix in radixes if radix != "x" or _are_padded_pairs(cells)]
    return radixes


def _are_padded_pairs(cells: set[str]) -> bool:
    are_pairs = all(len(cell) == 2 and cell.isalnum() for cell in cells)
    return are_pairs and any(cell[0] == "0" for cell in cells)


def _in_each_radix(table: Table, plan: Reading) -> Iterator[Reading]:
    """The first byte, being flags, may have a radix of its own. The others share one."""
    columns, names = plan.columns, [field.name for field in plan.fields]
    groups = [columns[:1], columns[1:]] if names[0] == "b0" else [columns]
    cells = [{cell for column in group for cell in table.columns[column]} for group in groups]
    are_pairs = [_are_padded_pairs(set().union(*cells)) or _are_padded_pairs(c) for c in cells]
    for radixes in product(*(_radixes(table, group) for group in groups)):
        if radixes == ("d", "x"):
            continue  # Nobody prints flags in decimal beside counts in hex.
        each = [radix for group, radix in zip(groups, radixes, strict=True) for _ in group]
        reading = replace(plan, fields=tuple(map(Field, names, each)))
        of_pairs = {radix for radix, pairs in zip(radixes, are_pairs, strict=True) if pairs}
        if of_pairs - {"x"}:
            reading = replace(reading, objection="the pairs of digits make no sense in hex")
        elif of_pairs:
            reading = replace(reading, conventions=(*reading.conventions, PAIRS_ARE_HEX))
        yield reading


def _plan(columns: Sequence[int], names: Sequence[str], *conventions: str) -> Reading:
    fields = (Field(name, "x") for name in names[: len(columns)])
    return Reading(tuple(columns), tuple(fields), conventions)


def _streams(table: Table) -> Iterator[Reading]:
    """One column, or a list after up to two other numbers, that holds the bytes as they came."""
    for column in list(table.names)[:MOST_COLUMNS]:
        if table.width <= MOST_COLUMNS:
            yield from _in_each_radix(table, _plan([column], ["byte"]))
        if re.fullmatch(r"(?:[0-9a-f]{2}){3,}", table.columns[column][0]):
            yield _plan([column], ["bytes"], WIRE_ORDER)
        items = table.list_from(column)
        if len(items) > 1 and (column < 3 or len(table.list_from(column - 3)) <= 3):
            yield from _in_each_radix(table, _plan(items, ["byte"] * len(items), WIRE_ORDER))


def _first_bytes(table: Table) -> Iterator[int]:
    """The columns in which most numbers have bit 3, and that are not just a number in the text."""
    for column, name in table.names.items():
        in_radixes = (values(table.columns[column], radix) for radix in _radixes(table, [column]))
        has_bit_3 = any(4 * sum(v & ~0xF7 == 8 for v in vs) >= 3 * len(vs) for vs in in_radixes)
        is_byte = len(table.list_from(column)) > 1 or is_indexed(name) or meaning(name) == "flags"
        if has_bit_3 and (
            is_byte or not table.is_constant(column) or table.columns[column][0][0] == "0"
        ):
            yield column


def _packets(table: Table) -> Iterator[Reading]:
    """A column of first bytes, with two or three others."""
    for first in _first_bytes(table):
        for plan in _counts_for(table, first):
            for reading in _in_each_radix(table, plan):
                yield reading
                # Only a number with a sign can be a dy that the driver has turned over.
                is_signed = any("ffff" in cell for cell in table.columns[plan.columns[2]])
                if reading.fields[2].radix == "d" or is_signed:
                    names = ("b0", "dx", "dy", "wheel")
                    fields = (
                        f._replace(name=n) for f, n in zip(reading.fields, names, strict=False)
                    )
                    yield replace(reading, fields=tuple(fields))


def _counts_for(table: Table, first: int) -> Iterator[Reading]:
    """The columns that may hold x, y and the wheel: by their names, or else by their places."""
    names = table.names
    xs, ys, wheels = (_named(table, word, first) for word in ("x", "y", "wheel"))
    for x, y, wheel in product(xs, ys, [[], *([column] for column in wheels)]):
        yield _plan([first, x, y, *wheel], PACKET, DY_IS_DOWN)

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
    if len(called) == 2:
        # Names that mean nothing to us may come in any order, so only sign bits can tell.
        unknown = [c for c, name in names.items() if c != first and name and not meaning(name)]
        for pair in permutations(unknown[:5], 2):
            yield _plan([first, *pair], PACKET)
    elif len(after) >= 2:
        for rest in (after[:2], after[:3], *([*after[:2], c] for c in wheels if c not in after)):
            yield _plan([first, *rest], PACKET, *([WIRE_ORDER] if names else []))
        swapped = _plan([first, after[1], after[0], *after[2:]], PACKET)
        yield replace(swapped, objection="the sign bits say that y comes before x")
    if first >= 2 and not any(names.get(column) for column in (first - 1, first)):
        last = _plan([first, first - 2, first - 1], PACKET)
        yield replace(last, objection="the first byte seems to be printed last")


def _named(table: Table, word: str, but: int = -1) -> list[int]:
    return [c for c, name in table.names.items() if c != but and meaning(name) == word]


def _motions(table: Table) -> Iterator[Reading]:
    """Motion or positions with buttons, which have no first byte to vouch for them."""
    buttons = {word: _named(table, word)[:1] for word in ("buttons", *BUTTON_BITS, "wheel")}
    others = {word: columns[0] for word, columns in buttons.items() if columns}
    for x, y in zip(_named(table, "x"), _named(table, "y"), strict=False):
        is_signed = any(cell[0] == "-" for cell in table.columns[x] + table.columns[y])
        names, objection = ["dx", "dy"], ""
        flags = [column for column in _first_bytes(table) if column not in (x, y)]
        if flags and not others.keys() - {"wheel"}:
            others["b0"] = flags[0]
        if not re.search(_DELTA, table.names[x]):
            names = names if is_signed else ["x", "y"]
            objection = "x and y may be motion or positions"
        elif "b0" in others:
            objection = "the sign bits disagree with the counts"
        elif not others.keys() - {"wheel"}:
            objection = "the lines give motion but no buttons"
        elif "buttons" in others and re.fullmatch("[01]{3}", table.columns[others["buttons"]][0]):
            objection = "the order of the buttons' digits is not known"
        yield from _with_buttons(table, _plan([x, y], names, DY_IS_DOWN), others, objection)

    first = next(iter(table.names))
    items = table.list_from(first)
    small = [c for c in table.names if set(values(table.columns[c], "x") or [8]) <= set(range(8))]
    if len(items) >= 3 and first in small and len(table.full_rows) >= 3:
        usb = _plan(items[:4], ["buttons", "dx", "dy", "wheel_up"])
        cells = {cell.removeprefix("0x") for column in items for cell in table.columns[column]}
        has_counts = not (table.is_constant(items[1]) and table.is_constant(items[2]))
        is_named = re.search("usb|hid", " ".join(table.texts))
        is_port_number = table.is_constant(first) and items[1] in _first_bytes(table)
        if is_named or (_are_padded_pairs(cells) and has_counts and not is_port_number):
            yield replace(usb, objection=USB)
    signed = [c for c in table.names if any(cell[0] == "-" for cell in table.columns[c])]
    if len(signed) >= 2 and not _named(table, "x") and is_separator(table.texts[signed[1]]):
        others = others or dict(zip(["buttons"], small, strict=False))
        objection = "nothing says which number is which"
        yield from _with_buttons(table, _plan(signed[:2], ["dx", "dy"]), others, objection)


def _with_buttons(
    table: Table, plan: Reading, others: dict[str, int], objection: str
) -> Iterator[Reading]:
    radixes = [_radix_of_flags(table, column, name) for name, column in others.items()]
    for reading in _in_each_radix(table, plan):
        columns = (*reading.columns, *others.values())
        fields = (*reading.fields, *map(Field, others, radixes))
        yield Reading(columns, fields, reading.conventions, objection or reading.objection)


def _radix_of_flags(table: Table, column: int, name: str) -> str:
    def misfits(radix: str) -> int:
        numbers = values(table.columns[column], radix)
        return sum(not number & 8 for number in numbers) if name == "b0" else 0

    return min(_radixes(table, [column]), key=misfits, default="x")
