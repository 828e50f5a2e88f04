"""`wsbe replay`: plays a trace on the Desktop."""

import typer

from fakeos.errors import InputError
from wsbe import scenes
from wsbe.cli import FAILED, options
from wsbe.cli.desktop import simulator_for
from wsbe.cli.progress import reading
from wsbe.inspector import Inspector
from wsbe.play.outputs import Outputs
from wsbe.play.session import Session
from wsbe.traces import Trace, open_trace

app = typer.Typer()


@app.command("replay", epilog="Example: wsbe replay serial.log --scene tutorial --gif bug.gif")
def command(
    path: options.TracePath,
    scene: options.Scene = None,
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
    protocol: options.Protocol = None,
    faults: options.Faults = None,
    record: options.Record = None,
    force: options.Force = False,
) -> None:
    """Play a mouse trace on the Desktop, with a frame after every packet and key."""
    show = show or paused
    outputs = Outputs(
        screenshot, gif, frame_hashes, expect, record, force, json, show, paused, scale, ignore
    )
    outputs.refuse_to_lose(path, scene)
    with open_trace(path, format, protocol, follow=show) as trace, reading(trace.source):
        header = trace.header._replace(scene=scene or _built_in_scene(trace))
        header = header.overruled(mode, pitch, order)
        sim = simulator_for(header)
        inspector = Inspector(sim, overlay or ()) if overlay or show else None
        session = Session(sim, outputs, header, trace, faults, overlay=inspector)
        session.title = "wsbe replay"
        passed = session.run()
    if not passed:
        raise typer.Exit(FAILED)


def _built_in_scene(trace: Trace) -> str:
    """A trace may come from anyone, so it never gets a Python file run."""
    scene = trace.header.scene or scenes.DEFAULT
    if scene.lower() not in scenes.BUILT_IN:
        raise InputError(
            f"{trace.source.name}: recorded in the scene {scene!r}, which is not built in; "
            "to run a file that you trust, name it with --scene"
        )
    return scene
