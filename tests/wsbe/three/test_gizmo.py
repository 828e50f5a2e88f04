"""Each handle is dragged to where a known change would take the grabbed point."""

import numpy as np
import pytest

from tests.support.stage import about, in_scene, middle_of, on_screen, owners, seen, staged
from wsbe.three import Camera, Gizmo, Node, View3D, meshes

CAMERAS = [
    Camera(yaw=35, pitch=25),
    Camera((0.5, 0, 0), distance=9, yaw=140, pitch=-30, fov=25),
    Camera(distance=4, yaw=-110, pitch=50, fov=70),
    Camera(distance=300, yaw=230, pitch=20),
]
AXES = np.eye(3)
each_axis = pytest.mark.parametrize("axis", range(3), ids=list("xyz"))
each_camera = pytest.mark.parametrize("camera", CAMERAS, ids=lambda camera: f"yaw{camera.yaw}")
plain_and_nested = pytest.mark.parametrize("nested", [False, True], ids=["plain", "nested"])


class Bench:
    def __init__(self, camera, nested=False):
        parent = self.view = View3D(camera)
        self.target = Node(meshes.box(), position=(0.2, -0.1, 0.1))
        if nested:
            parent = self.view.add(Node(rotation=about((1, 2, 3), 12), scale=(1.5, 1.5, -1.5)))
            self.target.rotation, self.target.scale = about((3, -1, 1), 10), (0.5, 1, 2)
        parent.add(self.target)
        self.changes = []
        self.gizmo = self.view.add(Gizmo(self.target, lambda: self.changes.append(1)))
        self.sim = staged(self.view, 600, 450)
        self.before = self.transform()

    def transform(self):
        return self.target.position, self.target.rotation, self.target.scale

    def press(self, name):
        """Returns the grabbed point, in the space of the target's parent."""
        self.handle = self.gizmo.find(name)
        x, y = middle_of(self.sim, self.view, self.handle)
        point = self.view.point_at(x - self.view.origin[0], y - self.view.origin[1])
        self.sim.mouse.move_to(x, y)
        self.sim.mouse.press()
        origin, *axes = in_scene(self.target.parent, np.eye(4)[:, 1:])
        return np.linalg.solve((axes - origin).T, point - origin)

    def pixel(self, point):
        return on_screen(self.view, in_scene(self.target.parent, point))

    def pull_to(self, point):
        x, y = map(round, self.pixel(point))
        self.sim.mouse.move_to(x, y, steps=3)
        assert self.sim.desktop.element_at(x, y) is self.handle

    def assert_under_pointer(self, point):
        assert np.linalg.norm(self.pixel(point) - self.sim.pointer) < 1

    def assert_only_changed(self, which):
        for part, (old, new) in enumerate(zip(self.before, self.transform(), strict=True)):
            assert np.array_equal(old, new) == (part != which)


@each_axis
@each_camera
@plain_and_nested
def test_an_arrow_moves_along_its_axis(camera, axis, nested):
    bench = Bench(camera, nested)
    position, rotation, _ = bench.before
    grabbed, direction = bench.press(f"move {'xyz'[axis]}"), rotation[:, axis]
    for length in camera.distance * np.array([0.03, -0.06]):
        bench.pull_to(grabbed + length * direction)
        shift = bench.target.position - position
        assert np.allclose(np.cross(shift, direction), 0)
        assert shift @ direction == pytest.approx(length, rel=0.1)
        bench.assert_under_pointer(grabbed + shift)
    bench.assert_only_changed(0)


def check_ring(bench, axis, steps):
    position, rotation, _ = bench.before
    grabbed, direction = bench.press(f"rotate {'xyz'[axis]}"), rotation[:, axis]
    for degrees in steps:
        bench.pull_to(position + about(direction, degrees) @ (grabbed - position))
        turned = bench.target.rotation @ rotation.T
        assert np.allclose(turned @ direction, direction)
        assert np.allclose(turned, about(direction, degrees), atol=np.radians(3))
        bench.assert_under_pointer(position + turned @ (grabbed - position))
    bench.assert_only_changed(1)


@each_axis
@each_camera
@plain_and_nested
def test_a_ring_rotates_about_its_axis(camera, axis, nested):
    check_ring(Bench(camera, nested), axis, (20, -15))


def test_a_ring_goes_all_the_way_round():
    check_ring(Bench(Camera(yaw=10, pitch=10)), 2, range(50, 700, 50))


@pytest.mark.parametrize("pitch", [0, 5, -10])
def test_a_ring_that_is_seen_from_its_edge_still_follows(pitch):
    check_ring(Bench(Camera((0.2, -0.1, 0.1), yaw=40, pitch=pitch)), 1, (15, -20))


@each_axis
@each_camera
@plain_and_nested
def test_a_cube_scales_along_its_axis(camera, axis, nested):
    bench = Bench(camera, nested)
    position, rotation, scale = bench.before
    grabbed = bench.press(f"scale {'xyz'[axis]}")
    origin, *axes = in_scene(bench.target.parent, np.eye(4)[:, 1:])
    reach = np.linalg.solve((axes - origin).T, bench.handle.world[:3, 3] - origin) - position
    assert np.allclose(np.cross(reach, rotation[:, axis]), 0)
    for factor in (1.6, 0.5):
        bench.pull_to(grabbed + (factor - 1) * reach)
        factors = bench.target.scale / scale
        assert factors == pytest.approx(np.where(AXES[axis], factor, 1), abs=0.03)
        bench.assert_under_pointer(grabbed + (factors[axis] - 1) * reach)
    bench.assert_only_changed(2)


@pytest.mark.parametrize("name", [f"{v} {a}" for v in ("move", "rotate", "scale") for a in "xyz"])
def test_a_handle_lights_up_and_a_wild_drag_comes_back(name):
    bench = Bench(Camera(yaw=15, pitch=12, fov=80))
    sim, view, handle = bench.sim, bench.view, bench.gizmo.find(name)
    at_rest, pixels = seen(sim, view), owners(sim, view) == handle.index
    start = middle_of(sim, view, handle)
    sim.mouse.move_to(*start)
    assert (seen(sim, view) > at_rest)[pixels].mean() > 0.3  # The cursor hides some.
    sim.mouse.press()
    for corner in ((0, 0), (639, 0), (639, 479), (0, 479)):
        sim.mouse.move_to(*corner)
        assert (bench.target.scale > 0).all()
    sim.mouse.move_to(*start)
    sim.mouse.release()
    assert bench.changes
    for old, new in zip(bench.before, bench.transform(), strict=True):
        assert np.allclose(old, new, atol=1e-6)
    sim.mouse.move_to(639, 479)
    assert (seen(sim, view) != at_rest).mean() < 1e-4


def test_handles_that_point_at_the_eye_are_left_out():
    bench = Bench(Camera((0.2, -0.1, 0.1), yaw=0, pitch=0))
    shown = np.unique(owners(bench.sim, bench.view))
    hidden = {handle.name for handle in bench.gizmo.children if handle.index not in shown}
    assert hidden == {"move z", "scale z"}


def test_the_right_button_orbits_from_a_handle_too():
    bench = Bench(CAMERAS[0])
    x, y = middle_of(bench.sim, bench.view, bench.gizmo.find("move x"))
    bench.sim.mouse.drag((x, y), (x + 50, y), "right")
    assert bench.view.camera.yaw == pytest.approx(15)
    bench.assert_only_changed(None)


@pytest.mark.parametrize("leaving", ["target", "gizmo"])
def test_removal_in_mid_drag_ends_the_drag(leaving):
    bench = Bench(CAMERAS[0])
    bench.press("move x")
    getattr(bench, leaving).remove()
    bench.sim.mouse.move_by(30, 0)
    bench.sim.mouse.release()
    bench.assert_only_changed(None)
    assert bench.gizmo.active is None
    assert len(np.unique(owners(bench.sim, bench.view))) == (1 if leaving == "target" else 2)
