"""Tells where the pointer is.

Usually the screen shows the sprite, and that is all. But the cursor may have another shape, be cut
off by an edge, or be hidden. A *detour* then moves it, in trials, to where the sprite does show. It
goes by packets whose distance is known, and that distance is taken off again.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from math import ceil
from typing import NamedTuple

from wsbe.boot.qemu.machine import Snapshot
from wsbe.boot.ready.rest import Rest
from wsbe.boot.screen.picture import GAP, Picture
from wsbe.boot.screen.search import find_cursor, suitable_exposure
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.screen.vectors import DIAGONALS, STILL, Vector
from wsbe.boot.sight.gearing import Gearing, measure_gearing, rough_gain
from wsbe.boot.sight.hand import Hand, Packets
from wsbe.boot.sight.sprite import Sprite, learn_sprite

MOST_HOPS = 8


class Hop(NamedTuple):
    packets: Packets
    pixels: Vector
    """How far they are known to go."""


@dataclass(frozen=True)
class Pointer:
    """All that has been learnt of an OS's cursor."""

    hand: Hand
    """The hand paces packets and takes pictures in the way that suits this OS."""
    sprite: Sprite
    gearing: Gearing

    @classmethod
    def learn(cls, ready: Trials, rest: Rest) -> "Pointer | None":
        with suppress(Crash):
            if not ready.shows_moves():  # The search below takes long to give up.
                return None
            ready = replace(ready, exposure=suitable_exposure(ready))
            cursor, padding = find_cursor(ready, lambda: None, lambda _: None)
            # A driver that follows only packets which no mouse sends cannot be steered.
            if not cursor or padding or cursor.trials.protocol != ready.protocol:
                return None
            hand = Hand(cursor.trials, rest)
            if (gain := rough_gain(cursor)) and (learnt := learn_sprite(hand, cursor, gain)):
                sprite, sightings = learnt
                if gearing := measure_gearing(hand, gain, sprite, sightings):
                    return cls(hand, sprite, gearing)
        return None

    def in_step_with(self, first: "Pointer") -> "Pointer":
        """The same, but its corner is where that of the cursor's first shape would be.

        The top left of the screen stops the pointer at one place, whatever its shape.
        """
        own, theirs = self._corner_at_top_left(), first._corner_at_top_left()
        if own and theirs and (own - theirs).reach <= self.sprite.size + first.sprite.size:
            return replace(self, sprite=replace(self.sprite, shift=own - theirs))
        return self

    def corner_by_detour(self, start: Snapshot, guess: Vector | None) -> Vector | None:
        """Where acceleration goes by the time, a hop after a pause is not as long as is known.

        So if the detours fail, they are tried again just after an empty packet.
        """
        hand = self.hand.at(start)
        with suppress(Crash):
            return self._detours(hand, guess) or self._detours(hand.after([STILL])[0], guess)
        return None

    def _detours(self, hand: Hand, guess: Vector | None) -> Vector | None:
        """Try each diagonal, and first the one that leads from the guess to the middle."""
        height, width = hand.trials.size
        inward = Vector(width / 2, height / 2) - guess if guess else STILL
        gain = self.gearing.longest
        for way in sorted(DIAGONALS, key=lambda way: -inward.along(gain.scaled(way))):
            with suppress(Crash):
                if corner := self._walk(hand, *self._hops(way)):
                    return Vector(round(corner.x), round(corner.y))
        return None

    def _corner_at_top_left(self) -> Vector | None:
        height, width = self.hand.trials.size
        with suppress(Crash):
            hand, _ = self.hand.after(self.gearing.packets_for(Vector(-width, -height)))
            return self.corner_by_detour(hand.trials.start, STILL)
        return None

    def _walk(self, hand: Hand, short: Hop, long: Hop) -> Vector | None:
        """Hop on until a short and a long hop both end in the sprite, as far apart as is due."""
        apart = long.pixels - short.pixels
        for hops in range(MOST_HOPS):
            pairs = self._pairs(hand.picture(short.packets), hand.picture(long.packets))
            for near, far in pairs:
                if (far - near - apart).reach <= 1:
                    return near - short.pixels - long.pixels.times(hops)
            if pairs:
                break  # An edge has stopped the cursor, so the distance is no longer known.
            hand, _ = hand.after(long.packets)
        return None

    def _pairs(self, one: Picture, other: Picture) -> list[tuple[Vector, Vector]]:
        """Where the sprite may be in the one twin and in the other."""
        first, second = self.sprite.corner_in(one), self.sprite.corner_in(other)
        if first and second:
            return [(first, second)]
        return list(permutations(self.sprite.corners_in_twins(one, other), 2))

    def _hops(self, way: Vector) -> tuple[Hop, Hop]:
        """Two twin hops, as small as will take the cursor clear of its start and of each other."""
        known, clear = self.gearing.known, self.sprite.size + GAP + 1

        def repeats(sizes: tuple[int, int]) -> int:
            short, long = (known[counts].reach for counts in sizes)
            return ceil(clear / max(min(short, long - short), 0.1))

        sizes = min(combinations(self.gearing.measured, 2), key=lambda s: (repeats(s), s[1]))
        number = repeats(sizes)
        short, long = (
            Hop([way.times(counts)] * number, known[counts].scaled(way).times(number))
            for counts in sizes
        )
        return short, long
