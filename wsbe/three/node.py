"""The scene graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from fakeos.errors import InputError
from wsbe.three.drawing import Drawing, Finish, Layer, Redraw
from wsbe.three.mesh import Mesh
from wsbe.three.vectors import IDENTITY, Matrix, Vector, affine, numbers
from wsbe.ui.attribute import Redrawn, fraction, instance_of, rgb
from wsbe.ui.listener import Listener

if TYPE_CHECKING:
    from wsbe.three.view import View3D


def _scale(scale: ArrayLike) -> Vector:
    return numbers(np.full(3, scale) if np.isscalar(scale) else scale, (3,))


class Node(Listener):
    """A mesh, or a group if it has none, placed in the space of its parent node.

    It takes input as any listener does, on exactly the pixels where its mesh is seen, with
    coordinates in its view's space. Set an attribute, and it is drawn again.
    """

    mesh: Redrawn[Mesh | None] = Redrawn(instance_of(Mesh | None, "a Mesh"))
    position = Redrawn(lambda position: numbers(position, (3,)))
    rotation = Redrawn(lambda rotation: numbers(rotation, (3, 3)))
    """A 3 × 3 matrix, as `turn` makes."""
    scale = Redrawn(_scale)
    """Along its own three axes. One number sets them all."""
    color = Redrawn(rgb)
    glow = Redrawn(fraction)
    """The part of its colour that needs no light."""
    gloss = Redrawn(fraction)
    """How brightly it reflects the sun, from 0 to 1."""
    layer = Redrawn(Layer)
    visible = Redrawn(bool)
    """False hides its children, too."""

    def __init__(
        self,
        mesh: Mesh | None = None,
        color: int = 0xC3CAD6,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = IDENTITY[:3, :3],
        scale: ArrayLike = 1,
        glow: float = 0,
        gloss: float = 0,
        layer: Layer = Layer.SCENE,
        name: str = "",
    ) -> None:
        super().__init__(name)
        self._local: Matrix | None = None
        self._drawing: Drawing | None = None
        self.mesh, self.color, self.glow, self.gloss = mesh, color, glow, gloss
        self.position, self.rotation, self.scale = position, rotation, scale
        self.layer, self.visible = layer, True

    @property
    def view(self) -> View3D:
        """The view that it is in."""
        for listener in self.lineage():
            if getattr(listener, "draws_nodes", False):
                return cast("View3D", listener)
        raise InputError(f"{self!r} is in no View3D")

    @property
    def world(self) -> Matrix:
        """The 4 × 4 matrix from its own space to the scene's."""
        return self.placed(self.parent_world)

    @property
    def parent_world(self) -> Matrix:
        """The same for the space that `position`, `rotation` and `scale` are in."""
        return self.parent.world if isinstance(self.parent, Node) else IDENTITY

    def placed(self, parent_world: Matrix) -> Matrix:
        """Its `world`, given its parent's. Override this to follow another node or the camera."""
        if self._local is None:
            self._local = affine(self.rotation * self.scale, self.position)
        return parent_world @ self._local

    def shown(self) -> bool:
        """Whether to draw it and its children now."""
        return self.visible

    def shape(self) -> Mesh | None:
        """The mesh to draw now."""
        return self.mesh

    def highlight(self) -> float:
        """How far toward white to draw it now, from 0 to 1."""
        return 0

    def invalidate(self) -> None:
        """Ask for its view to be drawn again."""
        self._local = None
        super().invalidate()

    def draw(self, redraw: Redraw, parent_world: Matrix) -> None:
        """Draw it and its children. The view calls this."""
        if not self.shown():
            return
        world = self.placed(parent_world)
        if mesh := self.shape():
            if not self._drawing or self._drawing.mesh is not mesh:
                self._drawing = Drawing(mesh)
            finish = Finish(self.color, self.glow, self.gloss, self.highlight())
            self._drawing.draw(redraw, world, finish, self.layer, self.index)
        for child in self._children:
            if isinstance(child, Node):
                child.draw(redraw, world)
