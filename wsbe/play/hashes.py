"""A frame's hash: the CRC-32 of its red, green and blue bytes."""

from collections.abc import Sequence

from fakeos.damage import Damage
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.play.monitor import Monitor, Picture
from wsbe.play.scanner import Scanner


class FrameHasher:
    """Hashes a monitor's screen, with any ignored areas black. It reads only what has changed."""

    def __init__(self, monitor: Monitor, ignored: Sequence[Rect] = ()) -> None:
        self._monitor, self._ignored, self._damage = monitor, ignored, Damage()
        self._screen: Framebuffer | None = None
        monitor.viewers.append(self._damage)

    def take(self) -> int:
        screen = self._monitor.collect()
        if screen is not self._screen:
            self._screen = screen
            self._hashed = Framebuffer(screen.mode) if self._ignored else screen
            self._scanner = Scanner(self._hashed)
        damage = self._damage.take(screen.mode.bounds)
        for changed in damage if self._ignored else ():
            self._hashed.pixels[changed.slices] = screen.pixels[changed.slices]
            for area in self._ignored:
                self._hashed.pixels[changed.intersect(area).slices] = 0
        return self._scanner.scan_areas(damage)

    def picture(self) -> Picture:
        """The frame as it is hashed."""
        self.take()
        return self._hashed.to_rgb()
