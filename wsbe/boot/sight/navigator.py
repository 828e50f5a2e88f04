"""Finds the packets that take the pointer to a goal.

A *leg* is the packets that should cover the remaining distance. Each is tried from where the last
has ended, until the pointer is there or comes no nearer.
"""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.qemu.machine import Snapshot
from wsbe.boot.screen.picture import Picture, bounds, take_picture
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.screen.vectors import STILL, Vector
from wsbe.boot.sight.pointer import Pointer
from wsbe.boot.system import BootedSystem

NEXT_TO = 1.5
"""A pixel's eight neighbours are nearer to it than this."""
MOST_LEGS = 16
MOST_SETBACKS = 2
"""So many legs in a row may fail to bring the pointer nearer, as the OS rounds or accelerates."""
FINE_STEPS = 8
"""After a setback, a leg has so many small packets. Some systems drop one that crosses an edge."""
SURROUNDINGS = 32
"""So many pixels round the corner hold the cursor, whatever its shape."""


class Route(NamedTuple):
    packets: list[Vector]
    """The counts of each packet."""
    end: Vector | None
    """Where they leave the corner. None if the OS does not survive them."""


class _Arrival(NamedTuple):
    """What the last route's trial has promised, which spares a search if it comes true."""

    packets: int
    """How many the system has had by then."""
    corner: Vector
    picture: Picture

    def has_come_true(self, packets: int, picture: Picture) -> bool:
        if packets != self.packets or picture.shape != self.picture.shape:
            return False
        corner = Rect(int(self.corner.x), int(self.corner.y), 1, 1)
        around = corner.inset(-SURROUNDINGS).intersect(bounds(picture)).slices
        return np.array_equal(picture[around], self.picture[around])


class Navigator:
    """Knows the pointer of one system, and plans routes from that system's present."""

    def __init__(self, system: BootedSystem) -> None:
        self._system = system
        self._at_start = WeakKeyDictionary[Snapshot, Pointer | None]()
        """Learnt at the system's start, so that no test's routes depend on the tests before it."""
        self.start_over()

    def start_over(self) -> None:
        self._since: list[Pointer] = []
        """Learnt later, as the OS has changed its cursor or its screen. The newest comes first."""
        self._arrival: _Arrival | None = None

    def corner(self) -> Vector | None:
        """Where the pointer is, or None if no cursor follows the mouse."""
        system, arrival = self._system, self._arrival
        if system.start not in self._at_start:
            with system.trying(system.start) as ready:
                self._at_start[system.start] = Pointer.learn(ready, system.rest)
        picture = take_picture(system.machine)
        if arrival and arrival.has_come_true(system.packets, picture):
            return arrival.corner
        if seen := self._seen_in(picture):
            return seen
        with system.trying() as present:
            guess = arrival.corner if arrival else None
            corner = self._by_detour(present, guess)
            if not corner and system.has_left_start:
                corner = self._by_learning(present, guess)
        return corner

    def route(self, start: Vector, goal: Vector, buttons: int, steps: int) -> Route:
        """The route that ends nearest to the goal. `start` is what `corner` has just said."""
        route = self._route(start, goal, buttons, steps, lead=[])
        if route.end and (goal - route.end).length >= NEXT_TO:
            # A driver may start a byte out of step, which an empty packet puts right.
            again = self._route(start, goal, buttons, steps, lead=[STILL])
            if again.end and (goal - again.end).length < (goal - route.end).length:
                return again
        return route

    def _route(
        self, start: Vector, goal: Vector, buttons: int, steps: int, lead: list[Vector]
    ) -> Route:
        packets: list[Vector] = []
        best, corner, setbacks = Route([], start), start, 0
        with self._system.trying() as trials:
            pointer, nearest = self._pointers(trials.size)[0], (goal - start).length
            for _ in range(MOST_LEGS):
                leg = pointer.gearing.packets_for(goal - corner, steps)
                if not leg or setbacks == MOST_SETBACKS:
                    break
                leg = leg if packets else lead + leg
                packets = packets + pointer.hand.flushed(leg)
                try:
                    hand, picture = pointer.hand.at(trials.start).after(leg, buttons)
                except Crash:
                    return best if nearest < NEXT_TO else Route(packets, None)
                trials, seen = replace(trials, start=hand.trials.start), self._seen_in(picture)
                # A sprite that has not moved may be a leftover, or be held back from an edge.
                if not seen or seen == corner:
                    seen = self._by_detour(trials, goal) or seen or self._by_learning(trials, goal)
                if not seen:
                    break
                corner, left = seen, goal - seen
                if left.length < nearest:
                    best, nearest, setbacks, steps = Route(packets, corner), left.length, 0, 1
                    self._arrival = _Arrival(self._system.packets + len(packets), corner, picture)
                else:
                    setbacks, steps = setbacks + 1, min(FINE_STEPS, round(left.reach))
        return best

    def _pointers(self, size: tuple[int, ...]) -> list[Pointer]:
        """The pointers that are known for a screen of this size."""
        known = filter(None, [*self._since, self._at_start[self._system.start]])
        return [pointer for pointer in known if pointer.hand.trials.size == size]

    def _seen_in(self, picture: Picture) -> Vector | None:
        corners = (pointer.sprite.corner_in(picture) for pointer in self._pointers(picture.shape))
        return next(filter(None, corners), None)

    def _by_detour(self, trials: Trials, guess: Vector | None) -> Vector | None:
        corners = (p.corner_by_detour(trials.start, guess) for p in self._pointers(trials.size))
        return next(filter(None, corners), None)

    def _by_learning(self, trials: Trials, guess: Vector | None) -> Vector | None:
        """No known shape shows anywhere near, as over a text that fills the screen."""
        if not (pointer := Pointer.learn(trials, self._system.rest)):
            return None
        if first := self._at_start[self._system.start]:
            pointer = pointer.in_step_with(first)
        self._since.insert(0, pointer)
        return pointer.corner_by_detour(trials.start, guess)
