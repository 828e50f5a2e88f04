"""Opens a trace of any format as chunks that a system can play."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fakeos.traces import formats
from fakeos.traces.chunk import Chunk, Entry, Header
from fakeos.traces.source import Source, open_source


@dataclass(frozen=True)
class Trace:
    """An open trace. Iterating over it reads its chunks, once."""

    source: Source
    format: str
    header: Header
    entries: Iterator[Entry]

    def __iter__(self) -> Iterator[Chunk]:
        for _, data, time, protocol, device in self.entries:
            yield Chunk(device, data, time, protocol or 0)


@contextmanager
def open_trace(
    path: str | Path, format: str | None = None, protocol: int | None = None, follow: bool = False
) -> Iterator[Trace]:
    with open_source(path, follow) as source:
        yield Trace(source, *formats.read(source, format))
