"""What the commands that can play a trace share."""

from contextlib import AbstractContextManager, nullcontext

from wsbe.cli import options
from wsbe.desktop.inspector import Inspector
from wsbe.play.outputs import Outputs
from wsbe.play.session import Session
from wsbe.traces import Trace


def output_options(
    screenshot: options.Screenshot = None,
    gif: options.Gif = None,
    json: options.Json = False,
    frame_hashes: options.FrameHashes = None,
    expect: options.Expect = None,
    ignore: options.Ignore = None,
    record: options.Record = None,
    force: options.Force = False,
    show: options.Show = False,
    paused: options.Paused = False,
    scale: options.Scale = 1.0,
) -> Outputs:
    """The group of options that say what is to be shown, written and checked."""
    show = show or paused
    return Outputs(
        screenshot, gif, frame_hashes, expect, record, force, json, show, paused, scale, ignore
    )


def refuse_without_replay(reading: options.Reading, outputs: Outputs, faults: str | None) -> None:
    """Raise InputError for any of the options that mean nothing without a trace."""
    options.refuse("needs --replay", expect=outputs.expect, faults=faults, **reading._asdict())


def open_replay(
    path: str | None, reading: options.Reading, outputs: Outputs
) -> AbstractContextManager[Trace | None]:
    return reading.open(path, outputs.show, outputs.may_end_early) if path else nullcontext()


def add_inspector(session: Session, views: list[str] | None) -> None:
    """Only a session that has a window, or was asked for a view, pays for one.

    A person who works the system may need F1 to F3 for it, so a live session passes them on.
    """
    if views or session.live or session.outputs.show:
        session.overlay = Inspector(session.player, views or (), takes_f_keys=not session.live)
