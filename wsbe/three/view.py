"""The element that shows a 3D scene."""

from dataclasses import replace

import numpy as np

from fakeos.geometry import Rect
from fakeos.mouse import Button
from wsbe.base.arguments import Area, as_rect
from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.triangles import Target
from wsbe.three.camera import Camera, Lens
from wsbe.three.drawing import Redraw, depth_of
from wsbe.three.light import Light
from wsbe.three.node import Node
from wsbe.three.smoothing import smooth_edges
from wsbe.three.vectors import IDENTITY, Vector
from wsbe.ui.attribute import Redrawn, instance_of, rgb
from wsbe.ui.color import OPAQUE
from wsbe.ui.element import Element
from wsbe.ui.events import MouseDown, MouseMove, Wheel
from wsbe.ui.painter import Painter
from wsbe.ui.theme import DEFAULT

DEGREES_A_PIXEL = 0.4
ZOOM_A_NOTCH = 1.12


class View3D(Element):
    """Draws the nodes that are added to it, and over them any 2D elements.

    The right button orbits, the middle one pans and the wheel zooms, unless a node takes those
    events. `smooth` softens the nodes' outlines, and changes nothing about input.
    """

    camera: Redrawn[Camera] = Redrawn(instance_of(Camera, "a Camera"))
    light: Redrawn[Light] = Redrawn(instance_of(Light, "a Light"))
    background = Redrawn(rgb)
    smooth = Redrawn(bool)

    draws_nodes = True
    """By this a node finds the view that it is in."""
    pitch_range = (-89.0, 89.0)
    """How low and how high the user can orbit, in degrees."""
    zoom_range = (1e-3, 1e6)
    """The distances between which the user can zoom."""

    def __init__(
        self,
        camera: Camera | None = None,
        *,
        light: Light | None = None,
        background: int = DEFAULT.PANEL,
        smooth: bool = False,
        rect: Area | None = None,
        name: str = "",
    ) -> None:
        super().__init__(rect, name)
        self.camera, self.light = camera or Camera(), light or Light()
        self.background, self.smooth = background, smooth
        self._lens: tuple[object, Lens] | None = None
        self._surfaces: dict[Format, Surface] = {}
        self._corner = 0, 0
        """Where its own corner is in the depth buffer."""
        self._pointer: tuple[int, int] | None = None

    @property
    def lens(self) -> Lens:
        """Converts between the scene and its pixels, for the present camera and size."""
        key = self.camera, *self.rect[2:]
        if not self._lens or self._lens[0] != key:
            self._lens = key, Lens(*key)
        return self._lens[1]

    def point_at(self, x: int, y: int) -> Vector | None:
        """The point of the scene that is seen at a pixel, or None for the background."""
        if self.window:
            self.window.flush()
        if not (depth := self._surfaces.get(Format.DEPTH)):
            return None
        pixel = (
            as_rect((x, y, 1, 1))
            .intersect(self.bounds)
            .moved(*self._corner)
            .intersect(depth.bounds)
        )
        nearness = 0 if pixel.empty else int(depth.array[pixel.y, pixel.x])
        return self.lens.ray(x, y).at(depth_of(nearness, self.camera.near)) if nearness else None

    def paint(self, painter: Painter) -> None:
        """Draw the scene: each node's colour, and its index in the window's stencil."""
        if not self.smooth and painter.stencil:
            self._draw(painter.picture, painter.stencil, painter.clip, painter.x, painter.y)
            return
        # Smoothing reads around a pixel, so it needs the whole view, whatever the clip.
        whole = self.bounds.moved(painter.x, painter.y).intersect(painter.picture.bounds)
        picture, stencil = (self._surface(kind, whole) for kind in (Format.ARGB, Format.INDEX))
        self._draw(picture, stencil, picture.bounds, painter.x - whole.x, painter.y - whole.y)
        if self.smooth:
            smooth_edges(picture.array, stencil.array)
        painter.picture.copy(painter.clip, picture, whole.x, whole.y)
        if painter.stencil:
            shown = painter.clip.moved(-whole.x, -whole.y)
            painter.stencil.array[painter.clip.slices] = stencil.array[shown.slices]

    def detached(self) -> None:
        """Free its buffers, which the next paint makes again."""
        self._surfaces.clear()

    def on_mouse_down(self, event: MouseDown) -> None:
        """Note where an orbit or a pan starts."""
        self._pointer = event.x, event.y

    def on_mouse_move(self, event: MouseMove) -> None:
        """Orbit or pan."""
        last, self._pointer = self._pointer, (event.x, event.y)
        if not (last and event.buttons & (Button.RIGHT | Button.MIDDLE)):
            self._pointer = None
            return
        dx, dy, camera = event.x - last[0], event.y - last[1], self.camera
        if event.buttons & Button.RIGHT:
            pitch = _within(camera.pitch + dy * DEGREES_A_PIXEL, self.pitch_range)
            self.camera = replace(camera, yaw=camera.yaw - dx * DEGREES_A_PIXEL, pitch=pitch)
        else:
            size = self.lens.pixel_size(np.array(camera.target))
            self.camera = camera.panned(-dx * size, dy * size)

    def on_wheel(self, event: Wheel) -> None:
        """Zoom."""
        distance = self.camera.distance * ZOOM_A_NOTCH**event.notches
        self.camera = replace(self.camera, distance=_within(distance, self.zoom_range))

    def _draw(self, picture: Surface, stencil: Surface, clip: Rect, x: int, y: int) -> None:
        depth, self._corner = self._surface(Format.DEPTH, picture.bounds), (x, y)
        picture.fill(clip, OPAQUE | self.background)
        stencil.fill(clip, self.index)
        depth.fill(clip, 0)
        redraw = Redraw(Target(picture, depth, stencil, clip), x, y, self.lens, self.light)
        for child in self._children:
            if isinstance(child, Node):
                child.draw(redraw, IDENTITY)

    def _surface(self, kind: Format, size: Rect) -> Surface:
        """Its own surface of a kind, made anew when the size changes."""
        surface = self._surfaces.get(kind)
        if not surface or surface.bounds[2:] != size[2:]:
            dtype = np.uint16 if kind is Format.INDEX else np.uint32
            surface = Surface.wrap(np.zeros((size.height, size.width), dtype), kind)
            self._surfaces[kind] = surface
        return surface


def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
