"""`wsbe replay`: plays a trace on the Desktop."""

import typer

from fakeos.errors import InputError
from wsbe.cli import FAILED, options, playing
from wsbe.cli.desktop import simulator_for, with_design
from wsbe.cli.progress import reading
from wsbe.desktop import scenes, themes
from wsbe.play.outputs import Outputs
from wsbe.play.session import Session
from wsbe.traces import Trace, open_trace
from wsbe.ui.faces import rasterizer

app = typer.Typer()


@app.command("replay", epilog="Example: wsbe replay serial.log --scene tutorial --gif bug.gif")
def command(
    path: options.TracePath,
    scene: options.Scene = None,
    theme: options.Theme = None,
    mode: options.VideoMode = None,
    pitch: options.Pitch = None,
    order: options.Order = None,
    show: options.Show = False,
    paused: options.Paused = False,
    scale: options.Scale = 1.0,
    overlay: options.Overlays = None,
    screenshot: options.Screenshot = None,
    gif: options.Gif = None,
    json: options.Json = False,
    frame_hashes: options.FrameHashes = None,
    expect: options.Expect = None,
    ignore: options.Ignore = None,
    format: options.Format = None,
    pattern: options.Pattern = None,
    protocol: options.Protocol = None,
    faults: options.Faults = None,
    record: options.Record = None,
    force: options.Force = False,
) -> None:
    """Play a recording or a mouse log on the simulated desktop."""
    show = show or paused
    outputs = Outputs(
        screenshot, gif, frame_hashes, expect, record, force, json, show, paused, scale, ignore
    )
    outputs.refuse_to_lose(path, scene, theme)
    with (
        open_trace(
            path, format, protocol, show, pattern, interruptible=outputs.may_end_early
        ) as trace,
        reading(trace.source),
    ):
        if not scene:
            _refuse_a_path(trace, "scene", trace.header.scene, scenes.BUILT_IN)
        if not theme:
            _refuse_a_path(trace, "theme", trace.header.theme, themes.BUILT_IN)
        header = with_design(trace.header, scene, theme).overruled(mode, pitch, order)
        session = Session(simulator_for(header), outputs, header, trace, faults)
        session.title, session.rasterizer = "wsbe replay", rasterizer
        playing.add_inspector(session, overlay)
        passed = session.run()
    if not passed:
        raise typer.Exit(FAILED)


def _refuse_a_path(trace: Trace, setting: str, name: str | None, built_in: tuple[str, ...]) -> None:
    """A trace may come from anyone, so it never gets a Python file run."""
    if name and name.lower() not in built_in:
        raise InputError(
            f"{trace.source.name}: recorded in the {setting} {name!r}, which is not built in; "
            f"to run a file that you trust, name it with --{setting}"
        )
