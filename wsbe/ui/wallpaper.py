"""The theme's wallpaper."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wsbe.kernel.surface import Format, Surface
from wsbe.ui import theme
from wsbe.ui.color import OPAQUE


def gradient(width: int, height: int) -> Surface:
    """A diagonal blend. Each row is the last one shifted, so it takes the memory of one line."""
    share = np.linspace(0, 1, width + height - 1) ** 1.6
    line = np.full(share.shape, OPAQUE, np.uint32)
    for shift in (16, 8, 0):
        start, end = theme.DESKTOP >> shift & 0xFF, theme.DESKTOP_GLOW >> shift & 0xFF
        line |= (start + (end - start) * share).round().astype(np.uint32) << shift
    return Surface.wrap(sliding_window_view(line, width, writeable=True), Format.ARGB)
