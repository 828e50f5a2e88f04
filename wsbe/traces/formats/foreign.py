"""Files that people mistake for traces, each with the way to get one that can be read."""

from wsbe.traces.formats.source import Source

USB_ROUTE = "record the same mouse with `cat /dev/input/mice > mouse.ps2` or evemu-record"

TEXTS = {
    r"^r: \d+(?: [0-9a-f]{2}){8}|^e: \d+\.\d+ \d{1,2}(?: [0-9a-f]{2})+\s*$": (
        f"hid-recorder's USB HID reports are not PS/2 packets; {USB_ROUTE}"
    ),
    r"^[0-9a-f]{8,16} \d+ [sce] [cizb][io]:\d+:\d+": (
        f"usbmon's USB transfers are not PS/2 packets; {USB_ROUTE}"
    ),
    r"^-?event\d+ +(?:pointer|device|keyboard|gesture)_[a-z]+\b": (
        "`libinput debug-events` prints accelerated motion; use `libinput record` instead"
    ),
    r"""^\[?\s*\{?\s*"\w+"\s*:.*"d?[xy]"\s*:|^\[?\s*\{?\s*"d?[xy]"\s*:\s*-?\d""": (
        "JSON events are not read; save them as CSV under the header time,x,y,button,pressed"
    ),
    r"^[0-9a-f]{6,7}(?=.{32})(?: [0-7]{3})*(?: {3}\S| {2}\\\w| {2}\d\d)(?: .{3}){4}": (
        "the characters of `od -c` and decimal bytes cannot all be told apart; use `od -v -tx1`"
    ),
}
"""A line that only such a file has, in small letters, and what to say."""

_CAPTURES = (b"\xd4\xc3\xb2\xa1", b"\xa1\xb2\xc3\xd4", b"\x4d\x3c\xb2\xa1", b"\n\r\r\n")


def refuse_capture(source: Source) -> None:
    if source.head.startswith(_CAPTURES) and not source.is_text:
        raise source.error(0, f"a pcap capture of USB holds no PS/2 packets; {USB_ROUTE}")
