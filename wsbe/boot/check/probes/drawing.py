"""Probes of how the cursor is drawn."""

from dataclasses import replace
from itertools import product

from fakeos.clock import MILLISECOND
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict
from wsbe.boot.screen.animation import SHOTS, Animation
from wsbe.boot.screen.cursor import MOST_OF_IT, Cursor
from wsbe.boot.screen.picture import GAP, Mask, differences, is_large, lies_in, touch
from wsbe.boot.screen.search import SHOT_GAPS
from wsbe.boot.screen.trials import Send, Trials
from wsbe.boot.screen.vectors import DOWN, LEFT, RIGHT, UP, WAYS, Vector

MOST_TRIPS, LONGEST_TRIP = 3, 30
QUICK_GAP = SHOT_GAPS[1]
"""What comes and goes more slowly than these shots show may be meant to blink."""


def _trails(subject: Subject) -> Fault | None:
    cursor = subject.cursor.with_trials(is_brisk=False)  # It must be drawn where it turns.
    trials = cursor.trials
    sideways = DOWN if DOWN in cursor.working_ways else UP
    for first, second in ((RIGHT, sideways), (sideways, RIGHT)):
        sends = [cursor.move(first), cursor.move(second)]
        corner, end = cursor.place(sends[:1]), cursor.place(sends)
        if not corner or second not in cursor.steps or first not in cursor.steps:
            raise CannotTell("the cursor was not seen to go round a corner")
        # The twin goes round the other corner to the same place.
        differs = trials.differences(sends, sends[::-1])
        for patch in cursor.spots(differs & cursor.changes(sends)):
            if lies_in(patch, corner.inset(-GAP)):
                sent = f"A move {WAYS[first]} and a move {WAYS[second]}."
                saw = f"Where the cursor turned, {patch.width}×{patch.height} px of the screen "
                saw += "stayed changed. It should have left no mark."
                marks = {"start": cursor.home, "expected": end, "wrong": patch}
                return Fault(sent, saw, trials, sends, marks)
    return _marks_elsewhere(subject)


def _marks_elsewhere(subject: Subject) -> Fault | None:
    """A cursor that erases with one colour leaves marks only on the others, so it visits those."""
    cursor, trials = subject.cursor, subject.trials
    if len(cursor.working_ways) < len(WAYS):
        return None
    for trip in _trips_to_other_colors(cursor):
        there = [cursor.move(way) for way in trip]
        back = [cursor.move(way.times(-1)) for way in reversed(trip)]
        sends = [*there, Send(b"", trials.settle), *back]
        end = cursor.place(sends)
        marks = cursor.spots(cursor.changes(sends))
        # What a pointer may rightly change, such as a window's focus, is larger than it.
        for mark in (m for m in marks if not (end and touch(m, end)) and not touch(m, cursor.home)):
            if (far := cursor.place(there)) and lies_in(mark, far.inset(-GAP)):
                sent = "Moves to a part of the screen that has another colour, and back."
                saw = f"Where the cursor turned, {mark.width}×{mark.height} px of the screen "
                saw += "stayed changed. It should have left no mark."
                cause = "The old cursor is painted over with one colour, whatever was under it."
                return Fault(sent, saw, trials, sends, {"expected": end, "wrong": mark}, cause)
    return None


def _trips_to_other_colors(cursor: Cursor) -> list[list[Vector]]:
    """For some colours of the background, the small moves to the nearest place that has it."""
    background, home = cursor.appearance.background, cursor.home
    inside = cursor.screen.inset(cursor.appearance.shape.size)
    trips: dict[int, list[Vector]] = {int(background[home.center[::-1]]): []}
    right, down = cursor.steps[RIGHT], cursor.steps[DOWN]
    reach = range(-LONGEST_TRIP, LONGEST_TRIP + 1)
    for across, along in sorted(product(reach, reach), key=lambda n: abs(n[0]) + abs(n[1])):
        x, y = (round(across * r + along * d) for r, d in zip(right, down, strict=True))
        if lies_in(box := home.moved(x, y), inside):
            first, last = background[box.y, box.x], background[box.bottom - 1, box.right - 1]
            if first == last and int(first) not in trips and len(trips) <= MOST_TRIPS:
                trips[int(first)] = [RIGHT if across > 0 else LEFT] * abs(across)
                trips[int(first)] += [DOWN if along > 0 else UP] * abs(along)
    return list(trips.values())[1:]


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


def _flashes(subject: Subject) -> Fault | None:
    """Whether much of the screen changes during a move, only to change back."""
    cursor, trials = subject.cursor, subject.trials
    sends = [cursor.move(next(iter(cursor.steps)))]
    start = trials.timed(sends)[-2].time or 0
    times = [start + trials.settle * n // SHOTS for n in range(SHOTS + 1)]

    def flash(trials: Trials, sends: list[Send]) -> Mask:
        first, *later, last = trials.outcome(sends, times).pictures
        return Animation.in_pictures([first, *later]).changes & ~differences(first, last)

    at_rest = replace(trials, flushes=False)
    if not is_large(flashed := flash(trials, sends)) or is_large(flash(at_rest, [])):
        return None
    saw = f"For a moment, {flashed.mean():.0%} of the screen was blank or half drawn."
    return Fault("One small move.", saw, trials, sends)


def _flicker(subject: Subject) -> Fault | None:
    cursor, trials = subject.cursor, subject.trials
    if not trials.exposure.gap:
        return _flashes(subject)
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
    "the picture is steady, at rest and during a move",
    Verdict.ADVICE,
    _flicker,
    cause="Each frame is cleared and drawn straight in video memory, so half-drawn ones show.",
    fix="Draw into a buffer in RAM, the cursor too, and copy the finished frame to the screen.",
)
