"""Reads QEMU's trace events: what a guest wrote to the keyboard controller, and what it read.

The events `pckbd_*` are the controller's I/O ports, and `ps2_*` are the devices behind it.
"""

import re
from collections.abc import Iterator, Sequence

from fakeos.mouse_commands import ACK
from fakeos.mouse_encoder import ALWAYS_SET, MAIN_BUTTONS
from wsbe.traces.formats.controller import FROM_MOUSE, IS_FULL, KEYBOARD, MOUSE, ControllerState
from wsbe.traces.formats.conversation import WireByte
from wsbe.traces.formats.source import DriverFault, Line, Source
from wsbe.traces.formats.times import SECONDS, microseconds, split_log_time

SIGNATURE = r"\b(?:pckbd_kbd_\w+|ps2_(?:read_data|write_mouse|mouse_\w+)) 0x[0-9a-f]"
BLIND_SPOT = (
    "the log shows what the guest read, not what its driver made of it, "
    "nor any USB or virtio pointer"
)

_EVENT = re.compile(r"(p(?:ckbd_kbd|s2)_\w+) 0x([0-9a-f]+)(?: val (\d{1,3}))?")
_TIME = re.compile(rf"@({SECONDS}):")
_VMWARE = (
    "the guest uses VMware's absolute pointer, whose positions are not in the log; "
    "record again with -machine vmport=off"
)


def read(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    """Yield the bytes that the guest sent to the mouse, and those that it read from port 0x60."""
    source.conventions.append(BLIND_SPOT)
    ports = _Ports(source)
    for line, text in lines:
        if match := _EVENT.search(text.lower()):
            event, digits, written = match.groups()
            if event == "pckbd_kbd_read_data" and len(digits) == 2:
                port, values = ports.read_data(line, int(digits, 16))
                for value in values:
                    yield line, _time(text), value, False, port
            elif (sent := ports.follow(line, event, digits, written)) is not None:
                yield line, _time(text), sent & 0xFF, True, MOUSE
    ports.finish()


class _Ports:
    """Follows the events around each read of port 0x60, to tell which device the byte is from."""

    def __init__(self, source: Source) -> None:
        self._source, self._controller, self._stale = source, ControllerState(), _StaleReads()
        self._mouse_address = self._fetched_from = ""
        """QEMU names devices by address. These are the mouse's, and the next byte's sender's."""
        self._status: int | None = None
        self._logs_fetches = self._was_read = self._just_sent = False
        self._unread_packets = self._unread_line = 0
        """The packets since the guest last read the mouse, and the line of the first."""
        self._key_line = 0
        """The line of the first key since the guest last read the keyboard."""

    def follow(self, line: int, event: str, digits: str, written: str | None) -> int | None:
        """Take any event but a read of port 0x60. Return the byte that it sends to the mouse."""
        if event == "ps2_read_data":
            self._fetched_from, self._logs_fetches = digits, True
        elif event == "pckbd_kbd_read_status":
            self._status = int(digits, 16)
        elif event == "pckbd_kbd_write_command":
            self._controller.command(int(digits, 16))
        elif event == "pckbd_kbd_write_data":
            self._just_sent = self._controller.write(int(digits, 16)) is not None
            return int(digits, 16) if self._just_sent else None
        elif event == "ps2_put_keycode":
            self._key_line = self._key_line or line
        elif event == "ps2_mouse_fake_event":
            raise self._source.error(line, _VMWARE)
        elif "mouse" in event:
            # A command is logged twice, by the controller and then by the mouse.
            self._mouse_address, is_repeat, self._just_sent = digits, self._just_sent, False
            if event == "ps2_mouse_send_packet":
                self._unread_line, self._stale.is_streaming = self._unread_line or line, True
                self._unread_packets += 1
            elif written and event == "ps2_write_mouse":
                self._stale.is_streaming = False
                return None if is_repeat else int(written)
        return None

    def read_data(self, line: int, value: int) -> tuple[int, Sequence[int]]:
        """Take a read of port 0x60. Return the device's port, and the input that it gave."""
        port = self._sender(line, value)
        self._was_read, self._status, self._fetched_from = True, None, ""
        if port == MOUSE:
            self._unread_packets = self._unread_line = 0
            self._stale.add(value)
            return MOUSE, (value,)
        if port == KEYBOARD:
            self._key_line = 0
            return KEYBOARD, self._controller.keys(value)
        return KEYBOARD, ()

    def _sender(self, line: int, value: int) -> int | None:
        """Return the port of the device that a byte came from, or None if it came from neither."""
        fetched_from, status = self._fetched_from, self._status
        if fetched_from and self._mouse_address:
            return MOUSE if fetched_from == self._mouse_address else KEYBOARD
        if not fetched_from and self._controller.owes_reply:
            self._controller.owes_reply = False
        elif not fetched_from and self._logs_fetches:
            self._stale.add(value, line)
        elif status is not None and status & IS_FULL:
            return MOUSE if status & FROM_MOUSE else KEYBOARD
        elif status is None and not fetched_from and self._was_read and value != ACK:
            self._source.note(line, "nothing tells whose byte this is; give -trace 'ps2_*' too")
        return None

    def finish(self) -> None:
        """Report the driver's faults, which only the whole log shows."""
        if not self._was_read:
            raise self._source.error(0, "the guest reads no byte; give QEMU -trace 'pckbd_*' too")
        if self._stale.count:
            self._source.driver_faults.append(self._stale.fault())
        count, has_read_some = self._unread_packets, self._stale.has_mouse_bytes
        has_key = 0 < self._key_line < self._unread_line
        # QEMU may have been closed just after one last packet.
        if count > 1 or (count and (has_key or not has_read_some)):
            why = self._controller.why_unread(has_key, has_read_some)
            packets = f"{count:,} packets" if count > 1 else "a packet"
            cause = f"the mouse sent {packets} that the guest never read; {why}"
            fault = DriverFault("unread packets", self._unread_line, cause, is_at_end=True)
            self._source.driver_faults.append(fault)


def _time(text: str) -> int | None:
    match = _TIME.search(text)
    return microseconds(match[1]) if match else split_log_time(text)[0]


class _StaleReads:
    """Counts what a plain driver makes of reading the empty port, which repeats its last byte."""

    def __init__(self) -> None:
        self.is_streaming = self.has_mouse_bytes = False
        self.count = self._first_line = 0
        self._packets = self._presses = self._buttons = self._place = 0

    def add(self, value: int, stale_at: int = 0) -> None:
        """Take a byte that the driver read, with its line if the port was empty."""
        if not self.is_streaming or (stale_at and not self.has_mouse_bytes):
            return
        self.has_mouse_bytes = True
        if stale_at:
            self.count, self._first_line = self.count + 1, self._first_line or stale_at
        if self._place:
            self._place = (self._place + 1) % 3
        elif value & ALWAYS_SET:
            self._packets, self._place = self._packets + 1, 1
            self._presses += (value & MAIN_BUTTONS & ~self._buttons).bit_count()
            self._buttons = value

    def fault(self) -> DriverFault:
        cause = (
            f"the driver read the empty port {self.count:,} times and got the last byte again. "
            f"Taking 3 bytes at a time, it saw {self._packets:,} packets and {self._presses:,} "
            "presses, more than the mouse sent. Read port 0x60 only while status bit 0 is set"
        )
        return DriverFault("empty port", self._first_line, cause)
