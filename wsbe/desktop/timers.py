"""Timers on the machine's clock, so that they fire at the same points in every replay."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from fakeos.clock import MILLISECOND, SECOND, Clock
from wsbe.base.arguments import microseconds

NEVER = 1 << 62


@dataclass(slots=True)
class Timer:
    """A call that is yet to come."""

    action: Callable[[], object] | None
    period: int | None

    def cancel(self) -> None:
        """Stop it, whether or not it has fired."""
        self.action = None


class Timers:
    """The desktop's timers, in the order in which they are due."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._queue: list[tuple[int, int, Timer]] = []
        self._serial = count()
        self.due = NEVER
        """When the next one fires, in the clock's microseconds."""

    @property
    def now(self) -> float:
        """Seconds since the machine started, by the input's clock."""
        return self._clock.now / SECOND

    @property
    def actions(self) -> list[Callable[[], object]]:
        """What is yet to be called."""
        return [timer.action for _, _, timer in self._queue if timer.action]

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        """Call `action` once."""
        return self._start(Timer(action, None), _delay(seconds))

    def every(self, seconds: float, action: Callable[[], object]) -> Timer:
        """Call `action` again and again, until the timer is cancelled."""
        return self._start(Timer(action, _delay(seconds)), _delay(seconds))

    def take_next(self) -> Callable[[], object] | None:
        """Move the clock to the next timer, and return its action unless it was cancelled."""
        self._clock.now, _, timer = heapq.heappop(self._queue)
        self.due = self._queue[0][0] if self._queue else NEVER
        if timer.action and timer.period:
            self._start(timer, timer.period)
        return timer.action

    def _start(self, timer: Timer, delay: int) -> Timer:
        heapq.heappush(self._queue, (self._clock.now + delay, next(self._serial), timer))
        self.due = self._queue[0][0]
        return timer


def _delay(seconds: float) -> int:
    # Time must pass, or a timer that starts another would stop the clock for ever.
    return max(MILLISECOND, microseconds(seconds))
