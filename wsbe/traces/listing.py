"""A trace's totals, anomalies and packets, in words."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from fakeos.clock import SECOND
from fakeos.mouse import Button
from fakeos.mouse_encoder import MAIN_BUTTONS
from wsbe.kernel.decoder import HOT_PLUG, OVERFLOW, packet_size
from wsbe.traces.cutting import Found, Packets
from wsbe.traces.diagnosis import Diagnosis
from wsbe.traces.totals import Totals
from wsbe.traces.trace import Trace


def examine(
    trace: Trace, on_packet: Callable[[Found], None] | None = None
) -> tuple[dict[str, Any], Diagnosis]:
    """Read a trace to its end, for the object that `trace info --json` prints."""
    totals, diagnosis = Totals(), Diagnosis(trace.wrong_size)
    packets = Packets(trace.entries)
    for found in packets:
        totals.add(found.packet)
        diagnosis.add(found)
        if on_packet:
            on_packet(found)
    diagnosis.finish()
    info = {
        "format": trace.format,
        "protocol": trace.protocol if packets.protocol is None else packets.protocol,
        "packets": totals.packets,
        "bytes_skipped": totals.bytes_skipped,
        "duration_s": packets.duration / SECOND,
        "dx": totals.dx,
        "dy": totals.dy,
        "wheel": totals.wheel,
        "hwheel": totals.hwheel,
        "presses": {_names(button): totals.presses[button] for button in Button(MAIN_BUTTONS)},
        "bytes_unfinished": len(packets.decoder.unfinished),
        "anomaly_count": diagnosis.count,
        "anomalies": [
            {"kind": kind.value, "line": line or None, "offset": offset, "cause": cause}
            for kind, line, offset, cause in diagnosis.anomalies
        ],
    }
    return info, diagnosis


def info_lines(info: dict[str, Any]) -> Iterator[str]:
    cut = ", and it ends in mid-packet" * bool(info["bytes_unfinished"])
    yield f"format     {info['format']}"
    yield f"protocol   ID {info['protocol']}, {packet_size(info['protocol'])} bytes a packet"
    yield f"packets    {info['packets']:,} in {info['duration_s']:,.2f} s{cut}"
    yield f"skipped    {info['bytes_skipped']:,} bytes"
    yield f"motion     {_signed(info['dx'], 'right', 'left')}, {_signed(info['dy'], 'down', 'up')}"
    wheel = _signed(info["wheel"], "toward the user", "away from the user")
    sideways = f", {_signed(info['hwheel'], 'right', 'left')}" * bool(info["hwheel"])
    yield f"wheel      {wheel}{sideways}"
    yield "presses    " + ", ".join(f"{count:,} {name}" for name, count in info["presses"].items())
    yield f"anomalies  {info['anomaly_count'] or 'none'}"
    for anomaly in info["anomalies"]:
        line = f"line {anomaly['line']}, " * bool(anomaly["line"])
        yield f"  {line}byte {anomaly['offset']}: {anomaly['kind']}: {anomaly['cause']}"
    if unlisted := info["anomaly_count"] - len(info["anomalies"]):
        yield f"  and {unlisted:,} more"


def dump_lines(trace: Trace) -> Iterator[str]:
    yield f"{'packet':>7} {'time':>9} {'byte' if trace.format == 'raw' else 'line':>7}  " + (
        f"{'bytes':11} {'dx':>5}{'dy':>5} wheel  buttons"
    )
    packets, number = Packets(trace.entries), 0
    for line, offset, end, (time, _, _, skipped, data, report, flags) in packets:
        if skipped:
            yield f"{line or offset:25}  {skipped.hex(' '):11}  skipped"
            line = end
        place = f"{time / SECOND:9.3f} {line or offset + len(skipped):7}  {data.hex(' '):11}"
        if flags & HOT_PLUG:
            yield f"{'':7} {place}  hot plug"
        elif report:
            dx, dy, buttons, wheel, hwheel = report
            number += 1
            notes = _names(buttons) + f"  sideways {hwheel}" * bool(hwheel)
            notes += "  overflow" * bool(flags & OVERFLOW)
            yield f"{number:7} {place} {dx:5}{dy:5}{wheel:6}  {notes}"
    if packets.decoder.unfinished:
        yield f"{'':25}  {packets.decoder.unfinished.hex(' '):11}  unfinished"


def _signed(count: int, positive: str, negative: str) -> str:
    return f"{abs(count):,} {negative if count < 0 else positive}"


@cache
def _names(buttons: int) -> str:
    return " ".join(str(button.name).lower() for button in Button(buttons)) or "-"
