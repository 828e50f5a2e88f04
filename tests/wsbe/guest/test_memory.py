import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fakeos.display import HeadlessDisplay
from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe.guest.memory import Changes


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
    changes, display = Changes(framebuffer), HeadlessDisplay(framebuffer)
    for writes in frames:
        for at, value in writes:
            framebuffer.memory[at % framebuffer.memory.size] = value
        display.update(changes.take())
        assert np.array_equal(display.picture, framebuffer.to_rgb())
        assert changes.take() == []
