"""A 3D view of 10,000 triangles, beside SDL2's software renderer drawing their colours alone.

Our side is the whole redraw from Python: a new camera, numpy's projection, clearing, and colour,
depth and index for every pixel. SDL gets its vertices ready-made, and sorted from back to front.
"""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import sdl2

import wsbe
from bench.harness import Comparison, busy
from wsbe.three import Camera, Mesh, Node, View3D, meshes

WIDTH, HEIGHT = 640, 480
TRIANGLES = 10_000
REDRAWS = 4
SDL_VERTEX = np.dtype([("position", "f4", 2), ("color", "u1", 4), ("texture", "f4", 2)])
COLORS = (0xFF9478, 0xFFCF66, 0x7ADFC3, 0xB9A3FF)


def comparisons() -> Iterator[Comparison]:
    for case, scene in (("one mesh", hills), ("8 meshes", tiles), ("8 spheres", spheres)):
        for smooth in (False, True):
            view = View3D(Camera(distance=8, yaw=0, pitch=0))
            for node in scene(smooth):
                view.add(node)
            sim = wsbe.Simulator(mode=f"{WIDTH}x{HEIGHT}x32")
            sim.desktop.create_window(0, 0, WIDTH, HEIGHT, decorated=False).add(view)
            theirs, their_pixels = sdl_redraw(view)
            theirs()
            check_alike(sim.screenshot(), their_pixels)
            yield Comparison(
                "10,000 triangles",
                f"{case}, {'smooth' if smooth else 'flat'}",
                "SDL_RenderGeometry",
                busy(our_redraw(view), REDRAWS),
                busy(lambda draw=theirs: [draw() for _ in range(REDRAWS)], REDRAWS),
                rounds=25,
            )


def sheet(x: np.ndarray, y: np.ndarray, smooth: bool) -> Mesh:
    """Hills so gentle that every triangle is seen, as SDL has no depth buffer."""
    x, y = np.meshgrid(x, y)
    return meshes.surface(np.stack([x, y, 0.15 * np.sin(3 * x) * np.cos(3 * y)], -1), smooth)


def hills(smooth: bool) -> list[Node]:
    """They fill the view."""
    return [Node(sheet(np.linspace(-3.8, 3.8, 101), np.linspace(2.85, -2.85, 51), smooth))]


def tiles(smooth: bool) -> list[Node]:
    mesh = sheet(np.linspace(-0.9, 0.9, 26), np.linspace(1.35, -1.35, 26), smooth)
    return side_by_side(mesh)


def spheres(smooth: bool) -> list[Node]:
    """Closed, so over half of the triangles face away."""
    angles = np.linspace(0, np.pi, 27)
    ball = meshes.lathe(0.85 * np.stack([np.sin(angles), np.cos(angles)], 1), sides=25)
    return side_by_side(Mesh(ball.vertices, ball.triangles, smooth=smooth))


def side_by_side(mesh: Mesh) -> list[Node]:
    return [
        Node(mesh, color, position=(1.85 * (column - 1.5), y, 0))
        for y in (1.4, -1.4)
        for column, color in enumerate(COLORS)
    ]


def our_redraw(view: View3D) -> Callable[[], None]:
    def redraw() -> None:
        for _ in range(REDRAWS):
            view.camera = replace(view.camera, yaw=0.01 - view.camera.yaw)
            view.window.flush()

    return redraw


def sdl_vertices(node: Node) -> np.ndarray:
    """Three for each triangle, projected and lit; those that face away come first."""
    mesh, view = node.mesh, node.view
    x, y, depth, _ = view.lens.matrix @ node.world @ mesh.points
    corners = (np.stack([x, y], 1) / depth[:, None] + 0.5)[mesh.triangles]
    colors = view.light.shade(np.uint32(node.color), mesh.normals, 0)
    colors = colors[mesh.triangles] if mesh.smooth else colors[:, None]
    vertices = np.zeros((len(corners), 3), SDL_VERTEX)
    vertices["position"] = corners
    vertices["color"] = np.stack([colors >> 16, colors >> 8, colors, colors | 255], -1) & 255
    return vertices[
        np.argsort(np.linalg.det(corners[:, 1:] - corners[:, :1]) < 0, stable=True)
    ].ravel()


def sdl_redraw(view: View3D) -> tuple[Callable[[], None], np.ndarray]:
    assert sum(len(node.mesh.triangles) for node in view.children) == TRIANGLES
    vertices = np.concatenate([sdl_vertices(node) for node in view.children])
    first = vertices.ctypes.data_as(ctypes.POINTER(sdl2.SDL_Vertex))
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    surface = sdl2.SDL_CreateRGBSurfaceWithFormatFrom(
        pixels.ctypes.data, WIDTH, HEIGHT, 32, 4 * WIDTH, sdl2.SDL_PIXELFORMAT_ARGB8888
    )
    renderer = sdl2.SDL_CreateSoftwareRenderer(surface)
    sdl2.SDL_SetRenderDrawColor(renderer, *view.background.to_bytes(3), 255)

    def redraw() -> None:
        sdl2.SDL_RenderClear(renderer)
        sdl2.SDL_RenderGeometry(renderer, None, first, len(vertices), None, 0)
        sdl2.SDL_RenderFlush(renderer)

    redraw.pixels = pixels  # SDL draws on them for as long as this lives.
    return redraw, pixels[..., 2::-1]


def check_alike(ours: np.ndarray, theirs: np.ndarray) -> None:
    """SDL snaps vertices to whole pixels, so the pictures agree but for their edges."""
    different = abs(ours.astype(int) - theirs).max(-1) > 16
    assert different.mean() < 0.02, f"{different.mean():.1%} of the pixels differ"
