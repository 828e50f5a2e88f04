"""Arrays that the kernel draws on."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.kernel.binding import address_of, lib, new

MAX_SIZE: int = lib.WK_MAX_SIZE


class Format(IntEnum):
    """The formats that Python draws in: the kernel's number for each, and numpy's type."""

    dtype: np.dtype[Any]

    ARGB = lib.WK_ARGB, np.uint32
    """Colours as 0xAARRGGBB, with premultiplied alpha."""
    MASK = lib.WK_MASK, np.uint8
    INDEX = lib.WK_INDEX, np.uint16
    DEPTH = lib.WK_DEPTH, np.uint32

    def __new__(cls, number: int, pixel: type[np.generic]) -> "Format":
        member = int.__new__(cls, number)
        member._value_ = number
        member.dtype = np.dtype(pixel)
        return member


class Surface:
    """A numpy array with the kernel's drawing calls, which `wk.h` describes. All of them clip."""

    __slots__ = ("_array", "bounds", "c", "format")

    def __init__(self, width: int, height: int, format: Format = Format.ARGB) -> None:
        _check_size(width, height)
        # Rows a multiple of 1 KiB apart would compete for the same few cache sets.
        padding = 16 if width % 256 == 0 else 0
        self._describe(np.zeros((height, width + padding), format.dtype)[:, :width], format)

    @classmethod
    def wrap(cls, array: NDArray[Any], format: Format) -> "Surface":
        """A surface on the memory of a (height, width) array."""
        if array.ndim != 2 or array.dtype != format.dtype or not array.flags.writeable:
            raise InputError(f"a {format.name} surface needs a writable 2D {format.dtype} array")
        _check_size(array.shape[1], array.shape[0])
        if array.size and array.shape[1] > 1 and array.strides[1] != array.itemsize:
            raise InputError("the pixels of a surface's row must lie next to each other")
        surface = cls.__new__(cls)
        surface._describe(array, format)
        return surface

    def _describe(self, array: NDArray[Any], format: Format) -> None:
        height, width = array.shape
        self._array = array.view()  # A view stops the owner from being resized under the kernel.
        self.format = format
        self.bounds = Rect(0, 0, width, height)
        self.c = new("wk_surface *", (address_of(array), width, height, array.strides[0], format))

    @property
    def array(self) -> NDArray[Any]:
        """The pixels, as (height, width)."""
        return self._array

    def fill(self, area: Rect, value: int) -> None:
        lib.wk_fill(self.c, area, value)

    def copy(self, clip: Rect, picture: "Surface", x: int, y: int) -> None:
        lib.wk_copy(self.c, clip, picture.c, x, y)

    def stamp(self, clip: Rect, mask: "Surface", x: int, y: int, index: int) -> None:
        lib.wk_stamp(self.c, clip, mask.c, x, y, index)

    def blend(self, clip: Rect, picture: "Surface", x: int, y: int) -> None:
        lib.wk_blend(self.c, clip, picture.c, x, y)

    def blend_color(self, area: Rect, color: int) -> None:
        lib.wk_blend_color(self.c, area, color)

    def blend_mask(self, clip: Rect, mask: "Surface", x: int, y: int, color: int) -> None:
        lib.wk_blend_mask(self.c, clip, mask.c, x, y, color)

    def trim(self, clip: Rect, mask: "Surface", x: int, y: int) -> None:
        lib.wk_trim(self.c, clip, mask.c, x, y)

    def tile(self, picture: "Surface") -> None:
        lib.wk_tile_picture(self.c, picture.c)

    def scale(self, picture: "Surface") -> None:
        lib.wk_scale_picture(self.c, picture.c)

    def stretch(self, clip: Rect, area: Rect, source: "Surface", middle: Rect) -> None:
        lib.wk_stretch(self.c, clip, area, source.c, middle)

    def blend_stretched(self, clip: Rect, area: Rect, picture: "Surface", middle: Rect) -> None:
        lib.wk_blend_stretched(self.c, clip, area, picture.c, middle)


def with_opacity(rgb: int, alpha: int) -> int:
    """0xRRGGBB at an opacity from 0 to 255, as the kernel blends it."""
    color: int = lib.wk_color(rgb, alpha)
    return color


def _check_size(width: int, height: int) -> None:
    if not (0 <= width <= MAX_SIZE and 0 <= height <= MAX_SIZE):
        raise InputError(f"{width}x{height} pixels: each side must be from 0 to {MAX_SIZE}")
