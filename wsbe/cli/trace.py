"""`wsbe trace`: looks into a trace, or converts it."""

import json
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fakeos.errors import InputError
from wsbe.base.output_files import Kind, refuse_same, writing
from wsbe.cli.options import Faults, Force, Json, Reading, TracePath, grouped
from wsbe.cli.progress import showing_progress
from wsbe.traces.diagnosing.dump import dump_lines
from wsbe.traces.diagnosing.listing import examine, info_lines
from wsbe.traces.formats.writers import SUFFIXES, WRITERS, noting_losses, write_recording
from wsbe.traces.preparing import prepared

app = typer.Typer(name="trace")


@app.callback(epilog="Example: wsbe trace info serial.log")
def group() -> None:
    """Say what is in a mouse log and what is wrong with it, or convert it."""


@app.command(epilog="Example: wsbe trace info serial.log --plot path.png")
@grouped(reading=Reading)
def info(
    path: TracePath,
    reading: Reading,
    as_json: Json = False,
    plot: Annotated[
        Path | None, Option(metavar="PNG", help="Draw the path, its presses and its faults.")
    ] = None,
    force: Force = False,
) -> None:
    """Print the totals, then each fault with its place and its likely cause."""
    refuse_same([plot], [path])
    with (
        reading.open(path, interruptible=True) as trace,
        showing_progress(trace.source),
    ):
        if plot:
            from wsbe.traces.diagnosing.plot import Plot

            with writing(plot, Kind.PNG, force) as file:
                picture = Plot()
                result, diagnosis = examine(trace, picture.add)
                picture.write(file, diagnosis.anomalies)
        else:
            result, _ = examine(trace)
    _end_quietly_with_the_pipe()
    print(json.dumps(result) if as_json else "\n".join(info_lines(result)))


@app.command(epilog="Example: wsbe trace dump serial.log | less")
@grouped(reading=Reading)
def dump(path: TracePath, reading: Reading) -> None:
    """List each packet, as hex and decoded."""
    _end_quietly_with_the_pipe()
    with (
        reading.open(path, follow=True, interruptible=True) as trace,
        showing_progress(trace.source, bar=not sys.stdout.isatty()),
    ):
        for line in dump_lines(trace):
            print(line, flush=trace.source.live)


@app.command(epilog="Example: wsbe trace convert serial.log broken.h --faults 7,lost,stray")
@grouped(reading=Reading)
def convert(
    path: TracePath,
    out: Annotated[
        Path,
        Argument(
            metavar="OUT",
            help="Raw bytes if it ends in .ps2, .raw or .bin, a C array if in .c, .h or .inc, and "
            "otherwise wsbe's format. - is standard output.",
        ),
    ],
    reading: Reading,
    to: Annotated[
        str | None, Option(metavar="wsbe|raw|c", help="What to write, whatever OUT is called.")
    ] = None,
    faults: Faults = None,
    force: Force = False,
) -> None:
    """Write a trace in wsbe's format, as raw bytes, or as a C array."""
    write = WRITERS.get(to.lower() if to else SUFFIXES.get(out.suffix.lower(), "wsbe"))
    if write is None:
        raise InputError(f"--to {to!r}: must be one of {', '.join(WRITERS)}")
    refuse_same([out], [path])
    _end_quietly_with_the_pipe()
    with (
        reading.open(path, interruptible=True) as trace,
        showing_progress(trace.source),
        writing(out, Kind.TRACE, force) as file,
    ):
        chunks = prepared(trace, faults, must_cut=True)
        if write is not write_recording:
            chunks = noting_losses(trace.header, chunks, trace.source.notes)
        write(file, trace.header, chunks)


def _end_quietly_with_the_pipe() -> None:
    """End without a message when the output's reader goes, as filters do under `| head`."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
