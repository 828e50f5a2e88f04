"""Writes a reading as the `--pattern` that does the same, for the user to check or to paste."""

import re
import shlex
from collections.abc import Iterable

from wsbe.traces.logs.fields import LETTERS, TRUTH
from wsbe.traces.logs.readings import Reading
from wsbe.traces.logs.tables import Table, common_ending

_AFTER_NUMBER = re.compile(r"^(?:[mun]?s\b)?[\s\]),:]*")
"""A unit and closing signs belong to the number before them, and not to a label."""


def option(pattern: str) -> str:
    """The pattern as it is typed into a shell."""
    return "--pattern " + shlex.quote(pattern)


def pattern_for(table: Table, reading: Reading, alike: Iterable[Table] = ()) -> str:
    """The pattern that reads a table, and those `alike`, in this way."""
    fields = dict(zip(reading.columns, reading.fields, strict=True))
    first, last = min(fields), max(fields)
    while first and not re.search("[a-z]", _AFTER_NUMBER.sub("", table.label(first))):
        first -= 1  # Go back to a word, or else count from the start of the line.
    label = common_ending({other.label(first) for other in (table, *alike) if other.width > first})
    pattern = _escaped(_AFTER_NUMBER.sub("", label))
    if _text_before(table, first)[-1:].isspace():
        pattern += " "
    for column in range(first, last + 1):
        if column > first:
            pattern += _escaped(_text_before(table, column))
        if field := fields.get(column):
            pattern += f"{{{field.name}:{field.radix}}}"
        else:
            pattern += _skipping(table, column)
    pattern = " ".join(pattern.split())
    around = table.texts[0] + table.texts[-1]
    is_whole_line = (first, last) == (0, table.width - 1) and not around.strip()
    if is_whole_line and not re.search("[a-z]", "".join(table.texts)):
        return f"^{pattern}$"  # Bare numbers would match in other lines too.
    return pattern


def _skipping(table: Table, column: int) -> str:
    """What matches a column that is not read."""
    cells = table.columns[column]
    if column not in table.names:
        return cells[0]
    if cells[0] in TRUTH or LETTERS.fullmatch(cells[0]):
        return "{:d}"
    return "{:x}" if any(re.search("[a-fx$h]", cell) for cell in cells) else "{:f}"


def _text_before(table: Table, column: int) -> str:
    """The shortest has none of the spaces that only pad a short number."""
    return min((row.texts[column] for row in table.full_rows), key=len)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
