"""`wsbe replay`: plays a trace on the Desktop."""

import typer

import wsbe
from fakeos.errors import InputError
from fakeos.video import DEFAULT_MODE
from wsbe.cli import FAILED
from wsbe.cli.options import Force, Order, Overlays, Pitch, Record, Scale, Scene, VideoMode
from wsbe.cli.replay_options import (
    Expect,
    Faults,
    Format,
    FrameHashes,
    Gif,
    Json,
    Paused,
    Protocol,
    Screenshot,
    Show,
    TracePath,
    overrule,
    playing,
)
from wsbe.cli.summary import print_summary
from wsbe.play.outputs import Outputs, replay
from wsbe.traces import Trace, open_trace

app = typer.Typer()


@app.command("replay", epilog="Example: wsbe replay serial.log --scene tutorial --gif bug.gif")
def command(
    path: TracePath,
    scene: Scene = None,
    mode: VideoMode = None,
    pitch: Pitch = None,
    order: Order = None,
    show: Show = False,
    paused: Paused = False,
    scale: Scale = 1.0,
    overlay: Overlays = None,
    screenshot: Screenshot = None,
    gif: Gif = None,
    json: Json = False,
    frame_hashes: FrameHashes = None,
    expect: Expect = None,
    format: Format = None,
    protocol: Protocol = None,
    faults: Faults = None,
    record: Record = None,
    force: Force = False,
) -> None:
    """Play a mouse trace on the Desktop, with a frame after every packet."""
    show = show or paused
    outputs = Outputs(screenshot, frame_hashes, expect, gif, json, show, scale, paused)
    outputs.refuse_to_overwrite(path, scene, record)
    with open_trace(path, format, protocol, follow=show) as trace:
        scene = scene or _built_in_scene(trace)
        header = overrule(trace.header, mode, pitch, order)._replace(scene=scene)
        sim = wsbe.Simulator(
            mode=header.mode or DEFAULT_MODE,
            scene=scene,
            pitch=header.pitch,
            order=header.order or "bgr",
            pointer=header.pointer,
        )
        inspector = None
        if overlay or show:
            from wsbe.inspector import Inspector

            inspector = Inspector(sim, overlay or [])
        with playing(trace, faults, record, header, force) as chunks:
            as_expected = replay(sim, chunks, outputs, inspector, trace.source.live)
    if not as_expected:
        raise typer.Exit(FAILED)
    if not json:
        print_summary(sim.summary(), screenshot, gif, frame_hashes, record)


def _built_in_scene(trace: Trace) -> str:
    """A trace may come from anyone, so it never gets a Python file run."""
    from wsbe.scenes import BUILT_IN

    scene = trace.header.scene or "desktop"
    if scene.lower() not in BUILT_IN:
        raise InputError(
            f"{trace.source.name}: recorded in the scene {scene!r}, which is not built in; "
            "to run a file that you trust, name it with --scene"
        )
    return scene
