"""Cuts drawings down to the small pictures that C stretches and blends."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import Rect
from wsbe.kernel.frames import Struct
from wsbe.kernel.surface import Format, Surface

Array = NDArray[Any]


def as_surface(array: Array, format: Format = Format.ARGB) -> Surface:
    return Surface.wrap(np.array(array, format.dtype, order="C"), format)


def sliced(array: Array, format: Format = Format.ARGB) -> Struct:
    """A `wk_slices`. The longest runs of equal columns and of equal rows become its middle."""
    array, y = _without_longest_run(array)
    turned, x = _without_longest_run(array.T)
    return {"image": as_surface(turned.T, format), "middle": Rect(x, y, 1, 1)}


def stretched(slices: Struct, width: int, height: int) -> Array:
    surface = Surface(width, height, slices["image"].format)
    surface.stretch(surface.bounds, surface.bounds, slices["image"], slices["middle"])
    return surface.array


def blended(sprite: Array, behind: Array) -> Array:
    surface = as_surface(behind)
    surface.blend(surface.bounds, as_surface(sprite), 0, 0)
    return surface.array


def exact_sprite(on_nothing: Array, behind: Array, wanted: Array) -> Array:
    """A picture that gives `wanted` when it is blended over `behind`.

    That is nearly the same drawing made on nothing. But where several translucent strokes meet,
    their sum rounds differently, so those pixels are taken as they should end up.
    """
    return np.where(blended(on_nothing, behind) == wanted, on_nothing, wanted)


def _without_longest_run(rows: Array) -> tuple[Array, int]:
    """Cut the longest run of equal rows down to one. Return all the rows, and that one's index."""
    changes = np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1)) + 1
    starts = np.array([0, *changes, len(rows)])
    longest = np.argmax(np.diff(starts))
    start, end = int(starts[longest]), int(starts[longest + 1])
    return np.concatenate([rows[: start + 1], rows[end:]]), start
