"""Tells the loops in which an OS waits from its work.

An OS that never halts runs as many instructions when it has nothing to do, so their number says
nothing. But work touches ever new places in memory, and a loop that waits touches the same few.
"""

import numpy as np
from numpy.typing import NDArray

from wsbe.boot.profile.plugin import MOST_SITES, Measure, Plugin

FEW_WORDS = 512
"""A loop that waits touches fewer words of memory than this, and work touches more in 1 ms."""
MANY_TURNS = 256
LEAST_SHARE = 1 / 4
"""The start of some work may fall into a quiet time, but not so large a share of it."""


class WaitingLoops:
    """Each period is cut into stretches by `look`. Those that touch little are *quiet*."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._is_waiting = np.zeros(MOST_SITES, bool)
        self._all_runs, self._quiet_runs = np.zeros((2, MOST_SITES), np.int64)
        """How often each site has run in this period, up to the last look."""
        self._video_bytes = 0

    @property
    def sites(self) -> NDArray[np.bool_]:
        """For each site, whether it is known to be part of such a loop."""
        return self._is_waiting[: len(self._plugin.sites)]

    def look(self) -> bool:
        """End a stretch, and return whether it was quiet."""
        counts = self._plugin.counts()
        runs, size = counts[:, Measure.INSTRUCTIONS], len(counts)
        video_bytes = int(counts[:, [Measure.BYTES_WRITTEN, Measure.BYTES_READ]].sum())
        is_quiet = (
            self._plugin.take_words_touched() < FEW_WORDS and video_bytes == self._video_bytes
        )
        if is_quiet:
            self._quiet_runs[:size] += runs - self._all_runs[:size]
        self._all_runs[:size], self._video_bytes = runs, video_bytes
        return is_quiet

    def end_period(self) -> None:
        self.look()
        size = len(self._plugin.sites)
        all_runs, quiet_runs = self._all_runs[:size], self._quiet_runs[:size]
        self._is_waiting[:size] |= quiet_runs >= np.maximum(MANY_TURNS, LEAST_SHARE * all_runs)
        all_runs[:] = quiet_runs[:] = self._video_bytes = 0
