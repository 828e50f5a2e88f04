"""Smooth shapes against cairo, text against pixman and scrolling against memmove."""

import ctypes
import math
import weakref
from collections.abc import Callable, Iterator
from ctypes import byref, c_int32, c_uint32, c_void_p
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bench.harness import Against, Comparison, Timer, busy
from bench.native import describe, drawing_library
from bench.pixels import INK, Easel, text_operation
from bench.scenes import SEED
from wsbe import Painter, Rect
from wsbe.kernel.pen import FINE, Point
from wsbe.kernel.surface import Surface

WIDTH, HEIGHT = 800, 600
Repeated = Callable[[int], object]
"""Does a job so many times."""


class Kind(IntEnum):
    LINE = 0
    POLYGON = 1
    CIRCLE = 2


class Shape(NamedTuple):
    kind: Kind
    case: str
    points: list[Point]
    size: int = 1
    """A line's width or a circle's radius."""


class CShape(ctypes.Structure):
    _fields_ = (
        ("kind", c_int32),
        ("color", c_uint32),
        ("size", c_int32),
        ("count", c_uint32),
        ("points", c_void_p),
    )


def comparisons() -> Iterator[Comparison]:
    for shape in shapes():
        picture = Surface(WIDTH, HEIGHT)
        for language, contenders in (("C", in_c), ("Python", in_python)):
            jobs = contenders(shape, picture)
            check_alike(picture, *jobs)
            work = f"{shape.kind.name.lower()}, {language}"
            yield Comparison(work, shape.case, "cairo", *map(_timer, jobs))
    yield _text_from_python()
    for width, height in ((200, 100), (WIDTH, HEIGHT), (1920, 1080)):
        for way, dx, dy in (("up", 0, -16), ("down", 0, 16), ("right", 3, 0)):
            yield from _scrolls(Surface(width, height), f"{width}x{height}, {way}", dx, dy)


def shapes() -> Iterator[Shape]:
    chance = np.random.default_rng(SEED)
    walk = (300 + np.cumsum(chance.normal(0, 6, 800))).clip(5, 595).tolist()
    wave = [(x + 0.5, 300 + 250 * math.sin(x / 40)) for x in range(800)]
    diagonal = [(10.5, 8.2), (790.1, 590.7)]
    yield Shape(Kind.LINE, "a tick of 20 pixels", [(4.5, 9.5), (7.5, 12.5), (16.5, 3.5)], 2)
    yield Shape(Kind.LINE, "a diagonal", diagonal)
    yield Shape(Kind.LINE, "a diagonal, 20 wide", diagonal, 20)
    yield Shape(Kind.LINE, "a diagonal, 80 wide", diagonal, 80)
    yield Shape(Kind.LINE, "a horizontal rule", [(10.5, 8.5), (790.5, 8.5)])
    yield Shape(Kind.LINE, "a vertical rule", [(10.5, 8.5), (10.5, 590.5)])
    yield Shape(Kind.LINE, "a vertical rule between pixels", [(10, 8), (10, 590)])
    yield Shape(Kind.LINE, "a graph of 800 points", [(x + 0.5, y) for x, y in enumerate(walk)], 2)
    yield Shape(
        Kind.LINE, "800 points of noise", list(enumerate(chance.uniform(0, 600, 800).tolist()))
    )
    yield Shape(Kind.LINE, "a wave of 800 points, 8 wide", wave, 8)
    yield Shape(Kind.LINE, "a wave of 800 points, 40 wide", wave, 40)
    yield Shape(Kind.POLYGON, "a triangle of 20 pixels", [(3.2, 4.1), (22.5, 9.3), (8.7, 23.6)])
    yield Shape(Kind.POLYGON, "a star of 60 pixels", _star(10, 30, 12))
    yield Shape(Kind.POLYGON, "a star of 100 points", _star(100, 290, 200))
    yield Shape(Kind.POLYGON, "100 points that cross", chance.uniform(0, 600, (100, 2)).tolist())
    yield Shape(
        Kind.POLYGON, "a triangle of 800 pixels", [(3.2, 4.1), (795.5, 190.3), (280.7, 596.6)]
    )
    yield Shape(Kind.POLYGON, "a hexagon of 300 pixels", _star(6, 150, 150))
    box = [(20.3, 40.2), (220.5, 40.2), (220.5, 140.7), (20.3, 140.7)]
    yield Shape(Kind.POLYGON, "an upright box of 200x100", box)
    for radius in (6, 30, 100, 290):
        yield Shape(Kind.CIRCLE, f"radius {radius}", [(400, 300)], radius)
    yield Shape(Kind.CIRCLE, "part of radius 5,000", [(-3200, -3200)], 5000)


def _star(count: int, outer: float, inner: float) -> list[Point]:
    arms = [(inner if n % 2 else outer, math.tau * n / count) for n in range(count)]
    return [(400 + r * math.sin(angle), 300 - r * math.cos(angle)) for r, angle in arms]


def in_c(shape: Shape, picture: Surface) -> tuple[Repeated, Repeated]:
    library, to = drawing_library(), byref(describe(picture))
    points = np.rint(np.array(shape.points) * FINE).astype(np.int32)
    c_shape = byref(CShape(shape.kind, INK, shape.size, len(points), points.ctypes.data))
    context = c_void_p(library.open_cairo(to, c_shape))

    def ours(times: int) -> None:
        library.shapes_by_kernel(to, c_shape, times)

    def theirs(times: int) -> None:
        library.shapes_by_cairo(context, c_shape, times)

    # The finaliser holds the points, which both jobs use, for as long as cairo's context lives.
    weakref.finalize(theirs, lambda _points: library.cairo_destroy(context), points)
    return ours, theirs


def in_python(shape: Shape, picture: Surface) -> tuple[Repeated, Repeated]:
    import cairo  # Only the benchmark's own environment has it.

    kind, _, points, size = shape
    painter = Painter(picture, None, picture.bounds, 0, 0, 0)
    surface = cairo.ImageSurface.create_for_data(picture.array, cairo.FORMAT_ARGB32, WIDTH, HEIGHT)
    context = cairo.Context(surface)
    context.set_line_width(size)
    context.set_line_cap(cairo.LINE_CAP_ROUND)
    context.set_line_join(cairo.LINE_JOIN_ROUND)
    context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD)
    rgb = [(INK >> shift & 255) / 255 for shift in (16, 8, 0)]
    is_line, is_circle = kind is Kind.LINE, kind is Kind.CIRCLE

    def ours(times: int) -> None:
        for _ in range(times):
            if is_line:
                painter.line(points, INK, size)
            elif is_circle:
                painter.circle(*points[0], size, INK)
            else:
                painter.polygon(points, INK)

    def theirs(times: int) -> None:
        for _ in range(times):
            context.set_source_rgb(*rgb)
            if is_circle:
                context.arc(*points[0], size, 0, math.tau)
            else:
                for x, y in points:
                    context.line_to(x, y)
            (context.stroke if is_line else context.fill)()

    return ours, theirs


def check_alike(picture: Surface, ours: Repeated, theirs: Repeated) -> None:
    """The two smooth their edges differently, but must draw nearly the same picture."""
    alphas = []
    for job in (ours, theirs):
        picture.fill(picture.bounds, 0)
        job(1)
        alphas.append((picture.array >> 24).astype(int))
    if (error := abs(alphas[0] - alphas[1]).sum() / alphas[1].sum()) > 0.2:
        raise AssertionError(f"cairo's shape differs by {error:.0%} of its ink")


def _text_from_python() -> Comparison:
    operation = text_operation(14)
    picture = Surface(operation.mode.width, operation.mode.height)
    painter = Painter(picture, None, picture.bounds, 0, 0, 0)
    lines = [(Rect(x, y, 1000, 20), text) for x, y, text in operation.lines]

    def ours(times: int) -> None:
        for area, text in lines * times:
            painter.text(area, text, INK)

    timer = _timer(ours, len(operation.places))
    return Comparison("glyph, Python", operation.case, "pixman", timer, Easel(operation).pixman())


def _scrolls(picture: Surface, case: str, dx: int, dy: int) -> Iterator[Comparison]:
    library, to = drawing_library(), byref(describe(picture))
    picture.fill(picture.bounds, INK)
    limit = _timer(lambda times: library.scrolls_by_memmove(to, dx, dy, times))
    from_c = _timer(lambda times: library.scrolls_by_kernel(to, dx, dy, times))
    yield Comparison("scroll, C", case, "memmove", from_c, limit, Against.LIMIT)

    painter, area = Painter(picture, None, picture.bounds, 0, 0, 0), picture.bounds
    pixels = memoryview(picture.array).cast("B")
    shift = dy * picture.array.strides[0] + 4 * dx
    target, source = pixels[abs(shift) :], pixels[: -abs(shift)]
    if shift < 0:
        target, source = source, target

    def ours(times: int) -> None:
        for _ in range(times):
            painter.scroll(area, dx, dy)

    def theirs(times: int) -> None:
        for _ in range(times):
            target[:] = source  # This is the shortest way from Python to memmove.

    timers = _timer(ours), _timer(theirs)
    yield Comparison("scroll, Python", case, "memmove from Python", *timers, Against.LIMIT)


def _timer(job: Repeated, units: int = 1) -> Timer:
    job(1)
    times = max(1, round(0.002 / busy(lambda: job(1))()))
    return busy(lambda: job(times), times * units)
