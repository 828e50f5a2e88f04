"""Lists a trace's packets one by one, for `trace dump`."""

from collections.abc import Iterator
from functools import cache
from operator import itemgetter

from fakeos.clock import PACKET_INTERVAL, SECOND
from fakeos.mouse import Button
from wsbe.kernel.decoder import OVERFLOW, Packet
from wsbe.traces.diagnosing.byte_index import ByteIndex
from wsbe.traces.diagnosing.reading_ahead import ReadingAhead, Stretch, sent_packets
from wsbe.traces.trace import Trace


def dump_lines(trace: Trace) -> Iterator[str]:
    place = "byte" if trace.format == "raw" else "line"
    yield f"{'packet':>7} {'time':>9} {place:>7}  {'bytes':11} {'dx':>5}{'dy':>5} wheel  buttons"
    index = ByteIndex(trace.entries, trace.source.live)
    stretches, rows = ReadingAhead(index, trace.source.live), _Rows(index)
    for stretch in stretches:
        if stretch.pieces is None:
            size = len(stretch.decoded[0].data)
            for at, packet in enumerate(stretch.decoded):
                yield rows.of_packet(stretch.offset + at * size, size, packet)
        else:
            yield from (text for _, text in sorted(rows.of_faults(stretch), key=itemgetter(0)))
    if stretches.unfinished:
        yield f"{'':25}  {stretches.unfinished.hex(' '):11}  unfinished"


class _Rows:
    def __init__(self, index: ByteIndex) -> None:
        self._index = index
        self._number = self._untimed = 0

    def of_packet(self, offset: int, length: int, packet: Packet) -> str:
        self._untimed += PACKET_INTERVAL
        time = self._index.entry_at(offset + length - 1).time
        seconds = (self._untimed if time is None else time) / SECOND
        start = f"{seconds:9.3f} {self._place(offset):7}  {packet.data.hex(' '):11}"
        if not packet.report:
            return f"{'':7} {start}  hot plug"
        self._number += 1
        return f"{self._number:7} {start} {_decoded(packet)}"

    def of_faults(self, stretch: Stretch) -> Iterator[tuple[int, str]]:
        """Yield the rows of a stretch that is out of step, each with the offset of its end."""
        replayed, end = {}, stretch.decoded_offset
        for packet in stretch.decoded:
            end += len(packet.skipped) + len(packet.data)
            if packet.data:
                replayed[end] = packet
        for offset, piece, sent in sent_packets(stretch):
            end = stretch.offset + piece.end
            if piece.cause and piece.extra:
                skipped = f"{piece.extra.hex(' '):11}  skipped: {piece.cause.value}"
                yield end, f"{self._place(offset):25}  {skipped}"
            if sent:
                text = self.of_packet(offset, end - offset, sent)
                if end in replayed and replayed[end].report == sent.report:
                    del replayed[end]
                else:
                    text += "  (not in a replay)"
                yield end, text
        for end, packet in replayed.items():
            what = _decoded(packet) if packet.report else " hot plug"
            yield end, f"{'only in a replay':>25}  {packet.data.hex(' '):11} {what}"

    def _place(self, offset: int) -> int:
        return self._index.entry_at(offset).line or offset


def _decoded(packet: Packet) -> str:
    assert packet.report
    dx, dy, buttons, wheel, hwheel = packet.report
    notes = f"  sideways {hwheel}" if hwheel else ""
    notes += "  overflow" if packet.flags & OVERFLOW else ""
    return f"{dx:5}{dy:5}{wheel:6}  {_names(buttons)}{notes}"


@cache
def _names(buttons: int) -> str:
    return " ".join(str(button.name).lower() for button in Button(buttons)) or "-"
