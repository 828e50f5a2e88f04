"""Reads the pictures that users pass: files, Pillow images and arrays."""

import os
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError


@runtime_checkable
class PillowImage(Protocol):
    """What tells a Pillow image. Pillow is loaded late, as most scenes need it for nothing."""

    @property
    def mode(self) -> str: ...
    def convert(self, mode: str) -> Any: ...


AnyPicture = NDArray[Any] | PillowImage | str | os.PathLike[str]


def colors_of(source: AnyPicture) -> NDArray[np.uint32]:
    """A picture as premultiplied 0xAARRGGBB. An array of uint32 colours is not copied."""
    if not isinstance(source, np.ndarray):  # The two tests below are slow.
        if isinstance(source, str | os.PathLike):
            source = _read(source)
        elif isinstance(source, PillowImage):
            source = _channels_of(source)
    array: NDArray[Any] = np.require(source, requirements=("C", "W"))
    if array.ndim == 3 and array.shape[2] in (3, 4) and array.dtype == np.uint8:
        array = _premultiplied(array)
    if array.ndim != 2 or array.dtype != np.uint32:
        raise InputError(
            "a picture must be a path, a Pillow image, a 2D uint32 array of colours or a 3D uint8 "
            f"one of RGB or RGBA, not a {array.ndim}D {array.dtype} array"
        )
    return array


def _read(path: str | os.PathLike[str]) -> NDArray[np.uint8]:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with Image.open(path) as image:
            # A camera stores a photo on its side, with a note that says which way is up.
            return _channels_of(ImageOps.exif_transpose(image) or image)
    except UnidentifiedImageError:
        raise InputError(f"{path}: not a picture that Pillow reads, such as a PNG") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _channels_of(image: PillowImage) -> NDArray[np.uint8]:
    if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey to white.
        grey = (np.asarray(image) >> 8).clip(0, 255).astype(np.uint8)
        return np.dstack([grey] * 3)
    return np.array(image.convert("RGBA"))


def _premultiplied(channels: NDArray[np.uint8]) -> NDArray[np.uint32]:
    red, green, blue, *rest = np.moveaxis(channels, 2, 0).astype(np.uint32)
    alpha = rest[0] if rest else np.uint32(255)
    red, green, blue = ((each * alpha + 127) // 255 for each in (red, green, blue))
    colors: NDArray[np.uint32] = alpha << 24 | red << 16 | green << 8 | blue
    return colors
