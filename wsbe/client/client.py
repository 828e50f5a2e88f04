"""A program's connection to a Desktop."""

import math
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Self

from fakeos.errors import InputError
from wsbe.client.link import Disconnected, Link
from wsbe.client.protocol import VERSION, Create, Event, Hello, Measure, Measures, Popup, Resize
from wsbe.client.remote_window import Window


def connect(path: str | os.PathLike[str]) -> "Client":
    """Connect to the socket of `wsbe run --socket` or `Simulator.serve`."""
    if sys.platform != "linux":
        raise InputError("a client needs Linux, for memfd_create")
    link = Link(Path(path))
    try:
        link.request(Hello(VERSION))
    except BaseException:
        link.close()
        raise
    return Client(link)


class Client:
    """Each call waits for the server, and raises `InputError` if that refuses."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._windows: dict[int, Window] = {}
        self._numbers = count(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        """Whether `close` was called, or the server was found to have gone."""
        return self._link.closed

    def create_window(
        self,
        x: int,
        y: int,
        width: int,
        height: int,
        title: str = "",
        decorated: bool = True,
        double_buffered: bool = False,
    ) -> Window:
        """Open a window with `width` by `height` pixels inside. (x, y) is its frame's corner.

        One that is `double_buffered` can `swap`.
        """
        request = Create(next(self._numbers), x, y, width, height, bool(decorated), title)
        return Window(self._link, request, self._windows, 2 if double_buffered else 1)

    def create_popup(self, owner: Window, x: int, y: int, width: int, height: int) -> Window:
        """Open a popup at a point of another window's pixels, or as near to it as fits the screen.

        A press elsewhere takes it off the screen, and brings a `Close`.
        """
        if self._windows.get(owner.number) is not owner:
            raise InputError(f"{owner!r} is no open window of this client")
        request = Popup(next(self._numbers), owner.number, x, y, width, height)
        return Window(self._link, request, self._windows)

    def measures(self) -> Measures:
        """How many pixels a frame takes on each side, and the size of the screen."""
        self._link.request(Measure())
        return self._link.measures

    def events(self, timeout: float | None = None) -> Iterator[Event]:
        """Yield `Mouse`, `Key`, `Focus`, `Resize` and `Close` events as they come.

        It ends when none is waiting and `timeout` seconds have passed since the call, or when the
        connection closes. In the server's own thread, where none could come, it never waits.
        """
        link, was_closed = self._link, self.closed
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while event := link.next_event(deadline):
            was_closed = False
            window = self._windows.get(event.window)
            if isinstance(event, Resize):
                if link.latest_sizes.get(event.window) is not event:
                    continue  # A later one is waiting.
                del link.latest_sizes[event.window]
                if window:
                    with suppress(Disconnected):
                        window.follow_resize(event.width, event.height)
            if window:
                yield replace(event, window=window)
        if was_closed or link.dropped_for:  # Or a loop around this one would spin for ever.
            raise link.disconnected()

    def close(self) -> None:
        """Disconnect, which closes its windows."""
        self._link.close()
        self._windows.clear()
