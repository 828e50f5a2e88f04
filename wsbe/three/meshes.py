"""Ready-made meshes. Each is centred on the origin, and the round ones go round the Y axis."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fakeos.errors import InputError
from wsbe.three.mesh import Mesh, joined
from wsbe.three.vectors import numbers


def surface(points: ArrayLike, smooth: bool = True) -> Mesh:
    """A sheet through (rows, columns, 3) points. From the front, rows go down and columns right."""
    grid = numbers(points, (-1, -1, 3), "a surface's points")
    at = np.arange(grid.size // 3).reshape(grid.shape[:2])
    return Mesh(grid.reshape(-1, 3), _cells(at), smooth=smooth)


def lathe(profile: ArrayLike, sides: int = 32, degrees: float = 360) -> Mesh:
    """Sweep an outline of (radius, y), from the top down, round the Y axis.

    Give a point twice for a sharp edge. Less than a full turn is centred on +Z.
    """
    outline = numbers(profile, (-1, 2), "a profile")
    if sides < 3 or len(outline) < 2:
        raise InputError("a lathe needs at least 3 sides, and 2 points in its profile")
    angles = np.radians(np.linspace(-degrees / 2, degrees / 2, sides + 1))
    radius, y = outline[:, :1], outline[:, 1:]
    points = np.stack(np.broadcast_arrays(radius * np.sin(angles), y, radius * np.cos(angles)), -1)
    at = np.arange(points.size // 3).reshape(points.shape[:2])
    # Seams and poles share their vertices, so that the light runs smoothly over them.
    if degrees == 360:
        at[:, -1] = at[:, 0]
    if np.allclose(outline[0], outline[-1], rtol=0, atol=1e-9 * np.ptp(outline)):
        at[-1] = at[0]
    at = np.where(abs(radius) <= 1e-9 * abs(radius).max(), at[:, :1], at)
    triangles = _cells(at)
    a, b, c = points.reshape(-1, 3)[triangles.T]
    return Mesh(points.reshape(-1, 3), triangles[np.cross(b - a, c - a).any(1)], smooth=True)


def sphere(radius: float = 0.5, sides: int = 32) -> Mesh:
    """A ball."""
    return lathe(radius * _arc(0, 180, sides // 2), sides)


def torus(radius: float = 0.5, tube: float = 0.2, sides: int = 48, degrees: float = 360) -> Mesh:
    """A ring. `radius` reaches to the middle of the tube, and `tube` is that tube's own."""
    return lathe(tube * _arc(0, 360, max(6, sides // 2)) + (radius, 0), sides, degrees)


def cylinder(radius: float = 0.5, height: float = 1, sides: int = 32, bevel: float = 0) -> Mesh:
    """A rod or a disc, whose rims are rounded by the radius `bevel`."""
    rim = radius - bevel, height / 2 - bevel
    quarter = bevel * _arc(0, 90, 3) + rim if bevel else np.empty((0, 2))
    top = np.vstack([(0, height / 2), (rim[0], height / 2), quarter, (radius, rim[1])])
    return lathe(np.vstack([top, top[::-1] * (1, -1)]), sides)


def cone(radius: float = 0.5, height: float = 1, sides: int = 32) -> Mesh:
    """A cone that points up."""
    slope = [(radius * part, height * (0.5 - part)) for part in (0, 0.02, 0.3, 1, 1)]
    return lathe([*slope, (0, -height / 2)], sides)


def box(width: float = 1, height: float = 1, depth: float = 1, bevel: float = 0) -> Mesh:
    """A box, whose edges are rounded by the radius `bevel`."""
    core = numbers((width, height, depth), (3,), "a box's size") / 2 - bevel
    # A face is a grid on a cube, pushed out from the nearest point of the box within the bevels.
    # The narrow first row keeps the light even on the flat part.
    spread = np.array([0, 0.02, 0.4, 1] if bevel else [0])
    side = np.repeat([-1, 1], len(spread))
    lean = side * np.concatenate([spread[::-1], spread])
    faces = []
    for axis in range(3):
        for out in (1, -1):
            corner, push = (np.roll(_face(steps, out), axis + 1, -1) for steps in (side, lean))
            push = (push / np.linalg.norm(push, axis=-1, keepdims=True)).round(9)
            faces.append(surface(corner * core + bevel * push))
    whole = joined(faces, smooth=False)
    if not bevel:
        return whole
    vertices, numbering = np.unique(whole.vertices, axis=0, return_inverse=True)  # No seams.
    return Mesh(vertices, numbering.ravel()[whole.triangles], smooth=True)


def _face(steps: NDArray[np.float64], out: int) -> NDArray[np.float64]:
    """A grid on the side of a cube that faces along Z, or against it."""
    x, y = np.meshgrid(out * steps, -steps)
    return np.stack([x, y, np.full(x.shape, float(out))], -1)


def _arc(start: float, end: float, steps: int) -> NDArray[np.float64]:
    """Points on the unit circle, clockwise from the top."""
    angles = np.radians(np.linspace(start, end, steps + 1))
    return np.stack([np.sin(angles), np.cos(angles)], -1)


def _cells(at: NDArray[np.int64]) -> NDArray[np.int64]:
    """Two triangles for each cell in a grid of vertex numbers."""
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]
    return np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
