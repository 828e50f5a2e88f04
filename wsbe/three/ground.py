"""A floor for a scene to stand on, and the shadows that fall on it."""

import numpy as np

from fakeos.errors import InputError
from wsbe.three.drawing import Layer
from wsbe.three.mesh import Mesh
from wsbe.three.node import Node
from wsbe.three.vectors import Matrix, Y, affine
from wsbe.ui.theme import DEFAULT

MAX_RADIUS = 200
TILE_CONTRAST = 0.88
LOWEST_SUN = 0.1


class Floor(Node):
    """Tiles one unit wide at y = 0, that fade into the background at `radius`. It hides nothing."""

    def __init__(
        self, radius: int = 10, color: int = 0x46536E, background: int = DEFAULT.PANEL
    ) -> None:
        if not 1 <= radius <= MAX_RADIUS:
            raise InputError(f"a floor's radius {radius!r}: must be from 1 to {MAX_RADIUS}")
        rows, columns = np.mgrid[-radius:radius, -radius:radius].reshape(2, -1, 1)
        x, z = columns + np.array([0, 0, 1, 1]), rows + np.array([0, 1, 1, 0])
        strength = np.clip(1 - np.hypot(x, z) / radius, 0, 1)
        strength = (
            strength**2 * (3 - 2 * strength) * np.where((rows + columns) % 2, TILE_CONTRAST, 1)
        )
        colors = np.zeros(x.shape, np.int64)
        for shift in (0, 8, 16):
            near, far = color >> shift & 0xFF, background >> shift & 0xFF
            colors |= np.rint(far + (near - far) * strength).astype(np.int64) << shift
        tiles = 4 * np.flatnonzero(strength.any(1))
        triangles = (tiles[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
        vertices = np.stack([x, 0 * x, z], -1).reshape(-1, 3)
        mesh = Mesh(vertices, triangles, smooth=True, colors=colors.ravel())
        super().__init__(mesh, glow=1, layer=Layer.GROUND, name="floor")


class Shadow(Node):
    """Its caster's mesh, pressed along the sun's rays onto y = 0. Add it to the floor."""

    def __init__(self, caster: Node, color: int = 0x222A3C) -> None:
        super().__init__(None, color, glow=1, layer=Layer.SHADOW, name=f"shadow of {caster.name}")
        self.caster = caster

    def shown(self) -> bool:
        """It is shown while the caster is in the view, and the sun is up."""
        view, caster = self.view, self.caster
        casts = view in caster.lineage() and caster.shown()
        return self.visible and casts and view.light.toward[1] > LOWEST_SUN

    def shape(self) -> Mesh | None:
        """Return the mesh of the node that casts it."""
        return self.caster.shape()

    def placed(self, parent_world: Matrix) -> Matrix:
        """Return a matrix that flattens the caster onto the ground."""
        sun = self.view.light.toward
        return affine(np.eye(3) - np.outer(sun / max(sun[1], LOWEST_SUN), Y)) @ self.caster.world
