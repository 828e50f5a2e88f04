"""Pictures of the screen, and what can be found in them: patches of change, and a known shape."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fakeos.geometry import Rect
from wsbe.boot.qemu.machine import Machine
from wsbe.play.matching import colors_on

Picture = NDArray[np.uint32]
"""A number for each pixel, 0xRRGGBB."""
Mask = NDArray[np.bool_]

GAP = 3
"""Pixels that are further apart than this belong to different patches."""
MOST_PATCHES = 400
"""With more patches, the whole screen is changing, and no patch tells anything."""
LARGE_SHARE = 1 / 50
"""More of the screen than a clock or a caret takes."""


def take_picture(machine: Machine) -> Picture:
    return colors_on(machine.display.capture())


def as_image(picture: Picture) -> Image.Image:
    return Image.frombytes("RGB", picture.shape[::-1], picture.tobytes(), "raw", "BGRX")


def differences(one: Picture, other: Picture) -> Mask:
    """The pixels of the first picture that differ: all of them if the other has another size."""
    return np.not_equal(one, other) if one.shape == other.shape else np.ones(one.shape, bool)


def is_large(changes: Mask, share: float = LARGE_SHARE) -> bool:
    return bool(np.count_nonzero(changes) > changes.size * share)


def bounds(picture: Picture | Mask) -> Rect:
    return Rect(0, 0, picture.shape[1], picture.shape[0])


def lies_in(box: Rect, area: Rect) -> bool:
    return box.intersect(area) == box


def full_squares(mask: Mask, size: int) -> Mask:
    """Cut the mask into squares, and tell for each whether all its pixels are set."""
    rows, columns = (length // size for length in mask.shape)
    squares = mask[: rows * size, : columns * size].reshape(rows, size, columns, size)
    return np.asarray(squares.all(axis=(1, 3)))


def touch(one: Rect, other: Rect) -> bool:
    return not one.inset(-GAP).intersect(other).empty


def patches(mask: Mask, gap: int = GAP) -> list[Rect]:
    """The boxes round the set pixels. The mask is cut at empty rows and columns, over and over."""
    found: list[Rect] = []
    uncut = [bounds(mask)]
    while uncut:
        box = uncut.pop()
        part = mask[box.slices]
        pieces = [
            Rect(box.x + left, box.y + top, right - left, bottom - top)
            for top, bottom in _runs(part.any(axis=1), gap)
            for left, right in _runs(part[top:bottom].any(axis=0), gap)
        ]
        if pieces == [box]:
            found.append(box)
        else:
            uncut += pieces
        if len(found) + len(uncut) > MOST_PATCHES:
            return [bounds(mask)]
    return found


def _runs(line: NDArray[np.bool_] | np.bool_, gap: int) -> list[tuple[int, int]]:
    """Where each group of set elements starts and ends."""
    places = np.flatnonzero(line)
    groups = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1)
    return [(int(group[0]), int(group[-1]) + 1) for group in groups if group.size]


def median(pictures: list[Picture]) -> Picture:
    """Each pixel as most of the pictures have it."""
    result = pictures[0].copy()
    differs = np.logical_or.reduce([picture != result for picture in pictures])
    in_order = np.sort([picture[differs] for picture in pictures], axis=0)
    result[differs] = in_order[len(pictures) // 2]
    return result


@dataclass(frozen=True)
class Shape:
    """The pixels of a cursor, as it was once seen."""

    pixels: Picture
    opaque: Mask

    @classmethod
    def cut(cls, picture: Picture, background: Picture, box: Rect) -> "Shape":
        pixels = picture[box.slices].copy()
        return cls(pixels, pixels != background[box.slices])

    @property
    def size(self) -> int:
        """The width or the height, whichever is greater."""
        return int(max(self.pixels.shape))

    def could_be(self, box: Rect) -> bool:
        """Whether the same cursor in another shape, or cut by an edge, might fill this box."""
        return self.size / 2.5 <= max(box.width, box.height) <= self.size * 2.5

    def share_at(self, picture: Picture, box: Rect) -> float:
        """How much of the shape the picture has in a box of that size, from 0 to 1."""
        return float((picture[box.slices] == self.pixels)[self.opaque].mean())

    def find(self, picture: Picture, area: Rect) -> list[Rect]:
        """Each place in an area where the picture has the shape, pixel for pixel."""
        height, width = self.pixels.shape
        area = area.intersect(bounds(picture))
        corners = Rect(area.x, area.y, area.width - width + 1, area.height - height + 1)
        if corners.empty:
            return []
        fits = np.ones((corners.height, corners.width), bool)
        # Pixels that lie far apart rule most places out soonest.
        for y, x in np.random.default_rng(0).permutation(np.argwhere(self.opaque)):
            fits &= picture[corners.moved(x, y).slices] == self.pixels[y, x]
            if not fits.any():
                return []
        # A cursor of one colour fits all over a larger area of that colour, which is no sighting.
        alone = [spot for spot in patches(fits) if spot.width == spot.height == 1]
        return [Rect(area.x + spot.x, area.y + spot.y, width, height) for spot in alone]

    def find_changed(self, picture: Picture, changed: Mask) -> list[Rect]:
        """Each place where the picture has the shape, and some of those pixels have changed."""
        areas = (patch.inset(-self.size) for patch in patches(changed))
        found = {box for area in areas for box in self.find(picture, area)}
        return sorted(box for box in found if changed[box.slices][self.opaque].any())
