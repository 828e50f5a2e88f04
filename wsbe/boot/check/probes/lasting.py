"""Probes of whether the cursor keeps up with the mouse, at once and in the long run."""

from fakeos.clock import SECOND
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict, hexadecimal
from wsbe.boot.screen.trials import Crash, wait
from wsbe.boot.screen.vectors import RIGHT, UP

FEWEST_PACKETS, MOST_PACKETS = 40, 280
"""A soak sends enough to fill a buffer of 256 packets, unless the OS draws slowly."""
MOVING_TIME = 3 * SECOND
RESTS_MS = (20, 100, 1000)


def _lag(subject: Subject) -> Fault | None:
    cursor = subject.cursor
    if not subject.trials.flushes:  # The cursor was found by single moves, so those do show.
        return None
    way = next(iter(cursor.steps))
    plain, move = cursor.with_trials(flushes=False), cursor.move(way)
    sends = [move, wait(1000)]
    if (motion := plain.motion(sends)) is None or motion.length:
        raise CannotTell("a single move did show, but late")
    sent = f"One move, {hexadecimal(sends)}, and a second of silence."
    saw = f"The cursor did not move. It went {cursor.steps[way]} only when another packet came."
    return Fault(sent, saw, plain.trials, sends, {"wrong": cursor.home})


LAG = Probe(
    "lag",
    "the cursor follows each packet at once",
    Verdict.BUG,
    _lag,
    cause="A packet is handled when the next byte comes, or the cursor is drawn before x and y "
    "are brought up to date. So the cursor is always a packet behind, and so is a click.",
    fix="Handle a packet as soon as its last byte is stored: first move, and then draw.",
)


def _soak(subject: Subject) -> Fault | None:
    cursor = subject.found_cursor
    if not (cursor or subject.was_enabled):
        raise CannotTell("the OS has not turned the mouse on")
    trials = cursor.trials if cursor else subject.ready
    # The moves go to and fro, so that the cursor meets no edge.
    ways = cursor.working_ways if cursor else [RIGHT, RIGHT.times(-1)]
    step = cursor.appearance.step if cursor else 2
    pairs = [(way, way.times(-1)) for way in (RIGHT, UP) if {way, way.times(-1)} <= set(ways)]
    round_trip = [trials.packet(way.times(step)) for pair in pairs for way in pair]
    round_trip = round_trip or [trials.packet()]
    packets = min(max(MOVING_TIME // trials.pace, FEWEST_PACKETS), MOST_PACKETS)
    burst = round_trip * (packets // len(round_trip) // len(RESTS_MS))
    sends = [send for rest in RESTS_MS for send in (*burst, wait(rest))]
    try:
        if cursor or trials.shows_moves():
            trials.refuse_frozen(sends)
        else:
            trials.outcome(sends)
    except Crash as crash:
        seconds = trials.duration(sends) / SECOND
        sent = f"{len(burst) * len(RESTS_MS)} small moves and some rests, in {seconds:.0f} s."
        return Fault.of_crash(crash, sent, SOAK.cause, SOAK.fix)
    return None


SOAK = Probe(
    "soak",
    "the OS still answers after seconds of moves and rests",
    Verdict.BUG,
    _soak,
    cause="Something is used up with each packet or each tick, such as a queue, the heap or the "
    "stack. Or a task that starts late fails.",
    fix="Look at what each interrupt leaves behind, and that each index of a queue wraps round.",
)
