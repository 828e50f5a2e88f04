"""Where the machine's screen lies in a host window of another size."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import Rect


@dataclass(frozen=True, slots=True)
class Viewport:
    screen: Rect
    """The machine's screen, in its own pixels."""
    area: Rect
    """The part of the window that shows it, in the window's pixels."""

    @classmethod
    def fit(cls, screen: Rect, width: int, height: int) -> "Viewport":
        """As large as a window of this size allows with the same shape, and in its middle."""
        scale = min(width / screen.width, height / screen.height)
        across, down = max(1, round(screen.width * scale)), max(1, round(screen.height * scale))
        return cls(screen, Rect((width - across) // 2, (height - down) // 2, across, down))

    def to_screen(self, x: int, y: int) -> tuple[int, int]:
        """The screen's pixel at, or nearest to, a pixel of the window."""
        screen, area = self.screen, self.area
        return (
            _nearest(x - area.x, area.width, screen.width),
            _nearest(y - area.y, area.height, screen.height),
        )

    def project(self, picture: NDArray[np.uint8], damage: Rect) -> tuple[Rect, NDArray[np.uint8]]:
        """The part of the window that a change to the screen alters, and its RGB pixels."""
        screen, area = self.screen, self.area
        if area[2:] == screen[2:]:
            return damage.moved(area.x, area.y), picture[damage.slices]

        from PIL import Image

        zoom_x, zoom_y = area.width / screen.width, area.height / screen.height
        sharp = zoom_x.is_integer() and zoom_y.is_integer()
        # Smoothing spreads a pixel this far, so its neighbours are both redrawn and needed.
        reach = 0 if sharp else ceil(1 / min(zoom_x, zoom_y, 1))
        altered = damage.inset(-reach).intersect(screen)
        left, top = floor(altered.x * zoom_x), floor(altered.y * zoom_y)
        right = min(ceil(altered.right * zoom_x), area.width)
        bottom = min(ceil(altered.bottom * zoom_y), area.height)
        source = altered.inset(-2 * reach).intersect(screen)
        box = (
            max(left / zoom_x - source.x, 0),
            max(top / zoom_y - source.y, 0),
            min(right / zoom_x - source.x, source.width),
            min(bottom / zoom_y - source.y, source.height),
        )
        size = (right - left, bottom - top)
        method = Image.Resampling.NEAREST if sharp else Image.Resampling.HAMMING
        scaled = Image.fromarray(picture[source.slices]).resize(size, method, box)
        return Rect(area.x + left, area.y + top, *size), np.asarray(scaled)


def _nearest(position: int, shown: int, real: int) -> int:
    """Along one axis. Edges map to edges, so that a shrunk screen's corners are in reach."""
    if position <= 0:
        return 0
    return real - 1 if position >= shown - 1 else (2 * position + 1) * real // (2 * shown)
