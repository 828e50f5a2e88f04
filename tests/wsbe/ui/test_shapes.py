"""Every shape against the true one, sampled 987 times a pixel, within the errors in the docs."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from wsbe import InputError, Painter, Rect, shapes
from wsbe.kernel.surface import Format, Surface

AREA = Rect(0, 0, 20, 14)
SAMPLES = np.arange(987)
"""A Fibonacci lattice: no two samples of a pixel share a row or a column."""
X = np.arange(AREA.width)[None, :, None] + (SAMPLES + 0.5) / 987
Y = np.arange(AREA.height)[:, None, None] + (SAMPLES * 610 % 987 + 0.5) / 987
SEEDS = range(60)


def new_painter(width=AREA.width, height=AREA.height, x=0, y=0):
    picture = Surface(width, height)
    return Painter(picture, Surface(width, height, Format.INDEX), picture.bounds, x, y, 7)


def drawn(call, *arguments, **options):
    """The coverage from 0 to 1, once it is seen that the stencil agrees with it."""
    painter = new_painter()
    getattr(painter, call)(*arguments, color=0xFFFFFF, **options)
    alpha = painter.picture.array >> 24
    np.testing.assert_array_equal(painter.stencil.array, np.where(alpha >= 128, 7, 0))
    return alpha / 255


def random_points(rng, count):
    """Some on the grid, some off the surface, and some pairs far away on opposite sides of it."""
    points = rng.uniform(-6, 24, (count, 2))
    if rng.random() < 0.3:
        points = np.round(points * 2) / 2
    if count > 1 and rng.random() < 0.3:
        far = rng.normal(size=2) * 10.0 ** rng.integers(2, 12)
        points[:2] = points[0] + far, points[0] - far
    return points.tolist()


def in_box(x, y, width, height, radius):
    radius = max(0, min(radius, width / 2, height / 2))
    across, down = abs(X - x - width / 2) - width / 2, abs(Y - y - height / 2) - height / 2
    corner = np.maximum(across + radius, 0) ** 2 + np.maximum(down + radius, 0) ** 2
    return (across < 0) & (down < 0) & (corner <= radius**2)


def random_box(rng):
    if rng.random() < 0.3:  # The rim of a huge circle.
        radius, angle = int(10 ** rng.uniform(1, 8)), rng.uniform(0, 7)
        x, y = 10 + int(radius * np.cos(angle)), 7 + int(radius * np.sin(angle))
        return x - radius, y - radius, 2 * radius, 2 * radius, radius
    x, y, width, height = rng.integers([-9, -9, -1, -1], [15, 9, 30, 30]).tolist()
    return x, y, width, height, int(rng.integers(0, 16))


@pytest.mark.parametrize("seed", SEEDS)
def test_rounded_boxes_and_rings(seed):
    rng = np.random.default_rng(seed)
    x, y, width, height, radius = random_box(rng)
    outer = in_box(x, y, width, height, radius)
    limit = 0.08 if min(2 * radius, width, height) >= 8 else 0.22
    assert abs(drawn("rounded", (x, y, width, height), radius) - outer.mean(2)).max() <= limit

    side = int(rng.integers(0, 6))
    radius = max(radius, side)
    inner = min(radius, width / 2, height / 2) - side
    hole = in_box(x + side, y + side, width - 2 * side, height - 2 * side, inner)
    ring = in_box(x, y, width, height, radius) & ~hole
    error = abs(drawn("ring", (x, y, width, height), radius, side) - ring.mean(2))
    assert error.max() <= (0.1 if inner >= 4 else 0.22)


@pytest.mark.parametrize("radius", [0, 1, 2, 5, 11, 10**12])
def test_circles(radius):
    true = np.hypot(X - 9, Y - 6) < radius
    assert abs(drawn("circle", 9, 6, radius) - true.mean(2)).max() <= (
        0.08 if radius >= 4 else 0.22
    )


def in_segment(a, b, width):
    (ax, ay), (dx, dy) = a, np.subtract(b, a)
    along = np.clip(((X - ax) * dx + (Y - ay) * dy) / (dx * dx + dy * dy or 1), 0, 1)
    return (X - ax - along * dx) ** 2 + (Y - ay - along * dy) ** 2 < (width / 2) ** 2


@pytest.mark.parametrize("seed", SEEDS)
def test_lines(seed):
    rng = np.random.default_rng(seed)
    points, width = random_points(rng, rng.integers(1, 6)), rng.choice([0.4, 1, 1, 1.5, 2, 3, 9])
    parts = [in_segment(a, b, width) for a, b in pairwise([*points, points[-1]])]
    coverage = drawn("line", points, width=width)
    # Where segments share a pixel, it gets the coverage of the one that covers most.
    greatest = np.max([part.mean(2) for part in parts], 0)
    assert abs(coverage - greatest).max() <= (0.1 if width >= 2 else 0.3)
    error = abs(coverage - np.any(parts, 0).mean(2))
    assert error.max() <= 0.5
    assert error.mean() <= 0.03


def winding_numbers(points):
    winding = np.zeros(np.broadcast(X, Y).shape, np.int8)
    for (ax, ay), (bx, by) in pairwise([*points, points[0]]):
        if ay != by:
            crossed = ((ay > Y) != (by > Y)) & (ax + (Y - ay) * (bx - ax) / (by - ay) > X)
            winding += crossed * np.int8(1 if by > ay else -1)
    return winding


@pytest.mark.parametrize("seed", SEEDS)
def test_polygons(seed):
    rng = np.random.default_rng(seed)
    points = random_points(rng, rng.integers(1, 9))
    winding = winding_numbers(points)
    error = abs(drawn("polygon", points) - (winding % 2).mean(2))
    crossing = winding.max(2) - winding.min(2) > 1
    assert error[~crossing].max() <= 0.03
    assert error.mean() <= 0.04


def test_no_points_draw_nothing():
    assert not drawn("line", []).any()
    assert not drawn("polygon", []).any()


@pytest.mark.parametrize(
    "points",
    [[(0, np.nan)], [(np.inf, 0)], [(1, 2, 3)], [1, 2], [("a", 1)], [(1, 2), (3,)], ["12"], None],
)
@pytest.mark.parametrize("call", ["line", "polygon"])
def test_bad_points_are_refused(call, points):
    with pytest.raises(InputError, match="pairs of finite numbers"):
        drawn(call, points)


def test_a_shape_of_many_tiles_has_its_area_and_is_the_same_wherever_it_is_drawn():
    corners = np.array([(3.3, 10.1), (690.7, 2.2), (500.5, 590.9), (300, 200), (40.2, 570.4)])
    x, y = corners.T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    coverage = shapes.polygon(Rect(0, 0, 700, 600), corners)
    assert coverage.sum() / 255 == pytest.approx(area, abs=10)
    line = shapes.stroke(Rect(0, 0, 700, 600), corners, 2.5)
    for call, size, expected in (("polygon", 1, coverage), ("line", 2.5, line)):
        painter = new_painter(737, 619, 37, 19)
        getattr(painter, call)(corners, 0xFFFFFF, size)
        np.testing.assert_array_equal(painter.picture.array[19:, 37:] >> 24, expected)


LARGE = Rect(0, 0, 300, 150)
"""More than a tile each way. Sampling it would take too long, so its references are worked out."""


def drawn_large(call, points, **options):
    painter = new_painter(LARGE.width, LARGE.height)
    getattr(painter, call)(points, 0xFFFFFF, **options)
    return (painter.picture.array >> 24) / 255


def long_path(rng):
    """Long segments, a scribble of short ones, or level and upright ones on a grid."""
    kind, start = rng.integers(3), rng.uniform(0, (LARGE.width, LARGE.height))
    if kind == 0:
        return rng.uniform(-60, (LARGE.width + 60, LARGE.height + 60), (rng.integers(2, 6), 2))
    if kind == 1:
        return start + np.cumsum(rng.normal(0, 3, (25, 2)), 0)
    moves = rng.integers(-120, 120, (6, 1)) * np.array([(1, 0), (0, 1)] * 3)
    return np.round(start) + rng.choice([0, 0.5]) + np.cumsum(moves, 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_long_and_wide_lines_fade_with_the_distance_from_their_middle(seed):
    rng = np.random.default_rng(seed)
    points, width = long_path(rng), rng.choice([1, 2, 3, 4.5, 17, 40, 111])
    y, x = np.indices((LARGE.height, LARGE.width)) + 0.5
    distance = np.inf
    for (ax, ay), (bx, by) in pairwise(points):
        dx, dy = bx - ax, by - ay
        along = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1), 0, 1)
        distance = np.minimum(distance, np.hypot(x - ax - along * dx, y - ay - along * dy))
    expected = np.clip(width / 2 + 0.5 - distance, 0, 1)
    assert abs(drawn_large("line", points, width=width) - expected).max() <= 0.015


@pytest.mark.parametrize("seed", SEEDS)
def test_large_polygons_cover_what_lies_between_their_crossings_of_a_row(seed):
    rng = np.random.default_rng(seed)
    angles = (np.arange(7) + rng.uniform(0, 1, 7)) * np.pi * 2 / 7 * rng.choice([-1, 1])
    arms = rng.uniform(20, 260, (7, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    points = rng.uniform(0, (LARGE.width, LARGE.height)) + arms
    if seed % 3 == 0:
        steps = rng.choice([1, 2])
        (left, top), (right, bottom) = np.round(points[[0, 3]] * steps) / steps
        corners = [(left, top), (right, top), (right, bottom), (left + seed % 2, bottom)]
        points = np.roll(corners, rng.integers(4), 0)

    # On 64 lines through each row, every crossing turns all that is right of it on or off.
    y, right_sides = (np.arange(64 * LARGE.height) + 0.5) / 64, np.arange(LARGE.width) + 1
    inside = np.zeros((len(y), LARGE.width), np.float32)
    for (ax, ay), (bx, by) in pairwise([*points, points[0]]):
        met = (ay > y) != (by > y)
        crossings = ax + (y[met, None] - ay) * (bx - ax) / (by - ay)
        inside[met] += np.sign(by - ay) * np.clip(right_sides - crossings, 0, 1)
    expected = abs(inside).reshape(LARGE.height, 64, -1).mean(1)
    assert abs(drawn_large("polygon", points) - expected).max() <= 0.03


def test_a_large_circle_takes_no_memory():
    painter = new_painter(200, 200)
    tracemalloc.start()
    painter.circle(5100, 100, 5000, 0xFFFFFF)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000
    assert painter.stencil.array[100].tolist() == [0] * 100 + [7] * 100


def test_shapes_as_arrays():
    disc = np.pad(shapes.disc(13), ((0, 1), (0, 7))) / 255
    assert abs(disc - in_box(0, 0, 13, 13, 6.5).mean(2)).max() <= 0.08
    square = [(105, 4), (115, 4), (115, 10), (105, 10)]
    for grow in (-2, 0, 2):
        true = in_box(5 - grow, 4 - grow, 10 + 2 * grow, 6 + 2 * grow, grow).mean(2)
        assert abs(shapes.polygon(AREA.moved(100, 0), square, grow) / 255 - true).max() <= 0.08
