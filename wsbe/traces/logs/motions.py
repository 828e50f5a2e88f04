"""Lists the ways in which a table's columns could be motion, positions and buttons."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wsbe.traces.logs.fields import BUTTON_BITS, LETTERS, Field
from wsbe.traces.logs.readings import (
    DELTA,
    DY_IS_DOWN,
    MOST_COLUMNS,
    SIGNS_DISAGREE,
    Reading,
    are_padded_pairs,
    first_bytes,
    in_each_radix,
    named,
    planned,
    radixes_of,
    values,
)
from wsbe.traces.logs.tables import Table, is_separator

USB = "these look like a USB mouse's reports, whose buttons lack bit 3, and not like PS/2 packets"
WRAPPED = "counts near 255 and none below 0 seem to be bytes that have lost their signs"
BUTTON_CASE = "buttons that are told by the case of their letters are not read; print the bytes"
BUTTON_DIGITS = (
    "the order of the buttons' digits is not known; "
    "write them as {left}{right}{middle}, in their order, in a --pattern"
)


def of_motion(table: Table) -> Iterator[Reading]:
    if 2 <= table.width <= MOST_COLUMNS:
        yield from _named_axes(table)
        yield from _usb_reports(table)
        yield from _unnamed_axes(table)


def _named_axes(table: Table) -> Iterator[Reading]:
    """Yield readings of the columns whose names say x and y."""
    pairs = list(zip(named(table, "x"), named(table, "y"), strict=False))
    for column, name in table.names.items():
        if re.fullmatch(r"pos(ition)?|at|cursor", name) and len(table.list_from(column)) > 1:
            pairs.append((column, column + 1))
    for x, y in pairs:
        others = _buttons_and_wheel(table, (x, y))
        counts = values(table.columns[x] + table.columns[y], "d")
        is_signed = any(_is_signed(table, column) for column in (x, y))
        plan, objection = planned([x, y], ["dx", "dy"], DY_IS_DOWN), ""
        if not re.search(DELTA, table.names[x]):
            plan = plan if is_signed else planned([x, y], ["x", "y"])
            objection = "x and y may be motion or positions"
        elif counts and not is_signed and 0xE0 <= max(counts) <= 0xFF:
            plan, objection = Reading((x, y), (Field("dx", "u"), Field("dy_up", "u"))), WRAPPED
        elif "b0" in others:
            objection = SIGNS_DISAGREE
        elif not others.keys() - {"wheel"}:
            objection = "the lines give motion but no buttons"
        elif _numbered_buttons(table):
            objection = "the order of the buttons is not known, so check it"
        elif "buttons" in others and re.fullmatch("[01]{3}", table.columns[others["buttons"]][0]):
            objection = BUTTON_DIGITS
        elif "buttons" in others and table.cells([others["buttons"]]) in ({"lmr"}, {"lrm"}):
            objection = BUTTON_CASE  # The lines were put in lower case, so all seem to be held.
        yield from _with_buttons(table, replace(plan, objection=objection), others)


def _usb_reports(table: Table) -> Iterator[Reading]:
    """Yield a reading as USB's boot protocol: the buttons, then signed x and y, with y down."""
    first = next(iter(table.names))
    items = table.list_from(first)
    if len(items) < 3 or len(table.full_rows) < 3 or not _is_mask(table, first):
        return
    cells = {cell.removeprefix("0x") for cell in table.cells(items)}
    has_counts = not (table.is_constant(items[1]) and table.is_constant(items[2]))
    is_port_number = table.is_constant(first) and items[1] in first_bytes(table)
    is_named = re.search("usb|hid|[eoux]hci", " ".join(table.texts))
    if is_named or (are_padded_pairs(cells) and has_counts and not is_port_number):
        radix = "d" if any(_is_signed(table, column) for column in items) else "x"
        if radix == "x" and any(len(cell) == 3 and cell.isdigit() for cell in cells):
            radix = "u"
        fields = tuple(Field(name, radix) for name in ("buttons", "dx", "dy", "wheel_up"))
        yield Reading(tuple(items[:4]), fields[: len(items)], objection=USB)


def _unnamed_axes(table: Table) -> Iterator[Reading]:
    """Yield readings that take two signed columns for x and y."""
    signed = [column for column in table.names if _is_signed(table, column)]
    if len(signed) == 1:
        # A short log may have moved only one way along the other axis.
        lists = (table.list_from(column) for column in table.names)
        signed = next((list(items) for items in lists if signed[0] in items), [])
        signed = signed if len(signed) == 2 else []
    if len(signed) >= 2 and not named(table, "x") and is_separator(table.texts[signed[1]]):
        masks = [at for at in table.names if at not in signed and _is_mask(table, at)]
        others = _buttons_and_wheel(table, signed) or dict(zip(["buttons"], masks, strict=False))
        plan = planned(signed[:2], ["dx", "dy"])
        objection = "nothing says which number is which" + ("" if others else ", or gives buttons")
        yield from _with_buttons(table, replace(plan, objection=objection), others)


def _is_signed(table: Table, column: int) -> bool:
    return any(re.match(r"-\d|(0x)?ffff", cell) for cell in set(table.columns[column]))


def _is_mask(table: Table, column: int) -> bool:
    return set(values(table.columns[column], "x") or [8]) <= set(range(8))


def _buttons_and_wheel(table: Table, axes: tuple[int, int] | list[int]) -> dict[str, int]:
    """Return the column of each field for buttons or the wheel that the table has."""
    found = {word: named(table, word) for word in ("buttons", *BUTTON_BITS, "wheel")}
    found["buttons"] += [at for at in table.names if LETTERS.fullmatch(table.columns[at][0])]
    if numbered := _numbered_buttons(table):
        found["buttons"] = []
        found |= {name: [at] for name, at in zip(BUTTON_BITS, numbered, strict=False)}
    if not any(found[word] for word in ("buttons", *BUTTON_BITS)):
        found["b0"] = [column for column in first_bytes(table) if column not in axes]
    return {word: columns[0] for word, columns in found.items() if columns}


def _numbered_buttons(table: Table) -> list[int]:
    """Return the columns of buttons with no names, as in `buttons=1,0,0` or `btn1=1 btn2=0`."""
    columns = [at for at, name in table.names.items() if re.fullmatch(r"(btn|button)\d", name)]
    columns = columns or [at for head in named(table, "buttons") for at in table.list_from(head)]
    are_bits = table.cells(columns) <= {"0", "1"}
    return columns if are_bits and len(columns) > 1 else []


def _with_buttons(table: Table, plan: Reading, others: dict[str, int]) -> Iterator[Reading]:
    fields = [Field(name, _radix(table, column, name)) for name, column in others.items()]
    for reading in [plan] if plan.objection == WRAPPED else in_each_radix(table, plan):
        columns = (*reading.columns, *others.values())
        yield replace(reading, columns=columns, fields=(*reading.fields, *fields))


def _radix(table: Table, column: int, name: str) -> str:
    def misfits(radix: str) -> int:
        numbers = values(table.columns[column], radix)
        return sum(not number & 8 for number in numbers) if name == "b0" else 0

    if LETTERS.fullmatch(table.columns[column][0]):
        return "d"
    return min(radixes_of(table, [column]), key=misfits, default="x")
