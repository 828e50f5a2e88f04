"""`wsbe guest`: the user's own C on the machine."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fakeos.errors import InputError
from wsbe.base.output_files import is_standard_output, refuse_same
from wsbe.base.workspace import Workspace
from wsbe.cli import FAILED, options, replay_options
from wsbe.cli.guest_runs import Job, run_all_modes, run_in_window, run_replay
from wsbe.guest.build import Builder
from wsbe.guest.process import DEFAULT_TIMEOUT_S, Settings
from wsbe.guest.toolchain import Toolchain
from wsbe.guest.watch import Watcher
from wsbe.play.outputs import Outputs

app = typer.Typer()

Files = Annotated[list[Path], Argument(metavar="FILE.c...", help="The program's source files.")]
Replay = Annotated[
    str | None, Option(metavar="TRACE", help="Take the input from a trace, or - for stdin.")
]
Cflags = Annotated[
    list[str] | None,
    Option(metavar="FLAGS", help="For the compiler, CC or cc, after -O0 -g. May be repeated."),
]
Order = Annotated[
    str | None,
    Option(
        metavar="rgb|bgr", help="The order of a pixel's bytes: rgb, the tutorial's, by default."
    ),
]
Watch = Annotated[bool, Option("--watch", help="Rebuild on save, and replay the input so far.")]
Sanitize = Annotated[bool, Option("--sanitize", help="Add AddressSanitizer and UBSan.")]
BreakAt = Annotated[
    int | None, Option(metavar="N", min=1, help="Stop for a debugger before packet N.")
]
Timeout = Annotated[
    float,
    Option(metavar="SECONDS", min=0, help="A frame that takes longer is a hang; 0 for no limit."),
]
AllModes = Annotated[
    bool,
    Option("--all-modes", help="Compare the frames in 16 pixel formats; save a contact sheet."),
]


@app.command(epilog="Example: wsbe guest gui.c window.c --replay drag.wsbe --screenshot last.png")
def guest(
    files: Files,
    replay: Replay = None,
    cflags: Cflags = None,
    watch: Watch = False,
    sanitize: Sanitize = False,
    break_at: BreakAt = None,
    timeout: Timeout = DEFAULT_TIMEOUT_S,
    all_modes: AllModes = False,
    mode: options.VideoMode = None,
    pitch: options.Pitch = None,
    order: Order = None,
    scale: options.Scale = 1.0,
    record: options.Record = None,
    force: options.Force = False,
    format: replay_options.Format = None,
    protocol: replay_options.Protocol = None,
    faults: replay_options.Faults = None,
    screenshot: replay_options.Screenshot = None,
    frame_hashes: replay_options.FrameHashes = None,
    expect: replay_options.Expect = None,
    gif: replay_options.Gif = None,
    json: replay_options.Json = False,
    show: replay_options.Show = False,
) -> None:
    """Compile your C against fake_os.h and run it, in a window or from a trace."""
    outputs = Outputs(screenshot, frame_hashes, expect, gif, json, show, scale)
    outputs.refuse_to_overwrite(replay, record, *files)
    on_frames: dict[str, object] = {"frame-hashes": frame_hashes, "expect": expect, "gif": gif}
    if not replay:
        on_trace = {"format": format, "protocol": protocol, "faults": faults}
        _refuse("needs --replay", on_frames | on_trace)
    elif watch:
        _refuse(
            "cannot go with --watch and --replay", {"record": record, "replay -": replay == "-"}
        )
        _refuse("cannot go with --watch and --show", on_frames if show else {})
    if all_modes:
        others = {"watch": watch, "show": show, "break-at": break_at, "record": record}
        _refuse("cannot go with --all-modes", on_frames | others | {"pitch": pitch})
    refuse_same([record], files)

    # So that a polite kill, too, removes the outputs that are half written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    piped = any(map(is_standard_output, (screenshot, frame_hashes, gif, record)))
    prints_to = sys.stderr.fileno() if json or all_modes or piped else None
    settings = Settings(timeout, break_at, prints_to)
    video, reading = (mode, pitch, order), (format, protocol)
    job = Job(files[0].stem, video, replay, reading, faults, record, force, outputs, settings)
    is_live = (show and watch) if replay else (show or record or not (screenshot or json))
    toolchain = Toolchain.find(cflags or (), sanitize)
    with Workspace() as workspace:
        builder = Builder(files, toolchain, workspace)
        if all_modes:
            passed = run_all_modes(job, builder.build)
        elif is_live:
            passed = run_in_window(job, Watcher(builder) if watch else builder)
        elif watch:
            Watcher(builder).repeat(lambda program: run_replay(job, lambda: program))
        else:
            passed = run_replay(job, builder.build)
    if not passed:
        raise typer.Exit(FAILED)


def _refuse(why: str, values: dict[str, object]) -> None:
    for name, value in values.items():
        if value is not None and value is not False:
            raise InputError(f"--{name} {why}")
