"""A profile: the periods of a replay, and what was counted in them.

An *event* is a packet or a key. Its period lasts until the OS rests again.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsbe.boot.profile.plugin import MOST_SITES, Counts, Measure, Plugin
from wsbe.boot.screen.picture import Mask, Picture

CALM = 8
"""An OS that works for fewer instructions than this in a microsecond, of its 125, is at rest."""


class Kind(StrEnum):
    """What a period is of."""

    REST = "rest"
    PAUSE = "pause"
    """From the end of one event to the start of the next."""
    MOVE = "move"
    DRAG = "drag"
    KEY = "key"
    WHEEL = "wheel"
    PRESS = "press"
    RELEASE = "release"


EVENTS: list[Kind] = [kind for kind in Kind if kind not in (Kind.REST, Kind.PAUSE)]
"""The most frequent come first."""


@dataclass(frozen=True)
class Period:
    kind: Kind
    number: int
    """How many events there have been, with this one."""
    microseconds: int
    instructions: int
    bytes_written: int
    bytes_read: int
    pixels_changed: int
    pixels_flickered: int | None
    """None in a video mode whose pixels the plug-in cannot follow."""

    def count(self, measure: Measure) -> int:
        return getattr(self, measure.key) or 0


class PixelMap(NamedTuple):
    """Where on the screen a period wrote, read or flickered."""

    period: Period
    amounts: NDArray[np.float32]
    changed: Mask
    screen: Picture


def _no_counts() -> Counts:
    return np.zeros((MOST_SITES, len(Measure)), np.int64)  # Untouched, it takes no memory.


@dataclass
class Profile:
    plugin: Plugin
    """The plug-in knows what each site stands for."""
    screen: Picture
    """The screen before the first event."""
    pixel_size: int = 1
    periods: list[Period] = field(default_factory=list)
    counts: dict[Kind, Counts] = field(default_factory=lambda: defaultdict(_no_counts))
    """The sum for each kind of period."""
    maps: dict[tuple[Kind, Measure], PixelMap] = field(default_factory=dict)
    """For each kind and measure, the map of the period with the highest count."""
    waiting: Counts | None = None
    """What an OS that never halts has run at rest in its loop. No other count includes that."""
    flips_pages: bool = False

    @property
    def events(self) -> list[Period]:
        return [period for period in self.periods if period.kind in EVENTS]

    @property
    def rest(self) -> Period:
        return self.periods[0]

    @property
    def is_calm(self) -> bool:
        """Whether the OS does little when it has no input."""
        return self.rest.instructions < CALM * self.rest.microseconds

    def of_kind(self, kind: Kind) -> list[Period]:
        return [period for period in self.periods if period.kind is kind]

    def summed(self, *kinds: Kind) -> Counts:
        size = len(self.plugin.sites)
        return sum((self.counts[kind][:size] for kind in kinds), _no_counts()[:size])
