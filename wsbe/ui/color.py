"""From the colours that users write to the ones that the kernel blends."""

import operator

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.kernel.surface import Format, Surface, with_opacity

OPAQUE = 0xFF000000

Pixels = NDArray[np.uint32] | Surface


def alpha_of(opacity: float) -> int:
    if not 0 <= opacity <= 1:
        raise InputError(f"opacity {opacity!r}: must be from 0 to 1")
    return round(opacity * 255)


def premultiplied(color: int, opacity: float = 1.0) -> int:
    """0xRRGGBB at an opacity, as 0xAARRGGBB. An alpha byte of FF in `color` does no harm."""
    if type(color) is int and 0 <= color <= 0xFFFFFF and opacity == 1.0:
        return OPAQUE + color  # Every drawing call comes here, and this takes half the time.
    try:
        value = operator.index(color)
    except TypeError:
        raise InputError(f"colour {color!r}: write a number, 0xRRGGBB") from None
    if value >> 24 not in (0, 0xFF):
        raise InputError(f"colour {value:#x}: write 0xRRGGBB, and give any opacity apart")
    if opacity == 1:
        return OPAQUE | value
    return with_opacity(value, alpha_of(opacity))


def as_picture(pixels: Pixels) -> Surface:
    """A surface of a user's (height, width) array of uint32 colours."""
    if isinstance(pixels, Surface):
        return pixels
    return Surface.wrap(np.require(pixels, requirements=("C", "W")), Format.ARGB)
