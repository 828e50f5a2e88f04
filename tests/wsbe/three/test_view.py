import numpy as np
import pytest

import wsbe
from tests.support.stage import about, on_screen, owners, seen, staged
from wsbe.three import (
    Camera,
    Floor,
    Layer,
    Light,
    Mesh,
    Node,
    Shadow,
    View3D,
    X,
    Y,
    Z,
    angles,
    meshes,
    turn,
)

FRONT = Camera(distance=4, yaw=0, pitch=0)


def showing(*nodes, camera=FRONT, **options):
    view = View3D(camera, **options)
    for node in nodes:
        view.add(node)
    return staged(view), view


@pytest.mark.parametrize("scale", [(1, 1, 1), (3, 1, 0.5), (-2, 1, 1)])
def test_a_face_is_lit_by_its_true_angle_to_the_sun(scale):
    corners = np.array([(-1, -1, 0.6), (1, -1, -0.2), (0, 1, 0)])
    node = Node(Mesh(corners, [(0, 1, 2)]), 0xFF8000, scale=scale)
    sim, view = showing(node, light=Light((1, 2, 2), ambient=0))
    a, b, c = corners * scale
    normal = np.cross(b - a, c - a) * np.sign(scale[0])
    cosine = normal @ (1, 2, 2) / 3 / np.linalg.norm(normal)
    x, y = view.screen_rect.center
    assert sim.screenshot()[y, x] == pytest.approx((255 * cosine, 128 * cosine, 0), abs=2)


@pytest.mark.parametrize(
    ("attribute", "value"),
    [
        ("color", 0xFF0000), ("position", (0.5, 0, 0)), ("rotation", turn(Y, 30)), ("scale", 2),
        ("mesh", meshes.cone()), ("visible", False), ("glow", 1), ("gloss", 1),
    ],
)  # fmt: skip
def test_setting_an_attribute_shows_what_a_fresh_scene_would(attribute, value):
    old, fresh = Node(meshes.sphere(sides=7)), Node(meshes.sphere(sides=7))
    setattr(fresh, attribute, value)
    stage = showing(old)
    before = seen(*stage)
    setattr(old, attribute, value)
    assert (seen(*stage) != before).any()
    assert (seen(*stage) == seen(*showing(fresh))).all()


@pytest.mark.parametrize("smooth", [False, True])
def test_a_partial_repaint_equals_a_full_one(smooth):
    sim, view = showing(
        Floor(), Node(meshes.torus(), gloss=1), camera=Camera(distance=3), smooth=smooth
    )
    before, indexes = seen(sim, view), owners(sim, view).copy()
    label = view.add(wsbe.Button("2D", rect=(61, 43, 31, 29)))
    assert sim.desktop.element_at(*label.screen_rect.center) is label
    label.remove()
    assert (seen(sim, view) == before).all()
    assert (owners(sim, view) == indexes).all()


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("rect", [(-30, -20, 160, 120), (70, 50, 160, 120), (5, 5, 2, 3)])
def test_a_view_may_be_tiny_or_stick_out_of_its_window(rect, smooth):
    view = View3D(FRONT, rect=rect, smooth=smooth)
    box = view.add(Node(meshes.box(2, 2, 2)))
    sim = staged(view)
    assert sim.desktop.element_at(*view.screen_rect.center) is box
    assert view.point_at(*view.bounds.center)[2] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("degrees", [7, 30, 80, 100, 170])
def test_smoothing_comes_near_the_true_coverage_and_leaves_input_alone(degrees):
    def half_plane(smooth):
        mesh = Mesh([(-9, 0, 0), (9, 0, 0), (0, 9, 0)], [(0, 1, 2)])
        node = Node(mesh, 0xFF, glow=1, rotation=turn(Z, degrees))
        return showing(node, background=0, smooth=smooth)

    y, x = (np.mgrid[: 120 * 8, : 160 * 8] + 0.5) / 8
    above = (60 - y) * np.cos(np.radians(degrees)) > (x - 80) * np.sin(np.radians(degrees))
    coverage = 255 * above.reshape(120, 8, 160, 8).mean((1, 3))
    rough, smooth = half_plane(False), half_plane(True)
    errors = [((seen(*stage) - coverage) ** 2)[9:-9, 9:-9].sum() for stage in (rough, smooth)]
    assert errors[1] < errors[0] / 2
    assert (owners(*rough) == owners(*smooth)).all()


def test_colours_survive_the_near_plane():
    corners, colors = [(-9, -1, -5), (0, -1, 50), (9, -1, -5)], [0xFF0000, 0xFF0000, 0xFF0000]
    for mesh in (
        Mesh(corners, [(0, 1, 2)], smooth=True, colors=colors),
        Mesh(corners, [(0, 2, 1), (0, 1, 2)], colors=[0x00FF00, 0xFF0000]),
    ):
        assert set(np.unique(seen(*showing(Node(mesh, glow=1), background=0)))) == {0, 0xFF0000}


def test_a_higher_layer_hides_what_is_nearer():
    far = Node(meshes.box(), position=(0, 0, -20), layer=Layer.OVERLAY)
    sim, view = showing(far, Node(meshes.box()))
    assert sim.desktop.element_at(*view.screen_rect.center) is far


def test_a_shadow_lies_along_the_sun_and_goes_with_its_caster():
    ball = Node(meshes.sphere(0.3), position=(0, 1, 0))
    sim, view = showing(ball, shadow := Shadow(ball), camera=Camera(), light=Light((-1, 1, 0)))
    spot = [round(at) for at in on_screen(view, np.array([1, 0, 0]))]
    assert sim.desktop.element_at(*spot) is shadow
    ball.remove()
    assert sim.desktop.element_at(*spot) is view


def test_the_mouse_orbits_pans_and_zooms_and_the_window_stays():
    sim, view = showing(Node(meshes.box()))
    (x, y), origin = view.screen_rect.center, view.origin
    sim.mouse.drag((x, y), (x + 20, y + 20))
    assert view.camera == FRONT
    sim.mouse.drag((x, y), (x + 50, y + 300), "right")
    assert (view.camera.yaw, view.camera.pitch) == pytest.approx((-20, 89))
    sim.mouse.drag((x, y), (x + 30, y - 10), "middle")
    assert on_screen(view, np.zeros(3)) == pytest.approx((x + 29.5, y - 10.5))
    sim.mouse.scroll(-2)
    assert view.camera.distance == pytest.approx(4 / 1.12**2)
    assert view.origin == origin


def test_the_lens_projects_as_the_reference_does_and_back():
    _, view = showing(camera=Camera((1, 2, 3), 5, yaw=70, pitch=-20, fov=55))
    point = np.array([0.5, 2.2, 3.9])
    pixel = view.lens.project(point)
    assert np.add(pixel, view.origin) == pytest.approx(on_screen(view, point))
    assert view.lens.ray(*pixel).hit_plane(point, X) == pytest.approx(point)
    assert view.lens.ray(*pixel).hit_plane((99, 0, 0), X) is None
    assert view.lens.project((99, 0, 0)) is None


@pytest.mark.parametrize("degrees", [(10, 20, 30), (-80, 170, -100), (90, 15, 0), (-90, -40, 0)])
def test_angles_undo_turns(degrees):
    x, y, z = degrees
    assert np.allclose(turn((x, y, z), 50), about((x, y, z), 50))
    assert angles(about(Y, y) @ about(X, x) @ about(Z, z)) == pytest.approx(degrees)


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (meshes.box(1, 2, 3), 6),
        (meshes.box(1, 2, 3, bevel=0.05), 5.96),
        (meshes.sphere(2), 32 / 3 * np.pi),
        (meshes.cylinder(1, 3), 3 * np.pi),
        (meshes.cylinder(1, 3, bevel=0.1), 2.99 * np.pi),
        (meshes.cone(1, 3), np.pi),
        (meshes.torus(2, 0.5), np.pi**2),
    ],
)
def test_ready_made_meshes_are_closed_and_face_out(mesh, volume):
    moved = mesh.moved((5, -7, 3))  # A hole would make the sum depend on the origin.
    assert np.linalg.det(moved.vertices[moved.triangles]).sum() / 6 == pytest.approx(volume, 0.02)


def test_an_empty_mesh_and_a_scale_of_zero_draw_nothing():
    sim, view = showing(Node(Mesh([], [])), Node(meshes.box(), scale=0))
    assert (owners(sim, view) == view.index).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Node(position=(1, 2)), "position: must be 3 numbers"),
        (lambda: Node(scale=float("nan")), "scale"),
        (lambda: Node(rotation=90), "rotation: must be 3 × 3"),
        (lambda: Node("box"), "must be a Mesh"),
        (lambda: Node(color="red"), "colour"),
        (lambda: Node(glow=2), "glow: must be from 0 to 1"),
        (lambda: Node().view, "in no View3D"),
        (lambda: Mesh([(0, 0, 0)], [(0, 0, 1)]), "triangle 0"),
        (lambda: Mesh(np.eye(3), [(0, 1, 2)], colors=[1, 2, 3]), "each triangle"),
        (lambda: Camera(distance=0), "distance above 0"),
        (lambda: Camera(yaw=float("inf")), "finite"),
        (lambda: Light((0, 0, 0)), "direction"),
        (lambda: meshes.sphere(sides=2), "at least 3 sides"),
        (lambda: Floor(10**6), "radius"),
    ],
)
def test_bad_input_is_refused_at_once(make, message):
    with pytest.raises(wsbe.InputError, match=message):
        make()


def test_a_change_in_place_is_refused_as_it_would_not_show():
    with pytest.raises(ValueError, match="read-only"):
        Node().position[0] = 1
