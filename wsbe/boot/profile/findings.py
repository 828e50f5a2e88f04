"""Judges a profile. Each finding names a function, and gives the usual cure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from fakeos.clock import SECOND
from wsbe.boot.profile.functions import Blame, Functions
from wsbe.boot.profile.periods import EVENTS, Kind, Period, Profile
from wsbe.boot.profile.plugin import Measure

CURSOR_PIXELS = 2048
"""More than it takes to erase a cursor and to draw it again."""
WASTEFUL = 10
"""To write so many pixels for each one that changes is overdraw."""
MANY_INSTRUCTIONS, INSTRUCTIONS_A_PIXEL = 1_000_000, 200
RESTLESS = 1_000_000
"""Bytes a second, which no clock or caret needs."""

CURES = {
    "restless": "Draw only after something has changed, and copy only that part to the screen. "
    "Halt until the next interrupt otherwise.",
    "busy": "If it paints a frame that is like the last, note what changes, and paint only that. "
    "If it waits for something, let it halt.",
    "overdraw": "Keep a list of the rectangles that have changed, and redraw only those. For a "
    "move, they are the cursor's old place and its new one.",
    "flicker": "The screen shows the background before what covers it is drawn. Compose each "
    "change in RAM, and give a pixel of the screen only its final value.",
    "reads": "Video memory is not cached, so a real card is far slower to read than QEMU's. Keep "
    "a copy of the screen in RAM, and read from that.",
    "slow": "It does much more work than shows, as when it repaints a whole back buffer. Clip "
    "all drawing to the rectangles that have changed.",
    "polls": "Run `hlt` when there is nothing to do, and let an interrupt end the wait.",
}


@dataclass(frozen=True)
class Finding:
    name: str
    kind: Kind
    """The kind of period that it tells of."""
    saw: str
    blame: Blame

    @property
    def cure(self) -> str:
        return CURES[self.name]


def findings(profile: Profile, functions: Functions) -> list[Finding]:
    """The gravest comes first."""
    return list(_Judge(profile, functions).findings())


def amount(size: float) -> str:
    """Such as "520 bytes" or "3.1 MB"."""
    for unit, name in ((1e9, "GB"), (1e6, "MB"), (1e4, "kB")):
        if size >= unit:
            return f"{size / unit:.1f} {name}" if unit > 1e4 else f"{size / 1e3:.0f} {name}"
    return "1 byte" if size == 1 else f"{size:,.0f} bytes"


def about(number: float) -> str:
    """To two digits, such as "9,100" or "2.5"."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:g}"


class _Judge:
    def __init__(self, profile: Profile, functions: Functions) -> None:
        self._profile, self._functions = profile, functions
        self._rest = profile.rest
        self._is_restless = self._a_second(self._rest.bytes_written) >= RESTLESS

    def findings(self) -> Iterator[Finding]:
        if self._is_restless:
            yield self._finding("restless", Kind.REST, Measure.BYTES_WRITTEN, self._restlessness())
        if not self._profile.is_calm:
            yield self._finding("busy", Kind.REST, Measure.INSTRUCTIONS, self._work_at_rest())
        yield from self._in_events("overdraw", Measure.BYTES_WRITTEN, self._overdraw)
        yield from self._anywhere("flicker", Measure.PIXELS_FLICKERED, self._flicker)
        yield from self._anywhere("reads", Measure.BYTES_READ, self._reads)
        yield from self._in_events("slow", Measure.INSTRUCTIONS, self._slowness)
        waiting = self._profile.waiting
        if waiting is not None and waiting.any() and not self._is_restless:
            blame = self._functions.ranked(waiting, Measure.INSTRUCTIONS)[0].blame
            saw = "The OS never halts. It waits in a loop, which the counts leave out"
            yield Finding("polls", Kind.REST, saw, blame)

    # Each of the next four says what a period has done wrong, or nothing.

    def _overdraw(self, event: Period) -> str:
        pixels, changed = event.bytes_written // self._profile.pixel_size, event.pixels_changed
        is_wasteful = pixels > max(CURSOR_PIXELS, WASTEFUL * changed)
        if not is_wasteful or self._is_as_at_rest(event, Measure.BYTES_WRITTEN):
            return ""
        if not changed:
            return f"writes {amount(event.bytes_written)}, and changes no pixel"
        return (
            f"writes {about(pixels / changed)} times the pixels that change "
            f"({amount(event.bytes_written)} for {changed:,})"
        )

    def _flicker(self, period: Period) -> str:
        pixels = period.count(Measure.PIXELS_FLICKERED)
        return f"makes {pixels:,} pixels flicker" if pixels > CURSOR_PIXELS else ""

    def _reads(self, period: Period) -> str:
        size, pace = period.bytes_read, ""
        if period.kind is Kind.REST:
            size, pace = round(self._a_second(size)), " a second"
        return f"reads the screen ({amount(size)}{pace})" if size else ""

    def _slowness(self, event: Period) -> str:
        # What is written in vain is the finding "overdraw".
        pixels = max(event.pixels_changed, event.bytes_written // self._profile.pixel_size)
        is_slow = event.instructions > max(MANY_INSTRUCTIONS, INSTRUCTIONS_A_PIXEL * pixels)
        if not is_slow or self._is_as_at_rest(event, Measure.INSTRUCTIONS):
            return ""
        return f"takes {about(event.instructions)} instructions for {event.pixels_changed:,} pixels"

    def _work_at_rest(self) -> str:
        instructions = about(self._a_second(self._rest.instructions))
        return f"With no input, the OS works for {instructions} instructions a second"

    def _restlessness(self) -> str:
        rest = self._rest
        saw = f"With no input, the OS writes {amount(self._a_second(rest.bytes_written))} a second"
        if written := self._profile.maps.get((Kind.REST, Measure.BYTES_WRITTEN)):
            share = np.count_nonzero(written.amounts) / written.amounts.size
            times = float(written.amounts.mean()) / share if share else 0
            if times > 1.5:  # Else a frame may be longer than the time for which it was watched.
                saw += (
                    f" ({about(100 * share)}% of the screen, {about(self._a_second(times))} times)"
                )
        return saw

    def _is_as_at_rest(self, event: Period, measure: Measure) -> bool:
        """Whether the OS would do about as much in that time with no input."""
        at_rest = self._a_second(self._rest.count(measure)) * event.microseconds / SECOND
        return event.count(measure) < 2 * at_rest

    def _a_second(self, count_at_rest: float) -> float:
        return count_at_rest * SECOND / self._rest.microseconds

    def _anywhere(
        self, name: str, measure: Measure, fault: Callable[[Period], str]
    ) -> Iterator[Finding]:
        """A caret comes back to its first value too, so only a restless OS is judged at rest."""
        if self._is_restless and (words := fault(self._rest)):
            yield self._finding(name, Kind.REST, measure, f"With no input, the OS {words}")
        else:
            yield from self._in_events(name, measure, fault)

    def _in_events(
        self, name: str, measure: Measure, fault: Callable[[Period], str]
    ) -> Iterator[Finding]:
        """Tell of the most frequent kind of event that usually has the fault, or else of any."""
        events = {kind: self._profile.of_kind(kind) for kind in EVENTS}
        faulty = {kind: found for kind in EVENTS if (found := list(filter(fault, events[kind])))}
        if faulty:
            kind = min(faulty, key=lambda kind: 2 * len(faulty[kind]) < len(events[kind]))
            in_order = sorted(faulty[kind], key=lambda event: event.count(measure))
            count, total = len(in_order), len(events[kind])
            subject = (
                f"A {kind}" if count == total else f"In {count:,} of {total:,} cases, a {kind}"
            )
            yield self._finding(name, kind, measure, f"{subject} {fault(in_order[count // 2])}")

    def _finding(self, name: str, kind: Kind, measure: Measure, saw: str) -> Finding:
        culprit = self._functions.ranked(self._profile.summed(kind), measure)[0]
        return Finding(name, kind, saw, culprit.blame)
