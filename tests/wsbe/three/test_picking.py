"""The stencil against a ray cast."""

import numpy as np
import pytest

from tests.support.stage import CORNER, about, in_scene, owners, rays, staged
from wsbe.three import Camera, Mesh, Node, View3D, meshes

WIDTH, HEIGHT = 80, 60
MARGIN = 0.1
"""A pixel is on an edge if a ray this far from its centre hits something else."""
SOLIDS = [meshes.box(), meshes.sphere(sides=6), meshes.cone(sides=5), meshes.torus(0.5, 0.2, 5)]


def random_view(seed):
    """Nested, stretched and mirrored nodes; the loose triangles often pass the near plane."""
    rng = np.random.default_rng(seed)
    camera = Camera(
        rng.uniform(-1, 1, 3),
        distance=rng.uniform(1, 7),
        yaw=rng.uniform(0, 360),
        pitch=rng.uniform(-85, 85),
        fov=rng.uniform(25, 110),
    )
    parents = [view := View3D(camera, smooth=seed % 2)]
    for _ in range(7):
        loose = Mesh(
            rng.normal(0, 1.5, (9, 3)),
            np.arange(9).reshape(3, 3),
            smooth=rng.random() < 0.5,
            two_sided=rng.random() < 0.5,
        )
        node = Node(
            [*SOLIDS, loose, loose][rng.integers(6)],
            position=rng.uniform(-1.3, 1.3, 3),
            rotation=about(rng.normal(size=3), rng.uniform(0, 360)),
            scale=rng.uniform(0.6, 1.8, 3) * rng.choice([1, 1, 1, -1], 3),
        )
        parents.append(parents[rng.integers(len(parents)) // 2].add(node))
    # A small triangle around the eye, so that the near plane's own cut is in sight.
    around_eye = camera.eye + rng.normal(0, 2 * camera.near, (3, 3)) - camera.axes[2] * camera.near
    view.add(Node(Mesh(around_eye, [(0, 1, 2)], two_sided=True)))
    return view


def cast(view, x, y):
    """The index and depth of the nearest hit along each pixel's ray, by Cramer's rule."""
    eye, directions = rays(view, x, y)
    nearest, index = np.full(x.shape, np.inf), np.full(x.shape, view.index)
    for node in list(view.walk())[1:]:
        a, b, c = in_scene(node, node.mesh.vertices)[node.mesh.triangles.T] - eye
        origin, *axes = in_scene(node, np.eye(4)[:, 1:])
        volumes = np.einsum("ij,ij->i", a, np.cross(b, c))
        facing = volumes * np.linalg.det(axes - origin) < 0
        u, v, w = (directions @ (np.cross(*pair).T / volumes) for pair in ((b, c), (c, a), (a, b)))
        depths = 1 / (u + v + w)
        hit = (u >= 0) & (v >= 0) & (w >= 0) & (depths >= view.camera.near)
        depth = np.where(hit & (facing | node.mesh.two_sided), depths, np.inf).min(-1)
        index[depth < nearest] = node.index
        nearest = np.minimum(nearest, depth)
    return index, nearest


@pytest.mark.parametrize(
    "seed", [*range(10), *(pytest.param(n, marks=pytest.mark.full) for n in range(10, 150))]
)
def test_every_pixel_off_an_edge_is_what_a_ray_hits(seed):
    view = random_view(seed)
    sim = staged(view, WIDTH, HEIGHT)
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    expected, _ = cast(view, x, y)
    around = [(dx, dy) for dx in (-MARGIN, 0, MARGIN) for dy in (-MARGIN, 0, MARGIN) if dx or dy]
    clear = np.all([cast(view, x + dx, y + dy)[0] == expected for dx, dy in around], axis=0)
    assert clear.mean() > 0.9

    left, top = CORNER
    picked = np.vectorize(lambda x, y: sim.desktop.element_at(left + x, top + y).index)(x, y)
    assert np.argwhere(clear & (picked != expected)).tolist() == []


def test_the_random_scenes_show_several_nodes_and_the_near_plane():
    views = [random_view(seed) for seed in range(24)]
    shown = [np.unique(owners(staged(view, WIDTH, HEIGHT), view)) for view in views]
    assert np.mean([len(indexes) for indexes in shown]) > 4
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    assert sum(cast(view, x, y)[1].min() < 1.02 * view.camera.near for view in views) >= 5


def test_point_at_is_where_the_ray_hits():
    view = View3D(Camera(distance=3))
    view.add(Node(meshes.box(), scale=(1, 1.2, 0.8)))
    staged(view, WIDTH, HEIGHT)
    y, x = np.mgrid[22:38:3, 32:48:3]
    (eye, directions), (_, depths) = rays(view, x, y), cast(view, x, y)
    points = [view.point_at(*pixel) for pixel in zip(x.flat, y.flat, strict=True)]
    assert np.allclose(points, (eye + directions * depths[..., None]).reshape(-1, 3), atol=0.005)
    assert view.point_at(0, 0) is None
    assert view.point_at(-1, 30) is None


def test_a_floor_that_reaches_far_behind_the_eye_ends_at_the_horizon():
    view = View3D(Camera((0, 1, 0), distance=1, yaw=10, pitch=0))
    corners = 1e7 * np.array([[(-1, 0, -1), (1, 0, -1)], [(-1, 0, 1), (1, 0, 1)]])
    floor = view.add(Node(meshes.surface(corners)))
    indexes = owners(staged(view, WIDTH, HEIGHT), view)
    assert (indexes[: HEIGHT // 2] == view.index).all()
    assert (indexes[HEIGHT // 2 :] == floor.index).all()
