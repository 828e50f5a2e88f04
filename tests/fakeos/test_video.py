import numpy as np
import pytest

from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from fakeos.video import Mode
from tests.support.painter import FORMATS, as_bytes


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("800x600x16", "800x600x16"),
        (" 800X600 ", "800x600x32"),
        ("8192×8192×15", "8192x8192x15"),
        ("0x10D", "320x200x15"),
        ("111h", "640x480x16"),
        ("118", "1024x768x24"),
        (0x4115, "800x600x24"),
        ("0x11B", "1280x1024x24"),
    ],
)
def test_ways_to_name_a_mode(text, meaning):
    assert str(Mode.parse(text)) == meaning


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["big"], "WIDTHxHEIGHTxDEPTH"),
        (["0x600x32"], "from 1 to 8192"),
        (["8193x600x32"], "from 1 to 8192"),
        (["800x600x8"], "15, 16, 24 or 32"),
        (["0x101"], "0x10D to 0x11B"),
        (["800x600x32", 3199], "3200"),
        (["800x600x32", 0], "3200"),
        (["800x600x32", 10**9], "65535"),
        (["800x600x32", None, "grb"], "bgr or rgb"),
    ],
)
def test_a_bad_mode_is_explained(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Mode.parse(*arguments)


@pytest.mark.parametrize(
    ("depth", "masks"),
    [(15, [0x7C00, 0x3E0, 0x1F]), (16, [0xF800, 0x7E0, 0x1F]), (24, [0xFF0000, 0xFF00, 0xFF])],
)
def test_channel_masks(depth, masks):
    for order, step in (("bgr", 1), ("rgb", -1)):
        channels = Mode.parse(f"8x8x{depth}", order=order).channels
        assert [channel.mask for channel in channels] == masks[::step]


@pytest.mark.parametrize(("depth", "order"), FORMATS)
def test_the_picture_is_what_was_stored_at_the_modes_depth(depth, order):
    rgb = np.random.default_rng(depth).integers(0, 256, (7, 9, 3))
    rgb[0, :2] = [[0] * 3, [255] * 3]
    framebuffer = Framebuffer(Mode.parse(f"9x7x{depth}", 41, order))
    framebuffer.pixels[...] = as_bytes(rgb, depth, order)
    picture = framebuffer.to_rgb()
    lost = {15: [3, 3, 3], 16: [3, 2, 3]}.get(depth, 0)
    np.testing.assert_array_equal(picture >> np.array(lost), rgb >> np.array(lost))
    np.testing.assert_array_equal(picture[0, :2], rgb[0, :2])
    np.testing.assert_array_equal(framebuffer.to_rgb(Rect(2, 1, 4, 3)), picture[1:4, 2:6])
