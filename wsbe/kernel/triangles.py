"""The kernel's triangle rasteriser."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.kernel.binding import address_of, lib, new
from wsbe.kernel.surface import Format, Surface

SUBPIXELS: int = lib.WK_SUBPIXELS
NEAREST: int = lib.WK_NEAREST


class Target(NamedTuple):
    """The three surfaces that a mesh is drawn on, and the part of them that may be written."""

    picture: Surface
    depth: Surface
    stencil: Surface
    clip: Rect


class Triangles:
    """A `wk_mesh` that owns its memory. Fill in `vertices` and `colors`, then `draw` it."""

    __slots__ = ("_c", "_colors", "_corners", "_vertices")

    def __init__(
        self, corners: ArrayLike, vertex_count: int, smooth: bool = False, two_sided: bool = False
    ) -> None:
        self._corners = checked_corners(corners, vertex_count)
        count = len(self._corners)
        # Views, as those cannot be resized under the kernel.
        self._vertices = np.zeros((vertex_count, 3), np.int32).view()
        self._colors = np.zeros(vertex_count if smooth else count, np.uint32).view()
        arrays = address_of(self._vertices), address_of(self._corners), address_of(self._colors)
        self._c = new("wk_mesh *", (*arrays, vertex_count, count, 0, bool(smooth), bool(two_sided)))

    @property
    def vertices(self) -> NDArray[np.int32]:
        """A row of x, y and nearness for each vertex, as `wk_vertex` has them."""
        return self._vertices

    @property
    def colors(self) -> NDArray[np.uint32]:
        """0xRRGGBB for each triangle or, if smooth, for each vertex."""
        return self._colors

    def draw(self, target: Target, index: int) -> None:
        picture, depth, stencil, clip = target
        if (picture.format, depth.format, stencil.format) != _FORMATS:
            raise InputError("triangles need an ARGB, a DEPTH and an INDEX surface, in that order")
        self._c.index = index
        lib.wk_draw_mesh(picture.c, depth.c, stencil.c, clip, self._c)


_FORMATS = Format.ARGB, Format.DEPTH, Format.INDEX


def checked_corners(corners: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    """A copy of a table of triangles, each of which must name three of so many vertices."""
    try:
        table = np.asarray(corners)
    except ValueError:  # Rows of several lengths.
        table = np.array(None)
    if not table.size:
        return np.zeros((0, 3), np.uint32)
    if table.ndim != 2 or table.shape[1] != 3 or table.dtype.kind not in "iu":
        raise InputError("triangles must be rows of three whole vertex numbers")
    if table.min() < 0 or table.max() >= vertex_count:
        row = np.argwhere((table < 0) | (table >= vertex_count))[0, 0]
        raise InputError(
            f"triangle {row} is {table[row].tolist()}, but there are {vertex_count} vertices"
        )
    return np.array(table, np.uint32, order="C")
