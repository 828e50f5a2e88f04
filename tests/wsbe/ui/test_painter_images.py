from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from wsbe import InputError, Painter, Rect, Theme
from wsbe.kernel.surface import Format, Surface

SKIN = np.arange(1, 10, dtype=np.uint32).reshape(3, 3)


def new_painter():
    return Painter(Surface(12, 10), Surface(12, 10, Format.INDEX), Rect(0, 0, 12, 10), 2, 1, 7)


def test_a_stretched_image_keeps_its_corners_and_takes_input():
    painter = new_painter()
    painter.stretch((1, 1, 8, 6), SKIN, (1, 1, 1, 1))
    expected = np.pad(SKIN.repeat([1, 4, 1], 0).repeat([1, 6, 1], 1) | 0xFF000000, ((2, 2), (3, 1)))
    np.testing.assert_array_equal(painter.picture.array, expected)
    np.testing.assert_array_equal(painter.stencil.array, np.where(expected, 7, 0))


def test_a_stretched_image_can_be_blended():
    painter = new_painter()
    painter.fill((0, 0, 9, 9), 0xFFFFFF)
    painter.stretch((0, 0, 9, 9), np.full((3, 3), 0x80000000, np.uint32), (1, 1, 1, 1), blend=True)
    assert (painter.picture.array[1:, 2:11] == 0xFF7F7F7F).all()


@pytest.mark.parametrize("middle", [(1, 1, 0, 1), (2, 2, 2, 2), (-1, 0, 2, 2)])
def test_the_middle_must_lie_in_the_image(middle):
    with pytest.raises(InputError, match="3x3 image"):
        new_painter().stretch((0, 0, 9, 9), SKIN, middle)


@pytest.mark.parametrize(
    ("area", "dx", "dy"),
    [
        ((1, 0, 6, 7), 2, -1),
        ([1, 0, 6, 7], 2, -1),
        ((1.2, 0, 5.9, np.int64(7)), 2.2, np.float32(-1)),
        ((1, 0, 6, 7), np.float32(1.6), Fraction(-2, 3)),
        ((-(10**12), -(10**30), 10**12 + 7, 10**30 + 7), 2, -1),
    ],
)
def test_a_scroll_takes_any_numbers_and_stays_within_the_clip(area, dx, dy):
    painter = new_painter().within((1, 0, 99, 99))
    painter.picture.array[:] = expected = np.arange(120).reshape(10, 12)
    expected[1:7, 5:9] = expected[2:8, 3:7].copy()
    painter.scroll(area, dx, dy)
    np.testing.assert_array_equal(painter.picture.array, expected)


@pytest.mark.parametrize(("area", "dx"), [((1, 2, 3), 1), (None, 1), ((0, 0, 4, 4), "1")])
def test_a_scroll_refuses_what_is_no_number_or_area(area, dx):
    with pytest.raises(InputError):
        new_painter().scroll(area, dx, 0)


def test_nothing_is_drawn_or_claimed_far_away():
    painter, far = new_painter(), (2**31, 1, 40, 30)
    painter.claim(far)
    painter.text(far, "Hi")
    painter.within(far).text((0, 0, 40, 30), "Hi")
    painter.within(far).scroll((0, 0, 40, 30), 1, 1)
    assert not painter.picture.array.any()
    assert not painter.stencil.array.any()


def test_a_theme_with_fields_of_its_own_writes_text():
    @dataclass(frozen=True)
    class Warned(Theme):
        WARNING: int = 0xFFAA00

    plain, warned = new_painter(), new_painter()
    warned.theme = Warned()
    for painter in plain, warned:
        painter.text((0, 0, 20, 9), "H")
    assert warned.picture.array.any()
    np.testing.assert_array_equal(warned.picture.array, plain.picture.array)


def test_scrolling_moves_the_stencil_with_the_picture():
    painter = new_painter()
    painter.fill((3, 5, 1, 1), 0x123456)
    painter.scroll((0, 0, 8, 8), 10**12, 0)
    painter.scroll((0, 0, 8, 8), 1, -2)
    assert np.argwhere(painter.picture.array == 0xFF123456).tolist() == [[4, 6]]
    assert np.argwhere(painter.stencil.array == 7).tolist() == [[4, 6]]
