"""An animation of all that a screen showed."""

import shutil
from functools import reduce
from itertools import chain, product
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from fakeos.clock import MILLISECOND, SECOND
from fakeos.geometry import Rect
from wsbe.base.output_files import scratch_file
from wsbe.play.monitor import RgbPicture, Viewer

GIF_TICK = 10 * MILLISECOND
GIF_INTERVAL = 4 * GIF_TICK
LONGEST_STILL = 2 * SECOND
UNCHANGED = 255
"""The colour that lets the frame before show through."""


class GifWriter:
    """Writes up to 25 frames a second of the input's time, each holding only what changed.

    Pillow's `save_all` would hold every frame in memory, so this goes through `getdata`. The header
    is written last, because it must have room for the largest video mode.
    """

    def __init__(self, file: BinaryIO, viewer: Viewer) -> None:
        self._file, self._viewer = file, viewer
        self._frames = scratch_file(None, "the frames of the GIF, in the temporary folder")
        self._shown_at = 0
        self._unwritten: list[Rect] = []
        self._canvas: RgbPicture = np.zeros((0, 0, 3), np.uint8)
        self._change_mode(viewer.look()[0])
        self._first_palette = self._palette

    def add(self, now: int) -> None:
        picture, damage = self._viewer.look()
        areas = [area for area in damage if not area.empty]
        if not areas:
            return
        if now - self._shown_at >= GIF_INTERVAL:
            self._write(now - self._shown_at)
            self._shown_at = now - now % GIF_TICK
        if picture.shape != self._shape:
            self._change_mode(picture)
        for area in areas:
            self._canvas[area.slices] = picture[area.slices]
        self._unwritten = [reduce(Rect.union, self._unwritten + areas)]

    def finish(self, now: int) -> None:
        self.add(now)
        self._write(LONGEST_STILL)
        screen = self._first_palette.resize(self._canvas.shape[1::-1])
        screen.putpalette(bytes(screen.getpalette() or ()).ljust(3 * 256, b"\0"))
        header, _ = GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})
        self._file.writelines(header)
        with self._frames as frames:
            frames.seek(0)
            shutil.copyfileobj(frames, self._file)
        self._file.write(b";")

    def _change_mode(self, picture: RgbPicture) -> None:
        """A smaller screen shows in the top left corner, on black."""
        self._shape = picture.shape
        height, width, _ = map(max, self._canvas.shape, picture.shape)
        self._canvas = np.zeros((height, width, 3), np.uint8)
        self._canvas[: picture.shape[0], : picture.shape[1]] = picture
        self._unwritten = [Rect(0, 0, width, height)]
        self._written: RgbPicture | None = None
        self._palette: Image.Image = Image.new("P", (1, 1))
        self._palette.putpalette(_palette_for(self._canvas))

    def _write(self, duration: int) -> None:
        area = self._unwritten.pop()
        pixels = self._canvas[area.slices]
        image = Image.fromarray(pixels).quantize(palette=self._palette, dither=Image.Dither.NONE)
        image.putpalette(bytes(self._palette.getpalette() or ()).ljust(3 * 256, b"\0"))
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
            include_color_table=self._palette is not self._first_palette,
        )
        self._frames.writelines(blocks)


def _palette_for(first_frame: RgbPicture) -> bytes:
    """Its colours, and a spread of others for what comes later.

    One palette serves every frame. With one each, redrawn pixels would look like cursor trails.
    """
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
