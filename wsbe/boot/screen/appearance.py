"""Learns what a cursor looks like, from five twin trials: one at rest, and a move each way.

What most of the five pictures agree on is the background. The cursor is the patch that has the
same size in several of them, but is at another place in each.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import mean

import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.screen.picture import Picture, Shape, bounds, median, patches, touch
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.screen.vectors import WAYS, Vector

STEPS = (2, 4, 16, 32, 64, 112)
"""The counts to try, until a move takes the cursor clear of itself.

None has bit 3, so that a driver that looks for that bit can find the next packet after it.
"""
LARGEST_CURSOR = 128
SIZE_TOLERANCE = 2
"""A cursor's rim does not show on a background of its colour."""


@dataclass(frozen=True)
class Appearance:
    step: int
    """The counts of a small move."""
    shape: Shape
    home: Rect
    """Where the cursor is when a run starts."""
    background: Picture
    readouts: list[Rect]
    """Other things that change with the mouse, such as a display of its position."""


def appearances(trials: Trials, smallest_step: int = 0) -> Iterator[Appearance]:
    """An appearance for each size of step at which something behaves like a cursor."""
    for step in (step for step in STEPS if step >= smallest_step):
        pictures = [trials.picture([trials.packet()])]
        for way in WAYS:
            with suppress(Crash):
                picture = trials.picture([trials.packet(way.times(step))])
                # At an edge some moves do nothing, and must not outvote the background.
                if not any(np.array_equal(picture, other) for other in pictures):
                    pictures.append(picture)
        if len(pictures) >= 3 and (appearance := _appearance(pictures, step)):
            yield appearance


def _appearance(pictures: list[Picture], step: int) -> Appearance | None:
    """The first picture is the one at rest."""
    background = median(pictures)
    seen = [(index, box) for index, p in enumerate(pictures) for box in patches(p != background)]
    small = [(index, box) for index, box in seen if max(box.width, box.height) <= LARGEST_CURSOR]
    readouts = [
        box for index, box in small if any(i != index and touch(box, other) for i, other in small)
    ]
    lone = [(index, box) for index, box in small if box not in readouts]

    def recurrence(sighting: tuple[int, Rect]) -> tuple[int, int]:
        _, box = sighting
        return len({i for i, other in lone if _same_size(box, other)}), box.width * box.height

    if not lone or recurrence(best := max(lone, key=recurrence))[0] < 2:
        return None
    shape = Shape.cut(pictures[best[0]], background, best[1])
    # A cursor that is never erased is in all the pictures at its first place, so that is no patch.
    # It is then found by its shape, or at the middle of the cross that the four moves make.
    others = [box for _, box in lone if _same_size(box, best[1])]
    homes = [box for index, box in lone if index == 0 and shape.could_be(box)]
    if not homes and len(others) == len(WAYS):
        x, y = (sorted(values)[1] for values in zip(*(box[:2] for box in others), strict=True))
        homes = [best[1]._replace(x=x, y=y)]
    homes = shape.find(pictures[0], bounds(background)) or homes
    if not homes:
        return None
    home = min(homes, key=lambda home: mean(Vector.between(home, box).length for box in others))
    return Appearance(step, shape, home, background, readouts)


def _same_size(one: Rect, other: Rect) -> bool:
    return max(abs(one.width - other.width), abs(one.height - other.height)) <= SIZE_TOLERANCE
