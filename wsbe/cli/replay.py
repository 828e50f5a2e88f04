"""`wsbe replay`: plays a trace on the Desktop."""

import typer

from fakeos.errors import InputError
from wsbe.cli import FAILED, options, playing
from wsbe.cli.desktop import simulator_for, with_design
from wsbe.cli.progress import showing_progress
from wsbe.desktop import scenes, themes
from wsbe.play.outputs import Outputs
from wsbe.play.session import Session
from wsbe.traces import Trace
from wsbe.ui.faces import rasterizer

app = typer.Typer()


@app.command("replay", epilog="Example: wsbe replay serial.log --scene tutorial --gif bug.gif")
@options.grouped(reading=options.Reading, outputs=playing.output_options)
def command(
    *,
    path: options.TracePath,
    scene: options.Scene = None,
    theme: options.Theme = None,
    mode: options.VideoMode = None,
    pitch: options.Pitch = None,
    order: options.Order = None,
    reading: options.Reading,
    faults: options.Faults = None,
    outputs: Outputs,
    overlay: options.DesktopOverlays = None,
) -> None:
    """Play a recording or a mouse log on the simulated desktop."""
    outputs.refuse_to_lose(path, scene, theme)
    with (
        reading.open(path, outputs.show, outputs.may_end_early) as trace,
        showing_progress(trace.source),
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
