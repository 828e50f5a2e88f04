"""Wallpapers: a gradient, and any picture fitted to the screen."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import whole
from wsbe.kernel.surface import MAX_SIZE, Format, Surface
from wsbe.ui.attribute import rgb
from wsbe.ui.color import OPAQUE, premultiplied
from wsbe.ui.pictures import Pixels, as_picture, load_picture


class Fit(StrEnum):
    """How a wallpaper meets a screen of another size. The order is that of `wk_fit`."""

    CORNER = "corner"
    CENTER = "center"
    TILE = "tile"
    SCALE = "scale"

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"fit {value!r}: must be one of {', '.join(cls)}")


class Wallpaper(NamedTuple):
    """A picture that counts as opaque, and how it meets the screen."""

    picture: Surface
    fit: Fit

    @classmethod
    def of(cls, source: Pixels, fit: Fit, color: int, screen: Rect) -> "Wallpaper":
        """Make one of any picture. Where that is translucent, `color` shows through."""
        picture = source if isinstance(source, Surface) else as_picture(load_picture(source))
        _, _, width, height = bounds = picture.bounds
        # In a picture that is 0xAARRGGBB already, the top byte need not be an alpha.
        if not isinstance(source, Surface) and getattr(source, "ndim", 0) != 2:
            picture, translucent = Surface(width, height), picture
            picture.fill(bounds, premultiplied(color))
            picture.blend(bounds, translucent, 0, 0)
        # The C code mixes only neighbouring pixels, so it would make a large photo grainy.
        shrink = min(width / screen.width, height / screen.height)
        if fit is Fit.SCALE and shrink > 1:
            size = round(width / shrink), round(height / shrink)
            picture = as_picture(load_picture(picture.array | np.uint32(OPAQUE), size))
        return cls(picture, fit)

    def on(self, screen: Rect) -> tuple[Surface, Rect]:
        """The picture to show, and where."""
        _, _, width, height = bounds = self.picture.bounds
        if self.fit is Fit.CENTER:
            x, y = (screen.width - width) // 2, (screen.height - height) // 2
            return self.picture, bounds.moved(x, y)
        if self.fit is Fit.CORNER or bounds == screen or bounds.empty:
            return self.picture, bounds
        drawn = Surface(screen.width, screen.height)
        (drawn.tile if self.fit is Fit.TILE else drawn.scale)(self.picture)
        return drawn, screen


def gradient(width: int, height: int, first: int, last: int) -> Surface:
    """A wallpaper that blends from one colour at the top left to another at the bottom right."""
    width, height, first, last = whole(width), whole(height), rgb(first), rgb(last)
    if not (1 <= width <= MAX_SIZE and 1 <= height <= MAX_SIZE):
        raise InputError(f"a gradient of {width}x{height}: each side must be from 1 to {MAX_SIZE}")
    # Each row is the one above it shifted, so the picture takes the memory of one line.
    share = np.linspace(0, 1, width + height - 1) ** 1.6
    line = np.full(share.shape, OPAQUE, np.uint32)
    for shift in (16, 8, 0):
        start, end = first >> shift & 0xFF, last >> shift & 0xFF
        line |= (start + (end - start) * share).round().astype(np.uint32) << shift
    return Surface.wrap(sliding_window_view(line, width, writeable=True), Format.ARGB)
