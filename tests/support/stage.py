"""A view on a desktop, and a camera model that shares no code with the product's."""

import numpy as np

import wsbe

CORNER = (23, 17)


def staged(view, width=160, height=120):
    """A simulator whose one window holds the view, with its corner at CORNER."""
    sim = wsbe.Simulator(mode="640x480x32")
    sim.desktop.create_window(*CORNER, width, height, decorated=False).add(view)
    sim.mouse.move_to(639, 479)
    return sim


def seen(sim, view):
    """The view's colours, as 0xRRGGBB."""
    return sim.screenshot()[view.screen_rect.slices].astype(int) @ (1 << 16, 1 << 8, 1)


def owners(sim, view):
    """The index that takes input at each of the view's pixels."""
    sim.desktop.settle()
    return view.window.stencil()[view.screen_rect.moved(-view.window.x, -view.window.y).slices]


def middle_of(sim, view, node):
    """The screen pixel that lies deepest inside a node."""
    mask = owners(sim, view) == node.index
    assert mask.any(), f"{node} is not to be seen"
    while (inner := eroded(mask)).any():
        mask = inner
    pixels = np.argwhere(mask)
    y, x = pixels[len(pixels) // 2]
    return int(x) + view.origin[0], int(y) + view.origin[1]


def eroded(mask):
    around = np.pad(mask, 1)
    return mask & around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]


def frame_of(view):
    """The eye; and right, up and ahead, each scaled to the view's pixels."""
    camera = view.camera
    yaw, pitch = np.radians([camera.yaw, camera.pitch])
    ahead = -np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    right = np.cross(ahead, (0, 1, 0)) / np.cos(pitch)
    pixel = 2 * np.tan(np.radians(camera.fov / 2)) / view.height
    axes = np.array([right * pixel, -np.cross(right, ahead) * pixel, ahead])
    return camera.target - ahead * camera.distance, axes


def rays(view, x, y):
    """The eye, and directions of depth 1 through pixels of the view."""
    eye, axes = frame_of(view)
    centred = np.broadcast_arrays(x + 0.5 - view.width / 2, y + 0.5 - view.height / 2, 1)
    return eye, np.stack(centred, -1) @ axes


def on_screen(view, point):
    eye, axes = frame_of(view)
    x, y, depth = np.linalg.solve(axes.T, point - eye)
    middle = np.add(view.origin, (view.width / 2 - 0.5, view.height / 2 - 0.5))
    return middle + np.divide((x, y), depth)


def about(axis, degrees):
    """A rotation matrix, by way of its quaternion."""
    half = np.radians(degrees) / 2
    w, v = np.cos(half), np.sin(half) * np.divide(axis, np.linalg.norm(axis))
    return np.array([e + 2 * np.cross(v, np.cross(v, e) + w * e) for e in np.eye(3)]).T


def in_scene(node, points):
    """Where points of a node's own space are, by its and its parents' attributes."""
    while hasattr(node, "rotation"):
        points = (points * node.scale) @ node.rotation.T + node.position
        node = node.parent
    return points
