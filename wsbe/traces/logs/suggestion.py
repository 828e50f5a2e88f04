"""Writes a reading as the `--pattern` that does the same, for the user to check or to paste.

A reading sees only numbers. If a log prints its buttons as words, the pattern adds `{buttons:w}`.
"""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wsbe.traces.logs.fields import BUTTON_WORD, LETTERS, TRUTH, Field
from wsbe.traces.logs.readings import Reading, meaning
from wsbe.traces.logs.scoring import Candidate
from wsbe.traces.logs.tables import CLICK, Table, are_related, common_ending, words_of

_AFTER_NUMBER = re.compile(r"^(?:[mun]?s\b)?[\s\]),:]*")
"""A unit and closing signs belong to the number before them, and not to a label."""


def option(pattern: str) -> str:
    """Return the pattern as it is typed into a shell."""
    return "--pattern " + shlex.quote(pattern)


def offer(patterns: Sequence[str]) -> str:
    """Return patterns as the user's choices, with a word on dy where its direction is a guess."""
    is_guess = any("{dy:" in pattern and "{b0:" not in pattern for pattern in patterns)
    hint = ", with {dy_up} for {dy} if y counts up, as on the wire" if is_guess else ""
    return " or else ".join(map(option, patterns)) + hint


def with_dy_up(reading: Reading) -> Reading:
    fields = (Field("dy_up", f.radix) if f.name == "dy" else f for f in reading.fields)
    return replace(reading, fields=tuple(fields))


def similar_tables(table: Table, others: Iterable[Table]) -> list[Table]:
    """Return the other tables that print the same numbers about the same device."""
    alike = [o for o in others if o.width == table.width and are_related(table.texts, o.texts)]
    return [other for other in alike if [*other.names.values()] == [*table.names.values()]]


def pattern_for(table: Table, reading: Reading, alike: Iterable[Table] = ()) -> str:
    """Return the pattern that reads a table, and those `alike`, in this way."""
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
    """Return the part of a pattern that matches a column which is not read."""
    cells = table.columns[column]
    if column not in table.names:
        return cells[0]
    if cells[0] in TRUTH or LETTERS.fullmatch(cells[0]):
        return "{:d}"
    return "{:x}" if any(re.search("[a-fx$h]", cell) for cell in cells) else "{:f}"


def _text_before(table: Table, column: int) -> str:
    """Return the shortest text before a column, which has no spaces that only pad a number."""
    return min((row.texts[column] for row in table.full_rows), key=len)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def missed_buttons(candidate: Candidate, tables: Sequence[Table]) -> list[Table]:
    """Return the tables that tell of buttons in words, or on lines of their own."""
    ours, read = candidate.table, {field.name for field in candidate.reading.fields}
    reads_all = bool(read & {"buttons", "b0"}) or read >= {"left", "right"}
    usual = set.intersection(*(set(words_of(shape)) for shape in ours.shapes))
    missed = []
    for table in tables:
        if table.rows[-1].line < ours.rows[0].line - 3 or not are_related(ours.texts, table.texts):
            continue
        meanings = set(map(meaning, table.names.values()))
        is_apart = "buttons" in meanings and "x" not in meanings and not table.shapes & ours.shapes
        words = set(words_of(table.texts)) - set(ours.names.values())
        # A lone letter that every line has, as in `M: dx=1 dy=2`, is a label and not a button.
        has_initial = table.width == ours.width and any(map(BUTTON_WORD.match, words - usual))
        if is_apart or (not reads_all and (has_initial or any(map(CLICK.search, words)))):
            missed.append(table)
    return missed


def advice_on_buttons(candidate: Candidate, missed: list[Table]) -> str:
    """Return the refusal of a log whose buttons the candidate would miss."""
    if pattern := _pattern_with_words(candidate, missed):
        return f"it seems to give buttons in words. Give {offer([pattern])}"
    return "buttons on lines of their own are not read; print the bytes"


def _pattern_with_words(candidate: Candidate, missed: list[Table]) -> str | None:
    """Return a pattern if the buttons are named on the lines of motion, all before it or after."""
    ours, reading = candidate.table, candidate.reading
    if any(table.width != ours.width for table in missed):
        return None
    first, last = min(reading.columns), max(reading.columns)
    if any(re.search("y_?sign", " ".join(table.texts)) for table in (ours, *missed)):
        # A driver that prints the first byte's flags has not yet turned y over.
        reading = with_dy_up(reading)
    pattern = pattern_for(ours, reading, missed)
    if all(BUTTON_WORD.search(" ".join(table.texts[last + 1 :])) for table in missed):
        return pattern + "{buttons:w}"
    if all(BUTTON_WORD.search(" ".join(table.texts[: first + 1])) for table in missed):
        # The words are part of the label, so only its last word is sure to be on every line.
        return "^{buttons:w}" + re.sub(r"^.*?(?=(?:\w+\W*)?\{\w+:\w\})", "", pattern, count=1)
    return None
