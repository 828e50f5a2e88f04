"""The options of the commands that read a trace, and what they do to it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fakeos.formats.chunk import Chunk, Header
from fakeos.formats.writers import copied_to
from fakeos.video import DEFAULT_MODE, Mode
from wsbe.base.output_files import appearing, refuse_existing, replacing
from wsbe.cli.progress import reading
from wsbe.traces import Trace
from wsbe.traces.cutting import one_by_one

TracePath = Annotated[str, Argument(metavar="TRACE", help="A trace, or - for standard input.")]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="wsbe, raw, hex, dump, qemu, i8042, sigrok, ps2emu, evemu, evtest, libinput or csv. "
        "By default the content tells.",
    ),
]
Protocol = Annotated[
    int | None,
    Option(metavar="0|3|4", help="The mouse's ID: 0 sends 3-byte packets, 3 and 4 send 4 bytes."),
]
Faults = Annotated[
    str | None,
    Option(
        metavar="SEED[,KIND...][,every=N]",
        help="Inject lost, doubled and stray bytes and hotplug, one in every N (20) packets.",
    ),
]
Screenshot = Annotated[Path | None, Option(metavar="PNG", help="Save the last frame.")]
Gif = Annotated[
    Path | None, Option("--gif", metavar="GIF", help="Save the replay as an animation.")
]
FrameHashes = Annotated[
    Path | None, Option(metavar="FILE", help="Write each packet's frame as a CRC-32, one a line.")
]
Expect = Annotated[
    Path | None,
    Option(metavar="FILE", help="Compare with such a file; save the first frame that differs."),
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Show = Annotated[
    bool,
    Option("--show", help="Play in real time in a window. Space pauses, and Right takes a step."),
]
Paused = Annotated[bool, Option("--paused", help="As --show, but wait before the first packet.")]


def overrule(header: Header, mode: str | None, pitch: int | None, order: str | None) -> Header:
    """A trace's header under the command line's options, with a mode and an order for certain."""
    if pitch is None and not mode:
        pitch = header.pitch
    video = Mode.parse(mode or header.mode or DEFAULT_MODE, pitch, order or header.order or "bgr")
    pointer = video.bounds.nearest(*header.pointer) if header.pointer else None
    return Header(str(video), pitch, video.order, header.scene, pointer)


@contextmanager
def playing(
    trace: Trace,
    faults: str | None = None,
    record: Path | None = None,
    header: Header | None = None,
    force: bool = False,
) -> Iterator[Iterable[Chunk]]:
    """A trace's chunks after `--faults`, with a progress bar, copied to `--record` as they pass."""
    chunks: Iterable[Chunk] = with_faults(trace, faults) if faults else trace
    with reading(trace.source), ExitStack() as files:
        if record:
            if not force:
                refuse_existing(record)
            # Live input cannot be had again, so it goes straight to the disk.
            output = appearing(record, buffering=0) if trace.source.live else replacing(record)
            file = files.enter_context(output)
            chunks = copied_to(file, header or trace.header, one_by_one(chunks))
        yield chunks


def with_faults(trace: Trace, faults: str) -> Iterator[Chunk]:
    from fakeos.formats.faults import FaultPlan, inject

    return inject(one_by_one(trace), FaultPlan.parse(faults), trace.source.notes)
