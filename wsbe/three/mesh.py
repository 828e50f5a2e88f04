"""Triangles in space."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from fakeos.errors import InputError
from wsbe.kernel.triangles import checked_corners
from wsbe.three.vectors import numbers, unit_columns


class Mesh:
    """Rows of (x, y, z), and rows of three vertex numbers, anticlockwise as seen from outside.

    A `smooth` mesh is lit at its vertices, so it looks round wherever triangles share them; any
    other shows its facets. `colors` takes the place of a node's colour: one 0xRRGGBB for each
    vertex if it is smooth, else for each triangle. Meshes never change, so nodes can share one.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        smooth: bool = False,
        two_sided: bool = False,
        colors: ArrayLike | None = None,
    ) -> None:
        self.vertices = numbers(vertices, (-1, 3), "a mesh's vertices")
        self.triangles = checked_corners(triangles, len(self.vertices))
        self.triangles.flags.writeable = False
        self.smooth, self.two_sided = smooth, two_sided

        a, b, c = self.vertices[self.triangles.T]
        normals = np.cross(b - a, c - a).T
        if smooth:  # Each triangle counts at its corners by its area.
            corners, count = self.triangles.ravel(), len(self.vertices)
            normals = np.array([np.bincount(corners, row.repeat(3), count) for row in normals])
        self.normals = np.ascontiguousarray(unit_columns(normals))
        """3 × N: one for each vertex if it is smooth, else for each triangle."""

        self.colors = None if colors is None else np.array(colors)
        if self.colors is not None:
            if self.colors.shape != normals.shape[1:] or self.colors.dtype.kind not in "iu":
                each = "vertex" if smooth else "triangle"
                raise InputError(f"a mesh's colors: must be one 0xRRGGBB for each {each}")
            self.colors = self.colors.astype(np.uint32) & np.uint32(0xFFFFFF)

        self.points = np.ones((4, len(self.vertices)))
        """The vertices as columns of (x, y, z, 1), ready for a matrix."""
        self.points[:3] = self.vertices.T
        extents = [(row.min(), row.max()) if row.size else (0, 0) for row in self.points[:3]]
        self.box = np.array([(*corner, 1.0) for corner in product(*extents)]).T
        """The corners of the box around the vertices, in the same form."""

    def moved(self, offset: ArrayLike) -> "Mesh":
        """Return a copy with an offset added to each vertex."""
        vertices = self.vertices + numbers(offset, (3,), "an offset")
        return Mesh(
            vertices,
            self.triangles,
            smooth=self.smooth,
            two_sided=self.two_sided,
            colors=self.colors,
        )


def joined(meshes: Iterable[Mesh], smooth: bool = True) -> Mesh:
    """Several shapes as one, in the colour of its node."""
    vertices, triangles, count = [], [], 0
    for mesh in meshes:
        vertices.append(mesh.vertices)
        triangles.append(mesh.triangles + count)
        count += len(mesh.vertices)
    return Mesh(np.vstack(vertices), np.vstack(triangles), smooth=smooth)
