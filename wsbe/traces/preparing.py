"""What is done to a trace's chunks between reading them and playing or writing them."""

from collections.abc import Iterable

from fakeos.geometry import Rect
from wsbe.traces.cutting import one_by_one
from wsbe.traces.formats.chunk import Chunk
from wsbe.traces.formats.faults import FaultPlan, inject
from wsbe.traces.positions import kept_on_screen
from wsbe.traces.trace import Trace


def prepared(
    trace: Trace, faults: str | None, screen: Rect | None = None, must_cut: bool = False
) -> Iterable[Chunk]:
    """A trace with its positions kept on `screen`, and the faults that `--faults` asks for.

    Both need a chunk for each packet. Otherwise that work is done only for `must_cut`.
    """
    header, notes = trace.header, trace.source.notes
    chunks = one_by_one(trace) if must_cut or faults or header.absolute else trace
    if screen and header.absolute and header.pointer:
        chunks = kept_on_screen(chunks, header.pointer, screen, notes)
    return inject(chunks, FaultPlan.parse(faults), notes) if faults else chunks
