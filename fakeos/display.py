"""The headless display: the host's copy of the screen."""

from collections.abc import Iterable

from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect


class HeadlessDisplay:
    """Keeps an RGB picture of a framebuffer, converting only what has changed."""

    def __init__(self, framebuffer: Framebuffer) -> None:
        self._framebuffer = framebuffer
        self.picture = framebuffer.to_rgb()

    def update(self, areas: Iterable[Rect]) -> None:
        for area in areas:
            self.picture[area.slices] = self._framebuffer.to_rgb(area)
