"""Checks on the numbers that users pass, which may be floats or numpy's."""

from collections.abc import Sequence

from fakeos.clock import SECOND
from fakeos.errors import InputError
from fakeos.geometry import Rect

LONGEST_WAIT = 10**12
"""In seconds. It keeps a time in microseconds within 64 bits."""

Area = Sequence[float]
"""A `Rect`, or any (x, y, width, height)."""


def whole(number: float) -> int:
    """The nearest Python integer."""
    if type(number) is int:
        return number
    try:
        return int(round(number))  # noqa: RUF046 (numpy rounds its integers to its own types)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{number!r}: a number of pixels is needed here") from None


def as_rect(area: Area) -> Rect:
    if len(area) != 4:
        raise InputError(f"{area!r}: a rectangle is (x, y, width, height)")
    x, y, width, height = area
    if type(area) is Rect and type(x) is type(y) is type(width) is type(height) is int:
        return area
    return Rect(whole(x), whole(y), whole(width), whole(height))


def microseconds(seconds: float) -> int:
    if not 0 <= seconds <= LONGEST_WAIT:
        raise InputError(f"cannot wait {seconds} seconds")
    return whole(seconds * SECOND)
