"""Tells a mouse's reports from its replies, in a trace of one direction of the wire or both."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from fakeos.formats.chunk import Entry
from fakeos.mouse_commands import ACK, ARGUMENTS, ERROR, KNOCKS, NAK, SELF_TEST_PASSED, Command

REPLY_SIZES: dict[int, int] = {Command.RESET: 2, Command.GET_ID: 1, Command.GET_STATUS: 3}
"""How many bytes follow the acknowledgement."""
IN_FLIGHT = 8
"""After this many other bytes, an acknowledgement is no longer coming."""

_REPLIES = re.compile(rb"(?:\xaa\0)?(?:\xfa(?:\xaa\0|([\0\3\4]))?){2,}|\xfa\xaa\0")


class WireByte(NamedTuple):
    line: int
    time: int | None
    value: int
    from_host: bool


def reports(wire: Iterable[WireByte]) -> Iterator[Entry]:
    """The mouse's bytes that answer no command, with its ID as far as the handshake tells."""
    host = _Host()
    for line, time, value, from_host in _after_power_on(iter(wire)):
        protocol = host.protocol
        if from_host:
            host.send(value)
        elif not host.takes(value):
            yield Entry(line, bytes((value,)), time, protocol)
        if host.was_reset:
            # Told at once, or a decoder that has seen a hot plug would miss the next knock.
            host.was_reset = False
            yield Entry(line, b"", time, 0)


def after_handshake(entries: Iterator[Entry]) -> Iterator[Entry]:
    """For a trace of the mouse's side alone, which may start with its replies and so its ID.

    Acknowledgements alone are left in, as a driver that forgot to read them is out of step.
    """
    start = []
    for entry in entries:
        start.append(entry)
        if entry.data.strip(b"\xfa\xaa\0\3\4") or len(start) > 100:
            break
    match = _REPLIES.match(b"".join(entry.data for entry in start))
    if not match or not match[0].strip(b"\xfa"):
        return chain(start, entries)
    left, protocol = match.end(), (match[1] or b"\0")[0]
    for at, entry in enumerate(start):
        start[at], left = entry._replace(data=entry.data[left:]), max(0, left - len(entry.data))
    entries = chain(start, entries)
    return (Entry(*entry[:3], protocol) for entry in entries) if protocol else entries


def _after_power_on(wire: Iterator[WireByte]) -> Iterator[WireByte]:
    """A mouse announces itself when it gets power. At the very start that is no hot plug."""
    start = [byte for _, byte in zip(range(2), wire, strict=False)]
    if [byte[2:] for byte in start] != [(SELF_TEST_PASSED, False), (0, False)]:
        yield from start
    yield from wire


class _Host:
    """Follows the commands, to know which replies are due."""

    def __init__(self) -> None:
        self.protocol: int | None = None
        self.was_reset = False
        self._unacknowledged: deque[int | None] = deque(maxlen=IN_FLIGHT)
        self._patience = 0
        self._wants_argument: int | None = None
        self._rates: deque[int] = deque(maxlen=3)
        self._answering: int | None = None
        self._reply_left = 0

    def send(self, value: int) -> None:
        command, self._wants_argument = self._wants_argument, None
        self._patience = IN_FLIGHT
        if command is not None and value != Command.RESET:
            self._unacknowledged.append(None)
            if command == Command.SET_SAMPLE_RATE:
                self._rates.append(value)
                if tuple(self._rates) in KNOCKS.values():
                    self.protocol = None  # Only the reply to GET_ID says whether it worked.
            return
        if value == Command.RESET:
            self._unacknowledged.clear()
            self._reply_left, self.protocol, self.was_reset = 0, 0, True
        self._unacknowledged.append(value)
        self._wants_argument = value if value in ARGUMENTS else None

    def takes(self, value: int) -> bool:
        """Whether a byte from the mouse is a reply."""
        if self._reply_left:
            self._reply_left -= 1
            if self._answering == Command.GET_ID:
                self.protocol = value if value == 0 or value in KNOCKS else None
            return True
        if not self._unacknowledged:
            return False
        if value in (ACK, NAK, ERROR):
            self._answering = self._unacknowledged.popleft()
            self._reply_left = REPLY_SIZES.get(self._answering or 0, 0) if value == ACK else 0
            return True
        self._patience -= 1
        if not self._patience:
            self._unacknowledged.clear()
        return False
