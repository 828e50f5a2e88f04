"""Tells a mouse's packets from its replies, in a trace of one direction of the wire or both.

A driver sets the mouse up with commands, which is called the *handshake*. The mouse answers each
with `fa`, and some with further bytes. Those replies are no motion, and must not be played. `read`
pairs them with the commands, and `after_handshake` finds them where a trace lacks the commands.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import chain, islice

from fakeos.mouse_commands import (
    ACK,
    ARGUMENTS,
    ERROR,
    KNOCKS,
    NAK,
    RECONNECTED,
    SELF_TEST_PASSED,
    Command,
    MouseSettings,
)
from fakeos.mouse_encoder import ALWAYS_SET, MAIN_BUTTONS
from wsbe.traces.formats import likeness
from wsbe.traces.formats.chunk import Device, Entry, Header
from wsbe.traces.formats.controller import KEYBOARD, MOUSE
from wsbe.traces.formats.source import Source

MOST_BEFORE_PACKETS = 10_000
"""The most keys and resets that are held while the handshake's settings are not yet known."""
POLLED_SAMPLE = 15
"""This many bytes hold three packets and the acknowledgements after them."""

WireByte = tuple[int, int | None, int, bool, int]
"""A byte's line, its time, its value, whether the host sent it, and the controller's port."""

_REPLIES = re.compile(rb"(?:\xaa\0)?(?:\xfa(?:\xaa\0|([\0\3\4]))?){2,}|\xfa\xaa\0")
_BYTES = [bytes((value,)) for value in range(256)]

REPLY_SIZES: dict[int, int] = {Command.RESET: 2, Command.GET_ID: 1, Command.GET_STATUS: 3}
"""The number of bytes that follow a command's acknowledgement."""
REPLY_TIMEOUT = 16
"""An acknowledgement is no longer expected after this many other bytes."""
_ARGUMENT = -1


class Handshake:
    """Follows the commands to one mouse, to know its settings and which bytes are replies.

    The emulated mouse answers at once, but a recorded one may answer late or never. So the commands
    wait in a queue until their replies come.
    """

    def __init__(self) -> None:
        self.protocol: int | None = None
        self.settings = MouseSettings()
        self._unanswered: deque[int] = deque(maxlen=REPLY_TIMEOUT)
        self._bytes_to_timeout = 0
        self._wants_argument: int | None = None
        self._rates: deque[int] = deque(maxlen=3)
        self._answering, self._reply_left = 0, 0
        self._is_echoing = self._just_answered = False

    def send(self, value: int) -> bool:
        """Take a byte from the host, and return whether it resets the mouse."""
        command, self._wants_argument = self._wants_argument, None
        self._bytes_to_timeout, self._just_answered = REPLY_TIMEOUT, False
        if self._is_echoing and value not in (Command.RESET, Command.RESET_WRAP_MODE):
            self._answering, self._reply_left = _ARGUMENT, 1
            return False
        if command is not None and value != Command.RESET:
            self._unanswered.append(_ARGUMENT)
            self._take_argument(command, value)
            return False
        if value == Command.RESET:
            self._unanswered.clear()
            self._reply_left = self.protocol = 0
        self.settings = self.settings.after(value)
        self._is_echoing = value == Command.SET_WRAP_MODE
        self._unanswered.append(value)
        self._wants_argument = value if value in ARGUMENTS else None
        return value == Command.RESET

    def receive(self, value: int) -> bool:
        """Take a byte from the mouse, and return whether it is a reply."""
        if not (self._reply_left or self._unanswered):
            return False
        is_answer = value in (ACK, NAK, ERROR)
        if self._just_answered and not (is_answer or self._reply_left):
            # Acknowledgements come in a row, so the last one was for a later command, and the
            # mouse has left some unanswered. QEMU's does so with any that it does not know.
            self._expect(next((c for c in self._unanswered if c in REPLY_SIZES), _ARGUMENT))
            self._unanswered.clear()
        if self._reply_left and self._could_be_reply(value):
            self._reply_left -= 1
            if self._answering == Command.GET_ID:
                self.protocol = value if value == 0 or value in KNOCKS else None
            return True
        if self._reply_left and not is_answer:
            self._unanswered.clear()  # That command had no answer, and the later ones have theirs.
        self._reply_left, self._just_answered = 0, is_answer
        if is_answer and self._unanswered:
            command = self._unanswered.popleft()
            self._expect(command if value == ACK else _ARGUMENT)
            return True
        self._bytes_to_timeout -= 1
        if self._bytes_to_timeout <= 0:
            self._unanswered.clear()
        return False

    def _expect(self, command: int) -> None:
        self._answering, self._reply_left = command, REPLY_SIZES.get(command, 0)

    def _could_be_reply(self, value: int) -> bool:
        if self._answering == Command.RESET:
            return value in (SELF_TEST_PASSED, ERROR, 0)
        return self._answering != Command.GET_ID or not value & 0x08

    def _take_argument(self, command: int, value: int) -> None:
        self.settings = self.settings.after(command, value)
        if command == Command.SET_SAMPLE_RATE:
            self._rates.append(value)
            if tuple(self._rates) in KNOCKS.values():
                self.protocol = None  # Only the reply to GET_ID says whether it worked.


def read(source: Source, wire: Iterator[WireByte]) -> tuple[Header, Iterator[Entry]]:
    """Return what the handshake set, the keys, and the mouse's bytes that answer no command."""
    mice: dict[int, Handshake] = defaultdict(Handshake)
    entries, start = _entries(source, _after_power_on(wire), mice), []
    for port, entry in islice(entries, MOST_BEFORE_PACKETS):
        start.append(entry)
        if port != KEYBOARD and entry.data:
            settings = mice[port].settings
            header = Header(resolution=settings.resolution, scaling=2 if settings.scaled else None)
            return header, chain(start, (entry for _, entry in entries))
    if len(start) < MOST_BEFORE_PACKETS:
        cause = _why_silent(source, list(mice.values()))
        if not any(entry.data for entry in start):
            raise source.error(0, f"it holds no mouse bytes: {cause}")
        source.note(0, f"it holds keys but no mouse bytes: {cause}")
    return Header(), chain(start, (entry for _, entry in entries))


def _why_silent(source: Source, mice: list[Handshake]) -> str:
    if mice and not any(mouse.settings.reporting for mouse in mice):
        return "the guest never sent F4, or undid it with FF, F5 or F6, so reporting is off"
    if source.driver_faults:
        return source.driver_faults[0].cause
    return (
        "the mouse was not moved, or its motion went to a USB, virtio or I2C device; "
        "record those on Linux with `cat /dev/input/mice`, or take them out of QEMU's options"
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
                # A decoder that has seen a hot plug must hear of the reset, or it keeps ID 0.
                yield port, Entry(line, b"", time, 0)
        elif mouse.receive(value):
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
        """Take a byte from one port, and return the bytes that can be passed on now."""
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
    """Leave out the replies with which a trace of the mouse's side starts, and take its ID.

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
    """Leave out the `aa 00` with which a mouse announces itself at the very start."""
    start = list(islice(wire, 2))
    is_announcement = [byte[2:4] for byte in start] == [(SELF_TEST_PASSED, False), (0, False)]
    return wire if is_announcement else chain(start, wire)
