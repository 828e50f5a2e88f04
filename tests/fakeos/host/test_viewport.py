import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fakeos.geometry import Rect
from fakeos.host.viewport import Viewport

SCREEN = Rect(0, 0, 64, 48)
sizes = st.tuples(st.integers(2, 300), st.integers(2, 300)) | st.sampled_from(
    [(64, 90), (192, 144)]
)
corners = st.tuples(st.integers(0, 63), st.integers(0, 47))


@given(sizes, corners, corners)
def test_redrawing_the_damage_equals_scaling_the_whole_picture(size, one, other):
    viewport = Viewport.fit(SCREEN, *size)
    picture, later = np.random.default_rng(1).integers(0, 256, (2, 48, 64, 3), np.uint8)
    window = np.zeros((size[1], size[0], 3), int)
    for damage in (SCREEN, Rect(*one, 1, 1).union(Rect(*other, 1, 1))):
        if damage is not SCREEN:
            picture[damage.slices] = later[damage.slices]
        target, pixels = viewport.project(picture, damage)
        window[target.slices] = pixels

    area = viewport.area
    sharp = area.width % 64 == area.height % 48 == 0
    method = Image.Resampling.NEAREST if sharp else Image.Resampling.HAMMING
    whole = np.asarray(Image.fromarray(picture).resize(area[2:], method))
    assert np.abs(window[area.slices] - whole).max() <= 1


def test_a_wide_window_has_bars_at_the_sides_which_count_as_the_edge():
    viewport = Viewport.fit(SCREEN, 200, 96)
    assert viewport.area == (36, 0, 128, 96)
    points = [(0, -50), (37, 1), (38, 2), (199, 500)]
    assert [viewport.to_screen(*point) for point in points] == [(0, 0), (0, 0), (1, 1), (63, 47)]


def test_the_corners_of_a_shrunk_screen_are_in_reach():
    viewport = Viewport.fit(SCREEN, 16, 12)
    assert (viewport.to_screen(0, 0), viewport.to_screen(15, 11)) == ((0, 0), (63, 47))
