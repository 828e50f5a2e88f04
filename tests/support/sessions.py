"""Runs a session in this process, on chunks in place of a trace file."""

from types import SimpleNamespace

from wsbe.play.session import Session
from wsbe.traces.formats.chunk import Header


class Chunks:
    """As much of a `Trace` as a session uses."""

    format = "wsbe"
    header = Header()
    source = SimpleNamespace(live=False, size=0, notes=[])

    def __init__(self, chunks):
        self._chunks = chunks

    def __iter__(self):
        return iter(self._chunks)


def replay(player, chunks, outputs, **options):
    return Session(player, outputs, trace=Chunks(chunks), **options).run()
