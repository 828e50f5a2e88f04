"""`wsbe run`: the Desktop in a window."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from fakeos.errors import InputError
from wsbe.base.user_modules import UserModules
from wsbe.cli import options
from wsbe.cli.desktop import simulator_for, with_design
from wsbe.cli.options import refuse
from wsbe.desktop.inspector import Inspector
from wsbe.desktop.simulator import Simulator
from wsbe.play.outputs import Outputs
from wsbe.play.session import Session
from wsbe.play.watch import Reloader, Watcher
from wsbe.traces.formats.chunk import Header
from wsbe.ui.faces import rasterizer

app = typer.Typer()

Socket = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="Let other programs open windows by this socket."),
]
SendFKeys = Annotated[
    bool,
    typer.Option(
        "--send-f-keys", help="Send F1 to F3 to the windows. Ctrl+Alt+1 to 3 still show the views."
    ),
]


@app.command(epilog="Example: wsbe run --scene my.py --theme classic --watch")
def run(
    scene: options.Scene = None,
    theme: options.Theme = None,
    watch: options.Watch = False,
    mode: options.VideoMode = None,
    pitch: options.Pitch = None,
    order: options.Order = None,
    scale: options.Scale = 1.0,
    overlay: options.DesktopOverlays = None,
    record: options.Record = None,
    force: options.Force = False,
    socket: Socket = None,
    send_f_keys: SendFKeys = False,
    screenshot: options.Screenshot = None,
    gif: options.Gif = None,
    frame_hashes: options.FrameHashes = None,
    json: options.Json = False,
) -> None:
    """Open a simulated desktop in a window: a demo, or the one that you design.

    F1 shows what takes clicks where, F2 what is redrawn, and F3 the mouse's bytes.
    """
    outputs = Outputs(screenshot, gif, frame_hashes, None, record, force, json, scale=scale)
    outputs.refuse_to_lose(scene, theme)
    header = with_design(Header(clients=True if socket else None), scene, theme)
    header = header.overruled(mode, pitch, order)
    has_shell = str(header.scene).lower() == "terminal"
    if has_shell:  # A recording would keep passwords, and a reload would lose the shell's work.
        refuse("cannot go with --scene terminal, which runs your shell", watch=watch, record=record)
    if watch:
        refuse("cannot go with --watch", socket=socket, gif=gif, frame_hashes=frame_hashes)
    sim, reloader = _watched(header) if watch else (simulator_for(header, keep_going=True), None)
    with sim, ExitStack() as cleanup:
        session = Session(sim, outputs, header._replace(pointer=sim.pointer), live=True)
        session.overlay = Inspector(sim, overlay or (), takes_f_keys=not (send_f_keys or has_shell))
        session.title = f"wsbe: {Path(str(header.scene)).name}"
        session.watch = [sim.serve(socket).fileno()] if socket else []
        if has_shell:
            from wsbe.cli.host_shell import HostShell  # It needs Unix, and the rest does not.

            shell = cleanup.enter_context(closing(HostShell(sim)))
            session.watch = [*session.watch, shell.fileno()]
        session.reloader, session.rasterizer = reloader, rasterizer
        session.run()


def _watched(header: Header) -> tuple[Simulator, Reloader]:
    """A simulator that is built again when its scene, theme or a module of theirs is saved."""
    files = [Path(name) for name in (header.scene, header.theme) if name and Path(name).is_file()]
    if not files:
        raise InputError("--watch needs a file that exists: name one with --scene or --theme")
    modules = UserModules(files)
    watcher = Watcher(modules.files)

    def build() -> Simulator:
        modules.forget()
        return simulator_for(header, keep_going=True)

    sim = watcher.wait(build)
    return sim, Reloader(sim, watcher, modules.forget)
