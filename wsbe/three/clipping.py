"""Cuts triangles along planes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Pieces(NamedTuple):
    """Triangles over the columns of `points`, whose rows are all linear in space."""

    points: NDArray[np.float64]
    triangles: NDArray[np.int64]
    sources: NDArray[np.int64]
    """The number of the triangle that each was cut from."""


def clip(pieces: Pieces, plane: NDArray[np.float64]) -> Pieces:
    """Keep what lies where `plane @ point` is not negative. Unused points stay."""
    points, triangles, sources = pieces
    heights = plane @ points[:4]
    inside = (heights >= 0)[triangles]
    corners_inside = inside @ np.ones(3, np.uint8)
    whole = corners_inside == 3
    if whole.all():
        return pieces
    crossing = np.flatnonzero((corners_inside == 1) | (corners_inside == 2))

    # Turn each triangle so that the corner which is alone on its side comes first.
    tip_inside = corners_inside[crossing] == 1
    first = (inside[crossing] == tip_inside[:, None]).argmax(1)
    tip, left, right = triangles[crossing, (first + np.arange(3)[:, None]) % 3]

    # Always from inside to outside, so that two triangles cut their shared edge at one point.
    ends = np.stack([left, right])
    kept, lost = np.where(tip_inside, tip, ends).ravel(), np.where(tip_inside, ends, tip).ravel()
    along = heights[kept] / (heights[kept] - heights[lost])
    cuts = points[:, kept] + (points[:, lost] - points[:, kept]) * along
    left_cut, right_cut = points.shape[1] + np.arange(len(kept)).reshape(2, -1)

    ones = np.stack([np.where(tip_inside, tip, right), left_cut, right_cut], 1)
    ones[~tip_inside] = ones[~tip_inside, ::-1]
    twos = np.stack([left_cut, left, right], 1)[~tip_inside]
    return Pieces(
        np.hstack([points, cuts]),
        np.vstack([triangles[whole], ones, twos]),
        np.concatenate([sources[whole], sources[crossing], sources[crossing[~tip_inside]]]),
    )
