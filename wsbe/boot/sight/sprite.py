"""The cursor's usual shape, which is the one that it has at most places of the screen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from math import ceil, cos, sin
from typing import NamedTuple

import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.picture import Mask, Picture, Shape, bounds, lies_in, median, patches
from wsbe.boot.screen.search import LONGEST_MOVE
from wsbe.boot.screen.trials import Crash
from wsbe.boot.screen.vectors import STILL, Vector
from wsbe.boot.sight.hand import Hand, Packets
from wsbe.play.matching import Pattern

PLACES = 12
GOLDEN_ANGLE = 2.4
"""In radians. A spiral that turns by so much at each place spreads them evenly."""
FARTHEST = 0.42
"""From the middle of the screen, as a share of its width and height."""
RIM = 2
"""So many pixels on each side of a cursor may have the colour of the background."""
SAME_SHAPE = 1 / 2
"""The share of a cursor's pixels that keep their colour on any background, even if it blends."""
MOST_WRONG = 1 / 6


@dataclass(frozen=True)
class Sprite:
    pattern: Pattern
    """Its solid pixels are those that had the same colour on every background."""
    outline: Mask
    """All pixels that it changes, such as those of a shadow."""
    shift: Vector = STILL
    """How far its box lies from the corner. That is nothing, unless it is a second shape."""

    @property
    def size(self) -> int:
        """The width or the height, whichever is greater."""
        return int(max(self.outline.shape))

    def corner_in(self, picture: Picture) -> Vector | None:
        """Where a picture has the sprite's colours, if it has them at just one place."""
        places = list(islice(self.pattern.places(picture, bounds(picture)), 2))
        return self._corner_of(places[0]) if len(places) == 1 else None

    def corners_in_twins(self, one: Picture, other: Picture) -> list[Vector]:
        """Where twins differ by the sprite's outline. That finds a cursor of any colours."""
        changed, corners = one != other, []
        for patch in patches(changed):
            boxes = _boxes_on(patch, self.outline, one)
            wrong = {box: self._wrong_pixels(one[box.slices], changed[box.slices]) for box in boxes}
            if wrong and min(wrong.values()) <= self.outline.sum() * MOST_WRONG:
                best = min(wrong, key=wrong.__getitem__)
                corners.append(self._corner_of(best))
        return corners

    def _corner_of(self, box: Rect) -> Vector:
        return Vector(box.x, box.y) - self.shift

    def _wrong_pixels(self, pixels: Picture, changed: Mask) -> int:
        """A pixel need not change if the background has the sprite's own colour there."""
        missing = self.outline & ~changed & (pixels != self.pattern.colors)
        return int(np.count_nonzero(missing | changed & ~self.outline))


class Sighting(NamedTuple):
    """A patch that may be the cursor, and the packets that have taken it there."""

    packets: Packets
    picture: Picture
    box: Rect


def learn_sprite(hand: Hand, cursor: Cursor, gain: Vector) -> tuple[Sprite, list[Sighting]] | None:
    """Take the cursor all over the screen. Returns the sprite, and where that was seen."""
    pictures = []
    for packets in _spiral(cursor.screen, gain):
        with suppress(Crash):
            pictures.append((packets, hand.picture(packets)))
    if not pictures:
        return None
    background = median([picture for _, picture in pictures])
    seen = []
    for packets, picture in pictures:
        boxes = filter(cursor.appearance.shape.could_be, cursor.spots(picture != background))
        # If the cursor leaves a trail, it is at the far end of that.
        box = max(boxes, key=lambda box: Vector.between(cursor.home, box).length, default=None)
        if box and lies_in(box, cursor.screen.inset(3 * RIM)):
            seen.append(Sighting(packets, picture, box))
    alike = max((_aligned(model, seen, background) for model in seen), key=len, default=[])
    return _merged(alike, background) if len(alike) >= 2 else None


def _spiral(screen: Rect, gain: Vector) -> Iterator[Packets]:
    """Twin inputs that lead ever further out. With acceleration, the first still stay on screen."""
    extent = Vector(screen.width / gain.x, screen.height / gain.y).times(FARTHEST)
    packets = ceil(extent.reach / LONGEST_MOVE)
    for number in range(1, PLACES + 1):
        angle = number * GOLDEN_ANGLE
        counts = Vector(extent.x * cos(angle), extent.y * sin(angle)).times(number / PLACES)
        yield [counts.times(1 / packets)] * packets


def _boxes_on(patch: Rect, like: Mask, picture: Picture) -> list[Rect]:
    """Each way to lay a box of that array's size on a patch, if they differ only by a rim."""
    height, width = like.shape
    if max(abs(patch.width - width), abs(patch.height - height)) > 2 * RIM:
        return []
    left, right = sorted((patch.x, patch.right - width))
    top, bottom = sorted((patch.y, patch.bottom - height))
    corners = product(range(left, right + 1), range(top, bottom + 1))
    boxes = (Rect(x, y, width, height) for x, y in corners)
    return [box for box in boxes if lies_in(box, bounds(picture))]


def _aligned(model: Sighting, sightings: Sequence[Sighting], background: Picture) -> list[Sighting]:
    """The sightings of the same shape as the model, each in a box that is like the model's."""
    shape, alike = Shape.cut(model.picture, background, model.box), []
    for sighting in sightings:
        boxes = _boxes_on(sighting.box, shape.opaque, background)
        shares = {box: shape.share_at(sighting.picture, box) for box in boxes}
        if shares and max(shares.values()) >= SAME_SHAPE:
            alike.append(sighting._replace(box=max(shares, key=shares.__getitem__)))
    return alike


def _merged(alike: list[Sighting], background: Picture) -> tuple[Sprite, list[Sighting]]:
    """A rim that one background hides shows on another, so the box may grow."""
    alike = [sighting._replace(box=sighting.box.inset(-RIM)) for sighting in alike]
    cuts = np.array([picture[box.slices] for _, picture, box in alike])
    outline = np.any(cuts != [background[box.slices] for *_, box in alike], axis=0)
    solid = outline & np.all(cuts == cuts[0], axis=0)
    (tight,) = patches(outline, gap=outline.size)
    sprite = Sprite(Pattern(cuts[0][tight.slices], solid[tight.slices]), outline[tight.slices])
    return sprite, [s._replace(box=tight.moved(s.box.x, s.box.y)) for s in alike]
