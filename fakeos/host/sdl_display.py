"""The live display: a window on the host."""

import ctypes
import locale
import os
from collections.abc import Sequence
from contextlib import ExitStack
from math import ceil
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.host.events import Closed, HostEvent, PointerMoved
from fakeos.host.sdl import last_error, sdl2
from fakeos.host.sdl_input import translate
from fakeos.host.viewport import Viewport
from fakeos.host.waker import Waker

MAX_WINDOW_SIDE = 16_384
MAX_SLEEP_S = 3600

HINTS = {
    b"SDL_NO_SIGNAL_HANDLERS": b"1",
    b"SDL_MOUSE_FOCUS_CLICKTHROUGH": b"1",
    # SDL's defaults suit a game; this is one window among others.
    b"SDL_VIDEO_ALLOW_SCREENSAVER": b"1",
    b"SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": b"0",
}


class NoDisplay(InputError):
    """The host has nowhere to show a window."""


class SdlDisplay:
    """A resizable window that shows a screen of `width` × `height`. Use it in a `with`."""

    def __init__(self, width: int, height: int, title: str, scale: float = 1.0) -> None:
        if not 0 < scale * max(width, height) <= MAX_WINDOW_SIDE:
            most = MAX_WINDOW_SIDE / max(width, height)
            raise InputError(f"scale {scale:g}: must be above 0, and at most {most:g} in this mode")
        self._screen = Rect(0, 0, width, height)
        self._picture: NDArray[np.uint8] | None = None
        self._scale = scale
        with ExitStack() as cleanup:
            cleanup.callback(sdl2.SDL_Quit)
            require_display()
            place = sdl2.SDL_WINDOWPOS_UNDEFINED
            self._window = sdl2.SDL_CreateWindow(
                b"", place, place, *self._window_size(), sdl2.SDL_WINDOW_RESIZABLE
            )
            if not self._window:
                raise NoDisplay(f"cannot open a window: {last_error()}")
            sdl2.SDL_ShowCursor(sdl2.SDL_DISABLE)
            sdl2.SDL_StopTextInput()  # or the host's input method keeps dead keys for itself
            self._redraw()
            self._open = True
            self._waker = Waker(self.wake)
            cleanup.callback(self._waker.close)
            self.set_title(title)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open = False
        self._cleanup.close()

    def set_title(self, title: str) -> None:
        # In a UTF-8 locale SDL labels X's title with a type that tools like xdotool cannot read.
        usual = locale.setlocale(locale.LC_CTYPE)
        locale.setlocale(locale.LC_CTYPE, "C" if title.isascii() else usual)
        sdl2.SDL_SetWindowTitle(self._window, title.encode(errors="replace"))
        locale.setlocale(locale.LC_CTYPE, usual)

    def capture_mouse(self, captured: bool) -> None:
        """Keep the host's mouse in the window, and report how it moves and not where it is."""
        sdl2.SDL_SetRelativeMouseMode(captured)

    def show_pointer(self) -> None:
        """Show the host's pointer as a cross, which does not look like the machine's cursor."""
        sdl2.SDL_SetCursor(sdl2.SDL_CreateSystemCursor(sdl2.SDL_SYSTEM_CURSOR_CROSSHAIR))
        sdl2.SDL_ShowCursor(sdl2.SDL_ENABLE)

    def show(self, picture_rgb: NDArray[np.uint8], areas: list[Rect]) -> None:
        """Upload the areas that have changed; the first time and in a new mode, everything.

        The picture is kept, not copied, to redraw the window when it is uncovered or resized.
        """
        first, self._picture = self._picture is None, np.ascontiguousarray(picture_rgb, np.uint8)
        height, width, _ = picture_rgb.shape
        if (width, height) != self._screen[2:]:
            first, self._screen = True, Rect(0, 0, width, height)
            sdl2.SDL_SetWindowSize(self._window, *self._window_size())
        if first or (areas and self._surface()[0].clip_rect != self._extent):
            self._redraw()
        elif areas:
            painted = self._paint(areas)
            rects = (sdl2.SDL_Rect * len(painted))(*painted)
            sdl2.SDL_UpdateWindowSurfaceRects(self._window, rects, len(rects))

    def wait(self, timeout_s: float | None, watch: Sequence[int] = ()) -> list[HostEvent]:
        """Sleep until the user acts, and return what they did, with runs of moves made one.

        The list is empty if the sleep ends for another reason: the timeout (None for never),
        `wake`, or something to read on one of the `watch` file descriptors.
        """
        seconds = MAX_SLEEP_S if timeout_s is None else min(timeout_s, MAX_SLEEP_S)
        if seconds > 0 and not self._waker.interrupted:
            self._waker.watch(watch)
            sdl2.SDL_WaitEventTimeout(None, ceil(seconds * 1000))
        events: list[HostEvent] = []
        raw = sdl2.SDL_Event()
        # SDL_PollEvent would stop at the end of what an earlier call had gathered.
        sdl2.SDL_PumpEvents()
        while sdl2.SDL_PeepEvents(raw, 1, sdl2.SDL_GETEVENT, 0, sdl2.SDL_LASTEVENT) > 0:
            for event in self._take(raw):
                if events and type(event) is type(events[-1]) is PointerMoved:
                    events.pop()
                events.append(event)
        return [*events, Closed()] if self._waker.interrupted else events

    def wake(self) -> None:
        """End the current or the next `wait`. Any thread may call this."""
        if self._open:
            sdl2.SDL_PushEvent(sdl2.SDL_Event(type=sdl2.SDL_USEREVENT))

    def _window_size(self) -> list[int]:
        return [max(1, round(side * self._scale)) for side in self._screen[2:]]

    def _take(self, raw: Any) -> list[HostEvent]:
        change = raw.window.event if raw.type == sdl2.SDL_WINDOWEVENT else None
        if change == sdl2.SDL_WINDOWEVENT_EXPOSED:
            sdl2.SDL_UpdateWindowSurface(self._window)
        elif change == sdl2.SDL_WINDOWEVENT_SIZE_CHANGED:
            self._redraw()
            if sdl2.SDL_GetMouseFocus():  # another pixel has slid under the pointer
                x, y = ctypes.c_int(), ctypes.c_int()
                sdl2.SDL_GetMouseState(x, y)
                return [PointerMoved(*self._viewport.to_screen(x.value, y.value))]
        return translate(raw, self._viewport)

    def _surface(self) -> Any:
        """The window's pixels. SDL replaces them when its size changes, so they are never kept."""
        surface = sdl2.SDL_GetWindowSurface(self._window)
        if not surface:
            raise NoDisplay(f"cannot draw in the window: {last_error()}")
        return surface

    def _redraw(self) -> None:
        surface = self._surface()
        self._extent = sdl2.SDL_Rect(0, 0, surface[0].w, surface[0].h)
        self._viewport = Viewport.fit(self._screen, surface[0].w, surface[0].h)
        sdl2.SDL_FillRect(surface, None, 0)
        self._paint([self._screen])
        sdl2.SDL_UpdateWindowSurface(self._window)

    def _paint(self, areas: list[Rect]) -> list[Rect]:
        """Copy areas of the screen to the window's pixels, and return where they went."""
        if self._picture is None:
            return []
        surface = self._surface()[0]
        layout = surface.format[0]
        painted = []
        for area in areas:
            visible = area.intersect(self._screen)
            if visible.empty:
                continue
            target, rgb = self._viewport.project(self._picture, visible)
            address = surface.pixels + target.y * surface.pitch + target.x * layout.BytesPerPixel
            source = (sdl2.SDL_PIXELFORMAT_RGB24, rgb.ctypes.data, rgb.strides[0])
            sdl2.SDL_ConvertPixels(*target[2:], *source, layout.format, address, surface.pitch)
            painted.append(target)
        return painted


def require_display() -> None:
    """Connect to the host's display, or raise `NoDisplay`."""
    for name, value in HINTS.items():
        sdl2.SDL_SetHint(name, value)
    # With DirectColor, its first choice, screenshot tools get the colours wrong.
    os.environ.setdefault("SDL_VIDEO_X11_NODIRECTCOLOR", "1")
    # Left to choose, SDL falls back on a driver that shows nothing. Wayland's library prints an
    # error when it is tried without its folder.
    visible = "cocoa,x11,wayland" if os.environ.get("XDG_RUNTIME_DIR") else "cocoa,x11"
    asked = os.environ.get("SDL_VIDEODRIVER")
    drivers = os.fsencode(asked or visible)
    sdl2.SDL_SetHintWithPriority(b"SDL_VIDEODRIVER", drivers, sdl2.SDL_HINT_OVERRIDE)
    if sdl2.SDL_Init(sdl2.SDL_INIT_VIDEO):
        cause = f"SDL_VIDEODRIVER: {last_error()}" if asked else "neither X11 nor Wayland answers"
        raise NoDisplay(f"no display to open a window on: {cause}; a replay needs none")
    if sdl2.SDL_GetCurrentVideoDriver() == b"x11":
        # X takes single rectangles from shared memory; through OpenGL each frame is a whole one.
        sdl2.SDL_SetHint(b"SDL_FRAMEBUFFER_ACCELERATION", b"0")
