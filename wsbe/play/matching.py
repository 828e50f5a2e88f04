"""Finds a small picture in a large one, pixel for pixel."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.base.pictures import AnyPicture, colors_of

Colors = NDArray[np.uint32]
"""A number for each pixel, 0xRRGGBB."""
Mask = NDArray[np.bool_]

RGB = np.uint32(0xFFFFFF)


def colors_on(screen: Framebuffer) -> Colors:
    layout = screen.mode.depth, screen.mode.order
    if layout == (32, "bgr"):
        return screen.pixels.view(np.uint32)[..., 0] & RGB
    from PIL import Image  # It reorders bytes faster than numpy does, but is slow to load.

    image = Image.fromarray(screen.pixels if layout == (24, "rgb") else screen.to_rgb())
    return np.frombuffer(image.tobytes("raw", "BGRX"), np.uint32).reshape(image.height, -1)


@dataclass(frozen=True)
class Pattern:
    """A picture to look for. Only its solid pixels must match."""

    colors: Colors
    solid: Mask

    @classmethod
    def of(cls, picture: AnyPicture) -> Self:
        colors = colors_of(picture)
        alpha = colors >> 24
        # An array of plain 0xRRGGBB colours has no alpha.
        is_plain = getattr(picture, "ndim", 0) == 2 and not alpha.any()
        solid = np.ones(colors.shape, bool) if is_plain else alpha == 255
        if not solid.any():
            raise InputError("a picture to look for needs at least one opaque pixel")
        return cls(colors & RGB, solid)

    def places(self, screen: Colors, area: Rect, unknown: Mask | None = None) -> Iterator[Rect]:
        """Each place in an area that has the pattern, from the top. Unknown pixels match anything.

        At first every place is a candidate. When one turns out wrong, the two pixels that differ
        there rule out many more: the pattern's wherever the screen has another colour under it, and
        the screen's wherever the pattern would lay another colour on it.
        """
        height, width = self.solid.shape
        corners = Rect(area.x, area.y, area.width - width + 1, area.height - height + 1)
        if corners.empty:
            return
        candidates = np.zeros(screen.shape, bool)
        candidates[corners.slices] = True

        def differ(part: Rect, colors: Colors | np.uint32) -> Mask:
            wrong: Mask = screen[part.slices] != colors
            return wrong if unknown is None else wrong & ~unknown[part.slices]

        while candidates.flat[first := int(candidates.argmax())]:
            top, left = divmod(first, screen.shape[1])
            place = Rect(left, top, width, height)
            wrong = np.flatnonzero(differ(place, self.colors) & self.solid)
            if not wrong.size:
                candidates[top, left] = False
                yield place
                continue
            y, x = divmod(int(wrong[-1]), width)
            candidates[corners.slices] &= ~differ(corners.moved(x, y), self.colors[y, x])
            # The further right and down a candidate lies, the earlier its pixel on that spot.
            nearby = candidates[top + y :: -1, left + x :: -1][:height, :width]
            clashes = self.solid & (self.colors != screen[top + y, left + x])
            nearby &= ~clashes[: nearby.shape[0], : nearby.shape[1]]
