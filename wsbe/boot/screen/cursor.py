"""A cursor that has been found: says where any input leaves it. The probes work through this."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.screen.appearance import Appearance
from wsbe.boot.screen.picture import GAP, Mask, Shape, bounds, patches, touch
from wsbe.boot.screen.trials import Crash, Input, Send, Trials
from wsbe.boot.screen.vectors import DOWN, LEFT, RIGHT, STILL, UP, WAYS, Vector

MOST_OF_IT = 0.75


@dataclass(frozen=True)
class Cursor:
    trials: Trials
    appearance: Appearance

    @property
    def home(self) -> Rect:
        return self.appearance.home

    @property
    def screen(self) -> Rect:
        return bounds(self.appearance.background)

    @cached_property
    def steps(self) -> dict[Vector, Vector]:
        """For each way that the mouse can go, the pixels of one small move, if those are any."""
        steps = {}
        for way in WAYS:
            with suppress(Crash):
                if (motion := self.motion([self.move(way)])) and motion.length:
                    steps[way] = motion
        return steps

    @property
    def working_ways(self) -> list[Vector]:
        """The ways that move the cursor, less any whose negative counts are read as positive."""
        ways = list(self.steps)
        for positive, negative in ((RIGHT, LEFT), (UP, DOWN)):
            there, back = self.steps.get(positive), self.steps.get(negative)
            if there and back and back.follows(there):
                ways.remove(negative)
        return ways

    @property
    def tolerance(self) -> float:
        """Places that are no further apart than this count as the same."""
        return min(step.length for step in self.steps.values()) / 2

    def with_trials(self, **changes: Any) -> "Cursor":
        return replace(self, trials=replace(self.trials, **changes))

    def step_along(self, way: Vector) -> Vector:
        """The pixels of a small move. If an edge is in its way, the opposite move tells them."""
        return self.steps.get(way) or self.steps.get(way.times(-1), STILL).times(-1)

    def move(self, way: Vector, steps: int = 1) -> Send:
        """One packet with a small move, or with several times that."""
        return self.trials.packet(way.times(steps * self.appearance.step))

    def motion(self, sends: Input) -> Vector | None:
        """How far the input moves the cursor, or None if it is not to be seen afterwards."""
        place = self.place(sends)
        return Vector.between(self.home, place) if place else None

    def place(self, sends: Input) -> Rect | None:
        places = self._possible_places(sends)
        return places[0] if len(places) == 1 else None

    def is_near(self, one: Rect, other: Rect) -> bool:
        return Vector.between(one, other).length <= self.tolerance

    def ends_alike(self, sends: Input, reference: Input) -> bool | None:
        """Whether two inputs leave the cursor at the same place, or None if that cannot be told."""
        if not (expected := self.place(reference)):
            return None
        picture, other = self.trials.picture(sends), self.trials.picture(reference)
        if np.array_equal(picture, other):
            return True
        if places := self._possible_places(sends):
            return any(self.is_near(place, expected) for place in places)
        # It may be there, but in the midst of something else that the input has changed.
        as_expected = Shape.cut(other, self.appearance.background, expected)
        if not as_expected.opaque.any() or as_expected.share_at(picture, expected) >= MOST_OF_IT:
            return True
        return None if self.trials.exposure.gap else False  # A long exposure may have missed it.

    def changes(self, sends: Input) -> Mask:
        """The pixels that differ from a twin with no motion, as that would be without a cursor."""
        background = self.trials.picture(self.trials.without_motion(sends)).copy()
        home = self.home.inset(-GAP).intersect(self.screen).slices
        background[home] = self.appearance.background[home]
        return np.not_equal(self.trials.picture(sends), background)

    def spots(self, changed: Mask) -> list[Rect]:
        """The patches that are not known to be something other than a cursor."""
        return [box for box in patches(changed) if not self._is_readout(box)]

    def _possible_places(self, sends: Input) -> list[Rect]:
        """Each way to look costs more runs than the one before, and is tried if that one fails."""
        picture, shape = self.trials.picture(sends), self.appearance.shape
        places = shape.find_changed(picture, picture != self.appearance.background)
        if len(places) == 1:
            return places
        changed = self.changes(sends)
        places = places or self._cursor_like(changed)
        if len(places) == 1:
            return places
        # Among trails and other changes, the cursor is what the last packet has drawn.
        but_last = [*sends[:-1], *self.trials.without_motion(sends[-1:])]
        changed &= self.trials.differences(sends, but_last)
        places = shape.find_changed(picture, changed) or self._cursor_like(changed) or places
        is_all_as_it_was = self.trials.look_alike(sends, self.trials.without_motion(sends))
        return [self.home] if is_all_as_it_was else places

    def _cursor_like(self, changed: Mask) -> list[Rect]:
        return [box for box in self.spots(changed) if self.appearance.shape.could_be(box)]

    def _is_readout(self, box: Rect) -> bool:
        # A number that shows the position may grow by a digit or two.
        return any(touch(box, area.inset(-2 * area.height, 0)) for area in self.appearance.readouts)
