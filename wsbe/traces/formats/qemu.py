"""QEMU's trace events: what a guest wrote to the keyboard controller, and what it read."""

import re
from collections.abc import Iterator

from fakeos.mouse_encoder import ALWAYS_SET, MAIN_BUTTONS
from wsbe.traces.formats.controller import FROM_MOUSE, IS_FULL, KEYBOARD, MOUSE, Controller
from wsbe.traces.formats.conversation import WireByte
from wsbe.traces.formats.source import Finding, Line, Source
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
    """A byte that the guest never fetched is missing here too."""
    controller, stale = Controller(), _StaleReads()
    source.conventions.append(BLIND_SPOT)
    mouse_address = status = fetched_from = None
    shows_fetches = was_read = just_sent = False
    sent_at = 0
    for number, text in lines:
        if not (match := _EVENT.search(text.lower())):
            continue
        event, digits, written = match.groups()
        if event == "pckbd_kbd_read_data" and len(digits) == 2:
            value, port = int(digits, 16), None
            if fetched_from and mouse_address:
                port = MOUSE if fetched_from == mouse_address else KEYBOARD
            elif not fetched_from and controller.owes_reply:
                controller.owes_reply = False
            elif not fetched_from and shows_fetches:
                stale.add(value, number)
            elif status is not None and status & IS_FULL:
                port = MOUSE if status & FROM_MOUSE else KEYBOARD
            elif status is None and not fetched_from and was_read and value != 0xFA:
                source.note(number, "nothing tells whose byte this is; give -trace 'ps2_*' too")
            was_read, status, fetched_from = True, None, None
            if port == MOUSE:
                sent_at = 0
                stale.add(value)
                yield number, _time(text), value, False, MOUSE
            elif port == KEYBOARD:
                for key in controller.keys(value):
                    yield number, _time(text), key, False, KEYBOARD
        elif event == "ps2_read_data":
            fetched_from, shows_fetches = digits, True
        elif event == "pckbd_kbd_read_status":
            status = int(digits, 16)
        elif event == "pckbd_kbd_write_command":
            controller.command(int(digits, 16))
        elif event == "pckbd_kbd_write_data":
            just_sent = controller.write(int(digits, 16)) is not None
            if just_sent:
                yield number, _time(text), int(digits, 16) & 0xFF, True, MOUSE
        elif event == "ps2_mouse_fake_event":
            raise source.error(number, _VMWARE)
        elif "mouse" in event:
            mouse_address = digits
            if event == "ps2_mouse_send_packet":
                sent_at, stale.is_streaming = sent_at or number, True
            elif written and event == "ps2_write_mouse":
                stale.is_streaming = False
                if not just_sent:
                    yield number, _time(text), int(written) & 0xFF, True, MOUSE
            just_sent = False
    if not was_read:
        raise source.error(0, "the guest reads no byte; give QEMU -trace 'pckbd_*' too")
    if stale.count:
        source.findings.append(stale.finding())
    elif sent_at and not stale.has_mouse_bytes:
        cause = f"the mouse sent packets that the guest never read; {controller.why_unread()}"
        source.findings.append(Finding("unread packets", sent_at, cause))


def _time(text: str) -> int | None:
    match = _TIME.search(text)
    return microseconds(match[1]) if match else split_log_time(text)[0]


class _StaleReads:
    """An empty port gives its last byte again. This counts what a plain driver makes of that."""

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

    def finding(self) -> Finding:
        cause = (
            f"the driver read the empty port {self.count:,} times and got the last byte again. "
            f"Taking 3 bytes at a time, it saw {self._packets:,} packets and {self._presses:,} "
            "presses, more than the mouse sent. Read port 0x60 only while status bit 0 is set"
        )
        return Finding("empty port", self._first_line, cause)
