"""Checks on the numbers that users pass, which may be floats or numpy's."""

from collections.abc import Sequence
from numbers import Integral
from typing import SupportsFloat

from fakeos.clock import SECOND
from fakeos.errors import InputError
from fakeos.geometry import Rect

LONGEST_WAIT = 10**12
"""So many seconds still fit 64 bits as microseconds."""
COORDINATE_LIMIT = 1 << 31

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


def real(number: float) -> float:
    """A Python int or float, which is safe to compare and to calculate with. It may be infinite."""
    if type(number) is not int and type(number) is not float:
        if not isinstance(number, SupportsFloat) or getattr(number, "ndim", 0) != 0:
            raise InputError(f"{number!r}: a number is needed here")
        number = int(number) if isinstance(number, Integral) else float(number)
    if number != number:
        raise InputError("nan: a number is needed here")
    return number


def coordinate(value: float) -> int:
    """The nearest integer, which the kernel must be able to hold."""
    if type(value) is not int:
        value = whole(value)
    if not -COORDINATE_LIMIT <= value < COORDINATE_LIMIT:
        raise InputError(f"coordinate {value}: must fit in 32 bits")
    return value


def whole_area(area: Area) -> tuple[int, int, int, int]:
    """An area in whole pixels, as a plain tuple, which is quicker than a `Rect`."""
    try:
        x, y, width, height = area
    except (TypeError, ValueError):
        raise InputError(f"{area!r}: a rectangle is (x, y, width, height)") from None
    if type(x) is type(y) is type(width) is type(height) is int:
        return x, y, width, height
    return whole(x), whole(y), whole(width), whole(height)


def as_rect(area: Area) -> Rect:
    return tuple.__new__(Rect, whole_area(area))


def microseconds(seconds: float) -> int:
    if not 0 <= (seconds := real(seconds)) <= LONGEST_WAIT:
        raise InputError(f"cannot wait {seconds} seconds")
    return whole(seconds * SECOND)
