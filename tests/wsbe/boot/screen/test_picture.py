import numpy as np

from fakeos.geometry import Rect
from wsbe.boot.screen.picture import Shape, median, patches


def painted(*boxes):
    picture = np.zeros((100, 120), np.uint32)
    for box in boxes:
        picture[box.slices] = 7
    return picture


def test_patches_that_share_rows_or_columns_are_told_apart():
    boxes = [Rect(0, 0, 10, 60), Rect(20, 5, 4, 4), Rect(20, 40, 9, 2), Rect(119, 99, 1, 1)]
    assert sorted(patches(painted(*boxes) > 0)) == boxes


def test_the_parts_of_a_crosshair_are_one_patch():
    assert patches(painted(Rect(10, 10, 4, 1), Rect(16, 10, 4, 1)) > 0) == [Rect(10, 10, 10, 1)]


def test_the_median_has_no_cursor():
    window = Rect(50, 50, 30, 30)
    pictures = [painted(window, Rect(x, 0, 5, 5)) for x in (0, 10, 20)]
    assert np.array_equal(median(pictures), painted(window))


def test_a_plain_cursor_is_not_found_in_an_area_of_its_colour():
    cursor, window = Rect(3, 4, 5, 5), Rect(50, 50, 30, 30)
    shape = Shape.cut(painted(cursor), painted(), cursor)
    assert shape.find(painted(window, cursor.moved(112, 0)), Rect(0, 0, 120, 100)) == [
        cursor.moved(112, 0)
    ]
