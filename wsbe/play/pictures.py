"""A replay's pictures: a PNG of one frame, or a GIF of them all."""

from collections.abc import Iterable
from functools import reduce
from itertools import chain, product
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from fakeos.clock import MILLISECOND, SECOND
from fakeos.geometry import Rect
from wsbe.base.output_files import replacing

GIF_TICK = 10 * MILLISECOND
GIF_INTERVAL = 4 * GIF_TICK
LONGEST_STILL = 2 * SECOND
UNCHANGED = 255
"""The colour that lets the frame before show through."""


def write_png(picture: NDArray[np.uint8], file: BinaryIO) -> None:
    from PIL import Image

    Image.fromarray(picture).save(file, "PNG", compress_level=3)


def save_png(picture: NDArray[np.uint8], path: Path) -> None:
    with replacing(path) as file:
        write_png(picture, file)


class Gif:
    """Writes up to 25 frames a second of the trace's time, each holding only what changed.

    Pillow's `save_all` would hold every frame in memory, so this goes through `getdata`.
    """

    def __init__(self, file: BinaryIO, picture: NDArray[np.uint8]) -> None:
        from PIL import GifImagePlugin, Image

        self._file = file
        self._picture = picture.copy()
        height, width, _ = picture.shape
        self._unwritten = [Rect(0, 0, width, height)]
        self._written: NDArray[np.uint8] | None = None
        self._shown_at = 0
        colours = _palette_for(picture)
        self._palette = Image.new("P", (1, 1))
        self._palette.putpalette(colours)
        screen = Image.new("P", (width, height))
        screen.putpalette(colours.ljust(3 * 256, b"\0"))
        header, _ = GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})
        file.writelines(header)

    def add(self, picture: NDArray[np.uint8], damage: Iterable[Rect], now: int) -> None:
        areas = [area for area in damage if not area.empty]
        if not areas:
            return
        if now - self._shown_at >= GIF_INTERVAL:
            self._write(now - self._shown_at)
            self._shown_at = now - now % GIF_TICK
        for area in areas:
            self._picture[area.slices] = picture[area.slices]
        self._unwritten = [reduce(Rect.union, self._unwritten + areas)]

    def finish(self) -> None:
        self._write(LONGEST_STILL)
        self._file.write(b";")

    def _write(self, duration: int) -> None:
        from PIL import GifImagePlugin, Image

        area = self._unwritten.pop()
        pixels = self._picture[area.slices]
        image = Image.fromarray(pixels).quantize(palette=self._palette, dither=Image.Dither.NONE)
        if self._written is None:
            self._written = pixels.copy()
        else:
            same = pixels == self._written[area.slices]
            image.paste(UNCHANGED, mask=Image.fromarray(same[..., 0] & same[..., 1] & same[..., 2]))
            self._written[area.slices] = pixels
        blocks = GifImagePlugin.getdata(
            image,
            (area.x, area.y),
            duration=min(duration, LONGEST_STILL) // MILLISECOND,
            disposal=1,
            transparency=UNCHANGED,
        )
        self._file.writelines(blocks)


def _palette_for(first_frame: NDArray[np.uint8]) -> bytes:
    """Its colours, and a spread of others for what comes later.

    One palette serves every frame. With one each, redrawn pixels would look like cursor trails.
    """
    from PIL import Image

    image = Image.fromarray(first_frame)
    levels = 6 if image.getcolors(UNCHANGED - 6**3) else 4
    spread = product(range(0, 256, 255 // (levels - 1)), repeat=3)
    own = UNCHANGED - levels**3
    # Median cut serves the large areas, and maximum coverage the small bright ones.
    shares = {Image.Quantize.MEDIANCUT: own // 2, Image.Quantize.MAXCOVERAGE: own - own // 2}
    if image.getcolors(own):
        shares = {Image.Quantize.MAXCOVERAGE: own}
    palettes = [
        (image.quantize(n, method).getpalette() or [])[: 3 * n] for method, n in shares.items()
    ]
    return bytes(chain(*palettes, *spread))
