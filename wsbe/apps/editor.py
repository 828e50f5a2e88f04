"""A small 3D editor: select a solid, then move, rotate, scale and paint it."""

from collections.abc import Callable
from functools import partial

from wsbe import Click, Desktop, MouseButton, Painter, Rect, Window, font, theme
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
MUTED, AXIS_INKS = 0x8E9AB3, (0xFF8F98, 0x9BE27F, 0x85B6FF)
HINT = "Click to select  ·  Right-drag to orbit  ·  Middle-drag to pan  ·  Scroll to zoom"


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
        tray = meshes.box(0.62 * len(PAINTS) + 0.1, 0.12, 0.72, bevel=0.06)
        super().__init__(tray, 0x66748F, position=(0, 0.06, 2.7), name="palette")
        cap = meshes.cylinder(0.22, 0.16, bevel=0.05).moved((0, 0.08, 0))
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
        super().__init__(Camera((0, 0.45, 0.3), 8.6, yaw=28, pitch=26), smooth=True, name="scene")
        floor = self.add(Floor())
        solids = [
            Solid(
                meshes.box(1.2, 1.2, 1.2, bevel=0.1),
                PAINTS["pearl"],
                position=(0, 0.6, 0.2),
                name="Cube",
            ),
            Solid(
                meshes.sphere(0.75, sides=48),
                PAINTS["coral"],
                position=(-2.5, 0.75, 0.7),
                name="Sphere",
            ),
            Solid(
                meshes.cone(0.7, 1.6, sides=48),
                PAINTS["gold"],
                position=(2.6, 0.8, -0.3),
                name="Cone",
            ),
            Solid(
                meshes.torus(0.68, 0.27),
                PAINTS["mint"],
                position=(-1.9, 0.95, -2.4),
                rotation=turn(Y, 10) @ turn(X, 90),
                name="Torus",
            ),
        ]
        for solid in solids:
            solid.gloss = 0.45
            floor.add(Shadow(self.add(solid)))
        floor.add(Shadow(self.add(Palette(self.paint_selected))))
        self.gizmo = self.add(Gizmo(solids[0]))

    def select(self, solid: Solid | None) -> None:
        self.gizmo.target = solid

    def paint_selected(self, color: int) -> None:
        if self.gizmo.target:
            self.gizmo.target.color = color

    def on_click(self, event: Click) -> None:
        if event.button is MouseButton.LEFT:
            self.select(None)

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        painter = painter.without_input()
        painter.text(
            Rect(12, self.height - 30, self.width - 24, 24), HINT, MUTED, font(12), "center"
        )
        if solid := self.gizmo.target:
            painter.text(Rect(16, 12, 200, 24), solid.name, theme.PANEL_TEXT, font(16, bold=True))
            rows = {
                "Position": solid.position,
                "Rotation": angles(solid.rotation),
                "Scale": solid.scale,
            }
            for row, (title, values) in enumerate(rows.items()):
                cell = Rect(16, 38 + 18 * row, 56, 18)
                painter.text(cell, title, MUTED, font(12))
                for value, color in zip(values, AXIS_INKS, strict=True):
                    cell = cell.moved(48, 0)
                    text = f"{value:z.0f}°" if title == "Rotation" else f"{value:z.2f}"
                    painter.text(cell, text, color, font(12), "right")


def open_window(desktop: Desktop, x: int, y: int, width: int = 640, height: int = 480) -> Window:
    window = desktop.create_window(x, y, width, height, title="3D Editor")
    window.add(Editor())
    return window
