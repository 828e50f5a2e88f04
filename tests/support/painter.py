"""The oracle: a plain back-to-front painter in numpy, which every fast path must equal."""

from dataclasses import dataclass

import numpy as np

FORMATS = [(depth, order) for depth in (15, 16, 24, 32) for order in ("bgr", "rgb")]


def channels(colors):
    """0xAARRGGBB as a last axis of A, R, G, B."""
    return np.asarray(colors, np.int64)[..., None] >> np.array([24, 16, 8, 0]) & 0xFF


def packed(argb):
    return (argb << np.array([24, 16, 8, 0])).sum(axis=-1).astype(np.uint32)


def scaled(argb, factor):
    return (2 * argb * np.asarray(factor, np.int64)[..., None] + 255) // 510


def over(top, under):
    return top + scaled(under, 255 - top[..., 0])


def random_picture(rng, width, height):
    """Premultiplied pixels, many of them clear or opaque."""
    alpha = rng.choice([0, 255, *rng.integers(0, 256, 2)], (height, width))
    return packed(scaled(channels(rng.integers(0, 1 << 24, (height, width)) | 0xFF << 24), alpha))


@dataclass(eq=False)
class Sheet:
    """A layer: premultiplied A, R, G, B pixels, and where it takes input."""

    x: int
    y: int
    argb: np.ndarray
    takes_input: np.ndarray
    owner: object = None
    opacity: int = 255


def overlap(width, height, x, y, shape):
    """The slices of a screen, and of an array at (x, y), where they meet."""
    left, right = np.clip([x, x + shape[1]], 0, width)
    top, bottom = np.clip([y, y + shape[0]], 0, height)
    if left == right or top == bottom:
        return np.s_[:0, :0], np.s_[:0, :0]
    return np.s_[top:bottom, left:right], np.s_[top - y : bottom - y, left - x : right - x]


def paint(width, height, background, sheets):
    """The RGB frame, and at each pixel the owner of the top sheet that takes input there."""
    frame = np.tile(channels(background | 0xFF << 24), (height, width, 1))
    owners = np.full((height, width), None, object)
    for sheet in sheets:
        on_screen, on_sheet = overlap(width, height, sheet.x, sheet.y, sheet.argb.shape)
        frame[on_screen] = over(scaled(sheet.argb[on_sheet], sheet.opacity), frame[on_screen])
        owners[on_screen][sheet.takes_input[on_sheet]] = sheet.owner
    return frame[..., 1:], owners


def as_bytes(rgb, depth, order):
    """A frame as video memory holds it: (height, width, bytes of a pixel)."""
    low, green, high = np.moveaxis(rgb[..., ::-1] if order == "bgr" else rgb, -1, 0)
    if depth == 15:
        value = low >> 3 | green >> 3 << 5 | high >> 3 << 10
    elif depth == 16:
        value = low >> 3 | green >> 2 << 5 | high >> 3 << 11
    else:
        value = low | green << 8 | high << 16
    return (value[..., None] >> 8 * np.arange((depth + 7) // 8) & 0xFF).astype(np.uint8)
