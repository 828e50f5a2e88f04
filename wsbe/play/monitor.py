"""What the host sees of a system: its screen, under any overlay."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from fakeos.display import HeadlessDisplay
from fakeos.geometry import Rect
from wsbe.play.system import System


class Overlay(Protocol):
    """Something drawn on the host's copy of the screen, which the machine never sees."""

    def handle_key(self, key: str) -> bool:
        """Take a key pressed in the live window, or return False to leave it to the machine."""

    def draw(self, screen: NDArray[np.uint8], damage: list[Rect]) -> NDArray[np.uint8]:
        """A new picture of the screen under the overlay; `screen` itself if nothing is on."""

    @property
    def fading(self) -> bool:
        """Whether it would look different a moment from now, even with no new frame."""


class Monitor:
    """The one consumer of a system's damage."""

    def __init__(self, system: System, overlay: Overlay | None = None) -> None:
        self.system = system
        self.overlay = overlay
        system.take_damage()
        self._display = HeadlessDisplay(system.machine.framebuffer)
        self.screen = self._display.picture
        """The framebuffer as RGB, as of the last refresh: what a frame's hash is taken of."""
        self.picture = self.screen
        """The same under the overlay: what windows, screenshots and GIFs show."""

    def refresh(self) -> list[Rect]:
        """Catch up with the system, and return the areas of `picture` that may have changed."""
        damage = self.system.take_damage()
        self._display.update(damage)
        was_plain = self.picture is self.screen
        if self.overlay is not None:
            self.picture = self.overlay.draw(self.screen, damage)
        plain = was_plain and self.picture is self.screen
        return damage if plain else [self.system.machine.mode.bounds]
