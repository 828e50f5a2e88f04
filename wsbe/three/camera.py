"""A perspective camera, and the way from pixels back into the scene."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fakeos.errors import InputError
from wsbe.three.vectors import MAX_COORDINATE, Matrix, Vector, affine, numbers, transformed

NEAR = 1 / 50
"""The near plane, as a part of the camera's distance, so that a scene may have any scale."""
MAX_SLIDE = 20
"""How many times further off, or nearer, one drag can take a point."""


@dataclass(frozen=True)
class Camera:
    """Looks at `target` from `distance` away. Angles are in degrees.

    With no `yaw` it looks from +Z, and with 90 from +X; `pitch` raises it. `fov` is the angle from
    the top of the view to the bottom.
    """

    target: tuple[float, float, float] = (0, 0, 0)
    distance: float = 6
    yaw: float = 30
    pitch: float = 25
    fov: float = 40

    def __post_init__(self) -> None:
        x, y, z = numbers(self.target, (3,), "a camera's target").tolist()
        object.__setattr__(self, "target", (x, y, z))  # An array would not compare.
        if not (0 < self.distance <= MAX_COORDINATE and 0 < self.fov < 180):
            raise InputError("a camera needs a distance above 0, and a fov between 0 and 180")
        if not math.isfinite(self.yaw + self.pitch):
            raise InputError("a camera's yaw and pitch must be finite")

    @cached_property
    def axes(self) -> Matrix:
        """Three rows: the view's right, its up, and the way back to the eye."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        sin, cos, rise, run = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
        return np.array(
            [[cos, 0, -sin], [-sin * rise, run, -cos * rise], [sin * run, rise, cos * run]]
        )

    @cached_property
    def eye(self) -> Vector:
        """Where it is."""
        eye: Vector = self.axes[2] * self.distance + self.target
        return eye

    @property
    def near(self) -> float:
        """Whatever is less far ahead than this is cut away."""
        return self.distance * NEAR

    def panned(self, right: float, up: float) -> "Camera":
        """The same camera, moved across its own view."""
        return replace(self, target=self.axes[0] * right + self.axes[1] * up + self.target)


class Ray(NamedTuple):
    """The points `origin + t * direction`, for t above 0."""

    origin: Vector
    direction: Vector

    def at(self, t: float) -> Vector:
        """One of its points."""
        return self.origin + self.direction * t

    def transformed(self, matrix: Matrix) -> "Ray":
        """The same ray in another space."""
        return Ray(transformed(matrix, self.origin), matrix[:3, :3] @ self.direction)

    def hit_plane(self, point: ArrayLike, normal: ArrayLike) -> Vector | None:
        """Where it meets a plane, or None if it never does."""
        gap, rate = np.dot(np.subtract(point, self.origin), normal), np.dot(self.direction, normal)
        return self.at(float(gap / rate)) if gap * rate > 0 else None


class Lens:
    """A camera in a view of some size. Whole (x, y) are the centres of the view's pixels."""

    def __init__(self, camera: Camera, width: int, height: int) -> None:
        self.camera = camera
        self._focal = focal = max(height, 1) / 2 / math.tan(math.radians(camera.fov) / 2)
        self._middle = x, y = (width - 1) / 2, (height - 1) / 2
        linear = np.array([[focal, 0, -x], [0, -focal, -y], [0, 0, -1]]).dot(camera.axes)
        self.matrix = affine(linear, linear.dot(-camera.eye))
        """Takes a point to (x * depth, y * depth, depth, 1)."""

    def project(self, point: ArrayLike) -> tuple[float, float] | None:
        """Where a point is seen, or None if it lies before the near plane."""
        x, y, depth = transformed(self.matrix, numbers(point, (3,), "a point")).tolist()
        return (x / depth, y / depth) if depth >= self.camera.near else None

    def ray(self, x: float, y: float) -> Ray:
        """From the eye through a pixel. Its t is the depth."""
        right, up = (x - self._middle[0]) / self._focal, (self._middle[1] - y) / self._focal
        return Ray(self.camera.eye, np.array([right, up, -1]) @ self.camera.axes)

    def pixel_size(self, point: Vector) -> float:
        """The length that looks one pixel long at a point."""
        return max(float(transformed(self.matrix, point)[2]), self.camera.near) / self._focal

    def slide(self, point: Vector, direction: Vector, x: float, y: float) -> float:
        """The t for which `point + t * direction` is seen nearest to a pixel."""
        start, step = transformed(self.matrix, point), self.matrix[:3, :3] @ direction
        depth, deepening = float(start[2]), float(step[2])
        if depth <= 0:
            return 0
        seen = start[:2] / depth
        heading = (step[:2] - seen * deepening) / depth
        if not (speed := float(heading @ heading)):
            return 0
        flat = float(((x, y) - seen) @ heading) / speed  # This is t without perspective.
        shrink = 1 - flat * deepening / depth
        limited = min(max(shrink, 1 / MAX_SLIDE), MAX_SLIDE)
        return flat / shrink if shrink == limited else (1 / limited - 1) * depth / deepening
