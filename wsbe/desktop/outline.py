"""A window's silhouette and shadow, as masks the size of its layer."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from fakeos.errors import InputError
from fakeos.geometry import NOWHERE, Rect
from wsbe.kernel.surface import Format, Surface
from wsbe.ui import shapes
from wsbe.ui.frame import Frame
from wsbe.ui.guard import Guard
from wsbe.ui.shapes import Coverage

SHADOW_MARGIN = 16
SHADOW_DROP = 4
SHADOW_BLUR = 5
SHADOW_STRENGTH = 0.5
HAIRLINE_STRENGTH = 0.3
"""A shadow falls down, so a thin line all round keeps a window's top apart from what is behind."""


class Outline(NamedTuple):
    margin: int
    """How far the layer reaches past the window on every side."""
    opaque: Rect
    """A part of the layer that the window covers fully."""
    coverage: Surface | None = None
    shadow: Surface | None = None


@dataclass(frozen=True)
class Silhouette:
    """What `create_window` was told about a window's outline. None leaves it to the theme."""

    shape: Coverage | None = None
    shadow: bool | None = None
    radius: int | None = None


def of_window(
    rect: Rect, asked: Silhouette, frame: Frame | None, bare: bool, guard: Guard
) -> Outline:
    """What was asked for, or else what the frame has. If `bare`, no shadow or round corners."""
    _, _, width, height = rect
    shape, shadow, radius = asked.shape, asked.shadow, asked.radius
    if shadow is None:
        shadow = frame is not None and frame.theme.shadows
    if frame and frame.dispatcher:
        shape = guard.call(_shape_of, frame, width, height)
    elif frame:  # The window is still being made, so `create_window` can refuse it.
        shape = _shape_of(frame, width, height)
    if shape is not None:
        return _outline(_masks(shape, shadow and not bare), NOWHERE)
    if bare:
        return of_rectangle(width, height, radius=0, shadow=False)
    if radius is None:
        radius = frame.radius if frame else 0
    return of_rectangle(width, height, radius, shadow)


def of_rectangle(width: int, height: int, radius: int, shadow: bool) -> Outline:
    radius = min(radius, (min(width, height) + 1) // 2)
    opaque = Rect(0, 0, width, height).inset(0, radius)
    if not (radius or shadow):
        return Outline(0, opaque)
    side, template = _template(radius, shadow)
    if min(width, height) < side:
        return _outline(_masks(shapes.rounded_rect(width, height, radius), shadow), opaque)
    # Blurring is slow, so the masks of one small window are stretched by their middle pixel.
    masks = [_stretched(mask, width - side, height - side) for mask in template]
    return _outline(masks, opaque)


def with_opaque(outline: Outline, area: Rect) -> Outline:
    """The outline with an area of the window as its opaque part, if it covers all of that."""
    area = area.moved(outline.margin, outline.margin)
    if area.empty or not outline.coverage or outline.coverage.array[area.slices].min() < 255:
        return outline
    return outline._replace(opaque=area)


def _shape_of(frame: Frame, width: int, height: int) -> Coverage | None:
    if (shape := frame.shape(width, height)) is None:
        return None
    shape = shapes.as_coverage(shape)
    if shape.shape != (height, width):
        raise InputError(f"{frame!r}: its shape is {shape.shape}, not ({height}, {width})")
    return shape


def _outline(masks: list[Coverage], opaque: Rect) -> Outline:
    margin = SHADOW_MARGIN if len(masks) == 2 else 0
    surfaces = [Surface.wrap(np.ascontiguousarray(mask), Format.MASK) for mask in masks]
    return Outline(margin, opaque.moved(margin, margin), *surfaces)


def _masks(shape: Coverage, shadow: bool) -> list[Coverage]:
    """The coverage; and the shadow, if wanted, with the window cut out of it."""
    if not shadow:
        return [shape]
    # Pillow is loaded late, which saves a scene without shadows a tenth of its start-up.
    from PIL import Image, ImageFilter

    coverage = np.pad(shape, SHADOW_MARGIN)
    dropped = Image.fromarray(np.roll(coverage, SHADOW_DROP, axis=0))
    blurred = np.asarray(dropped.filter(ImageFilter.GaussianBlur(SHADOW_BLUR)))
    hairline = np.asarray(Image.fromarray(coverage).filter(ImageFilter.MaxFilter(3)))
    darkness = np.maximum(blurred * SHADOW_STRENGTH, hairline * HAIRLINE_STRENGTH)
    return [coverage, (darkness * (1 - coverage / 255)).astype(np.uint8)]


@cache
def _template(radius: int, shadow: bool) -> tuple[int, list[Coverage]]:
    side = 2 * (radius + SHADOW_MARGIN + SHADOW_DROP) + 1
    return side, _masks(shapes.rounded_rect(side, side, radius), shadow)


def _stretched(mask: Coverage, wider: int, taller: int) -> Coverage:
    height, width = mask.shape
    result = Surface.wrap(np.empty((height + taller, width + wider), np.uint8), Format.MASK)
    middle = Rect(width // 2, height // 2, 1, 1)
    result.stretch(result.bounds, result.bounds, Surface.wrap(mask, Format.MASK), middle)
    return result.array
