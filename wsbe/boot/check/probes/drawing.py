"""Probes of how the cursor is drawn."""

from fakeos.clock import MILLISECOND
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict
from wsbe.boot.screen.cursor import MOST_OF_IT
from wsbe.boot.screen.picture import GAP, is_large
from wsbe.boot.screen.search import SHOT_GAPS
from wsbe.boot.screen.vectors import DOWN, RIGHT, UP, WAYS

QUICK_GAP = SHOT_GAPS[1]
"""What comes and goes more slowly than these shots show may be meant to blink."""


def _trails(subject: Subject) -> Fault | None:
    cursor, trials = subject.cursor, subject.trials
    sideways = DOWN if DOWN in cursor.working_ways else UP
    for first, second in ((RIGHT, sideways), (sideways, RIGHT)):
        sends = [cursor.move(first), cursor.move(second)]
        corner, end = cursor.place(sends[:1]), cursor.place(sends)
        if not corner or second not in cursor.steps or first not in cursor.steps:
            raise CannotTell("the cursor was not seen to go round a corner")
        # The twin goes round the other corner to the same place.
        differs = trials.picture(sends) != trials.picture(sends[::-1])
        around = corner.inset(-GAP)
        for patch in cursor.spots(differs & cursor.changes(sends)):
            if patch.intersect(around) == patch:
                sent = f"A move {WAYS[first]} and a move {WAYS[second]}."
                saw = f"Where the cursor turned, {patch.width}×{patch.height} px of the screen "
                saw += "stayed changed. It should have left no mark."
                marks = {"start": cursor.home, "expected": end, "wrong": patch}
                return Fault(sent, saw, trials, sends, marks)
    return None


TRAILS = Probe(
    "trails",
    "the cursor leaves nothing behind",
    Verdict.BUG,
    _trails,
    cause="The old cursor is not erased, or not all of it, or what was saved from under it "
    "already had a cursor in it.",
    fix="Repaint the old rectangle from a copy of the screen that never holds the cursor, and "
    "then draw the new one.",
)


def _flicker(subject: Subject) -> Fault | None:
    cursor, trials = subject.cursor, subject.trials
    if not trials.exposure.gap:
        return None
    changed, returns = trials.animation([])
    # An animation changes the screen too, but it does not get in front of the cursor.
    home = cursor.home.slices
    drawn = (trials.picture([trials.packet()]) != cursor.appearance.background)[home]
    if not (drawn.any() and changed[home][drawn].mean() > MOST_OF_IT and returns.any()):
        return None
    if trials.exposure.gap > QUICK_GAP and not is_large(changed):
        return None
    saw = f"Within {trials.exposure.duration // MILLISECOND} ms, the cursor vanished and came back "
    saw += "again and again. It should have stood still."
    return Fault("Nothing.", saw, trials, [], {"wrong": cursor.home})


FLICKER = Probe(
    "flicker",
    "a cursor at rest is steady",
    Verdict.ADVICE,
    _flicker,
    cause="Each frame is cleared and drawn straight in video memory, so half-drawn ones show.",
    fix="Draw into a buffer in RAM, the cursor too, and copy the finished frame to the screen.",
)
