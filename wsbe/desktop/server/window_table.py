"""A client's windows and memory, kept within the limits."""

from collections.abc import Callable
from dataclasses import dataclass

from fakeos.errors import InputError
from wsbe.client.protocol.messages import (
    Attach,
    Create,
    Event,
    Measures,
    Move,
    Popup,
    SetAlpha,
    SetCursor,
    SetTitle,
)
from wsbe.client.protocol.shared_buffer import BYTES_PER_PIXEL, check_size
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.server import limits
from wsbe.desktop.server.client_view import View
from wsbe.desktop.server.client_window import ClientWindow
from wsbe.desktop.server.memory import map_sealed
from wsbe.desktop.window import Window
from wsbe.ui import cursors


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

    def allocate(self, request: Create | Popup | Attach, descriptor: int) -> None:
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
            self.windows[request.window] = ClientWindow(self._open(request), view, buffer, most)
            self._usage.windows += 1
        self._count_memory()

    def move(self, request: Move) -> None:
        _check_place(request)
        self.window(request.window).window.move_to(request.x, request.y)

    def set(self, request: SetTitle | SetCursor | SetAlpha) -> int:
        """Change something about a window, and return how many pixels that will repaint."""
        client = self.window(request.window)
        window = client.window
        match request:
            case SetTitle():
                window.title = _printable(request.title)
                return window.width * window.border.top
            case SetCursor():
                client.view.cursor = getattr(cursors, request.shape.name)
            case SetAlpha() if request.alpha != window.alpha:
                window.alpha = request.alpha
                return window.width * window.height
        return 0

    def measures(self) -> Measures:
        desktop = self._desktop
        return Measures(*desktop.make_frame().border, desktop.width, desktop.height)

    def destroy(self, *numbers: int) -> None:
        for number in numbers:
            self.window(number).destroy()
            del self.windows[number]
            self._usage.windows -= 1
        self._count_memory()

    def _open(self, request: Create | Popup) -> Window:
        desktop, width, height = self._desktop, request.width, request.height
        if isinstance(request, Create):
            across, down = desktop.make_frame().border.size if request.decorated else (0, 0)
            rect, title = (request.x, request.y, width + across, height + down), request.title
            return desktop.create_window(
                *rect, title=_printable(title), decorated=request.decorated
            )
        owner = self.window(request.owner)
        if not owner.window.visible:
            raise InputError(f"window {request.owner} is not on the screen, so it has no popups")
        left, top = owner.view.origin
        x = max(0, min(left + request.x, desktop.width - width))
        y = max(0, min(top + request.y, desktop.height - height))
        return desktop.create_window(x, y, width, height, role="popup", owner=owner.window)

    def _check_new_window(self, request: Create | Popup) -> None:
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


def _printable(title: str) -> str:
    return "".join(character if character.isprintable() else " " for character in title)


def _check_place(request: Create | Popup | Move) -> None:
    if max(abs(request.x), abs(request.y)) > limits.COORDINATE:
        raise InputError(f"({request.x}, {request.y}): must lie within ±{limits.COORDINATE:,}")
