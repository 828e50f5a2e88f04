"""Points, directions and turns. X is to the right, Y up and Z toward the viewer."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fakeos.errors import InputError

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]

MAX_COORDINATE = 1e12


def numbers(values: ArrayLike, shape: tuple[int, ...], what: str = "") -> NDArray[np.float64]:
    """A read-only copy of what a user gave. A side of -1 in `shape` may have any length."""
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError):
        array = np.array(math.nan)
    if not array.size and shape[0] < 0:
        array = np.zeros([max(length, 0) for length in shape])
    fits = array.ndim == len(shape) and all(
        wanted in (-1, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    if not (fits and abs(array).max(initial=0) <= MAX_COORDINATE):
        size = " × ".join("N" if length < 0 else str(length) for length in shape)
        cause = f"must be {size} numbers, each within ±{MAX_COORDINATE:g}"
        raise InputError(f"{what}: {cause}" if what else cause)
    array.flags.writeable = False
    return array


def unit(direction: ArrayLike) -> Vector:
    """The same direction, one long."""
    vector = numbers(direction, (3,), "a direction")
    length = math.hypot(*vector)
    if not length:
        raise InputError("a direction: must not be (0, 0, 0)")
    return vector / length


def unit_columns(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each column of a 3 × N array made one long, unless it is zero."""
    lengths: NDArray[np.float64] = np.sqrt(np.einsum("in,in->n", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-150)


def turn(axis: ArrayLike, degrees: float) -> Matrix:
    """The 3 × 3 rotation that is anticlockwise when the axis points at you. Combine with `@`."""
    x, y, z = unit(axis).tolist()
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angle = math.radians(degrees)
    rotation: Matrix = np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
    return rotation


def angles(rotation: Matrix) -> tuple[float, float, float]:
    """The degrees (x, y, z) for which a rotation is `turn(Y, y) @ turn(X, x) @ turn(Z, z)`."""
    (xx, _, xz), (yx, yy, yz), (zx, _, zz) = rotation.tolist()
    level = math.hypot(yx, yy)
    # With Z straight up or down, the first and last turns share an axis: the last takes it all.
    y, z = (math.atan2(xz, zz), math.atan2(yx, yy)) if level > 1e-9 else (math.atan2(-zx, xx), 0)
    return math.degrees(math.atan2(-yz, level)), math.degrees(y), math.degrees(z)


def affine(linear: Matrix, offset: ArrayLike = (0, 0, 0)) -> Matrix:
    """The 4 × 4 matrix that applies a 3 × 3 one, then moves."""
    matrix = np.zeros((4, 4))
    matrix[:3, :3], matrix[:3, 3], matrix[3, 3] = linear, offset, 1
    return matrix


def transformed(matrix: Matrix, point: Vector) -> Vector:
    """Where a 4 × 4 matrix, such as a node's `world`, takes a point."""
    return matrix[:3, :3] @ point + matrix[:3, 3]


X, Y, Z = numbers(np.eye(3), (3, 3), "the axes")
IDENTITY = numbers(np.eye(4), (4, 4), "the identity")
