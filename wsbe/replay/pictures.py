"""A replay's pictures: a PNG of one frame, or a GIF of them all."""

from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from fakeos.clock import MILLISECOND, SECOND
from fakeos.geometry import Rect
from fakeos.traces.output import replacing

GIF_TICK = 10 * MILLISECOND
GIF_INTERVAL = 4 * GIF_TICK
LONGEST_STILL = 2 * SECOND


def write_png(picture: NDArray[np.uint8], file: BinaryIO) -> None:
    from PIL import Image

    Image.fromarray(picture).save(file, "PNG", compress_level=3)


def save_png(picture: NDArray[np.uint8], path: Path) -> None:
    with replacing(path) as file:
        write_png(picture, file)


class Gif:
    """Writes up to 25 frames a second of the trace's time, each only as large as what changed.

    Pillow's `save_all` would hold every frame in memory, so this goes through `getdata`.
    """

    def __init__(self, file: BinaryIO, picture: NDArray[np.uint8]) -> None:
        from PIL import GifImagePlugin, Image

        self._file = file
        self._picture = picture.copy()
        height, width, _ = picture.shape
        self._unwritten = [Rect(0, 0, width, height)]
        self._shown_at = 0
        header, _ = GifImagePlugin.getheader(Image.new("P", (width, height)), info={"loop": 0})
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
        image = Image.fromarray(self._picture[area.slices])
        few_colours = image.getcolors(256) is not None
        method = Image.Quantize.MAXCOVERAGE if few_colours else Image.Quantize.FASTOCTREE
        blocks = GifImagePlugin.getdata(
            image.quantize(method=method),
            (area.x, area.y),
            duration=min(duration, LONGEST_STILL) // MILLISECOND,
            disposal=1,
            include_color_table=True,
        )
        self._file.writelines(blocks)
