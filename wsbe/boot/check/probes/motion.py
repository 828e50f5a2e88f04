"""Probes of how the driver turns a packet into motion."""

from contextlib import suppress
from dataclasses import replace

from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict, hexadecimal, misplaced
from wsbe.boot.screen.picture import lies_in
from wsbe.boot.screen.trials import Crash
from wsbe.boot.screen.vectors import DOWN, LEFT, UP, WAYS, Vector

FAST = 200
"""A number of counts that needs the ninth bit."""

NINE_BITS = (
    "Keep the bytes as uint8_t. Take 256 off packet[1] if bit 4 of packet[0] is set, and off "
    "packet[2] if bit 5 is. Leave a byte of 0 as it is, since some mice send that with a sign."
)

_MISTAKES = {
    frozenset({DOWN, UP}): (
        "A mouse counts y upward, and a screen counts it downward.",
        "Subtract: y -= dy.",
    ),
    frozenset({LEFT, DOWN}): (
        "The motion bytes are read as unsigned, so a small negative count becomes a large one.",
        NINE_BITS,
    ),
}
"""The cause and the fix, by the ways that go wrong."""


def _direction(subject: Subject) -> Fault | None:
    cursor = subject.cursor
    motions = {way: cursor.motion([cursor.move(way)]) for way in WAYS}
    wrong = [way for way, motion in motions.items() if motion and not motion.follows(way)]
    for way in wrong:
        if way not in cursor.steps and (fault := _comes_late(subject, way)):
            return fault
    # A cursor that changes its shape seems to shift, but by less than two moves take it.
    twice = {way: cursor.motion([cursor.move(way)] * 2) for way in wrong}
    wrong = [way for way, motion in twice.items() if not (motion and motion.follows(way))]
    stuck = [way for way in wrong if way not in cursor.steps and _is_at_edge(subject, way)]
    if not (wrong := [way for way in wrong if way not in stuck]):
        if stuck or None in motions.values():
            raise CannotTell("the cursor could not be followed in all four directions")
        return None
    sends, (first, *others) = [cursor.move(wrong[0])], (WAYS[way] for way in wrong)
    sent = f"{cursor.appearance.step} counts {first}: {hexadecimal(sends)}."
    fault = misplaced(cursor, sent, sends, first)
    too = f" Moves {' and '.join(others)} go wrong too." if others else ""
    cause, fix = _MISTAKES.get(frozenset(wrong + stuck), ("", ""))
    return replace(fault, saw=fault.saw + too, cause=cause, fix=fix)


def _comes_late(subject: Subject, way: Vector) -> Fault | None:
    """For a move that does nothing: whether it shows when the next packet comes."""
    cursor = subject.cursor
    move = cursor.move(way)
    if not ((motion := cursor.motion([move, cursor.trials.packet()])) and motion.length):
        return None
    return Fault(
        f"{cursor.appearance.step} counts {WAYS[way]}, {hexadecimal([move])}, and an empty packet.",
        f"The cursor went {motion} only at the empty packet. It should have moved at once.",
        cursor.trials,
        [move],
        {"wrong": cursor.home},
        cause="The driver takes the bytes in a shifted order, to make up for an unread FA, so one "
        "of them is always the previous packet's.",
        fix="Read the answer to every command. The bytes are then flags, dx and dy, in that order.",
    )


def _is_at_edge(subject: Subject, way: Vector) -> bool:
    cursor = subject.cursor
    reach = way.times(cursor.appearance.shape.size)
    ahead = cursor.home.moved(round(reach.x), round(reach.y))
    return not lies_in(ahead, cursor.screen)


DIRECTION = Probe(
    "direction",
    "the cursor goes the way the mouse does",
    Verdict.BUG,
    _direction,
    cause="The bytes of a packet are mixed up, or a sign is wrong.",
    fix="The bytes are flags, dx and dy, in that order. Then x += dx and y -= dy.",
)


def _sign(subject: Subject) -> Fault | None:
    cursor, trials = subject.cursor, subject.trials
    right_ways = 0
    for way in cursor.working_ways:
        step, sends = cursor.steps[way], [trials.packet(way.times(FAST))]
        halves = [trials.packet(way.times(FAST / 2))] * 2
        try:
            motion = cursor.motion(sends)
        except Crash as crash:
            with suppress(Crash):  # If smaller counts crash it too, that is for `edges` to find.
                trials.picture(halves)
                return Fault.of_crash(crash, f"One fast move of {FAST} counts {WAYS[way]}.")
            continue
        if motion and motion.follows(step):
            right_ways += 1
        elif motion and motion.follows(step.times(-1)):
            # The same distance in smaller counts tells a lost sign from trouble at an edge.
            with suppress(Crash):
                if (control := cursor.motion(halves)) and not control.follows(step):
                    continue
            sent = f"One fast move of {FAST} counts {WAYS[way]}: {hexadecimal(sends)}."
            return misplaced(cursor, sent, sends, "the other way")
    if not right_ways:
        raise CannotTell("after a fast move the cursor had not moved, or could not be seen")
    return None


SIGN = Probe(
    "sign",
    "a fast move keeps its direction",
    Verdict.BUG,
    _sign,
    cause="The motion is read as a signed byte. It has nine bits, with the sign in the first byte. "
    "QEMU's own mouse never sends over 127 counts, so this shows only with a real one.",
    fix=NINE_BITS,
)
