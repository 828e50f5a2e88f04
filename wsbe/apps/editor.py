"""A small 3D editor: select a solid, then move, rotate, scale and paint it."""

from collections.abc import Callable
from functools import partial

from wsbe import Click, Desktop, Listener, MouseButton, Painter, Rect, Window
from wsbe.three import (
    Button3D,
    Camera,
    Control3D,
    Floor,
    Gizmo,
    Node,
    Shadow,
    View3D,
    X,
    Y,
    angles,
    meshes,
    turn,
)

PAINTS = {
    "coral": 0xFF9478,
    "gold": 0xFFCF66,
    "mint": 0x7ADFC3,
    "lilac": 0xB9A3FF,
    "pearl": 0xEEF1F6,
}
# The view is dark in every theme, so these are its own.
BORDER, BRIGHT = 0x222B3D, 0xEEF1F6
MUTED, AXIS_INKS = 0x8E9AB3, (0xFF8F98, 0x9BE27F, 0x85B6FF)
HINT = "Click to select · Right-drag to orbit · Scroll to zoom"


class Solid(Control3D):
    """Something to edit."""

    def highlight(self) -> float:
        return super().highlight() / 3

    def on_click(self, event: Click) -> None:
        if event.button is MouseButton.LEFT and isinstance(self.view, Editor):
            self.view.select(self)


class Palette(Node):
    """A compound control: a tray with a button for each paint."""

    def __init__(self, choose: Callable[[int], None]) -> None:
        tray = meshes.box(0.62 * len(PAINTS) + 0.1, 0.12, 0.72, bevel=0.05)
        super().__init__(tray, 0x66748F, position=(0, 0.06, 2.7), name="palette")
        cap = meshes.cylinder(0.22, 0.16, sides=24, bevel=0.05).moved((0, 0.08, 0))
        for place, (name, color) in enumerate(PAINTS.items()):
            at = (0.62 * (place - len(PAINTS) // 2), 0.05, 0)
            self.add(Button3D(cap, partial(choose, color), color, position=at, name=name))

    def on_click(self, event: Click) -> None:
        """A click that misses the buttons keeps the selection."""


class Editor(View3D):
    """The scene, with a gizmo on the selected solid."""

    pitch_range = (3, 89)
    zoom_range = (2, 40)

    def __init__(self) -> None:
        super().__init__(Camera((0, 0.45, 0.3), 8.6, yaw=34, pitch=26), smooth=True, name="scene")
        floor = self.add(Floor(radius=8))
        for name, mesh, paint, position in (
            ("Cube", meshes.box(1.2, 1.2, 1.2, bevel=0.1), "pearl", (0, 0.6, 0.2)),
            ("Sphere", meshes.sphere(0.75, sides=40), "coral", (-2.5, 0.75, 0.9)),
            ("Cone", meshes.cone(0.7, 1.6, sides=48), "gold", (2.5, 0.8, -0.7)),
            ("Torus", meshes.torus(0.68, 0.27, sides=40), "mint", (-3.1, 0.95, -2.1)),
        ):
            solid = self.add(Solid(mesh, PAINTS[paint], position=position, gloss=0.45, name=name))
            floor.add(Shadow(solid))
        solid.rotation = turn(Y, 15) @ turn(X, 90)  # The torus stands on its rim.
        floor.add(Shadow(self.add(Palette(self.paint_selected))))
        self.gizmo = self.add(Gizmo())
        self.select(self.find("Cube"))

    def select(self, solid: Listener | None) -> None:
        self.gizmo.target = solid

    def paint_selected(self, color: int) -> None:
        if self.gizmo.target:
            self.gizmo.target.color = color

    def on_click(self, event: Click) -> None:
        if event.button is MouseButton.LEFT:
            self.select(None)

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        painter, small = painter.without_input(), self.theme.font(12)
        painter.text(Rect(0, self.height - 28, self.width, 24), HINT, MUTED, small, "center")
        if solid := self.gizmo.target:
            painter.text(Rect(14, 10, 200, 24), solid.name, BRIGHT, self.theme.font(16, bold=True))
        if solid and self.width >= 700 and self.height >= 420:
            for row, (title, *values) in enumerate(readout(solid)):
                cell = Rect(14, 36 + 18 * row, max(56, small.width("Position")), 18)
                painter.text(cell, title, MUTED, small)
                for column, (value, ink) in enumerate(zip(values, AXIS_INKS, strict=True), 1):
                    painter.text(cell.moved(48 * column, 0), value, ink, small, "right")


def readout(node: Node) -> list[list[str]]:
    return [
        ["Position", *(f"{at:z.2f}" for at in node.position)],
        ["Rotation", *(f"{degrees:z.0f}°" for degrees in angles(node.rotation))],
        ["Scale", *(f"{factor:.2f}" for factor in node.scale)],
    ]


def open_window(desktop: Desktop, x: int, y: int, width: int = 560, height: int = 420) -> Window:
    """Open the editor."""
    window = desktop.create_window(x, y, width, height, BORDER, title="3D Editor")
    window.add(Editor())
    return window
