"""Reads logs of the bytes on the mouse's wire: Linux's, a logic analyser's and ps2emu's."""

import re
from collections.abc import Iterator

from wsbe.traces.formats.controller import KEYBOARD, MOUSE, ControllerState
from wsbe.traces.formats.conversation import WireByte
from wsbe.traces.formats.source import Line, Source
from wsbe.traces.formats.times import split_log_time

I8042_SIGNATURE = r"\b[0-9a-f]{2} (?:<-|->) i8042 \("
SIGROK_SIGNATURE = r'\bps2(?:-\d+)?: (?:word: |req: |"?data: [0-9a-f]{2}|host rts)'
PS2EMU_SIGNATURE = r"^e: \d+ +[rs] [0-9a-f]{2}\b"

_I8042 = re.compile(r"([0-9a-f*]{2}) (<-|->) i8042 \(([\w-]+)(?:, (\d),)?")
_SIGROK = re.compile(r'ps2(?:-\d+)?: (?:(req: |host rts)|(?:word: )?"?data: ([0-9a-f]{2}))')
_PS2EMU = re.compile(r"e: (\d{1,15}) +([rs]) ([0-9a-f]{2})\b")


def i8042(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    """Read Linux's `i8042.debug`. Only its lines of the kind "interrupt" come from a device."""
    controller = ControllerState()
    for number, text in lines:
        lowered = text.lower()
        if not (match := _I8042.match(lowered, lowered.find(" i8042 (") - 5)):
            continue
        digits, arrow, kind, port = match.groups()
        if "*" in digits:
            advice = "boot with i8042.unmask_kbd_data=1 to log them"
            source.note(number, f"Linux hides the keys as **, so they are not played; {advice}")
            continue
        time, value = split_log_time(text)[0], int(digits, 16)
        if kind == "interrupt" and arrow == "<-" and port:
            if port != "0":
                yield number, time, value, False, int(port)
            else:
                yield from ((number, time, key, False, KEYBOARD) for key in controller.keys(value))
        elif kind == "command":
            controller.command(value)
        elif arrow == "->" and (to_mouse := controller.write(value)):
            yield number, time, value, True, to_mouse


def sigrok(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    """Read sigrok's PS/2 decoder.

    It numbers its samples but gives no rate, so there are no times.
    """
    from_host = False
    for number, text in lines:
        if match := _SIGROK.search(text.lower()):
            if match[2]:
                yield number, None, int(match[2], 16), from_host, MOUSE
            from_host = bool(match[1])


def ps2emu(source: Source, lines: Iterator[Line]) -> Iterator[WireByte]:
    for number, text in lines:
        if match := _PS2EMU.match(text.lower()):
            yield number, int(match[1]), int(match[3], 16), match[2] == "s", MOUSE
