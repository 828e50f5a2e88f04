"""A wallpaper."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fakeos.errors import InputError
from wsbe.base.arguments import whole
from wsbe.kernel.surface import MAX_SIZE, Format, Surface
from wsbe.ui.attribute import rgb
from wsbe.ui.color import OPAQUE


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
