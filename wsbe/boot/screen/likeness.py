"""Tells whether two boots show the same, though a clock, a caret or a line of a log may differ.

What differs by chance is thin, as text is. What is drawn wrongly, or not at all, is solid.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsbe.boot.screen.picture import Mask, Picture, differences, full_squares

SOLID = 6
"""No stroke of a letter fills a square of so many pixels each way."""
FEWEST_PIXELS = 48
NEARLY_ALL = 0.8
COARSE_COLOR = 0xE0E0E0


class Comparison(NamedTuple):
    """One picture against several that are right, which were taken at various moments."""

    expected: Picture
    seen: Picture
    steady: Mask
    """The pixels on which all the right pictures agree."""
    wrong: Mask
    """The steady pixels that never had their right colour in the other boot."""

    @classmethod
    def of(cls, right: Sequence[Picture], others: Sequence[Picture]) -> "Comparison":
        expected = right[0]
        steady = ~np.logical_or.reduce([differences(expected, picture) for picture in right])
        never = np.logical_and.reduce([differences(expected, picture) for picture in others])
        return cls(expected, others[0], steady, steady & never)

    @property
    def has_solid_patch(self) -> bool:
        return bool(full_squares(self.wrong, SOLID).any())

    @property
    def share_of_the_content(self) -> float:
        """How much is wrong of all that is not the background."""
        content = self.steady & (self.expected != background_of(self.expected))
        return np.count_nonzero(self.wrong & content) / max(int(np.count_nonzero(content)), 1)

    def is_explained_by(self, predicted: Picture) -> bool:
        """Whether the wrong pixels are those that a certain mistake would give."""
        as_predicted = (self.seen == predicted)[self.wrong]
        return bool(as_predicted.size >= FEWEST_PIXELS and as_predicted.mean() >= NEARLY_ALL)


def background_of(picture: Picture) -> int:
    """The commonest colour. A sample of the pixels tells that."""
    colors, counts = np.unique(picture[::7, ::7], return_counts=True)
    return int(colors[counts.argmax()])


def is_blank(picture: Picture) -> bool:
    return bool((picture == picture[0, 0]).all())


def shared_colors(one: Picture, other: Picture) -> float:
    """From 0 to 1, how alike their mix of colours is. They may differ in size and in layout."""
    samples = [(picture[::3, ::3] & COARSE_COLOR).ravel() for picture in (one, other)]
    colors = np.union1d(*samples)
    shares = [
        np.bincount(np.searchsorted(colors, sample), minlength=colors.size) / sample.size
        for sample in samples
    ]
    return float(np.minimum(*shares).sum())
