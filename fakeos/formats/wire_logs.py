"""Logs of the bytes on the mouse's wire: QEMU's, Linux's, a logic analyser's and ps2emu's."""

import re
from collections.abc import Iterator

from fakeos.formats.conversation import WireByte
from fakeos.formats.source import Line, Source
from fakeos.formats.times import SECONDS, microseconds, split_log_time, time_of_day

QEMU_SIGNATURE = r"\b(?:pckbd_kbd_\w+|ps2_(?:read_data|write_mouse|mouse_send_packet)) 0x[0-9a-f]"
I8042_SIGNATURE = r"\b[0-9a-f]{2} (?:<-|->) i8042 \("
SIGROK_SIGNATURE = r'\bps2(?:-\d+)?: (?:word: |req: |"?data: [0-9a-f]{2}|host rts)'
PS2EMU_SIGNATURE = r"^e: \d+ +[rs] [0-9a-f]{2}\b"

FROM_MOUSE = 0x20
"""In the controller's status: the byte that waits is the mouse's."""
WRITE_TO_MOUSE = 0xD4

_QEMU = re.compile(
    rf"(?:(?<![\d.])\d+@({SECONDS}):|\d{{4}}-\d\d-\d\dt(\d\d:\d\d:\d\d\.\d{{1,9}})z? )?"
    r"\b(pckbd_kbd_\w+|ps2_\w+) 0x([0-9a-f]+)(?: val (\d{1,3}))?"
)
_I8042 = re.compile(r"\b([0-9a-f]{2}) (<-|->) i8042 \((\w+)(?:, (\d),)?")
_SIGROK = re.compile(r'\bps2(?:-\d+)?: (?:(req: |host rts)|(?:word: )?"?data: ([0-9a-f]{2}))')
_PS2EMU = re.compile(r"e: (\d{1,15}) +([rs]) ([0-9a-f]{2})\b")


def qemu(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    """What the guest read from port 0x60, so a byte that it never fetched is lost here too."""
    mouse: int | None = None
    mouse_is_next = was_read = to_mouse = just_sent = False
    for number, text in lines:
        if not (match := _QEMU.search(text.lower())):
            continue
        seconds, clock, event, digits, written = match.groups()
        time = microseconds(seconds) if seconds else time_of_day(clock) if clock else None
        value = int(digits, 16)
        if event == "pckbd_kbd_read_data":
            was_read = True
            if mouse_is_next and len(digits) == 2:
                yield WireByte(number, time, value, False)
            mouse_is_next = False
        elif event == "pckbd_kbd_read_status":
            mouse_is_next = bool(value & FROM_MOUSE)
        elif event == "pckbd_kbd_write_command":
            to_mouse = value == WRITE_TO_MOUSE
        elif event == "pckbd_kbd_write_data":
            just_sent, to_mouse = to_mouse, False
            if just_sent:
                yield WireByte(number, time, value & 0xFF, True)
        elif event == "ps2_read_data" and mouse is not None:
            mouse_is_next = value == mouse
        elif "mouse" in event:
            mouse = value
            if event == "ps2_write_mouse" and written and not just_sent:
                yield WireByte(number, time, int(written) & 0xFF, True)
            just_sent = False
    if not was_read:
        raise source.error(0, "the guest reads no byte; give QEMU -trace 'pckbd_*' too")


def i8042(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    """Linux's `i8042.debug`. Behind a multiplexer, the ports from 2 up are all mouse ports."""
    to_mouse = False
    for number, text in lines:
        if not (match := _I8042.search(text.lower())):
            continue
        digits, arrow, kind, port = match.groups()
        time, value = split_log_time(text)[0], int(digits, 16)
        if kind == "command":
            to_mouse = value == WRITE_TO_MOUSE or 0x90 <= value <= 0x93
        elif kind == "parameter" and to_mouse:
            to_mouse = False
            yield WireByte(number, time, value, True)
        elif kind == "interrupt" and arrow == "<-" and port and port != "0":
            yield WireByte(number, time, value, False)


def sigrok(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    """Its positions are sample numbers at a rate that it does not give, so there are no times."""
    from_host = False
    for number, text in lines:
        if match := _SIGROK.search(text.lower()):
            if match[2]:
                yield WireByte(number, None, int(match[2], 16), from_host)
            from_host = bool(match[1])


def ps2emu(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    for number, text in lines:
        if match := _PS2EMU.match(text.lower()):
            yield WireByte(number, int(match[1]), int(match[3], 16), match[2] == "s")
