"""Finds buttons that a log of motion prints as words, which a reading of numbers would miss."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wsbe.traces.logs.accounting import Verdict
from wsbe.traces.logs.fields import BUTTON_WORD, Field
from wsbe.traces.logs.readings import meaning
from wsbe.traces.logs.suggestion import pattern_for
from wsbe.traces.logs.tables import CLICK, Table, are_related, words_of


def missed_buttons(verdict: Verdict, tables: Sequence[Table]) -> list[Table]:
    """The tables that tell of buttons in words, or on lines of their own."""
    ours, read = verdict.table, {field.name for field in verdict.reading.fields}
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


def pattern_with_words(verdict: Verdict, missed: list[Table]) -> str | None:
    """None unless the buttons are named on the lines of motion, all before it or all after."""
    ours, reading = verdict.table, verdict.reading
    if any(table.width != ours.width for table in missed):
        return None
    first, last = min(reading.columns), max(reading.columns)
    if any(re.search("y_?sign", " ".join(table.texts)) for table in (ours, *missed)):
        # A driver that prints the first byte's flags has not yet turned y over.
        fields = (Field("dy_up", f.radix) if f.name == "dy" else f for f in reading.fields)
        reading = replace(reading, fields=tuple(fields))
    pattern = pattern_for(ours, reading, missed)
    if all(BUTTON_WORD.search(" ".join(table.texts[last + 1 :])) for table in missed):
        return pattern + "{buttons:w}"
    if all(BUTTON_WORD.search(" ".join(table.texts[: first + 1])) for table in missed):
        # The words are part of the label, so only its last word is sure to be on every line.
        return "^{buttons:w}" + re.sub(r"^.*?(?=(?:\w+\W*)?\{\w+:\w\})", "", pattern, count=1)
    return None
