"""A window as its client sees it."""

import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.base import memfd
from wsbe.client import protocol
from wsbe.client.link import Disconnected, Link
from wsbe.client.protocol import Attach, Buffer, Create, CursorShape, Popup, buffers_in, encode
from wsbe.kernel.protocol import MAX_SIDE, memory_bytes


class Window:
    """Make one with `Client.create_window`."""

    def __init__(
        self,
        link: Link,
        request: Create | Popup,
        open_windows: dict[int, "Window"],
        buffers: int = 1,
    ) -> None:
        self._title = request.title if isinstance(request, Create) else ""
        self._cursor, self._alpha = "arrow", False
        self._link, self.number, self._open_windows = link, request.window, open_windows
        self._has_stencil = False
        with _memory_for(request, buffers) as (self._buffers, descriptor):
            open_windows[self.number] = self  # Its first event comes before the reply.
            try:
                link.request(request, descriptor, buffers)
            except BaseException:
                del open_windows[self.number]
                raise

    @property
    def _buffer(self) -> Buffer:
        """The one to draw in."""
        return self._buffers[0]

    def __repr__(self) -> str:
        return f"<client window {self.number} {self.title!r}>"

    @property
    def closed(self) -> bool:
        """Whether it, or its client, was closed."""
        return self.number not in self._open_windows

    @property
    def title(self) -> str:
        """What its title bar and the taskbar call it."""
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._link.request(protocol.SetTitle(self.number, title))
        self._title = title

    @property
    def cursor(self) -> str:
        """The name of the cursor over its pixels, such as "arrow", "text" or "none"."""
        return self._cursor

    @cursor.setter
    def cursor(self, name: str) -> None:
        if str(name).upper() not in CursorShape.__members__:
            names = ", ".join(CursorShape.__members__).lower()
            raise InputError(f"cursor {name!r}: must be one of {names}")
        self._link.request(protocol.SetCursor(self.number, CursorShape[name.upper()]))
        self._cursor = name.lower()

    @property
    def alpha(self) -> bool:
        """Whether the top byte of each pixel counts, as premultiplied alpha. At first, no."""
        return self._alpha

    @alpha.setter
    def alpha(self, alpha: bool) -> None:
        self._link.request(protocol.SetAlpha(self.number, bool(alpha)))
        self._alpha = bool(alpha)

    @property
    def width(self) -> int:
        """The width of `pixels`."""
        return int(self._buffer.pixels.shape[1])

    @property
    def height(self) -> int:
        """The height of `pixels`."""
        return int(self._buffer.pixels.shape[0])

    @property
    def pixels(self) -> NDArray[np.uint32]:
        """(height, width) of 0xAARRGGBB, the same array until a `Resize` or `swap`."""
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
        x, y, width, height = self._rect("present", area)
        self._link.request(protocol.Present(self.number, x, y, width, height, self._has_stencil))

    def swap(self, *area: Any) -> None:
        """Show `pixels` and `stencil` with no copy. Both then name the other buffer's arrays.

        Those hold the frame before this one. A rectangle says where this frame differs from that.
        """
        self._link.request(protocol.Swap(self.number, *self._rect("swap", area)))
        self._buffers.reverse()

    def move_to(self, x: int, y: int) -> None:
        """Put the top left corner of its frame at a point on the screen."""
        self._link.request(protocol.Move(self.number, x, y))

    def close(self) -> None:
        """Take it off the desktop."""
        if self._open_windows.pop(self.number, None):
            with suppress(Disconnected):
                self._link.request(protocol.Destroy(self.number))

    def follow_resize(self, width: int, height: int) -> None:
        """Move to memory of a new size, keeping what fits. `Client.events` calls this."""
        request = Attach(self.number, width, height)
        both = np.s_[: min(height, self.height), : min(width, self.width)]
        with _memory_for(request, len(self._buffers)) as (buffers, descriptor):
            for new, old in zip(buffers, self._buffers, strict=True):
                new.pixels[both] = old.pixels[both]
                if self._has_stencil:
                    new.stencil[both] = old.stencil[both]
            self._link.request(request, descriptor, len(buffers))
        self._buffers = buffers

    def _rect(self, call: str, area: tuple[Any, ...]) -> tuple[int, int, int, int]:
        rect = area[0] if len(area) == 1 else area or None
        try:
            x, y, width, height = (0, 0, self.width, self.height) if rect is None else rect
        except (TypeError, ValueError):
            raise InputError(f"{call}{area}: a rectangle is x, y, width and height") from None
        return x, y, width, height


@contextmanager
def _memory_for(request: Create | Popup | Attach, count: int) -> Iterator[tuple[list[Buffer], int]]:
    """New shared memory of the size that a request names, and the descriptor to send with it."""
    encode(request)  # Refuses what is no integer, before it is taken for a size.
    width, height = int(request.width), int(request.height)
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(f"a window of {width}x{height}: each side must be from 1 to {MAX_SIDE}")
    descriptor = memfd.create("wsbe-window", memfd.ALLOW_SEALING)
    try:
        os.ftruncate(descriptor, memory_bytes(width, height, count))
        yield buffers_in(mmap.mmap(descriptor, 0), width, height, count), descriptor
    finally:
        os.close(descriptor)
