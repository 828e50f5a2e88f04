"""A client's windows and memory, kept within the limits."""

from collections.abc import Callable
from dataclasses import dataclass

from fakeos.errors import InputError
from wsbe.desktop.desktop import Desktop
from wsbe.protocol.messages import Attach, Create, Event, Move
from wsbe.protocol.shared_buffer import BYTES_PER_PIXEL, check_size
from wsbe.server import limits
from wsbe.server.client_window import ClientWindow
from wsbe.server.memory import map_sealed
from wsbe.server.view import View


@dataclass
class Usage:
    """What all clients hold together."""

    windows: int = 0
    memory: int = 0


class WindowTable:
    """Window numbers are the client's own, so it has no way to name another client's window."""

    def __init__(self, desktop: Desktop, post: Callable[[Event], None], usage: Usage) -> None:
        self.windows: dict[int, ClientWindow] = {}
        self._desktop, self._post, self._usage = desktop, post, usage
        self._most_pixels = max(limits.WINDOW_PIXELS, desktop.width * desktop.height)
        self._memory = 0

    def window(self, number: int) -> ClientWindow:
        if number not in self.windows:
            raise InputError(f"this client has no window {number}")
        return self.windows[number]

    def allocate(self, request: Create | Attach, descriptor: int) -> None:
        """Give a new or an open window the memory behind a descriptor."""
        width, height = request.width, request.height
        check_size(width, height)
        if width * height > (most := self._most_pixels):
            raise InputError(f"a window of {width}x{height}: it may have at most {most:,} pixels")
        if isinstance(request, Attach):
            window = self.window(request.window)
            self._check_memory(window.memory(attaching=width * height) - window.memory())
            window.attach(map_sealed(descriptor, width, height))
        else:
            self._check_new_window(request)
            self._check_memory(width * height * BYTES_PER_PIXEL)
            buffer, view = map_sealed(descriptor, width, height), View(request.window, self._post)
            self.windows[request.window] = ClientWindow(self._desktop, request, view, buffer, most)
            self._usage.windows += 1
        self._count_memory()

    def move(self, request: Move) -> None:
        _check_place(request)
        self.window(request.window).window.move_to(request.x, request.y)

    def destroy(self, *numbers: int) -> None:
        for number in numbers:
            self.window(number).destroy()
            del self.windows[number]
            self._usage.windows -= 1
        self._count_memory()

    def _check_new_window(self, request: Create) -> None:
        _check_place(request)
        if request.window in self.windows:
            raise InputError(f"this client has a window {request.window} already")
        if len(self.windows) >= limits.WINDOWS_A_CLIENT:
            raise InputError(f"a client may have at most {limits.WINDOWS_A_CLIENT} windows")
        if self._usage.windows >= limits.WINDOWS_IN_ALL:
            raise InputError(f"all clients may have at most {limits.WINDOWS_IN_ALL:,} windows")

    def _check_memory(self, more: int) -> None:
        self._count_memory()
        for who, used, limit in (
            ("a client", self._memory, limits.MEMORY_A_CLIENT),
            ("all clients", self._usage.memory, limits.MEMORY_IN_ALL),
        ):
            if more > 0 and used + more > limit:
                raise InputError(f"{who} may have at most {limit // limits.MIB:,} MiB of memory")

    def _count_memory(self) -> None:
        before, self._memory = self._memory, sum(w.memory() for w in self.windows.values())
        self._usage.memory += self._memory - before


def _check_place(request: Create | Move) -> None:
    if max(abs(request.x), abs(request.y)) > limits.COORDINATE:
        raise InputError(f"({request.x}, {request.y}): must lie within ±{limits.COORDINATE:,}")
