"""Pictures from files, from Pillow and from arrays, as the kernel's surfaces."""

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.base.arguments import whole
from wsbe.base.pictures import AnyPicture, colors_of
from wsbe.kernel.surface import MAX_SIZE, Format, Surface

Pixels = AnyPicture | Surface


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


def as_picture(source: Pixels) -> Surface:
    """A surface of a picture. An array of uint32 colours is not copied."""
    return source if isinstance(source, Surface) else Surface.wrap(colors_of(source), Format.ARGB)
