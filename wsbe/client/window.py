"""A window as its client sees it."""

import mmap
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe import protocol
from wsbe.client.link import Disconnected, Link
from wsbe.protocol import Attach, Create, Destroy, Move, Present
from wsbe.shared_buffer import Buffer


class Window:
    """Make one with `Client.create_window`."""

    def __init__(self, link: Link, request: Create, on_close: Callable[[], object]) -> None:
        self.title = request.title
        self.closed = False
        self._link, self._number, self._on_close = link, request.window, on_close
        self._buffer = _share(link, request)
        self._has_stencil = False

    def __repr__(self) -> str:
        return f"<client window {self._number} {self.title!r}>"

    @property
    def width(self) -> int:
        """Of `pixels`."""
        return int(self._buffer.pixels.shape[1])

    @property
    def height(self) -> int:
        """Of `pixels`."""
        return int(self._buffer.pixels.shape[0])

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """(height, width) of 0xAARRGGBB, with AA ignored. The same array until a `Resize`."""
        return self._buffer.pixels

    @pixels.setter
    def pixels(self, pixels: NDArray[np.uint32]) -> None:
        self._buffer.pixels[...] = pixels

    @property
    def stencil(self) -> NDArray[np.uint16]:
        """A value of your own for each pixel, which `present` hands over and mouse events name."""
        self._has_stencil = True
        return self._buffer.stencil

    @stencil.setter
    def stencil(self, stencil: NDArray[np.uint16]) -> None:
        self.stencil[...] = stencil

    def present(self, *area: Any) -> None:
        """Show all the pixels, or the rectangle (x, y, width, height), as a tuple or four numbers.

        It returns once the server has its copy, so you may draw on at once.
        """
        rect = area[0] if len(area) == 1 else area or None
        try:
            x, y, width, height = (0, 0, self.width, self.height) if rect is None else rect
        except (TypeError, ValueError):
            raise InputError(f"present{area}: a rectangle is x, y, width and height") from None
        self._link.request(Present(self._number, x, y, width, height, self._has_stencil))

    def move_to(self, x: int, y: int) -> None:
        """Put the top left corner of its frame at a point on the screen."""
        self._link.request(Move(self._number, x, y))

    def close(self) -> None:
        """Take it off the desktop."""
        if not self.closed:
            self.closed = True
            self._on_close()
            with suppress(Disconnected):
                self._link.request(Destroy(self._number))

    def follow_resize(self, width: int, height: int) -> None:
        """Move to memory of a new size, keeping what fits. `Client.events` calls this."""
        old, self._buffer = self._buffer, _share(self._link, Attach(self._number, width, height))
        both = np.s_[: min(height, len(old.pixels)), : min(width, old.pixels.shape[1])]
        self._buffer.pixels[both] = old.pixels[both]
        if self._has_stencil:
            self._buffer.stencil[both] = old.stencil[both]


def _share(link: Link, request: Create | Attach) -> Buffer:
    """Send a request with new memory of the size that it names."""
    width, height = request.width, request.height
    protocol.encode(request)  # Refuses what is no integer, before it is taken for a size.
    protocol.check_size(width, height)
    size = int(width) * int(height) * protocol.BYTES_PER_PIXEL
    descriptor = os.memfd_create("wsbe-window", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    try:
        os.ftruncate(descriptor, size)
        memory = mmap.mmap(descriptor, size)
        link.request(request, descriptor)
    finally:
        os.close(descriptor)
    return Buffer.on(memory, int(width), int(height))
