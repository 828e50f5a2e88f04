"""Probes of how the driver starts."""

from dataclasses import replace

import numpy as np

from fakeos.geometry import Rect
from wsbe.base.terminal import counted
from wsbe.boot.check.probe import Fault, Probe, Subject, Verdict, hexadecimal
from wsbe.boot.screen.search import NUDGE
from wsbe.boot.screen.trials import Trials
from wsbe.boot.screen.vectors import Vector


def _enabled(subject: Subject) -> Fault | None:
    if subject.was_enabled:
        return None
    saw = "The OS never sent the mouse F4, so a real one stays silent. The cursor does follow "
    saw += "packets that are forced on the driver."
    return Fault("Nothing.", saw, subject.trials, subject.three_moves)


ENABLED = Probe(
    "enabled",
    "the OS turns the mouse on",
    Verdict.BUG,
    _enabled,
    cause="F4 is missing, goes to the keyboard for lack of a D4, or is undone by a later FF or F6.",
    fix="As the last step, write D4 to port 0x64 and F4 to port 0x60, and read the answer, FA.",
)


def _first_move(subject: Subject) -> Fault | None:
    trials, shape = (
        replace(subject.ready, protocol=subject.trials.protocol),
        subject.cursor.appearance.shape,
    )
    empty = trials.packet()
    sent = f"A first packet without motion: {hexadecimal([empty])}."
    if subject.padding:
        return Fault(
            sent,
            "The driver is out of step from the start, and takes the wrong bytes for motion. The "
            f"cursor follows the mouse only after {counted(subject.padding, 'extra byte')}.",
            trials,
            [empty] * 4,
            cause="An answer to a command, such as FA, was left unread and began the first packet.",
            fix="Read the answer to every command before you unmask IRQ 12, and drop a first byte "
            "that lacks bit 3.",
        )

    before, after = (
        set(shape.find(trials.picture([send]), subject.cursor.screen))
        for send in (empty._replace(data=b""), empty)
    )
    gone, new = before - after, after - before
    if len(before) != 1 and len(gone) != 1:
        return None  # The cursor is first drawn when a packet comes.
    (start,) = gone or before
    place = min(new, default=None)
    if place and not subject.cursor.is_near(start, place):
        saw = f"The cursor jumped {Vector.between(start, place)}."
    elif gone and not place and _is_bare(trials, start):
        saw = "The cursor jumped out of sight."
    else:
        return None
    marks = {"expected": start, "wrong": place}
    return Fault(sent, f"{saw} It should have stayed.", trials, [empty], marks)


def _is_bare(trials: Trials, box: Rect) -> bool:
    """Whether the first packet left no cursor there, not even one of another shape."""
    stayed, moved = (
        trials.picture([trials.packet(), trials.packet(NUDGE.times(n))]) for n in (0, 3)
    )
    return np.array_equal(stayed[box.slices], moved[box.slices])


FIRST_MOVE = Probe(
    "first-move",
    "the first packet does not make the cursor jump",
    Verdict.BUG,
    _first_move,
    cause="The mouse's answer to a command, FA, reached the handler and began the first packet. Or "
    "the cursor is first drawn somewhere else than the driver's x and y say.",
    fix="Drop a first byte of FA, and read port 0x60 only if bit 0 of port 0x64 is set. Draw the "
    "first cursor from the driver's x and y.",
)
