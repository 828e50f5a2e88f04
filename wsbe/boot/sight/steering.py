"""Finds the packets that take the pointer to a goal.

A *leg* is the packets that should cover the remaining distance. Each is tried from where the last
has ended, until the pointer is there or comes no nearer.
"""

from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wsbe.boot.qemu.machine import Snapshot
from wsbe.boot.screen.picture import Picture, take_picture
from wsbe.boot.screen.trials import Crash
from wsbe.boot.screen.vectors import STILL, Vector
from wsbe.boot.sight.pointer import Pointer
from wsbe.boot.system import BootedSystem

MOST_LEGS = 16
MOST_SETBACKS = 2
"""So many legs in a row may fail to bring the pointer nearer, as the OS rounds or accelerates."""
FINE_STEPS = 8
"""After a setback, a leg has so many small packets. Some systems drop one that crosses an edge."""


class Route(NamedTuple):
    packets: list[Vector]
    """The counts of each."""
    end: Vector | None
    """Where they leave the corner. None if the OS does not survive them."""


class _Arrival(NamedTuple):
    """What the last route's trial has promised, which spares a search if it comes true."""

    packets: int
    """How many the system has had by then."""
    corner: Vector
    picture: Picture


class Navigator:
    """Knows the pointer of one system, and plans routes from that system's present."""

    def __init__(self, system: BootedSystem) -> None:
        self._system = system
        self._at_start = WeakKeyDictionary[Snapshot, Pointer | None]()
        """Learnt at the system's start, so that no test's routes depend on the tests before it."""
        self.start_over()

    def start_over(self) -> None:
        self._since: Pointer | None = None
        """Learnt anew, as the OS has changed its cursor or its screen since the start."""
        self._arrival: _Arrival | None = None

    def corner(self) -> Vector | None:
        """Where the pointer is, or None if no cursor follows the mouse."""
        system = self._system
        if system.start not in self._at_start:
            with system.trying(system.start) as ready:
                self._at_start[system.start] = Pointer.learn(ready, system.rest)
        corner = self._locate()
        if not corner and system.has_left_start:
            with system.trying() as present:
                self._since = Pointer.learn(present, system.rest) or self._since
            corner = self._locate()
        return corner

    def route(self, start: Vector, goal: Vector, buttons: int, steps: int) -> Route:
        """The route that ends nearest to the goal. `start` is what `corner` has just said."""
        pointer = self._pointer
        assert pointer
        packets: list[Vector] = []
        best, nearest, corner, setbacks = 0, start, start, 0
        with self._system.trying() as present:
            hand = pointer.hand.at(present.start)
            for _ in range(MOST_LEGS):
                leg = pointer.gearing.packets_for(goal - corner, steps)
                if not leg or setbacks == MOST_SETBACKS:
                    break
                packets += hand.flushed(leg)
                try:
                    hand, picture = hand.after(leg, buttons)
                except Crash:
                    return Route(packets, None)
                seen = pointer.sprite.corner_in(picture)
                # A sprite that has not moved may be a leftover, or be held back from an edge.
                if not seen or seen == corner:
                    seen = pointer.corner_by_detour(hand.trials.start, goal) or seen
                if not seen:
                    break
                corner = seen
                if (goal - corner).length < (goal - nearest).length:
                    best, nearest, setbacks, steps = len(packets), corner, 0, 1
                    self._arrival = _Arrival(self._system.packets + best, corner, picture)
                else:
                    setbacks, steps = setbacks + 1, min(FINE_STEPS, int((goal - corner).reach))
        return Route(packets[:best], nearest)

    @property
    def _pointer(self) -> Pointer | None:
        return self._since or self._at_start[self._system.start]

    def _locate(self) -> Vector | None:
        system, pointer, arrival = self._system, self._pointer, self._arrival
        picture = take_picture(system.machine)
        if not pointer or pointer.hand.trials.size != picture.shape:
            return None
        if arrival and arrival.packets == system.packets:
            around = pointer.sprite.surroundings(arrival.corner, picture).slices
            if np.array_equal(picture[around], arrival.picture[around]):
                return arrival.corner
        if seen := pointer.sprite.corner_in(picture):
            return seen
        guess = arrival.corner if arrival else None
        with system.trying() as present, suppress(Crash):
            if corner := pointer.corner_by_detour(present.start, guess):
                return corner
            # Where acceleration goes by the time, a packet after a pause is not as far as is known.
            awake, _ = pointer.hand.at(present.start).after([STILL])
            return pointer.corner_by_detour(awake.trials.start, guess)
        return None
