"""Times our way of doing a job beside a peer's, turn by turn, so that both meet the same noise."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass

ROUNDS = 15

Timer = Callable[[], float]
"""Does a few milliseconds of the job, and returns the seconds that one unit of it took."""


@dataclass(frozen=True)
class Comparison:
    """One row of the table. Check that both sides give the same result before yielding it."""

    work: str
    case: str
    peer: str
    ours: Timer
    theirs: Timer
    target: float | None = None
    """The least wanted of their time ÷ ours. "Within 1.5×" is 1 / 1.5."""
    rounds: int = ROUNDS
    unit: str = "s"
    """Seconds, or whatever else both timers return of which less is better."""
    either: bool = False
    """Of the rows with this set and the same work and case, one must meet its target."""


class MissingTool(Exception):
    """Says what to install before a module can run."""


def timed(
    job: Callable[[], object], units: int = 1, clock: Callable[[], float] = time.perf_counter
) -> Timer:
    """A timer for a job that does `units` of work a call."""

    def timer() -> float:
        start = clock()
        job()
        return (clock() - start) / units

    return timer


def busy(job: Callable[[], object], units: int = 1) -> Timer:
    """The same in processor time, for a job that stays in this thread and never waits.

    On a loaded machine the wall clock is unfair to the slower side, whose every round is cut into.
    """
    return timed(job, units, time.thread_time)


def measure(comparison: Comparison) -> tuple[float, float]:
    """Our best round and theirs: noise only ever adds time."""
    gc.collect()
    rounds = [(comparison.ours(), comparison.theirs()) for _ in range(comparison.rounds)]
    return min(ours for ours, _ in rounds), min(theirs for _, theirs in rounds)
