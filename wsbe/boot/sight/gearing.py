"""How far a packet moves the cursor. It is measured, since each OS has its own rule."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from math import ceil, copysign

from fakeos.geometry import Rect
from wsbe.boot.screen.cursor import Cursor
from wsbe.boot.screen.search import LONGEST_MOVE
from wsbe.boot.screen.trials import Crash
from wsbe.boot.screen.vectors import DOWN, RIGHT, STILL, Vector
from wsbe.boot.sight.hand import Hand
from wsbe.boot.sight.sprite import Sighting, Sprite

SIZES = (1, 2, 4, 8, 16, 32, 64, LONGEST_MOVE)
"""The counts that are measured."""


@dataclass(frozen=True)
class Gearing:
    measured: dict[int, Vector]
    """The pixels that a packet goes along each axis, by its counts on both, from the smallest."""

    @property
    def longest(self) -> Vector:
        return self.measured[max(self.measured)]

    @cached_property
    def known(self) -> dict[int, Vector]:
        """The same with both signs, and with the counts in between wherever the gain is steady.

        A long move tells a gain such as 0.6 more exactly than a short one, so it has the say.
        """
        known = {0: STILL} | self.measured
        for high, low in pairwise(reversed(self.measured)):
            if (known[high].times(low / high) - known[low]).reach < 1:
                known |= {counts: known[high].times(counts / high) for counts in range(low, high)}
        return known | {-counts: pixels.times(-1) for counts, pixels in known.items()}

    def packets_for(self, distance: Vector, least: int = 1) -> list[Vector]:
        """The counts of packets that go a distance in a straight line, as nearly as they can."""
        longest, packets = self.longest, list[Vector]()
        parts = ceil(max(least, abs(distance.x / longest.x), abs(distance.y / longest.y)))
        # Where not all counts are known, smaller packets make up what equal parts have left.
        for parts_left in range(parts, -len(SIZES), -1):
            share = distance.times(1 / max(parts_left, 1))
            x, y = self._counts_for(share.x, axis=0), self._counts_for(share.y, axis=1)
            if x or y:
                packets.append(Vector(x, y))
                distance -= Vector(self.known[x].x, self.known[y].y)
            if parts_left <= 1 and distance.reach <= 1 / 2:
                break
        return packets

    def _counts_for(self, pixels: float, axis: int) -> int:
        return min(self.known, key=lambda n: (abs(self.known[n][axis] - pixels), abs(n)))


def rough_gain(cursor: Cursor) -> Vector | None:
    """The pixels for a count, right and down. None if an axis does not move the cursor along it."""
    across, down = cursor.step_along(RIGHT), cursor.step_along(DOWN)
    if abs(across.x) <= abs(across.y) or abs(down.y) <= abs(down.x):
        return None
    return Vector(across.x, down.y).times(1 / cursor.appearance.step)


def measure_gearing(
    hand: Hand, gain: Vector, sprite: Sprite, starts: list[Sighting]
) -> Gearing | None:
    """A move may end where the cursor has another shape. It is then tried from the next start."""
    measured: dict[int, Vector] = {}
    sizes = list(SIZES)
    # No edge stops the cursor between places at which it has been seen.
    room = reduce(Rect.union, (Rect(start.box.x, start.box.y, 1, 1) for start in starts)).inset(1)
    for start in starts:
        with suppress(Crash):
            measured |= _moves_from(start, hand, gain, sprite, sizes, room)
        sizes = [counts for counts in sizes if counts not in measured]
        if all(counts * gain.reach > min(room.width, room.height) for counts in sizes):
            break
    gearing = Gearing(dict(sorted(measured.items())))
    return gearing if len(measured) >= 2 and gearing.longest.x and gearing.longest.y else None


def _moves_from(
    start: Sighting, hand: Hand, gain: Vector, sprite: Sprite, sizes: list[int], room: Rect
) -> Iterator[tuple[int, Vector]]:
    """Measure a move of each size. It goes diagonally, to the side that has more room."""
    hand, picture = hand.after(start.packets)
    origin = sprite.corner_in(picture) or Vector(start.box.x, start.box.y)
    inward = Vector(*room.center) - origin
    way = Vector(copysign(1, inward.x * gain.x), copysign(1, inward.y * gain.y))
    backward = way.times(-min(2 * sprite.size / gain.reach, LONGEST_MOVE))
    for counts in sizes:
        picture = hand.picture([way.times(counts)])
        seen = sprite.corner_in(picture)
        corners = [seen] if seen else sprite.corners_in_twins(picture, hand.picture([backward]))
        for corner in corners:
            pixels = (corner - origin).scaled(way)
            is_ahead = pixels.x * gain.x >= 0 and pixels.y * gain.y >= 0
            if is_ahead and room.nearest(int(corner.x), int(corner.y)) == corner:
                yield counts, pixels
