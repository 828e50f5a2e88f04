"""`wsbe run`: the Desktop in a window."""

from pathlib import Path
from typing import Annotated

import typer

from fakeos.formats.chunk import Header
from wsbe import scenes
from wsbe.cli import options
from wsbe.cli.desktop import simulator_for
from wsbe.inspector import Inspector
from wsbe.play.outputs import Outputs
from wsbe.play.session import Session

app = typer.Typer()

Socket = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Serve clients on this Unix socket.")
]
SendFKeys = Annotated[
    bool,
    typer.Option(
        "--send-f-keys", help="Send F1 to F3 to the windows. Ctrl+Alt+1 to 3 still show the views."
    ),
]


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
    socket: Socket = None,
    send_f_keys: SendFKeys = False,
    screenshot: options.Screenshot = None,
    gif: options.Gif = None,
    frame_hashes: options.FrameHashes = None,
    json: options.Json = False,
) -> None:
    """Open the desktop in a window. F1, F2 and F3 show the index buffer, damage and packets."""
    scene = scene or scenes.DEFAULT
    outputs = Outputs(screenshot, gif, frame_hashes, None, record, force, json, scale=scale)
    outputs.refuse_to_lose(scene)
    header = Header(scene=scene, clients=True if socket else None).overruled(mode, pitch, order)
    with simulator_for(header) as sim:
        sim.desktop.guard.keep_going = True
        session = Session(sim, outputs, header._replace(pointer=sim.pointer), live=True)
        session.overlay = Inspector(sim, overlay or (), takes_f_keys=not send_f_keys)
        session.title = f"wsbe: {Path(scene).name}"
        session.watch = [sim.serve(socket).fileno()] if socket else []
        session.run()
