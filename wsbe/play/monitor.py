"""What the host sees of a system: its screen as RGB, and the same under any overlay."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from fakeos.damage import Damage
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.play.player import Player

RgbPicture = NDArray[np.uint8]
"""RGB, as (height, width, 3)."""


class Overlay(Protocol):
    """Something drawn on the host's copy of the screen, which the system never sees."""

    @property
    def fading(self) -> bool:
        """Whether it would look different a moment from now, even with no new frame."""

    def handle_key(self, keys: str) -> bool:
        """Take a press such as "f1" or "ctrl+alt+1", or return False to leave it to the system."""

    def note(self, damage: list[Rect]) -> None:
        """Hear of what has changed. This comes at every frame, and `draw` only if one is shown."""

    def draw(self, screen: RgbPicture) -> RgbPicture:
        """A new picture of the screen under the overlay; `screen` itself if nothing is on."""


class Monitor:
    """The one reader of a system's damage, which it passes on to each of its viewers."""

    def __init__(self, player: Player, overlay: Overlay | None = None) -> None:
        self.player, self.overlay = player, overlay
        self.viewers: list[Damage] = []
        self._unconverted = Damage()
        self._framebuffer: Framebuffer | None = None
        self._screen: RgbPicture = np.empty((0, 0, 3), np.uint8)

    def collect(self) -> Framebuffer:
        """Catch up with the system, but leave the pixels until someone wants them."""
        system = self.player.system
        framebuffer, damage = system.screen(), system.take_damage()
        if self.overlay and self._framebuffer:
            self.overlay.note(damage)
        if framebuffer is not self._framebuffer:
            mode, self._framebuffer = framebuffer.mode, framebuffer
            self._screen, damage = np.empty((mode.height, mode.width, 3), np.uint8), [mode.bounds]
        for viewer in (self._unconverted, *self.viewers):
            viewer.add(damage)
        return framebuffer

    def screen(self) -> RgbPicture:
        """The same array, brought up to date, until the system has another framebuffer."""
        framebuffer = self.collect()
        for area in self._unconverted.take(framebuffer.mode.bounds):
            self._screen[area.slices] = framebuffer.to_rgb(area)
        return self._screen


class Viewer:
    """One output's view of a monitor. Each looks when it likes, and learns what it has missed."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor, self._overlay = monitor, monitor.overlay
        self._damage = Damage()
        self._last: RgbPicture | None = None
        monitor.viewers.append(self._damage)

    def look(self) -> tuple[RgbPicture, list[Rect]]:
        """The picture, and the areas of it that may have changed since the last look."""
        picture = self._monitor.screen()
        bounds = Rect(0, 0, picture.shape[1], picture.shape[0])
        damage = self._damage.take(bounds)
        if self._overlay:
            picture = self._overlay.draw(picture)
        if picture is not self._last:
            self._last, damage = picture, [bounds]
        return picture, damage
