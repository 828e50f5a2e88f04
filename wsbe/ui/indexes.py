"""The numbers that listeners write into stencils."""

import heapq

from fakeos.errors import InputError
from wsbe.ui.listener import Listener

MAX_ELEMENTS = 0xFFFF


class Indexes:
    """Lends the lowest free index. Index 0 is the window itself, and is never lent."""

    def __init__(self) -> None:
        self.owners: list[Listener | None] = [None]
        self._returned: list[int] = []

    def lend(self, listeners: list[Listener]) -> None:
        """Give each an index; or none of them, if there are too few."""
        if len(self.owners) - 1 - len(self._returned) + len(listeners) > MAX_ELEMENTS:
            raise InputError(f"{listeners[0]!r}: a desktop holds at most {MAX_ELEMENTS:,} elements")
        for listener in listeners:
            if self._returned:
                listener.index = heapq.heappop(self._returned)
                self.owners[listener.index] = listener
            else:
                listener.index = len(self.owners)
                self.owners.append(listener)

    def take_back(self, listener: Listener) -> None:
        if listener.index:
            self.owners[listener.index] = None
            heapq.heappush(self._returned, listener.index)
            listener.index = 0
