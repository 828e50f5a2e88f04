"""Probes of how the driver starts."""

from dataclasses import replace
from typing import Any

from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.base.terminal import counted
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict, hexadecimal
from wsbe.boot.screen.trials import Send, Trials
from wsbe.boot.screen.vectors import NUDGE, Vector

_STRAY_REPLY: dict[str, Any] = {
    "cause": "An answer to a command, such as FA, was taken for the start of the first packet.",
    "fix": "Read the answer to every command before you unmask IRQ 12. In the handler, read port "
    "0x60 only if bit 0 of port 0x64 is set, and drop a first byte that is FA or lacks bit 3.",
}


def _enabled(subject: Subject) -> Fault | None:
    if subject.was_enabled:
        return None
    saw = "The OS has not left the mouse on, so a real one stays silent. The cursor does follow "
    saw += "packets that are forced on the driver."
    return Fault("Nothing.", saw, subject.trials, subject.three_moves)


ENABLED = Probe(
    "enabled",
    "the OS turns the mouse on",
    Verdict.BUG,
    _enabled,
    cause="F4 is missing, goes to the keyboard for lack of a D4, or is undone by a later FF or F6.",
    fix="As the last step, write D4 to port 0x64 and F4 to port 0x60, and read the answer, FA. "
    "Before each write, wait until bit 1 of port 0x64 is clear.",
)


def _first_move(subject: Subject) -> Fault | None:
    suited = subject.trials
    trials = replace(
        subject.ready, protocol=suited.protocol, flushes=suited.flushes, is_brisk=suited.is_brisk
    )
    if subject.padding:
        saw = "The driver is out of step from the start, and takes the wrong bytes for motion. The "
        saw += f"cursor follows the mouse only after {counted(subject.padding, 'extra byte')}."
        return Fault("Packets without motion.", saw, trials, [trials.packet()] * 4, **_STRAY_REPLY)
    return _jumps(subject, trials) or _misreads_first_moves(subject, trials)


def _misreads_first_moves(subject: Subject, trials: Trials) -> Fault | None:
    """Moves must do the same at once as after some empty packets, which bring a driver in step."""
    cursor, stay = subject.cursor, [trials.packet()] * 3

    def place_after(sends: list[Send]) -> Rect | None:
        places = cursor.appearance.shape.find(trials.picture(sends), cursor.screen)
        return places[0] if len(places) == 1 else None

    # The cursor may start where an edge cuts it off, so a last move may have to bring it out.
    endings = [[], [trials.packet(NUDGE.times(-1))], [trials.packet(NUDGE)]]
    ending = next((moves for moves in endings if place_after([stay[0], *stay, *moves])), [])

    def place(sends: list[Send]) -> Rect | None:
        return place_after([*sends, *ending])

    # A button is in a packet's first byte, so it moves the cursor only if that is taken for motion.
    sends = [trials.packet(buttons=Button.MIDDLE), *stay]
    expected, end = place([stay[0], *stay]), place(sends)
    if expected and end and end != expected:
        sent = f"As the first input, a click of the middle button: {hexadecimal(sends[:2])}."
        saw = f"The cursor ended {Vector.between(expected, end)} of where empty packets leave it."
        return Fault(sent, saw, trials, sends, {"expected": expected, "wrong": end}, **_STRAY_REPLY)

    # A move down ends with a byte that has bit 3, and so could start a packet.
    ways, lost = (Vector(0, 8), Vector(8, 0)), 0
    for counts in ways:
        moves = [trials.packet(counts)] * 3
        sends, twin = [*moves, *stay], [*stay, *moves]
        if trials.look_alike(sends, twin):
            continue
        start, expected, end = place([*stay, *stay]), place(twin), place(sends)
        if not (start and expected):
            lost += 1
            continue
        if not (due := Vector.between(start, expected)).length:
            continue
        # A driver may drop its first packet on purpose, and acceleration may go by time.
        motion = Vector.between(start, end) if end else None
        if motion and 1 / 3 <= motion.along(due) <= 3 and motion.across(due) < 1 / 2:
            continue
        if not motion and _is_drawn(trials, [*sends, *ending], expected):
            continue
        sent = f"As the first input, three small moves: {hexadecimal(moves)}."
        did = f"went {motion}" if motion else "went out of sight"
        saw = f"The cursor {did}. After some empty packets, the same moves take it {due}."
        marks = {"start": start, "expected": expected, "wrong": end}
        return Fault(sent, saw, trials, sends, marks, **_STRAY_REPLY)
    if lost == len(ways):
        raise CannotTell("the cursor could not be made out where it starts")
    return None


def _jumps(subject: Subject, trials: Trials) -> Fault | None:
    shape, empty = subject.cursor.appearance.shape, trials.packet()
    sent = f"A first packet without motion: {hexadecimal([empty])}."
    before, after = (
        set(shape.find(picture, subject.cursor.screen))
        for picture in (replace(trials, flushes=False).picture([]), trials.picture([empty]))
    )
    gone, new = before - after, after - before
    if len(before) != 1 and len(gone) != 1:
        return None  # The cursor is first drawn when a packet comes.
    (start,) = gone or before
    place = min(new, default=None)
    if place and not subject.cursor.is_near(start, place):
        saw = f"The cursor jumped {Vector.between(start, place)}."
    elif gone and not place and not _is_drawn(trials, [empty], start):
        saw = "The cursor jumped out of sight."
    else:
        return None
    marks = {"expected": start, "wrong": place}
    return Fault(sent, f"{saw} It should have stayed.", trials, [empty], marks)


def _is_drawn(trials: Trials, sends: list[Send], box: Rect) -> bool:
    """Whether the input has left a cursor in the box, perhaps one of another shape."""
    stay, move = trials.packet(), trials.packet(NUDGE.times(3))
    return bool(trials.differences([*sends, stay], [*sends, move])[box.slices].any())


FIRST_MOVE = Probe(
    "first-move",
    "the first packets are read as later ones are",
    Verdict.BUG,
    _first_move,
    cause="The mouse's answer to a command, FA, reached the handler and began the first packet. Or "
    "the cursor is first drawn somewhere else than the driver's x and y say.",
    fix="Drop a first byte of FA, and read port 0x60 only if bit 0 of port 0x64 is set. Draw the "
    "first cursor from the driver's x and y.",
)
