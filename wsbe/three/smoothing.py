"""Smooths the stair steps along outlines, which the stencil gives away. Only colours change."""

import numpy as np
from numpy.typing import NDArray


def smooth_edges(picture: NDArray[np.uint32], stencil: NDArray[np.uint16]) -> None:
    """Blend the pixels on either side of each step, by the line that the steps stand for.

    Both arrays are contiguous, and of one shape.
    """
    colors, owners, width = picture.reshape(-1), stencil.reshape(-1), picture.shape[1]
    if min(picture.shape) < 3:
        return
    blends = [_blends(owners, width, along, across) for along, across in ((1, width), (width, 1))]
    pixels, others, parts = map(np.concatenate, zip(*blends, strict=True))
    own, other = (colors[at].view(np.uint8).reshape(-1, 4) for at in (pixels, others))
    mixed = own + (other.astype(np.float32) - own) * parts[:, None] + 0.5
    colors[pixels] = mixed.astype(np.uint8).view(np.uint32).ravel()


def _blends(
    owners: NDArray[np.uint16], width: int, along: int, across: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """For borders that run one way: pixels, their neighbours across, and how much of those."""
    at = np.flatnonzero(owners[width:-width] != owners[width + across :][: -width + across or None])
    at = at[(at % width > 0) & (at % width < width - 1)] + width
    at = at[at + across + along < len(owners)]
    if along > 1:
        at = at[np.argsort(at % width, kind="stable")]

    # A run is a straight stretch of border: one tread of the stairs.
    starts = np.flatnonzero(np.diff(at, prepend=-along - 1) != along)
    lengths = np.diff(starts, append=len(at))
    first, last = at[starts], at[starts + lengths - 1]

    def bend(end: NDArray[np.int64], past: NDArray[np.int64]) -> NDArray[np.int8]:
        """1 where the border turns toward this side beyond a run's end, -1 toward the other."""
        here, there = owners[end] != owners[past], owners[end + across] != owners[past + across]
        return np.repeat(here.view(np.int8) - there.view(np.int8), lengths)

    # The true border passes half a pixel off each end that bends, and through the run's middle.
    progress = (np.arange(len(at)) - starts.repeat(lengths) + 0.5) / lengths.repeat(lengths)
    bends = np.where(progress < 0.5, bend(first, first - along), bend(last, last + along))
    offset = bends * np.maximum(abs(progress - 0.5), 0.125 * (lengths == 1).repeat(lengths))
    at, offset = at[offset != 0], offset[offset != 0]
    step = np.where(offset > 0, 0, across)
    return at + step, at + across - step, abs(offset).astype(np.float32)
