"""A cursor that has been found: says where any input leaves it. The probes work through this."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.check.pictures import GAP, Mask, Shape, bounds, patches, touch
from wsbe.boot.check.rig import Crash, Input, Rig, Send
from wsbe.boot.check.survey import Survey
from wsbe.boot.check.vectors import DOWN, LEFT, RIGHT, UP, WAYS, Vector

MOST_OF_IT = 0.75


@dataclass(frozen=True)
class Cursor:
    rig: Rig
    survey: Survey

    @property
    def home(self) -> Rect:
        return self.survey.home

    @property
    def screen(self) -> Rect:
        return bounds(self.survey.background)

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
    def sound_ways(self) -> list[Vector]:
        """Those that move the cursor, but for negative counts that are taken for positive ones."""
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

    def patient(self) -> "Cursor":
        return replace(self, rig=self.rig.patient())

    def move(self, way: Vector, steps: int = 1) -> Send:
        """One packet with a small move, or with several times that."""
        return self.rig.packet(way.times(steps * self.survey.step))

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
        picture, other = self.rig.picture(sends), self.rig.picture(reference)
        if np.array_equal(picture, other):
            return True
        if places := self._possible_places(sends):
            return any(self.is_near(place, expected) for place in places)
        # It may be there, but in the midst of something else that the input has changed.
        as_expected = Shape.cut(other, self.survey.background, expected)
        if not as_expected.opaque.any() or as_expected.share_at(picture, expected) >= MOST_OF_IT:
            return True
        return None if self.rig.camera.gap else False  # A long exposure may have missed it.

    def changes(self, sends: Input) -> Mask:
        """The pixels that differ from a twin with no motion, as that would be without a cursor."""
        background = self.rig.picture(self.rig.without_motion(sends)).copy()
        home = self.home.inset(-GAP).intersect(self.screen).slices
        background[home] = self.survey.background[home]
        return np.not_equal(self.rig.picture(sends), background)

    def spots(self, changed: Mask) -> list[Rect]:
        """The patches that are not known to be something other than a cursor."""
        return [box for box in patches(changed) if not self._is_restless(box)]

    def _possible_places(self, sends: Input) -> list[Rect]:
        """Each way to look costs more runs than the one before, and is tried if that one fails."""
        picture, shape = self.rig.picture(sends), self.survey.shape
        places = shape.find_changed(picture, picture != self.survey.background)
        if len(places) == 1:
            return places
        changed = self.changes(sends)
        places = places or self._cursor_like(changed)
        if len(places) == 1:
            return places
        # Among trails and other changes, the cursor is what the last packet has drawn.
        but_last = [*sends[:-1], *self.rig.without_motion(sends[-1:])]
        changed &= picture != self.rig.picture(but_last)
        places = shape.find_changed(picture, changed) or self._cursor_like(changed) or places
        is_all_as_it_was = np.array_equal(picture, self.rig.picture(self.rig.without_motion(sends)))
        return [self.home] if is_all_as_it_was else places

    def _cursor_like(self, changed: Mask) -> list[Rect]:
        return [box for box in self.spots(changed) if self.survey.shape.could_be(box)]

    def _is_restless(self, box: Rect) -> bool:
        # A number that shows the position may grow by a digit or two.
        return any(touch(box, area.inset(-2 * area.height, 0)) for area in self.survey.restless)
