import random

import numpy as np
import pytest

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.kernel.binding import lib
from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.triangles import NEAREST, SUBPIXELS, Target, Triangles

WIDTH, HEIGHT = 45, 38
INT32 = (-(2**31), 2**31 - 1)


def blank(width=WIDTH, height=HEIGHT, clip=None):
    surfaces = (Surface(width, height, kind) for kind in (Format.ARGB, Format.DEPTH, Format.INDEX))
    return Target(*surfaces, clip or Rect(0, 0, width, height))


def draw(target, vertices, corners=((0, 1, 2),), colors=0x123456, index=1, **options):
    options = {"smooth": np.ndim(colors) > 0, "two_sided": True, **options}
    triangles = Triangles(corners, len(vertices), **options)
    triangles.vertices[:], triangles.colors[:] = vertices, colors
    triangles.draw(target, index)
    return target


def weights(vertices, width=WIDTH, height=HEIGHT):
    """Each corner's exact weight at each pixel, and the pixels that the triangle owns.

    The top-left rule by its meaning: a centre is moved a hair right, and a far finer hair down.
    """
    y, x = np.mgrid[:height, :width].astype(object) * SUBPIXELS + SUBPIXELS // 2
    hair = 2**40

    def areas(x, y, scale):
        a, b, c = ((vx * scale - x, vy * scale - y) for vx, vy, _ in vertices)
        return np.array([p[0] * q[1] - p[1] * q[0] for p, q in ((b, c), (c, a), (a, b))])

    exact, nudged = areas(x, y, 1), areas(x * hair**2 + hair, y * hair**2 + 1, hair**2)
    inside = (nudged > 0).all(0) | (nudged < 0).all(0)
    return (exact / (exact[:, 0, 0].sum() or 1)).astype(float), inside


def random_triangle(rng):
    """Around the surface, at any size, and often with pixel centres on its edges."""
    reach = rng.choice([40, 200, 600, 5000, 10**5, lib.WK_MAX_REACH - 1000])
    grid = rng.choice([1, 8, 16])
    x, y = rng.randrange(WIDTH * SUBPIXELS), rng.randrange(HEIGHT * SUBPIXELS)

    def near(at):
        return (at + rng.randint(-reach, reach)) // grid * grid + 8

    a, b, c = ((near(x), near(y)) for _ in range(3))
    if rng.random() < 0.3:  # A sliver, or a huge triangle with an edge across the surface.
        b = (2 * x - a[0], 2 * y - a[1])
        c = rng.choice([c, (x + rng.randint(-9, 9), y + rng.randint(-9, 9))])
    return [(*corner, rng.randint(1000, NEAREST)) for corner in (a, b, c)]


def test_coverage_depth_and_colour_are_those_of_exact_arithmetic():
    rng, covered = random.Random(1), 0
    for _ in range(400):
        vertices, colors = random_triangle(rng), [rng.getrandbits(24) for _ in range(3)]
        picture, depth, stencil, _ = draw(blank(), vertices, colors=colors, index=7)
        shares, inside = weights(vertices)
        covered += inside.sum()
        assert (stencil.array == 7 * inside).all(), vertices
        assert (picture.array >> 24 == 255 * inside).all()
        assert not depth.array[~inside].any()
        shares = shares[:, inside]
        nearness = np.array(vertices)[:, 2]
        assert (abs(depth.array[inside] - nearness @ shares) <= np.ptp(nearness) / 4000 + 64).all()
        for shift in (0, 8, 16):
            wanted = (np.array(colors) >> shift & 255) @ shares
            assert (abs((picture.array[inside] >> shift & 255) - wanted) < 0.6).all()
    assert covered > 50_000


def test_centres_on_the_top_and_left_edges_belong_and_the_others_do_not():
    square = [
        (x * SUBPIXELS + 8, y * SUBPIXELS + 8, 1) for x, y in ((1, 1), (1, 3), (3, 3), (3, 1))
    ]
    picture = draw(blank(5, 5), square, [(0, 1, 2), (0, 2, 3)]).picture.array
    assert np.argwhere(picture).tolist() == [[1, 1], [1, 2], [2, 1], [2, 2]]
    assert picture[1, 1] == 0xFF123456


@pytest.mark.parametrize("reach", [500, 10**4, lib.WK_MAX_REACH])
def test_a_fan_has_no_gap_and_no_double_cover(reach):
    rng = random.Random(reach)
    for _ in range(10):
        hub = (rng.randrange(1, WIDTH) * SUBPIXELS + 8, rng.randrange(1, HEIGHT) * SUBPIXELS + 8, 1)
        low, high = -reach // 16 * 16 + 8, max(reach, 1000) // 16 * 16 - 8
        stops = [low, *sorted(rng.randrange(low, high, 16) for _ in range(6))]
        rim = [(at, low) for at in stops] + [(high, at) for at in stops]
        rim += [(low + high - x, low + high - y) for x, y in rim]
        covers = sum(
            draw(blank(), [hub, (*rim[n - 1], 1), (*rim[n], 1)]).stencil.array
            for n in range(len(rim))
        )
        assert (covers == 1).all()


def test_the_nearer_triangle_wins_in_either_order_and_the_later_one_a_tie():
    def level(nearness):
        return [(0, 0, nearness), (0, 999, nearness), (999, 0, nearness)]

    for first, second, winner in ((5, 9, 2), (9, 5, 1), (5, 5, 2), (NEAREST, 0, 1)):
        target = draw(draw(blank(), level(first), colors=1), level(second), colors=2, index=2)
        seen = [int(surface.array[3, 3]) for surface in target[:3]]
        assert seen == [0xFF000000 | winner, max(first, second), winner]


def test_a_triangle_that_faces_away_is_left_out():
    vertices = [(0, 0, 1), (0, 400, 1), (400, 0, 1)]
    assert draw(blank(), vertices, two_sided=False).stencil.array.any()
    assert not draw(blank(), vertices[::-1], two_sided=False).stencil.array.any()


@pytest.mark.parametrize("colors", [0x445566, [0xFF0000, 0x00FF00, 0x0000FF]])
def test_a_clip_of_any_width_changes_nothing_inside_it(colors):
    rng = random.Random(2)
    for _ in range(600):
        vertices = random_triangle(rng)
        clip = Rect(rng.randint(-3, WIDTH), rng.randint(-3, HEIGHT), rng.randint(0, 12), 25)
        whole, part = (draw(blank(clip=area), vertices, colors=colors) for area in (None, clip))
        within = np.zeros((HEIGHT, WIDTH), bool)
        within[clip.intersect(whole.clip).slices] = True
        for all_of_it, clipped in zip(whole[:3], part[:3], strict=True):
            assert (clipped.array == all_of_it.array * within).all()


def test_any_numbers_stay_within_the_smallest_surface():
    rng = random.Random(3)
    kinds = ((np.uint32, Format.ARGB), (np.uint32, Format.DEPTH), (np.uint16, Format.INDEX))
    for _ in range(300):
        sizes = [(rng.randint(0, 9), rng.randint(0, 9)) for _ in kinds]
        arrays = [np.zeros((30, 30), dtype) for dtype, _ in kinds]
        surfaces = [
            Surface.wrap(array[10 : 10 + height, 10 : 10 + width], kind)
            for array, (height, width), (_, kind) in zip(arrays, sizes, kinds, strict=True)
        ]
        vertices = [[rng.choice([*INT32, 0, rng.randint(*INT32)]) for _ in "xyz"] for _ in range(9)]
        corners = [rng.choices(range(9), k=3) for _ in range(20)]
        draw(Target(*surfaces, Rect(-99, -99, *INT32[1:] * 2)), vertices, corners)
        height, width = np.min(sizes, axis=0)
        for array in arrays:
            assert array.sum() == array[10 : 10 + height, 10 : 10 + width].sum()


def test_a_triangle_across_the_whole_range_covers_the_surface():
    low, high = INT32
    vertices = [(low, low, high), (0, high, high), (high, low, high)]
    assert (draw(blank(), vertices).depth.array == NEAREST).all()


@pytest.mark.parametrize(
    ("corners", "message"),
    [
        ([(0, 1, 2), (0, 1, 3)], r"triangle 1 is \[0, 1, 3\], but there are 3 vertices"),
        ([(0, -1, 2)], "triangle 0"),
        ([(0, 2**32, 2)], "triangle 0"),
        ([(0, 1)], "rows of three"),
        ([(0, 1, 2), (0, 1)], "rows of three"),
        ([(0.0, 1.0, 2.0)], "whole"),
    ],
)
def test_bad_vertex_numbers_are_refused(corners, message):
    with pytest.raises(InputError, match=message):
        Triangles(corners, 3)


def test_surfaces_in_the_wrong_order_are_refused():
    picture, depth, stencil, clip = blank()
    with pytest.raises(InputError, match="in that order"):
        draw(Target(picture, stencil, depth, clip), [(0, 0, 0)] * 3)
