"""What the cursor covers. This needs no knowledge of its shape, only twins in which it moves."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.screen.appearance import LARGEST_CURSOR
from wsbe.boot.screen.picture import Picture, lies_in, patches, take_picture, touch
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.screen.vectors import DIAGONALS, STILL, WAYS, Vector
from wsbe.boot.system import BootedSystem

NUDGES = (2, 16)
"""In counts. The larger is for a cursor that goes in steps, as in a text mode."""
ESCAPES = (16, 32, 64)


class Cover:
    """Answers for the present of one system."""

    def __init__(self, system: BootedSystem) -> None:
        self._system = system
        self._areas: list[Rect] = []
        self._screen: Picture = np.zeros((0, 0), np.uint32)
        """The screen on which those were found."""

    def start_over(self) -> None:
        self._areas = []

    def areas(self, screen: Picture) -> list[Rect]:
        """Where the cursor is. While those pixels stay as they are, it has not moved."""
        has_stayed = screen.shape == self._screen.shape and all(
            np.array_equal(screen[area.slices], self._screen[area.slices]) for area in self._areas
        )
        if not (self._areas and has_stayed):
            self._areas, self._screen = self._nudged_areas(), screen
        return self._areas

    def behind(self, area: Rect) -> Picture | None:
        """The area once the cursor has left it, if nothing else there changes meanwhile."""
        shown = take_picture(self._system.machine)[area.slices]
        with self._trying() as trials:
            if np.array_equal(_picture(trials, STILL)[area.slices], shown):
                for move in (way.times(counts) for counts in ESCAPES for way in WAYS):
                    near = [box for box in _changes(trials, move) if touch(box, area)]
                    if near and all(lies_in(box, area) for box in near):
                        return _picture(trials, move)[area.slices]
        return None

    def _nudged_areas(self) -> list[Rect]:
        """Of two opposite nudges, the one that changes less has set off no highlight."""
        if self._system.failure or not self._system.machine.controller.state.reporting:
            return []
        with self._trying() as trials:
            for counts in NUDGES:
                changes = (_changes(trials, way.times(counts)) for way in DIAGONALS[:2])
                if shown := [areas for areas in changes if areas]:
                    least = min(shown, key=lambda areas: sum(a.width * a.height for a in areas))
                    return [a for a in least if max(a.width, a.height) <= LARGEST_CURSOR]
        return []

    @contextmanager
    def _trying(self) -> Iterator[Trials]:
        """An empty packet follows each move at once, for a driver that is a packet behind."""
        with self._system.trying() as trials, suppress(Crash):
            yield replace(trials, flushes=True, is_brisk=True)


def _picture(trials: Trials, counts: Vector) -> Picture:
    return trials.picture([trials.packet(counts)])


def _changes(trials: Trials, counts: Vector) -> list[Rect]:
    return patches(trials.differences([trials.packet(counts)], [trials.packet()]))
