"""Pictures from files, from Pillow and from arrays, as the kernel's surfaces."""

import os
from enum import StrEnum
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.base.arguments import whole
from wsbe.kernel.surface import MAX_SIZE, Format, Surface


@runtime_checkable
class PillowImage(Protocol):
    """What tells a Pillow image. Pillow is loaded late, as most scenes need it for nothing."""

    @property
    def mode(self) -> str: ...
    def convert(self, mode: str) -> Any: ...


Pixels = NDArray[Any] | Surface | PillowImage | str | os.PathLike[str]


class Fit(StrEnum):
    """How a wallpaper meets a screen of another size. The order is that of `wk_fit`."""

    CORNER = "corner"
    CENTER = "center"
    TILE = "tile"
    SCALE = "scale"

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(f"fit {value!r}: must be one of {', '.join(cls)}")


def load_picture(source: Pixels, size: tuple[int, int] | None = None) -> NDArray[np.uint32]:
    """A picture as a new (height, width) array of premultiplied 0xAARRGGBB, smoothly at `size`.

    It is a file's path, a Pillow image, or an array: of such colours, or of RGB or RGBA bytes.
    """
    pixels = np.array(as_picture(source).array, order="C")
    if size is None:
        return pixels
    from PIL import Image

    width, height = map(whole, size)
    if not (1 <= width <= MAX_SIZE and 1 <= height <= MAX_SIZE and pixels.size):
        raise InputError(f"a picture of {width}x{height}: each side must be from 1 to {MAX_SIZE}")
    # In Pillow's premultiplied mode, a clear pixel lends no colour to its neighbours.
    image = Image.frombytes("RGBa", pixels.shape[::-1], pixels.tobytes())
    channels = np.array(image.resize((width, height), Image.Resampling.HAMMING))
    return channels.view(np.uint32)[..., 0]


def has_own_format(source: Pixels) -> bool:
    """Whether it is 0xAARRGGBB already, in which the top byte need not be an alpha."""
    return isinstance(source, Surface) or getattr(source, "ndim", 0) == 2


def as_picture(source: Pixels) -> Surface:
    """A surface of a picture. An array of uint32 colours is not copied."""
    if isinstance(source, Surface):
        return source
    if not isinstance(source, np.ndarray):  # The two tests below are slow.
        if isinstance(source, str | os.PathLike):
            source = _read(source)
        elif isinstance(source, PillowImage):
            source = _channels_of(source)
    array = np.require(source, requirements=("C", "W"))
    if array.ndim == 3 and array.shape[2] in (3, 4) and array.dtype == np.uint8:
        array = _premultiplied(array)
    if array.ndim != 2 or array.dtype != np.uint32:
        raise InputError(
            "a picture must be a path, a Pillow image, a 2D uint32 array of colours or a 3D uint8 "
            f"one of RGB or RGBA, not a {array.ndim}D {array.dtype} array"
        )
    return Surface.wrap(array, Format.ARGB)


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
