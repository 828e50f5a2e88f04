"""`wsbe run`: the Desktop in a window."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from fakeos.video import DEFAULT_MODE
from wsbe import scenes
from wsbe.cli import options
from wsbe.play.monitor import Monitor
from wsbe.play.recorder import record as recording
from wsbe.simulator import Simulator

app = typer.Typer()


@app.command(epilog="Example: wsbe run --scene gizmo --mode 800x600x16 --record bug.wsbe")
def run(
    scene: options.Scene = None,
    mode: options.VideoMode = None,
    pitch: options.Pitch = None,
    order: options.Order = None,
    scale: options.Scale = 1.0,
    overlay: options.Overlays = None,
    record: options.Record = None,
    force: options.Force = False,
    socket: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Serve clients on this Unix socket.")
    ] = None,
) -> None:
    """Open the desktop in a window. F1, F2 and F3 show the index buffer, damage and packets."""
    from fakeos.host.sdl_display import require_display
    from wsbe.inspector import Inspector
    from wsbe.play.live import run_live

    scene = scene or scenes.DEFAULT
    with ExitStack() as cleanup:
        sim = cleanup.enter_context(Simulator(mode or DEFAULT_MODE, scene, pitch, order or "bgr"))
        sim.desktop.guard.keep_going = True
        monitor = Monitor(sim, Inspector(sim, overlay or ()))
        require_display()
        watch = [sim.serve(socket).fileno()] if socket else []
        if record:
            cleanup.enter_context(recording(record, sim.machine, scene, sim.pointer, force))
        run_live(monitor, title=f"wsbe: {Path(scene).name}", scale=scale, watch=watch)
