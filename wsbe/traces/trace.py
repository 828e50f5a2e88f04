"""Opens a trace of any format as chunks that a system can play."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from fakeos.formats import recognition
from fakeos.formats.chunk import Chunk, Entry, Header
from fakeos.formats.source import Source, open_source
from wsbe.kernel.decoder import check_protocol, packet_size
from wsbe.traces.packet_size import (
    SAMPLE_BYTES,
    bytes_per_line,
    cut_packet,
    guess,
    tell_wheels_apart,
)

LIVE_SAMPLE_BYTES = 12


@dataclass(frozen=True)
class Trace:
    """An open trace. Iterating over it reads its chunks, once."""

    source: Source
    format: str
    header: Header
    entries: Iterator[Entry]
    """The chunks with their line numbers. Each has a protocol."""
    protocol: int
    """The mouse's ID at the start."""
    wrong_size: str | None = None
    """Why someone seems to have the size of a packet wrong."""

    def __iter__(self) -> Iterator[Chunk]:
        for _, data, time, protocol, device in self.entries:
            yield Chunk(device, data, time, protocol or 0)


@contextmanager
def open_trace(
    path: str | Path, format: str | None = None, protocol: int | None = None, follow: bool = False
) -> Iterator[Trace]:
    """Open a file, or standard input for `-`, to be read in constant memory.

    `format` and `protocol` overrule what the content suggests. With `follow`, a pipe or device is
    judged by its first few bytes, not waited for. Raises InputError, also later while being read.
    """
    if protocol is not None:
        check_protocol(protocol)
    with open_source(path, follow) as source:
        found, header, entries = recognition.read(source, format)
        sample = _sample(source, found, entries)
        said = [entry.protocol for entry in sample if entry.data]
        seems = None
        if recognition.FORMATS[found].any_bytes and not (format and protocol is not None):
            seems = guess(source, sample, must_decide=protocol is None and None in said)
        elif not said and found != "wsbe":
            raise source.error(0, f"not a mouse trace: it holds no mouse input as {found}")
        first = next(p for p in (protocol, *said[:1], seems, 0) if p is not None)
        wrong_size = _wrong_size(found, sample, first, seems, protocol is not None)
        if seems is not None and not wrong_size:
            sample = _without_cut_packet(sample, first)
        entries = _with_protocol(chain(sample, entries), protocol, seems or 0)
        if protocol is None and seems == 3 and said[0] is None:
            entries = tell_wheels_apart(entries, 1 if source.live else SAMPLE_BYTES)
        yield Trace(source, found, header, entries, first, wrong_size)


def _sample(source: Source, format: str, entries: Iterator[Entry]) -> list[Entry]:
    if not recognition.FORMATS[format].any_bytes:
        wanted = 1
    elif source.live:
        wanted = 3 if format == "raw" else LIVE_SAMPLE_BYTES
    else:
        wanted = SAMPLE_BYTES
    sample = []
    for entry in entries:
        sample.append(entry)
        wanted -= len(entry.data)
        if wanted <= 0 or len(sample) > 2 * SAMPLE_BYTES:
            break
    return sample


def _with_protocol(entries: Iterator[Entry], given: int | None, guessed: int) -> Iterator[Entry]:
    for entry in entries:
        line, data, time, said, device = entry
        if given is not None or said is None:
            entry = Entry(line, data, time, guessed if given is None else given, device)
        yield entry


def _without_cut_packet(sample: list[Entry], protocol: int) -> list[Entry]:
    """Blank the tail of a packet in which the capture began, so that the decoder skips it."""
    cut = cut_packet(b"".join(entry.data for entry in sample), protocol)
    for at, entry in enumerate(sample[:cut]):
        blanked = min(cut, len(entry.data))
        sample[at] = entry._replace(data=bytes(blanked) + entry.data[blanked:])
        cut -= blanked
    return sample


def _wrong_size(
    format: str, sample: list[Entry], protocol: int, seems: int | None, is_given: bool
) -> str | None:
    if seems is None or sum(len(entry.data) for entry in sample) < LIVE_SAMPLE_BYTES:
        return None
    size, sent = packet_size(protocol), packet_size(seems)
    if size != sent and len({entry.protocol for entry in sample if entry.data}) == 1:
        who = "--protocol says" if is_given else "the handshake agreed on"
        return f"{who} {size} bytes, but the mouse sends {sent}"
    if format == "hex" and (printed := bytes_per_line(sample)) and printed != sent:
        why = "a wheel was turned on" if sent == 4 else "the wheel was not turned on"
        return f"the kernel takes {printed} bytes at a time, but the mouse sends {sent}: {why}"
    return None
