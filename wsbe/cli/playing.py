"""What the commands that can play a trace share."""

from pathlib import Path

from wsbe.cli.options import refuse
from wsbe.desktop.inspector import Inspector
from wsbe.play.session import Session


def refuse_without_replay(
    expect: Path | None,
    faults: str | None,
    format: str | None,
    pattern: str | None,
    protocol: int | None,
) -> None:
    """Raise InputError for any of the options that mean nothing without a trace."""
    why = "needs --replay"
    refuse(why, expect=expect, faults=faults, format=format, pattern=pattern, protocol=protocol)


def add_inspector(session: Session, views: list[str] | None) -> None:
    """Only a session that has a window, or was asked for a view, pays for one.

    A person who works the system may need F1 to F3 for it, so a live session passes them on.
    """
    if views or session.live or session.outputs.show:
        session.overlay = Inspector(session.player, views or (), takes_f_keys=not session.live)
