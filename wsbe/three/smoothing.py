"""Smooths the stair steps along outlines, which it finds in the stencil. Only colours change."""

import numpy as np
from numpy.typing import NDArray

from wsbe.three.light import FULL, scaled
from wsbe.ui.color import OPAQUE


def smooth_edges(picture: NDArray[np.uint32], stencil: NDArray[np.uint16]) -> None:
    """Blend the pixels on either side of each step, by the line that the steps stand for.

    Both arrays are contiguous, and of one shape.
    """
    colors, owners, width = picture.reshape(-1), stencil.reshape(-1), picture.shape[1]
    if min(picture.shape) < 4:
        return
    blends = [_blends(owners, width, along, across) for along, across in ((1, width), (width, 1))]
    pixels, others, parts = map(np.concatenate, zip(*blends, strict=True))
    mixed = scaled(colors[pixels], np.uint32(FULL) - parts) + scaled(colors[others], parts)
    colors[pixels] = mixed | np.uint32(OPAQUE)


def _blends(
    owners: NDArray[np.uint16], width: int, along: int, across: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint32]]:
    """For borders that run one way: pixels, their neighbours across, and how much of those."""
    end = len(owners) - 2 * width  # The view's own rim is left alone.
    borders = owners[width:end] != owners[width + across : end + across]
    borders[::width] = borders[width - 1 :: width] = False
    at = np.flatnonzero(borders) + width
    if along > 1:
        at = at[np.argsort((at - at // width * width).astype(np.uint16), kind="stable")]

    # A run is a straight stretch of border: one tread of the stairs.
    starts = np.flatnonzero(np.diff(at, prepend=-along - 1) != along)
    lengths = np.diff(starts, append=len(at))

    def bend(end: NDArray[np.int64], past: int) -> NDArray[np.int8]:
        """1 where the border turns toward this side beyond a run's end, -1 toward the other."""
        here, there = (owners[side] != owners[side + past] for side in (end, end + across))
        bends: NDArray[np.int8] = here.view(np.int8) - there.view(np.int8)
        return bends.repeat(lengths)

    # The true border passes half a pixel off each end that bends, and through the run's middle.
    middles = starts + (lengths - 1) / 2
    off_middle = (np.arange(len(at)) - middles.repeat(lengths)) * (FULL / lengths).repeat(lengths)
    first, last = at[starts], at[starts + lengths - 1]
    bends = np.where(off_middle < 0, bend(first, -along), bend(last, along))
    parts = np.where((lengths == 1).repeat(lengths), FULL / 8, abs(off_middle)) * abs(bends)
    step = (bends < 0) * across
    blended = np.flatnonzero(parts)
    return (at + step)[blended], (at + across - step)[blended], parts[blended].astype(np.uint32)
