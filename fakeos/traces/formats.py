"""Finds a trace's format from its content, and reads it."""

from collections.abc import Iterator
from typing import NamedTuple

from fakeos.traces import recording
from fakeos.traces.chunk import Entry, Header
from fakeos.traces.source import Source
from fakeos.traces.times import steady


class Reading(NamedTuple):
    format: str
    header: Header
    entries: Iterator[Entry]


def read(source: Source, format: str | None = None) -> Reading:
    if format == "raw" or not source.is_text:
        return Reading("raw", Header(), (Entry(0, block) for block in source.blocks()))
    header, entries = recording.read(source, source.lines())
    return Reading("wsbe", header, steady(entries, source.notes, 0))
