"""Probes of how the driver gets over bytes that are not as they should be.

These give only advice: such bytes are rare, and Linux fails four of them too.
"""

from fakeos.clock import MILLISECOND
from fakeos.mouse_commands import RECONNECTED, Command
from wsbe.boot.check.probe import (
    CannotTell,
    Fault,
    Probe,
    Subject,
    Verdict,
    compare,
    hexadecimal,
    misplaced,
)
from wsbe.boot.screen.trials import Send, wait
from wsbe.boot.screen.vectors import LEFT, RIGHT, Vector

X_OVERFLOW = 0x40
SILENCE_MS = 700
PLUG_TIMEOUTS_MS = (100, 2000)
"""The short wait spares the host the long one, if the OS is quick."""


def _after_stray(subject: Subject, byte: int) -> Fault | None:
    sent = f"A stray byte, {byte:02X}, and three moves right."
    moves = subject.three_moves
    return compare(subject, sent, [Send(bytes([byte]), MILLISECOND), *moves], [wait(1), *moves])


OUT_OF_STEP = Probe(
    "out-of-step",
    "a stray byte is skipped",
    Verdict.ADVICE,
    lambda subject: _after_stray(subject, 0x00),
    cause="Any byte may start a packet, so one too many shifts all the packets after it.",
    fix="Drop a first byte unless it has bit 3: if (count == 0 && !(byte & 0x08)) return;",
    tries_single_bytes=True,
)


def _takes_a_step(subject: Subject, sends: list[Send]) -> bool:
    """For a cursor that is lost among other changes: whether one more move shifts it sideways."""
    cursor, trials = subject.cursor, subject.trials
    changes = trials.differences([*sends, trials.packet()], [*sends, cursor.move(RIGHT)])
    spots = sorted(cursor.spots(changes))
    if len(spots) != 2:
        return False
    motion = Vector.between(*spots)
    return 0 < motion.along(subject.step()) < 4 and motion.across(subject.step()) < 1 / 2


def _lost_byte(subject: Subject) -> Fault | None:
    cursor, step = subject.cursor, subject.step()
    move = cursor.move(RIGHT)

    def last_motion(first: Send) -> Vector | None:
        """What a move does that comes three moves after the first."""
        sends = [first, *subject.three_moves]
        before, after = cursor.place([*sends, cursor.trials.packet()]), cursor.place([*sends, move])
        before = before or cursor.place(sends)
        return Vector.between(before, after) if before and after else None

    short = Send(move.data[:-1])
    motion = last_motion(short)
    if motion and motion.follows(step):
        return None
    if not motion and _takes_a_step(subject, [short, *subject.three_moves]):
        return None
    control = last_motion(cursor.trials.packet())
    if not (control and control.follows(step)) or (not motion and cursor.trials.exposure.gap):
        raise CannotTell("the cursor could not be followed that far")
    sends = [short, *subject.three_moves, move]
    sent = f"A packet without its last byte, {hexadecimal([short])}, and four moves right."
    did = f"went {motion}" if motion else "was out of sight"
    saw = f"Even at the fourth move, the cursor {did}. It should have gone {control}."
    marks = {"start": cursor.home, "wrong": cursor.place(sends)}
    return Fault(sent, saw, cursor.trials, sends, marks)


LOST_BYTE = Probe(
    "lost-byte",
    "the driver gets back in step after a lost byte",
    Verdict.ADVICE,
    _lost_byte,
    cause="The driver only counts bytes, so it never finds the start of a packet again.",
    fix="Drop a first byte unless it has bit 3.",
    tries_single_bytes=True,
)

STRAY_ACK = Probe(
    "stray-ack",
    "a late FA is skipped",
    Verdict.ADVICE,
    lambda subject: _after_stray(subject, 0xFA),
    cause="FA, the mouse's answer to any command, was taken for a first byte. It does have bit 3.",
    fix="Drop a first byte of FA.",
    tries_single_bytes=True,
    is_common=True,
)


def _overflow(subject: Subject) -> Fault | None:
    cursor = subject.cursor
    move = cursor.move(RIGHT)
    overflowed = Send(bytes([move.data[0] | X_OVERFLOW]) + move.data[1:])
    sent = f"A move right with an overflow bit, {hexadecimal([overflowed])}, and one without."
    rest = wait(100)  # Acceleration may go by the time since the last packet that counted.
    return compare(subject, sent, [overflowed, rest, move], [cursor.trials.packet(), rest, move])


OVERFLOW = Probe(
    "overflow",
    "a packet that has overflowed moves nothing",
    Verdict.ADVICE,
    _overflow,
    cause="Bits 6 and 7 of the first byte are ignored. They say that the counts did not fit.",
    fix="If packet[0] & 0xC0, take the buttons but not the motion.",
)


def _half_packet(subject: Subject) -> Fault | None:
    cursor, moves = subject.cursor, subject.three_moves
    subject.step()
    half = Send(cursor.move(LEFT, 2).data[:2], SILENCE_MS * MILLISECOND)
    sends = [half, *moves]
    motion, expected = cursor.motion(sends), cursor.motion(moves)
    if not (expected and expected.length) or (not motion and cursor.trials.exposure.gap):
        raise CannotTell("the cursor could not be made out afterwards")
    # A driver may drop a packet or two as it recovers, as Linux does.
    if motion and 1 / 4 < motion.along(expected) < 3 / 2 and motion.across(expected) < 1 / 6:
        return None
    sent = (
        f"Half a packet, {hexadecimal([half])}, {SILENCE_MS} ms of silence and three moves right."
    )
    return misplaced(cursor, sent, sends, expected, cursor.place(moves))


HALF_PACKET = Probe(
    "half-packet",
    "half a packet is forgotten after a pause",
    Verdict.ADVICE,
    _half_packet,
    cause="The driver waits for the rest of a packet for ever, and takes it from the next one.",
    fix="Start a new packet if the last byte came more than half a second ago.",
    hidden_by=("pacing",),
    tries_single_bytes=True,
    is_common=True,
)


def _hot_plug(subject: Subject) -> Fault | None:
    for timeout in PLUG_TIMEOUTS_MS:
        plug = Send(RECONNECTED, timeout * MILLISECOND)
        if subject.trials.outcome([plug]).controller.reporting:
            # In the twin, the mouse falls silent without a word.
            twin = subject.trials.prepared(
                lambda machine: machine.controller.tell_mouse(Command.DISABLE_REPORTING)
            )
            if twin.outcome([wait(timeout)]).controller.reporting:
                raise CannotTell("the OS sends F4 again by itself, with no hot plug too")
            return None
    sent = "AA 00, which a mouse says when it is plugged in, or when a KVM switch comes back."
    saw = f"The OS had not sent F4 after {timeout // 1000} s, so the mouse stays silent."
    return Fault(
        sent, saw, subject.trials, [plug, *subject.three_moves], {"wrong": subject.cursor.home}
    )


HOT_PLUG = Probe(
    "hot-plug",
    "a mouse that is plugged in again works",
    Verdict.ADVICE,
    _hot_plug,
    cause="The driver sets the mouse up only at boot.",
    fix="If a packet starts with AA 00, set the mouse up again.",
    hidden_by=("enabled",),
    is_repeated=False,
    tries_single_bytes=True,
    is_common=True,
)
