"""Opens a trace of any format as chunks that a system can play."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from wsbe.kernel.decoder import check_protocol, packet_size
from wsbe.traces.formats import recognition
from wsbe.traces.formats.chunk import Chunk, Device, Entry, Header
from wsbe.traces.formats.source import Line, Source, open_source
from wsbe.traces.packet_size import (
    SAMPLE_BYTES,
    bytes_per_line,
    cut_packet,
    guess,
    tell_wheels_apart,
)

LIVE_SAMPLE_BYTES = 12
MOST_ENTRIES = 2 * SAMPLE_BYTES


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
    example: tuple[Line, bytes] | None = None
    """The first line of mouse input, and the bytes that were taken from it."""

    def __iter__(self) -> Iterator[Chunk]:
        for _, data, time, protocol, device in self.entries:
            yield Chunk(device, data, time, protocol or 0)


@contextmanager
def open_trace(
    path: str | Path,
    format: str | None = None,
    protocol: int | None = None,
    follow: bool = False,
    pattern: str | None = None,
    interruptible: bool = False,
) -> Iterator[Trace]:
    """Open a file, or standard input for `-`, to be read in constant memory.

    `format` and `protocol` overrule what the content suggests, and `pattern` describes a log's
    lines. With `follow`, a pipe or device is judged by its first few bytes, not waited for. With
    `interruptible`, Ctrl+C ends it as if it were closed. Raises InputError, also while being read.
    """
    if protocol is not None:
        check_protocol(protocol)
    with open_source(path, follow, interruptible) as source:
        if protocol is not None:
            source.encode_as = protocol
        found, header, entries = recognition.read(source, format, pattern)
        start, example = _start(source, entries)
        is_sound = found == "wsbe" or source.is_encoded
        if not is_sound:
            start += _sample(source, found, start, entries)
        sample = [entry for entry in start if entry.device is Device.MOUSE]
        said = [entry.protocol for entry in sample if entry.data]
        seems = None
        if is_sound and not said and found != "wsbe":
            what = "keys, but no mouse input" if len(start) > len(sample) else "no mouse input"
            raise source.error(0, f"not a mouse trace: it holds {what} as {found}")
        is_forced = bool(format or pattern) and protocol is not None
        if not (is_sound or is_forced) and (said or len(sample) == len(start)):
            seems = guess(source, sample, must_decide=protocol is None and None in said)
        first = next(p for p in (protocol, *said[:1], seems, 0) if p is not None)
        wrong_size = _wrong_size(found, sample, first, seems, protocol is not None)
        if seems is not None and not wrong_size:
            start = _without_cut_packet(start, first)
        entries = chain(start, entries)
        if protocol is not None or not is_sound:
            entries = _with_protocol(entries, protocol, seems or 0)
        if protocol is None and seems == 3 and said[0] is None:
            entries = tell_wheels_apart(entries, 1 if source.live else SAMPLE_BYTES)
        yield Trace(source, found, header, entries, first, wrong_size, example)


def _start(
    source: Source, entries: Iterator[Entry]
) -> tuple[list[Entry], tuple[Line, bytes] | None]:
    """The entries up to the mouse's first bytes, and the line that those come from."""
    start = []
    for entry in islice(entries, MOST_ENTRIES):
        start.append(entry)
        if entry.data and entry.device is Device.MOUSE:
            line = source.recent_line(entry.line) or source.example
            return start, (line, entry.data) if line and line[0] == entry.line else None
    return start, None


def _sample(
    source: Source, format: str, start: list[Entry], entries: Iterator[Entry]
) -> list[Entry]:
    """As many more entries as it takes to judge the mouse's bytes."""
    wanted = SAMPLE_BYTES
    if source.live:
        wanted = 3 if format == "raw" else LIVE_SAMPLE_BYTES
    wanted -= len(start[-1].data) if start else 0
    sample: list[Entry] = []
    while wanted > 0 and len(sample) < MOST_ENTRIES and (entry := next(entries, None)):
        sample.append(entry)
        wanted -= len(entry.data) if entry.device is Device.MOUSE else 0
    return sample


def _with_protocol(entries: Iterator[Entry], given: int | None, guessed: int) -> Iterator[Entry]:
    for entry in entries:
        line, data, time, said, device = entry
        if given is not None or said is None:
            entry = Entry(line, data, time, guessed if given is None else given, device)
        yield entry


def _without_cut_packet(sample: list[Entry], protocol: int) -> list[Entry]:
    """Blank the tail of a packet in which the capture began, so that the decoder skips it."""
    of_mouse = [(at, entry) for at, entry in enumerate(sample) if entry.device is Device.MOUSE]
    cut = cut_packet(b"".join(entry.data for _, entry in of_mouse), protocol)
    for at, entry in of_mouse[:cut]:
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
