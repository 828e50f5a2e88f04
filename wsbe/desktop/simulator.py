"""A player with the Desktop as its system."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fakeos.clock import Clock
from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from fakeos.video import DEFAULT_MODE, Mode
from wsbe.base.arguments import whole
from wsbe.desktop import scenes, themes
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.shell.floating import Floating
from wsbe.desktop.shell.standard_frame import StandardFrame
from wsbe.desktop.system import DesktopSystem
from wsbe.play.matching import Colors, colors_on
from wsbe.play.sight import SightedPlayer
from wsbe.ui.listener import Listener

if TYPE_CHECKING:
    from wsbe.desktop.server import Server


class Simulator(SightedPlayer):
    """A headless machine and its Desktop, for scripts, tests, replays and the live window.

    `mode` is "WIDTHxHEIGHTxDEPTH" or a VBE number, `pitch` is in bytes, and `order` is that of a
    pixel's bytes in memory. `scene` is a built-in name, a Python file with `build(desktop)`, or
    such a function. The pointer starts in the middle of the screen unless it is given. `theme`
    is a built-in name, a Python file that defines `theme`, or a `Theme`.
    """

    system: DesktopSystem

    def __init__(
        self,
        mode: str | int = DEFAULT_MODE,
        scene: scenes.SceneSource | None = None,
        pitch: int | None = None,
        order: str = "bgr",
        pointer: tuple[int, int] | None = None,
        theme: themes.ThemeSource | None = None,
    ) -> None:
        video = Mode.parse(mode, pitch, order)
        x, y = video.bounds.center if pointer is None else map(whole, pointer)
        if video.bounds.nearest(x, y) != (x, y):
            raise InputError(f"pointer ({x}, {y}): not on a screen of {video}")

        def start(framebuffer: Framebuffer, clock: Clock) -> Desktop:
            look = themes.load(themes.DEFAULT if theme is None else theme)
            desktop = Desktop(framebuffer, clock, (x, y), look, Floating, StandardFrame)
            if scene is not None:
                scenes.build(scene, desktop)
            return desktop

        super().__init__(DesktopSystem(video, start))
        self._server: Server | None = None
        self.pumps: list[Callable[[], None]] = []
        """What each `pump` calls, besides the server."""

    @property
    def desktop(self) -> Desktop:
        """Its windows, timers and input."""
        return self.system.desktop

    @property
    def pointer(self) -> tuple[int, int]:
        """Where the pointer is."""
        return self.system.pointer

    @property
    def pixels_written(self) -> int:
        """Pixels written to the framebuffer since the first full paint."""
        self.system.screen()
        return self.system.pixels_written

    @property
    def framebuffer(self) -> Framebuffer:
        """Video memory, up to date: `memory` is the raw bytes, and `mode` describes them."""
        return self.system.screen()

    def serve(self, path: str | os.PathLike[str]) -> Server:
        """Listen for clients on a Unix socket, until `close`. `pump` does their work."""
        from wsbe.desktop.server import Server  # It needs Linux, and the rest does not.

        if self._server:
            raise InputError(f"{path}: this simulator is serving already")
        self._server = Server(self.desktop, path)
        return self._server

    def pump(self) -> None:
        """Handle what clients have sent, then compose."""
        self.run_until(self.now)

    def run_until(self, time: int) -> None:
        """Move the input's clock forward, do all that is waiting or due, and compose."""
        super().run_until(time)
        if self._server:
            self._server.pump()
        for pump in self.pumps:
            pump()
        self.system.screen()

    def close(self) -> None:
        """Stop serving, and remove the socket."""
        if self._server:
            self._server.close()
            self._server = None
        super().close()

    def _place_pointer(self, x: int, y: int) -> None:
        self.system.place_pointer(x, y)

    def _locate(self, place: Any) -> tuple[int, int]:
        if isinstance(place, Listener):
            return self.desktop.point_on(place)
        return super()._locate(place)

    def _cursor_areas(self, screen: Colors) -> list[Rect]:
        desktop = self.desktop
        return [desktop.screen.where(desktop.cursor_layer).intersect(desktop.bounds)]

    def _behind(self, cursor_area: Rect) -> Colors:
        """Compose without the cursor, then with it. `pixels_written` counts neither frame."""
        screen, layer = self.desktop.screen, self.desktop.cursor_layer
        with self.desktop.lock:
            framebuffer = self.system.screen()
            screen.hide(layer)
            screen.compose()
            behind = colors_on(framebuffer)[cursor_area.slices]
            screen.show(layer)
            screen.compose()
        return behind
