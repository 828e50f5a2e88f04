"""Tells a mouse's reports from its replies, in a trace of one direction of the wire or both."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from fakeos.mouse_commands import ACK, RECONNECTED, SELF_TEST_PASSED
from fakeos.mouse_encoder import ALWAYS_SET, MAIN_BUTTONS
from wsbe.traces.formats import likeness
from wsbe.traces.formats.chunk import Device, Entry, Header
from wsbe.traces.formats.controller import KEYBOARD, MOUSE
from wsbe.traces.formats.handshake import Handshake
from wsbe.traces.formats.source import Source

MOST_BEFORE_PACKETS = 10_000
"""Keys and resets that may be held while the handshake's settings are not yet known."""
POLLED_SAMPLE = 15
"""Enough bytes for three packets and the acknowledgements after them."""

WireByte = tuple[int, int | None, int, bool, int]
"""Its line, its time, its value, whether the host sent it, and the controller's port."""

_REPLIES = re.compile(rb"(?:\xaa\0)?(?:\xfa(?:\xaa\0|([\0\3\4]))?){2,}|\xfa\xaa\0")
_BYTES = [bytes((value,)) for value in range(256)]


def read(source: Source, wire: Iterator[WireByte]) -> tuple[Header, Iterator[Entry]]:
    """The keys, and the mouse's bytes that answer no command, with what the handshake set."""
    mice: dict[int, Handshake] = defaultdict(Handshake)
    entries, start = _entries(source, _after_power_on(wire), mice), []
    for port, entry in islice(entries, MOST_BEFORE_PACKETS):
        start.append(entry)
        if port != KEYBOARD and entry.data:
            header = Header(resolution=mice[port].resolution, scaling=mice[port].scaling)
            return header, chain(start, (entry for _, entry in entries))
    if len(start) < MOST_BEFORE_PACKETS:
        cause = _why_silent(source, list(mice.values()))
        if not any(entry.data for entry in start):
            raise source.error(0, f"it holds no mouse bytes: {cause}")
        source.note(0, f"it holds keys but no mouse bytes: {cause}")
    return Header(), chain(start, (entry for _, entry in entries))


def _why_silent(source: Source, mice: list[Handshake]) -> str:
    if mice and not any(mouse.is_reporting for mouse in mice):
        return "the guest never sent F4, or undid it with FF, F5 or F6, so reporting is off"
    return (
        source.findings[0].cause
        if source.findings
        else (
            "the mouse was not moved, or its motion went to a USB, virtio or I2C device; "
            "record those on Linux with `cat /dev/input/mice`, or take them out of QEMU's options"
        )
    )


def _entries(
    source: Source, wire: Iterator[WireByte], mice: dict[int, Handshake]
) -> Iterator[tuple[int, Entry]]:
    multiplexer = _Multiplexer(source)
    for line, time, value, from_host, port in wire:
        if port == KEYBOARD:
            yield port, Entry(line, _BYTES[value], time, None, Device.KEYBOARD)
            continue
        mouse = mice[port]
        if from_host:
            if mouse.send(value):
                # Told at once, or a decoder that has seen a hot plug would miss the next knock.
                yield port, Entry(line, b"", time, 0)
        elif mouse.takes(value):
            continue
        elif port == MOUSE:
            yield port, Entry(line, _BYTES[value], time, mouse.protocol)
        elif data := multiplexer.add(line, port, value, mouse.protocol):
            yield port, Entry(line, data, time, mouse.protocol)


class _Multiplexer:
    """Makes one mouse of several ports, by taking a whole packet from each in turn."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._held: dict[int, bytes] = {}
        self._buttons: dict[int, int] = {}

    def add(self, line: int, port: int, value: int, protocol: int | None) -> bytes:
        """The bytes that can be passed on now."""
        data = self._held[port] = self._held.get(port, b"") + _BYTES[value]
        if protocol is None and port != next(iter(self._held)):
            self._source.note(line, "a second port, with no handshake to tell its ID, is not read")
            data = self._held[port] = b""
        is_packet = protocol is not None and bool(data[0] & ALWAYS_SET)
        if is_packet and len(data) < (4 if protocol else 3) and data != RECONNECTED:
            return b""
        self._held[port] = b""
        if not is_packet or len(data) < 3:
            return data
        self._buttons[port], first = data[0] & MAIN_BUTTONS, data[0]
        for buttons in self._buttons.values():
            first |= buttons
        return _BYTES[first] + data[1:]


def after_handshake(source: Source, entries: Iterator[Entry]) -> Iterator[Entry]:
    """For a trace of the mouse's side alone, which may start with its replies and so its ID.

    Acknowledgements alone are left in, as a driver that forgot to read them is out of step.
    """
    start, data = [], b""
    for entry in entries:
        start.append(entry)
        data += entry.data
        # Only after an acknowledgement can the next packets show that the driver polls.
        enough = POLLED_SAMPLE if data.lstrip(b"\xaa\0")[:1] == _BYTES[ACK] else 1
        if len(data.lstrip(b"\xfa\xaa\0\3\4")) >= enough or len(start) > 100:
            break
    match = _REPLIES.match(data)
    left, protocol = 0, 0
    if match and match[0].strip(b"\xfa"):
        left, protocol = match.end(), (match[1] or b"\0")[0]
    polled_size = likeness.polled_size(data[left:].lstrip(b"\xfa")[:POLLED_SAMPLE])
    for at, entry in enumerate(start):
        start[at], left = entry._replace(data=entry.data[left:]), max(0, left - len(entry.data))
    entries = chain(start, entries)
    if polled_size:
        source.conventions.append("the fa before each packet acknowledges the driver's poll")
        entries = _without_acknowledgements(entries, polled_size)
    return (Entry(*entry[:3], protocol) for entry in entries) if protocol else entries


def _without_acknowledgements(entries: Iterator[Entry], packet_size: int) -> Iterator[Entry]:
    """Leave out each `fa` that stands where a packet should start."""
    place = 0
    for entry in entries:
        kept = bytearray()
        for value in entry.data:
            if place or value != ACK:
                kept.append(value)
                place = (place + 1) % packet_size if place or value & ALWAYS_SET else 0
        yield entry._replace(data=bytes(kept))


def _after_power_on(wire: Iterator[WireByte]) -> Iterator[WireByte]:
    """A mouse announces itself when it gets power. At the very start that is no hot plug."""
    start = list(islice(wire, 2))
    is_announcement = [byte[2:4] for byte in start] == [(SELF_TEST_PASSED, False), (0, False)]
    return wire if is_announcement else chain(start, wire)
