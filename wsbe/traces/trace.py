"""Opens a trace of any format as chunks that a system can play."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from wsbe.kernel.decoder import check_protocol, packet_size
from wsbe.traces.formats import recognition
from wsbe.traces.formats.chunk import Chunk, Device, Entry, Header
from wsbe.traces.formats.source import Line, Source, open_source
from wsbe.traces.packet_size import (
    SAMPLE_BYTES,
    confirmed,
    cut_packet,
    guess,
    line_size,
    tell_wheels_apart,
)

LIVE_SAMPLE_BYTES = 12
MOST_ENTRIES = 2 * SAMPLE_BYTES

Example = tuple[Line, bytes]
"""A line of the file, and the mouse's bytes that were taken from it."""


@dataclass(frozen=True)
class Trace:
    """An open trace. Iterating over it reads its chunks, once."""

    source: Source
    format: str
    header: Header
    entries: Iterator[Entry]
    """The entries are the chunks with their line numbers. Each has its protocol filled in."""
    protocol: int
    """The mouse's ID at the start."""
    wrong_size: str | None = None
    """The words for who has the size of a packet wrong, if anyone seems to."""
    example: Example | None = None
    """The first line of mouse input, which `trace info` shows."""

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
        trace = Trace(source, found, header, entries, protocol or 0, example=example)
        if found == "wsbe" or source.is_encoded:
            yield _with_stated_id(trace, start, protocol)
        elif (format or pattern) and protocol is not None:  # The user has left nothing to guess.
            yield replace(trace, entries=_with_protocol(chain(start, entries), protocol, 0))
        else:
            yield _with_guessed_id(trace, start + _sample(trace, start), protocol)


def _with_stated_id(trace: Trace, start: list[Entry], given: int | None) -> Trace:
    """Take the mouse's ID from a trace whose entries all state it, unless one is `given`."""
    stated = [entry.protocol for entry in start if entry.device is Device.MOUSE and entry.data]
    if not stated and trace.format != "wsbe":
        has_keys = any(entry.device is Device.KEYBOARD for entry in start)
        what = "keys, but no mouse input" if has_keys else "no mouse input"
        raise trace.source.error(0, f"not a mouse trace: it holds {what} as {trace.format}")
    if given is None:
        return replace(trace, entries=chain(start, trace.entries), protocol=[*stated, 0][0] or 0)
    return replace(trace, entries=_with_protocol(chain(start, trace.entries), given, 0))


def _with_guessed_id(trace: Trace, start: list[Entry], given: int | None) -> Trace:
    """Take the mouse's ID that is `given`, or else the handshake's, or else guess it."""
    sample = [entry for entry in start if entry.device is Device.MOUSE]
    stated = [entry.protocol for entry in sample if entry.data]
    if not stated and len(sample) < len(start):  # So far the trace has only keys.
        return replace(trace, entries=_with_protocol(chain(start, trace.entries), given, 0))
    guessed = guess(trace.source, sample, must_decide=given is None and None in stated)
    first = next(protocol for protocol in (given, stated[0], guessed) if protocol is not None)
    wrong_size = _wrong_size(trace.format, sample, first, guessed, given is not None)
    if not wrong_size:
        start = _without_cut_packet(start, first)
    entries = _with_protocol(chain(start, trace.entries), given, guessed)
    is_guess = given is None and stated[0] is None
    if is_guess and trace.source.live:
        entries = confirmed(trace.source, entries, guessed)
    if is_guess and guessed == 3:
        entries = tell_wheels_apart(entries, 1 if trace.source.live else SAMPLE_BYTES)
    return replace(trace, entries=entries, protocol=first, wrong_size=wrong_size)


def _start(source: Source, entries: Iterator[Entry]) -> tuple[list[Entry], Example | None]:
    """Read the entries up to the mouse's first bytes, and find the line that those are on."""
    start = []
    for entry in islice(entries, MOST_ENTRIES):
        start.append(entry)
        if entry.data and entry.device is Device.MOUSE:
            line = source.recent_line(entry.line) or source.example
            return start, (line, entry.data) if line and line[0] == entry.line else None
    return start, None


def _sample(trace: Trace, start: list[Entry]) -> list[Entry]:
    """Read as many entries after `start` as it takes to judge the mouse's bytes."""
    wanted = SAMPLE_BYTES
    if trace.source.live:
        wanted = 3 if trace.format == "raw" else LIVE_SAMPLE_BYTES
    wanted -= len(start[-1].data) if start else 0
    sample: list[Entry] = []
    while wanted > 0 and len(sample) < MOST_ENTRIES and (entry := next(trace.entries, None)):
        sample.append(entry)
        wanted -= len(entry.data) if entry.device is Device.MOUSE else 0
    return sample


def _with_protocol(entries: Iterator[Entry], given: int | None, guessed: int) -> Iterator[Entry]:
    """Give every entry the `given` ID, or else the `guessed` one where the file tells none."""
    for entry in entries:
        line, data, time, stated, device = entry
        if given is not None or stated is None:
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
    format: str, sample: list[Entry], protocol: int, guessed: int, is_given: bool
) -> str | None:
    """Say who takes the packets for another size than they have, if anyone does."""
    if sum(len(entry.data) for entry in sample) < LIVE_SAMPLE_BYTES:
        return None
    size, sent = packet_size(protocol), packet_size(guessed)
    if size != sent and len({entry.protocol for entry in sample if entry.data}) == 1:
        who = "--protocol says" if is_given else "the handshake agreed on"
        return f"{who} {size} bytes, but the mouse sends {sent}"
    if format == "hex" and (printed := line_size(sample)) and printed != sent:
        why = "a wheel was turned on" if sent == 4 else "the wheel was not turned on"
        return f"the kernel takes {printed} bytes at a time, but the mouse sends {sent}: {why}"
    return None
