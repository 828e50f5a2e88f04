"""A compound control that moves, rotates and scales a node along the node's own axes."""

import math
from collections.abc import Callable

import numpy as np

from wsbe.three import meshes
from wsbe.three.camera import Ray
from wsbe.three.controls import Handle
from wsbe.three.drawing import Layer
from wsbe.three.mesh import Mesh, joined
from wsbe.three.node import Node
from wsbe.three.vectors import IDENTITY, Matrix, Vector, Y, Z, affine, transformed, turn
from wsbe.ui.attribute import Redrawn, instance_of

AXIS_COLORS = (0xF2505D, 0x6FD14B, 0x3F8CFF)

# A handle is modelled along Y, in the pixels of a view this high. Other views zoom it a little.
USUAL_HEIGHT, MIN_ZOOM, MAX_ZOOM = 500, 0.75, 1.25
RING_RADIUS = 56
CUBE_DISTANCE = 80
END_ON = 0.97
"""An axis that points at the eye more than this (a cosine) is no use to drag along."""
FACE_ON = 0.85
"""A ring that faces the eye more than this is shown whole."""
EDGE_ON = 0.25
"""A ring that faces the eye less than this has too thin a plane to follow the pointer in."""
MIN_STRETCH = 0.05


class Gizmo(Node):
    """Handles around `target`, of one size on the screen. `on_change` is called as they act."""

    target: Redrawn[Node | None] = Redrawn(instance_of(Node | None, "a Node"))

    def __init__(
        self, target: Node | None = None, on_change: Callable[[], object] | None = None
    ) -> None:
        super().__init__(name="gizmo")
        self.target, self.on_change = target, on_change
        self.active: AxisHandle | None = None
        """The handle that is being dragged."""
        self.toward_eye = Z
        """The way to the eye along its own axes, as of the last `placed`."""
        self._size = 1.0
        for kind in (Arrow, Ring, Cube):
            for axis in range(3):
                self.add(kind(self, axis))

    def shown(self) -> bool:
        """It is shown only while it has a target in the same view."""
        target = self.target
        return self.visible and target is not None and self.view in target.lineage()

    def placed(self, parent_world: Matrix) -> Matrix:
        """It lies at its target, and is turned the same way."""
        if not self.target:
            return IDENTITY
        world = self.target.parent_world @ affine(self.target.rotation, self.target.position)
        if not self.active:  # Resizing in a drag would pull the grabbed point from the pointer.
            view, axes, middle = self.view, world[:3, :3], world[:3, 3]
            zoom = min(max(view.height / USUAL_HEIGHT, MIN_ZOOM), MAX_ZOOM)
            longest = max(math.hypot(*axis) for axis in axes.T.tolist())
            self._size = zoom * view.lens.pixel_size(middle) / (longest or 1)
            way = (view.camera.eye - middle) @ axes
            self.toward_eye = way / (math.hypot(*way) or 1)
        world[:3, :3] *= self._size
        return world


class AxisHandle(Handle):
    """One of a gizmo's nine. A drag works from how things stood at its start, so cannot drift."""

    def __init__(self, gizmo: Gizmo, axis: int, verb: str, mesh: Mesh) -> None:
        onto_axis = np.roll(np.eye(3), axis - 1, 0)
        name = f"{verb} {'xyz'[axis]}"
        color = AXIS_COLORS[axis]
        super().__init__(mesh, color, rotation=onto_axis, glow=0.55, layer=Layer.OVERLAY, name=name)
        self.gizmo, self.axis = gizmo, axis

    def shown(self) -> bool:
        return self.visible and (self.gizmo.active or self) is self

    def grab(self, point: Vector) -> None:
        if target := self.gizmo.target:
            self._world, self._target = self.world, target
            self._position, self._rotation = target.position, target.rotation
            self._scale = target.scale
            self.gizmo.active = self

    def drag(self, point: Vector, x: int, y: int) -> None:
        if self.gizmo.active is self and self.gizmo.shown() and self.gizmo.target is self._target:
            self.apply(self._target, point, x, y)
            if self.gizmo.on_change:
                self.gizmo.on_change()

    def release(self) -> None:
        self.gizmo.active = None

    def apply(self, target: Node, point: Vector, x: int, y: int) -> None:
        raise NotImplementedError

    @property
    def _facing(self) -> float:
        """How nearly its axis points at the eye, or away: a cosine."""
        return abs(float(self.gizmo.toward_eye[self.axis]))


class StraightHandle(AxisHandle):
    """A handle that is dragged along its axis."""

    def shown(self) -> bool:
        return super().shown() and self._facing < END_ON

    def _slid(self, point: Vector, x: int, y: int) -> float:
        return self.view.lens.slide(point, self._world[:3, 1], x, y)


class Arrow(StraightHandle):
    """Moves the target."""

    def __init__(self, gizmo: Gizmo, axis: int) -> None:
        shaft = meshes.cylinder(2, 94, sides=8).moved((0, 57, 0))
        head = meshes.cone(8.5, 24, sides=16).moved((0, 115, 0))
        super().__init__(gizmo, axis, "move", joined([shaft, head]))

    def apply(self, target: Node, point: Vector, x: int, y: int) -> None:
        shift = self._world[:3, 1] * self._slid(point, x, y)
        target.position = self._position + np.linalg.pinv(target.parent_world[:3, :3]) @ shift


class Cube(StraightHandle):
    """Scales the target by as much as it is itself pulled away from the middle."""

    def __init__(self, gizmo: Gizmo, axis: int) -> None:
        super().__init__(gizmo, axis, "scale", meshes.box(12, 12, 12))
        rod = meshes.cylinder(1, 1, sides=6).moved((0, -0.5, 0))
        self._rod = self.add(Node(rod, self.color, glow=1, layer=Layer.OVERLAY, name=self.name))
        self.release()

    def apply(self, target: Node, point: Vector, x: int, y: int) -> None:
        stretch = max(1 + self._slid(point, x, y) / CUBE_DISTANCE, MIN_STRETCH)
        target.scale = self._scale * np.where(np.arange(3) == self.axis, stretch, 1)
        self._reach(stretch * CUBE_DISTANCE)

    def release(self) -> None:
        super().release()
        self._reach(CUBE_DISTANCE)

    def _reach(self, distance: float) -> None:
        self.position = self.rotation @ Y * distance
        self._rod.scale, self._rod.visible = (1, distance, 1), self.gizmo.active is self


class Ring(AxisHandle):
    """Rotates the target. At rest, and seen from the side, only its near half is there."""

    def __init__(self, gizmo: Gizmo, axis: int) -> None:
        angles = np.radians(np.arange(0, 361, 60))
        tube = np.stack([RING_RADIUS + 2.6 * np.sin(angles), 2.6 * np.cos(angles)], 1)
        self._half, self._whole = meshes.lathe(tube, 32, degrees=180), meshes.lathe(tube, 64)
        super().__init__(gizmo, axis, "rotate", self._whole)

    def shape(self) -> Mesh:
        return self._whole if self.gizmo.active or self._facing > FACE_ON else self._half

    def placed(self, parent_world: Matrix) -> Matrix:
        x, _, z = self.gizmo.toward_eye @ self.rotation
        return super().placed(parent_world) @ affine(turn(Y, math.degrees(math.atan2(x, z))))

    def apply(self, target: Node, point: Vector, x: int, y: int) -> None:
        to_own = np.linalg.pinv(self._world).astype(float)
        start, ray = transformed(to_own, point), self.view.lens.ray(x, y).transformed(to_own)
        if self._facing >= EDGE_ON:
            end = ray.hit_plane(start, Y)
        else:
            end = _on_ball(ray, float(np.linalg.norm(start)))
        if end is not None:
            angle = math.atan2(end[0], end[2]) - math.atan2(start[0], start[2])
            target.rotation = self._rotation @ turn(self.rotation @ Y, math.degrees(angle))


def _on_ball(ray: Ray, radius: float) -> Vector:
    """Where a ray meets a ball around the origin or, if it misses, comes nearest to it."""
    speed = math.hypot(*ray.direction)
    nearest = -float(ray.origin @ ray.direction) / speed**2
    inside = radius**2 - math.hypot(*ray.at(nearest)) ** 2
    return ray.at(nearest - math.sqrt(max(inside, 0)) / speed)
