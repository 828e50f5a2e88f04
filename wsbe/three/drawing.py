"""From a mesh in the world to one call of the kernel."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from wsbe.kernel.surface import MAX_SIZE
from wsbe.kernel.triangles import NEAREST, SUBPIXELS, Target, Triangles
from wsbe.three.camera import Lens
from wsbe.three.clipping import Pieces, clip
from wsbe.three.light import FULL, Colors, Light, lightened
from wsbe.three.mesh import Mesh
from wsbe.three.vectors import Matrix, unit_columns


class Layer(IntEnum):
    """A node hides all those of a lower layer, however far off it is."""

    GROUND = 0
    SHADOW = 1
    SCENE = 2
    OVERLAY = 3


BAND = NEAREST // len(Layer)
"""The range of nearness that each layer has."""
REACH = 2 * MAX_SIZE * SUBPIXELS
"""Triangles are cut this far off the picture, well within what the kernel draws exactly."""

_TO_KERNEL = np.array(
    [
        [[SUBPIXELS, 0, 0, 0], [0, SUBPIXELS, 0, 0], [0, 0, layer * BAND, 0], [0, 0, 1, 0]]
        for layer in Layer
    ],
    float,
)
"""For each layer, the part of `Redraw.matrices` that is the same in every frame."""


class Finish(NamedTuple):
    """What a mesh's surface is like. See `Node`."""

    color: int
    glow: float
    gloss: float
    highlight: float


class Redraw:
    """What all the meshes of one redraw share. The view's corner is at (x, y) in the target."""

    def __init__(self, target: Target, x: int, y: int, lens: Lens, light: Light) -> None:
        self.target, self.light, self.back = target, light, lens.camera.axes[2]
        self.near = near = lens.camera.near
        # Half a pixel to its centre, and half a subpixel so that cutting off a fraction rounds.
        left, top = ((at + 0.5) * SUBPIXELS + 0.5 for at in (x, y))
        matrices = _TO_KERNEL.copy()
        matrices[:, 0, 2], matrices[:, 1, 2], matrices[:, 2, 3] = left, top, near * (BAND - 1)
        self.matrices = matrices.dot(lens.matrix)
        """For each layer, to (x, y, nearness, 1) as the kernel has them, times the depth."""


def depth_of(nearness: int, near: float) -> float:
    """How far ahead a value in the depth buffer lies."""
    return near * (BAND - 1) / max(nearness % BAND, 1)


_SIDES = np.array([[1, 0, 0, REACH], [-1, 0, 0, REACH], [0, 1, 0, REACH], [0, -1, 0, REACH]], float)
_PLANES = [np.vstack([(0, 0, -1, (layer + 1) * BAND - 1), _SIDES]) for layer in Layer]
"""For each layer, the near plane and the four sides."""


class Drawing:
    """One node's use of a mesh. It keeps the lit colours for as long as they hold."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self._turn = b""
        self._lighting: object = None
        self._mirrored = False
        self._corners = mesh.triangles
        self._triangles = self._new_triangles()
        self._normals = mesh.normals

    def draw(self, redraw: Redraw, world: Matrix, finish: Finish, layer: Layer, index: int) -> None:
        if (turn := world[:3, :3].tobytes()) != self._turn:
            self._turn, self._lighting = turn, None
            self._orient(world)
        lighting = finish, redraw.light, finish.gloss and redraw.back.tobytes()
        if lighting != self._lighting:
            self._lighting = lighting
            self._triangles.colors[:] = self._lit(redraw, finish)

        matrix = redraw.matrices[layer].dot(world)
        heights = _PLANES[layer].dot(matrix).dot(self.mesh.box)
        if heights.min() > 0:
            points = matrix.dot(self.mesh.points)
            np.divide(points[:3], points[3], out=self._triangles.vertices.T, casting="unsafe")
            self._triangles.draw(redraw.target, index)
        elif heights.max(1).min() > 0:
            planes = _PLANES[layer][heights.min(1) <= 0]
            self._clipped(matrix, planes, redraw.near).draw(redraw.target, index)

    def _new_triangles(self) -> Triangles:
        mesh = self.mesh
        return Triangles(self._corners, len(mesh.vertices), mesh.smooth, mesh.two_sided)

    def _orient(self, world: Matrix) -> None:
        (a, b, c), (d, e, f), (g, h, i) = world[:3, :3].tolist()
        # Normals turn by the cofactors, which exist even if a scale is 0.
        cofactors = [
            (e * i - f * h, f * g - d * i, d * h - e * g),
            (c * h - b * i, a * i - c * g, b * g - a * h),
            (b * f - c * e, c * d - a * f, a * e - b * d),
        ]
        mirrored = a * cofactors[0][0] + b * cofactors[0][1] + c * cofactors[0][2] < 0
        self._normals = unit_columns(np.multiply(cofactors, 1 - 2 * mirrored) @ self.mesh.normals)
        if mirrored != self._mirrored:
            self._mirrored, self._corners = mirrored, self._corners[:, ::-1]
            self._triangles = self._new_triangles()

    def _lit(self, redraw: Redraw, finish: Finish) -> Colors:
        own = self.mesh.colors
        colors = np.array([finish.color], np.uint32) if own is None else own
        if finish.glow < 1:
            colors = redraw.light.shade(colors, self._normals, finish.glow)
        if finish.gloss:
            colors = redraw.light.shine(colors, self._normals, finish.gloss, redraw.back)
        return lightened(colors, round(FULL * finish.highlight)) if finish.highlight else colors

    def _clipped(self, matrix: Matrix, planes: Matrix, near: float) -> Triangles:
        mesh, colors = self.mesh, self._triangles.colors
        points = matrix @ mesh.points
        if mesh.smooth:
            points = np.vstack([points, colors.view(np.uint8).reshape(-1, 4).T[:3]])
        pieces = Pieces(points, self._corners.astype(np.int64), np.arange(len(self._corners)))
        for plane in planes:
            pieces = clip(pieces, plane)
        points = pieces.points
        triangles = Triangles(pieces.triangles, points.shape[1], mesh.smooth, mesh.two_sided)
        # The points that were cut away are never drawn, but must still fit in 32 bits.
        seen = points[:3] / np.maximum(points[3], near / 2)
        triangles.vertices.T[:] = seen.clip(-NEAREST, NEAREST)
        if mesh.smooth:
            triangles.colors.view(np.uint8).reshape(-1, 4).T[:3] = points[4:] + 0.5
        else:
            triangles.colors[:] = colors[pieces.sources]
        return triangles
