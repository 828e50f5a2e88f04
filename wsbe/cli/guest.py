"""`wsbe guest`: the user's own C on the machine."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from wsbe.base.output_files import refuse_same
from wsbe.base.terminal import warn
from wsbe.base.workspace import Workspace
from wsbe.cli import FAILED, options, playing
from wsbe.cli.options import refuse
from wsbe.cli.progress import showing_progress
from wsbe.guest.build import Builder
from wsbe.guest.modes import compare_modes
from wsbe.guest.process import DEFAULT_TIMEOUT_S, RunSettings
from wsbe.guest.system import Guest
from wsbe.guest.toolchain import Toolchain
from wsbe.play.outputs import Outputs
from wsbe.play.player import Player
from wsbe.play.session import Session
from wsbe.play.watch import Reloader, Watcher
from wsbe.traces.formats.chunk import Header
from wsbe.traces.preparing import prepared

TUTORIAL_ORDER = "rgb"

app = typer.Typer()

Files = Annotated[
    list[Path],
    Argument(metavar="FILE.c...", help="The source files. They reach the machine by fake_os.h."),
]
Cflags = Annotated[
    list[str] | None,
    Option(metavar="FLAGS", help="More flags for the compiler, after -O0 -g. May be repeated."),
]
Sanitize = Annotated[bool, Option("--sanitize", help="Add AddressSanitizer and UBSan.")]
Timeout = Annotated[
    float,
    Option(metavar="SECONDS", min=0, help="A frame that takes longer is a hang; 0 for no limit."),
]
AllModes = Annotated[
    bool,
    Option("--all-modes", help="Compare the frames in 16 pixel formats, and save a picture."),
]


@app.command(epilog="Example: wsbe guest gui.c window.c --replay drag.wsbe --screenshot last.png")
@options.grouped(reading=options.Reading, outputs=playing.output_options)
def guest(
    *,
    files: Files,
    replay: options.Replay = None,
    cflags: Cflags = None,
    watch: options.Watch = False,
    sanitize: Sanitize = False,
    break_at: options.BreakAt = None,
    timeout: Timeout = DEFAULT_TIMEOUT_S,
    all_modes: AllModes = False,
    mode: options.VideoMode = None,
    pitch: options.Pitch = None,
    order: options.Order = None,
    reading: options.Reading,
    faults: options.Faults = None,
    outputs: Outputs,
    overlay: options.Overlays = None,
) -> None:
    """Run your GUI's C code without its OS, in a window or from a trace."""
    outputs.refuse_to_lose(replay, *files)
    show, record = outputs.show, outputs.record
    on_frames = {name: getattr(outputs, name) for name in ("frame_hashes", "expect", "gif")}
    live = (show and watch) if replay else outputs.need_a_person
    if not replay:
        playing.refuse_without_replay(reading, outputs, faults)
    elif watch:
        refuse("cannot go with --watch and --replay", record=record, **{"replay -": replay == "-"})
    if watch and live:
        refuse("cannot go with --watch in a window", **on_frames)
    if all_modes:
        others = {"watch": watch, "show": show, "break_at": break_at, "record": record}
        refuse("cannot go with --all-modes", **on_frames, **others, pitch=pitch)

    is_stdout_taken = all_modes or outputs.takes_standard_output
    settings = RunSettings(timeout, break_at, sys.stderr.fileno() if is_stdout_taken else None)
    toolchain, name = Toolchain.find(cflags or (), sanitize), files[0].stem

    def run(builder: Builder, watcher: Watcher | None) -> bool:
        with ExitStack() as cleanup:
            if trace := cleanup.enter_context(playing.open_replay(replay, reading, outputs)):
                cleanup.enter_context(showing_progress(trace.source))
            header = _for_a_guest(trace.header if trace else Header()).overruled(mode, pitch, order)
            if not watcher:
                builder.build()
            refuse_same(outputs.files, builder.headers)
            if all_modes:
                from wsbe.cli.all_modes import report  # Only this pays for loading Pillow.

                chunks = list(prepared(trace, faults, header.video().bounds)) if trace else []
                outcomes = compare_modes(builder.latest(), header, chunks, settings)
                return report(outcomes, outputs.screenshot or Path(f"{name}-modes.png"), outputs)
            system = Guest(builder.latest, header.video(), settings, header)
            player = cleanup.enter_context(Player(system))
            session = Session(player, outputs, header, trace, faults, live, name=name)
            session.title = f"wsbe guest: {name}"
            playing.add_inspector(session, overlay)
            if watcher and live:
                session.reloader = Reloader(player, watcher, builder.build)
            if not (trace or live):
                system.run_to_first_picture()
            passed = session.run()
            system.warn_of_unused_input()
            return passed

    with Workspace() as workspace:
        builder = Builder(files, toolchain, workspace)
        watcher = Watcher(lambda: [*builder.files, *builder.headers]) if watch else None
        while True:
            if watcher:
                watcher.wait(builder.build)
            passed = run(builder, watcher)
            if live or not watcher:
                raise typer.Exit(0 if passed else FAILED)
            warn("waiting for a save; Ctrl+C ends")


def _for_a_guest(header: Header) -> Header:
    """From a recording of the Desktop only the size is taken: its pixels are not the guest's."""
    if header.scene:
        video = header.video()
        size = f"{video.width}x{video.height}"
        header = header._replace(mode=size, pitch=None, order=None, scene=None, theme=None)
    return header._replace(order=header.order or TUTORIAL_ORDER)
