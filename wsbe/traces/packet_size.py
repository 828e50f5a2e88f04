"""Works out a mouse's ID from its bytes, or finds that they are no mouse's.

The kernel's decoder reads a sample of the bytes under each ID. Under the wrong one it soon loses
step, and then skips bytes and sees overflows and clicks. The ID with the least of those wins.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from fakeos.mouse_commands import RECONNECTED
from fakeos.mouse_encoder import ALWAYS_SET, MAIN_BUTTONS
from wsbe.kernel.decoder import OVERFLOW, PROTOCOLS, Decoder, packet_size
from wsbe.traces.formats import likeness
from wsbe.traces.formats.chunk import Device, Entry, could_start_packet
from wsbe.traces.formats.recognition import USB_ROUTE
from wsbe.traces.formats.source import Source

SAMPLE_BYTES = 4096
MAX_BAD = 0.35
"""The largest share of bad bytes. Random bytes have 0.6, and 4-byte packets read as 3 have 0.25."""
FEW_BYTES = 48
"""Fewer bytes than this may fit both sizes by chance, so the common size is taken."""

_TOUCHPADS = {
    "a Synaptics": rb"(?:[\x80-\x87\x90-\x97\xa0-\xa7\xb0-\xb7]..[\xc0-\xf7]..){3,}",
    "an ALPS": rb"(?:[\x80-\xff][\0-\x7f]{5}){4,}",
}
USB_REPORT_SIZES = range(3, 9)


@dataclass
class Fit:
    """A count of what the decoder finds in some bytes under one ID."""

    packets: int = 0
    skipped: int = 0
    overflows: int = 0
    clicks: int = 0
    bad_wheels: int = 0
    """The fourth bytes that this ID would hardly send. One that it cannot send counts twice."""
    unfinished: int = 0

    @property
    def bad_bytes(self) -> int:
        """The skipped bytes, and the two counts of each packet that overflows."""
        return self.skipped + 2 * self.overflows

    @property
    def cost(self) -> float:
        return self.bad_bytes + self.bad_wheels + self.unfinished / 2 + self.clicks / 100


def measure(data: bytes, protocol: int) -> Fit:
    decoder, fit, buttons = Decoder(), Fit(), 0
    for packet in decoder.cut(data, protocol):
        fit.skipped += len(packet.skipped)
        if packet.report:
            fit.packets += 1
            fit.overflows += packet.flags == OVERFLOW
            fit.clicks += packet.data[0] & MAIN_BUTTONS != buttons
            buttons, fourth = packet.data[0] & MAIN_BUTTONS, packet.data[-1]
            if packet.protocol == 3:
                fit.bad_wheels += 8 <= fourth < 0xF8
            elif packet.protocol == 4:
                fit.bad_wheels += 2 if fourth >= 0xC0 else fourth & 0xCE == 0x08
    fit.unfinished = len(decoder.unfinished)
    return fit


def guess(source: Source, sample: list[Entry], must_decide: bool) -> int:
    """Return the ID that the sample fits best. Raise InputError if it fits none, or two."""
    data = b"".join(entry.data for entry in sample)
    line = _line_at(sample, 0) if sample else 0
    fits = {protocol: measure(data, protocol) for protocol in PROTOCOLS}
    best = min(fits, key=lambda protocol: (not fits[protocol].packets, fits[protocol].cost))
    fit = fits[best]
    _refuse_other_devices(source, sample, data, fits_ps2=fit.bad_bytes < len(data) / 20)
    if not fit.packets:
        cause = f"{len(data):,} bytes hold no whole packet" if data else "it holds no mouse bytes"
        raise source.error(line, f"not a mouse trace: {cause}")
    # A broken trace skips bytes too, but its buttons do not change all the time.
    most = MAX_BAD / 4 if 3 * fit.clicks > fit.packets + 3 else MAX_BAD
    is_broken = fit.skipped and fit.bad_bytes > most * len(data) + 2
    if is_broken and likeness.of_stream(data).atypical > MAX_BAD:
        cause = f"the bytes from {data[:6].hex(' ')} on fit neither 3-byte nor 4-byte packets"
        advice = "giving both --format and --protocol reads them anyway"
        raise source.error(line, f"not a mouse trace: {cause}; {advice}")
    three, four = fits[0], fits[3]
    if three.bad_bytes == four.bad_bytes == 0 and three.clicks == four.clicks:
        if size := line_size(sample):
            return 0 if size == 3 else best or 3
        if must_decide and len(data) >= FEW_BYTES:
            cause = "the bytes fit both 3-byte and 4-byte packets; choose with --protocol 0, 3 or 4"
            raise source.error(line, cause)
    return 0 if len(data) < FEW_BYTES and not (three.skipped or three.unfinished) else best


def _refuse_other_devices(source: Source, sample: list[Entry], data: bytes, fits_ps2: bool) -> None:
    """Raise InputError if the bytes are a touchpad's or a USB mouse's."""
    for make, packets in _TOUCHPADS.items():
        runs = list(re.finditer(packets, data, re.DOTALL))
        # A plain mouse's packets can pass for these, but not from where its own packets start.
        is_plain = all(byte & ALWAYS_SET for byte in data[::3]) and runs and runs[0].start() % 3
        if 2 * sum(len(run[0]) for run in runs) > len(data) and not is_plain:
            cause = f"{make} touchpad's own 6-byte packets, not a PS/2 mouse's"
            advice = "on Linux, use `cat /dev/input/mice`, or boot with psmouse.proto=imps"
            raise source.error(_line_at(sample, runs[0].start()), f"{cause}; {advice}")
    for size in USB_REPORT_SIZES if not fits_ps2 and len(data) >= FEW_BYTES // 2 else ():
        has_motion = any(data[1::size]) and any(data[2::size])
        is_shifted = any(all(map(could_start_packet, data[at::size])) for at in range(size))
        if max(data[::size]) < 8 and has_motion and not is_shifted:
            cause = f"these look like a USB mouse's {size}-byte reports, and not like PS/2 packets"
            raise source.error(_line_at(sample, 0), f"{cause}; {USB_ROUTE}")


def line_size(sample: list[Entry]) -> int | None:
    """Return 3 or 4, if nearly every line has that many bytes."""
    sizes = [len(entry.data) for entry in sample if entry.line and entry.data]
    return next((size for size in (3, 4) if sizes.count(size) > 0.9 * len(sizes)), None)


def cut_packet(data: bytes, protocol: int) -> int:
    """Count the bytes of a packet's tail at the start, if the decoder would misread them."""
    size = packet_size(protocol)
    data = data[: 12 * size]
    is_in_step = not measure(data, protocol).bad_bytes
    if is_in_step or len(data) < 4 * size or data.startswith(RECONNECTED):
        return 0
    for cut in range(1, size):
        if all(map(could_start_packet, data[cut::size])):
            return cut if any(byte & ALWAYS_SET and byte < 0xC0 for byte in data[:cut]) else 0
    return 0


def confirmed(source: Source, entries: Iterator[Entry], protocol: int) -> Iterator[Entry]:
    """Pass a live pipe's entries on, and refuse it if its first bytes suggested the wrong size."""
    data, other = b"", 0 if protocol else 3
    for entry in entries:
        data += entry.data if entry.device is Device.MOUSE else b""
        if len(data) >= FEW_BYTES:
            entries = chain([entry], entries)
            break
        yield entry
    if measure(data, protocol).bad_bytes > FEW_BYTES / 8 and not measure(data, other).bad_bytes:
        cause = f"its first bytes were misread: the packets have {packet_size(other)} bytes"
        raise source.error(entry.line, f"{cause}; give --protocol {other}")
    yield from entries


def tell_wheels_apart(entries: Iterator[Entry], window: int) -> Iterator[Entry]:
    """Turn ID 3 into ID 4 if the bytes come to need it.

    The two agree until the wheel turns away or a side button is pressed, which may be hours in.
    """
    held: list[Entry] = []
    size = 0
    while True:
        entry = next(entries, None)
        if entry:
            held.append(entry)
            size += len(entry.data) or 1
            if size < window:
                continue
        data = b"".join(entry.data for entry in held if entry.device is Device.MOUSE)
        three = measure(data, 3)
        lead = three.bad_wheels - measure(data, 4).bad_wheels if three.bad_wheels else 0
        if lead > three.skipped:
            for rest in (held, entries):
                yield from (e._replace(protocol=4) if e.protocol == 3 else e for e in rest)
            return
        if not entry:
            yield from held
            return
        # The decoder starts afresh at a change of ID, so the next window must start with a packet.
        size = three.unfinished
        done, held = _split_off(held, size)
        yield from done


def _split_off(entries: list[Entry], count: int) -> tuple[list[Entry], list[Entry]]:
    """Split entries into all but their last `count` bytes, and those bytes."""
    tail: list[Entry] = []
    while count:
        last = entries.pop()
        if last.device is not Device.MOUSE:
            tail.insert(0, last)
            continue
        if len(last.data) > count:
            entries.append(last._replace(data=last.data[:-count]))
            last = last._replace(data=last.data[-count:])
        tail.insert(0, last)
        count -= len(last.data)
    return entries, tail


def _line_at(entries: list[Entry], offset: int) -> int:
    for entry in entries:
        offset -= len(entry.data)
        if offset < 0:
            break
    return entry.line
