"""Gives a trace's totals and anomalies as JSON or as text, for `trace info`."""

from collections.abc import Callable, Iterator
from typing import Any

from fakeos.clock import PACKET_INTERVAL, SECOND
from wsbe.base.terminal import printable
from wsbe.kernel.decoder import packet_size
from wsbe.traces.diagnosing.byte_index import ByteIndex
from wsbe.traces.diagnosing.diagnosis import Diagnosis
from wsbe.traces.diagnosing.reading_ahead import ReadingAhead, Stretch
from wsbe.traces.trace import Trace

LONGEST_EXAMPLE = 100


def examine(
    trace: Trace, on_stretch: Callable[[Stretch], None] | None = None
) -> tuple[dict[str, Any], Diagnosis]:
    """Read a trace to its end, for the object that `trace info --json` prints."""
    index = ByteIndex(trace.entries, live=False)
    stretches, diagnosis = ReadingAhead(index, live=False), Diagnosis(trace, index)
    for stretch in stretches:
        diagnosis.add(stretch)
        if on_stretch:
            on_stretch(stretch)
    diagnosis.finish()
    duration = diagnosis.replayed.packets * PACKET_INTERVAL if index.time is None else index.time
    info = {
        "format": trace.format,
        "example": _example(trace),
        "conventions": trace.source.conventions,
        "protocol": trace.protocol if stretches.protocol is None else stretches.protocol,
        **diagnosis.sent.as_json(),
        "duration_s": duration / SECOND,
        "key_bytes": index.key_bytes,
        "bytes_unfinished": len(stretches.unfinished),
        "replay": diagnosis.replayed.as_json(),
        "anomaly_count": diagnosis.faults.total(),
        "main_cause": max(diagnosis.faults, key=diagnosis.faults.__getitem__, default=None),
        "anomalies": [a._asdict() | {"line": a.line or None} for a in diagnosis.anomalies],
    }
    return info, diagnosis


def _example(trace: Trace) -> dict[str, Any] | None:
    if not trace.example:
        return None
    (line, text), data = trace.example
    text = " ".join(text.split())[:LONGEST_EXAMPLE]
    return {"line": line, "text": text, "bytes": data[: LONGEST_EXAMPLE // 6].hex(" ")}


def info_lines(info: dict[str, Any]) -> Iterator[str]:
    yield f"format     {info['format']}"
    if example := info["example"]:
        yield f"read as    line {example['line']}: {printable(example['text'])}"
        yield f"           gives {example['bytes']}"
    yield from (f"           {printable(convention)}" for convention in info["conventions"])
    yield f"protocol   ID {info['protocol']}, {packet_size(info['protocol'])} bytes a packet"
    cut = ", and it ends in mid-packet" if info["bytes_unfinished"] else ""
    yield f"packets    {info['packets']:,} in {info['duration_s']:,.2f} s{cut}"
    yield f"skipped    {info['bytes_skipped']:,} bytes"
    yield f"motion     {_motion(info)}"
    wheel = _signed(info["wheel"], "toward the user", "away from the user")
    sideways = f", {_signed(info['hwheel'], 'right', 'left')}" if info["hwheel"] else ""
    yield f"wheel      {wheel}{sideways}"
    yield f"presses    {_presses(info)}"
    if info["key_bytes"]:
        yield f"keyboard   {info['key_bytes']:,} bytes"
    replay = info["replay"]
    if any(replay[key] != info[key] for key in ("packets", "dx", "dy", "wheel", "presses")):
        count = replay["packets"]
        yield f"a replay   gets {count:,} packets: {_motion(replay)}; presses {_presses(replay)}"
    mainly = f", mainly: {info['main_cause']}" if info["anomaly_count"] > 1 else ""
    yield f"anomalies  {info['anomaly_count'] or 'none'}{mainly}"
    for anomaly in info["anomalies"]:
        line = f"line {anomaly['line']}, " if anomaly["line"] else ""
        yield f"  {line}byte {anomaly['offset']}: {anomaly['fault']}: {anomaly['cause']}"
        if anomaly["replay"]:
            yield f"    until it is back in step, the kernel's decoder {anomaly['replay']}"
    if (unlisted := info["anomaly_count"] - len(info["anomalies"])) > 0:
        yield f"  and {unlisted:,} more"


def _motion(totals: dict[str, Any]) -> str:
    return f"{_signed(totals['dx'], 'right', 'left')}, {_signed(totals['dy'], 'down', 'up')}"


def _presses(totals: dict[str, Any]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in totals["presses"].items())


def _signed(count: int, positive: str, negative: str) -> str:
    return f"{abs(count):,} {negative if count < 0 else positive}"
