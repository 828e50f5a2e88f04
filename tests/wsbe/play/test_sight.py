"""`find` and `wait_for`, in the simulator."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

import wsbe
from wsbe import Rect
from wsbe.play.matching import Pattern

ICON = np.random.default_rng(1).integers(0, 256, (10, 12, 3), np.uint8)
PLACE = Rect(100, 80, 12, 10)


def with_icon(icon=ICON, **options):
    sim = wsbe.Simulator(**{"mode": "320x200x32", "pointer": (10, 10)} | options)
    show(sim, icon, PLACE)
    return sim


def show(sim, icon, place):
    window = sim.desktop.create_window(*place, decorated=False)
    window.add(wsbe.Canvas()).draw().image(icon, 0, 0)
    return window


def small(dtype, most, elements):
    return arrays(dtype, st.tuples(st.integers(1, most), st.integers(1, most)), elements=elements)


@given(small(np.uint32, 9, st.integers(0, 1)), small(np.uint32, 3, st.integers(0, 1)), st.data())
def test_matching_agrees_with_trying_every_place(screen, colors, data):
    solid, unknown = (data.draw(arrays(bool, like.shape)) for like in (colors, screen))
    (height, width), area = colors.shape, Rect(1, 0, screen.shape[1] - 1, screen.shape[0])
    expected = [
        Rect(x, y, width, height)
        for y in range(screen.shape[0] - height + 1)
        for x in range(1, screen.shape[1] - width + 1)
        if all(
            screen[y + j, x + i] == colors[j, i] or unknown[y + j, x + i]
            for j, i in np.argwhere(solid)
        )
    ]
    assert list(Pattern(colors, solid).places(screen, area, unknown)) == expected


@pytest.mark.parametrize("options", [{}, {"order": "rgb"}, {"mode": "320x200x24"}])
def test_a_picture_is_a_path_an_image_or_an_array(options, tmp_path):
    sim, image = with_icon(**options), Image.fromarray(ICON)
    image.save(tmp_path / "icon.png")
    colors = wsbe.load_picture(ICON)
    for picture in (ICON, image, tmp_path / "icon.png", colors, colors & 0xFFFFFF):
        assert sim.find(picture) == PLACE


def test_only_opaque_pixels_must_match():
    sim, picture = with_icon(), np.dstack([ICON, np.full(ICON.shape[:2], 255, np.uint8)])
    picture[4, 5, 0] ^= 1
    assert sim.find(picture) is None
    picture[4, 5, 3] = 254
    assert sim.find(picture) == PLACE


def test_the_topmost_place_within_the_area_is_found():
    sim = with_icon()
    show(sim, ICON, PLACE.moved(-50, 30))
    assert sim.find(ICON) == PLACE
    assert sim.find(ICON, within=(0, 81, 999, 999)) == PLACE.moved(-50, 30)
    assert sim.find(np.zeros((300, 400, 3), np.uint8)) is None


def test_the_cursor_hides_nothing_and_is_no_picture():
    sim, other = with_icon(), ICON.copy()
    other[7, 7] ^= 1
    sim.mouse.move_to(PLACE.x + 5, PLACE.y)
    screen, written = sim.screenshot(), sim.pixels_written
    assert (screen[PLACE.slices][7, 7] != ICON[7, 7]).any()
    assert (sim.find(ICON), sim.find(other)) == (PLACE, None)
    assert sim.find(screen[PLACE.y + 5 :, PLACE.x + 6 :][:4, :3]) is None
    assert sim.find(screen[PLACE.slices]) == PLACE
    assert np.array_equal(sim.screenshot(), screen) and sim.pixels_written == written


def test_the_mouse_goes_to_the_middle_of_what_was_found():
    sim = with_icon()
    sim.mouse.click(sim.find(ICON))
    assert sim.pointer == (106, 85)
    with pytest.raises(wsbe.InputError, match="found nothing"):
        sim.mouse.click(sim.find(ICON[::-1]))


def test_waiting_counts_the_machines_time():
    sim = wsbe.Simulator(mode="320x200x32")
    sim.desktop.timers.after(3, lambda: show(sim, ICON, PLACE))
    with pytest.raises(TimeoutError, match=r"the picture did not show in 2\.5 s"):
        sim.wait_for(ICON, timeout=2.5)
    assert sim.now == 2_500_000
    assert sim.wait_for(ICON) == PLACE and 3_000_000 <= sim.now <= 3_050_000
    sim.desktop.timers.after(1, sim.desktop.windows[0].close)
    assert sim.wait_for(ICON, gone=True) is None and 4_000_000 <= sim.now <= 4_100_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a picture"),
        ({"picture": ICON, "serial": "x"}, "either a picture"),
        ({"serial": "x"}, "only a booted OS"),
        ({"picture": "missing.png"}, "missing.png: No such file"),
        ({"picture": np.zeros((2, 2, 4), np.uint8)}, "opaque pixel"),
        ({"picture": ICON, "timeout": -1}, "cannot wait"),
        ({"picture": ICON, "within": (400, 0, 5, 5)}, "not on a screen of 320x200"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(wsbe.InputError, match=message):
        with_icon().wait_for(**arguments)
