import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fakeos.damage import Changes
from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode


@given(
    st.integers(1, 20),
    st.integers(1, 40),
    st.sampled_from([15, 16, 24, 32]),
    st.integers(0, 9),
    st.lists(st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), max_size=3)),
)
def test_the_damage_covers_every_change(width, height, depth, padding, frames):
    pitch = width * ((depth + 7) // 8) + padding
    framebuffer = Framebuffer(Mode.parse(f"{width}x{height}x{depth}", pitch))
    changes, picture = Changes(framebuffer), framebuffer.to_rgb()
    for writes in frames:
        for at, value in writes:
            framebuffer.memory[at % framebuffer.memory.size] = value
        for area in changes.take():
            picture[area.slices] = framebuffer.to_rgb(area)
        assert np.array_equal(picture, framebuffer.to_rgb())
        assert changes.take() == []
