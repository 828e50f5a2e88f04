"""Times our way of doing a job beside a peer's, turn by turn, so that both meet the same noise."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

ROUNDS = 15

Timer = Callable[[], float]
"""Does a few milliseconds of the job, and returns the seconds that one unit of it took."""


class Against(Enum):
    """What the other side of a comparison is."""

    PEER = "another way to get the same result"
    LIMIT = "the least that any way must do"
    ITSELF = "wsbe on another job, or a budget"


@dataclass(frozen=True)
class Comparison:
    """Check that both sides give the same result before yielding one."""

    work: str
    case: str
    other: str
    ours: Timer
    theirs: Timer
    against: Against = Against.PEER
    rounds: int = ROUNDS
    unit: str = "s"
    """Seconds, or whatever else both timers return of which less is better."""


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
