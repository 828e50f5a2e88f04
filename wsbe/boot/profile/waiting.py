"""Tells the loop in which an OS waits from its work.

An OS that never halts runs as many instructions when it has nothing to do, so their number says
nothing. But work stores to ever new places, and a loop that waits stores to the same few.
"""

import numpy as np
from numpy.typing import NDArray

from wsbe.boot.profile.plugin import MOST_SITES, Measure, Plugin

FEW_WORDS = 256
"""In a millisecond, a loop that waits stores to fewer different words than this."""


class WaitingLoop:
    """It learns from many short looks at an OS that has no input."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._instructions = np.zeros(0, np.int64)
        self._bytes = 0
        self._votes = np.zeros(MOST_SITES, np.int64)
        """For each site, its instructions while the OS was waiting, less those while it was not."""
        self._chains: set[tuple[int, ...]] = set()
        self._is_in_loop: list[bool] = []

    def look(self) -> None:
        """Judge the time since the last look, which must lie in the same period."""
        counts, is_first = self._plugin.counts(), not len(self._instructions)
        instructions = counts[:, Measure.INSTRUCTIONS]
        video_bytes = int(counts[:, [Measure.BYTES_WRITTEN, Measure.BYTES_READ]].sum())
        has_waited = self._plugin.take_words_stored() < FEW_WORDS and video_bytes == self._bytes
        if not is_first:  # At first, no function's caller is known.
            earlier = np.pad(self._instructions, (0, len(counts) - len(self._instructions)))
            self._votes[: len(counts)] += (instructions - earlier) * (1 if has_waited else -1)
        self._instructions, self._bytes = instructions, video_bytes

    def conclude(self) -> None:
        self._chains = set(map(self._addresses, np.flatnonzero(self._votes > 0).tolist()))

    def sites(self) -> NDArray[np.bool_]:
        """Which of all sites so far are the loop's. More of its callers may be known by now."""
        for site in range(len(self._is_in_loop), len(self._plugin.sites)):
            chain = self._addresses(site)
            self._is_in_loop.append(any(chain[n:] in self._chains for n in range(len(chain))))
        return np.array(self._is_in_loop)

    def _addresses(self, site: int) -> tuple[int, ...]:
        return tuple(map(self._plugin.address, self._plugin.chain(site)))
