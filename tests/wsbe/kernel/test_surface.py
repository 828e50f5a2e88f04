import numpy as np
import pytest

from tests.support.painter import channels, over, overlap, packed, random_picture, scaled
from wsbe import InputError, Rect
from wsbe.kernel.surface import Format, Surface

FAR = [-(2**31), -(2**30), 2**30, 2**31 - 1]


def place(rng):
    return int(rng.choice(FAR)) if rng.random() < 0.05 else int(rng.integers(-20, 40))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "call", ["fill", "copy", "blend", "blend_color", "blend_mask", "trim", "stamp"]
)
def test_drawing_equals_numpy(call, seed):
    rng = np.random.default_rng(seed)
    for _ in range(150):
        width, height = map(int, rng.integers(1, 70, 2))
        before = random_picture(rng, 61, 33)
        picture, color = random_picture(rng, width, height), int(random_picture(rng, 1, 1)[0, 0])
        mask = rng.choice([0, 0, 255, 127, 128, 9], (height, width)).astype(np.uint8)
        clip = Rect(place(rng), place(rng), *map(int, rng.integers(0, 90, 2)))
        x, y = place(rng), place(rng)
        if call in ("fill", "blend_color"):
            x, y, clip = clip.x, clip.y, clip._replace(width=width, height=height)
        here, there = overlap(61, 33, x, y, mask.shape)
        under, top = channels(before[here]), channels(picture[there])
        if call == "stamp":
            before = before.astype(np.uint16)
        target = Surface.wrap(before.copy(), Format.INDEX if call == "stamp" else Format.ARGB)
        c_picture, c_mask = Surface.wrap(picture, Format.ARGB), Surface.wrap(mask, Format.MASK)
        arguments, result = {
            "fill": ((color,), color),
            "copy": ((c_picture, x, y), picture[there]),
            "blend": ((c_picture, x, y), packed(over(top, under))),
            "blend_color": ((color,), packed(over(channels(color), under))),
            "blend_mask": (
                (c_mask, x, y, color),
                packed(over(scaled(channels(color), mask[there]), under)),
            ),
            "trim": ((c_mask, x, y), packed(scaled(under, mask[there]))),
            "stamp": ((c_mask, x, y, 777), np.where(mask[there] >= 128, 777, before[here])),
        }[call]
        getattr(target, call)(clip, *arguments)

        unclipped, expected = before.copy(), before.copy()
        unclipped[here] = result
        inside, _ = overlap(61, 33, clip.x, clip.y, (clip.height, clip.width))
        expected[inside] = unclipped[inside]
        np.testing.assert_array_equal(target.array, expected)


def test_a_fill_off_the_top_left_does_not_wrap_round():
    surface = Surface(64, 64)
    surface.fill(Rect(-5, -5, 20, 20), 1)
    assert surface.array.sum() == surface.array[:15, :15].sum() == 225


def test_a_surface_of_the_wrong_format_is_left_alone():
    mask = Surface(8, 8, Format.MASK)
    picture = Surface.wrap(np.full((8, 8), 0xFFFFFFFF, np.uint32), Format.ARGB)
    mask.copy(mask.bounds, picture, 0, 0)
    mask.blend(mask.bounds, picture, 0, 0)
    picture.blend(picture.bounds, mask, 0, 0)
    assert not mask.array.any()
    assert (picture.array == 0xFFFFFFFF).all()


@pytest.mark.parametrize(
    "array",
    [
        np.zeros((4, 4), np.uint8),
        np.zeros(4, np.uint32),
        np.zeros((4, 8), np.uint32)[:, ::2],
        np.zeros((4, 8), np.uint32)[:, ::-1],
        np.broadcast_to(np.uint32(0), (4, 4)),
        np.zeros((1, 20000), np.uint32),
    ],
)
def test_memory_that_the_kernel_would_misread_is_refused(array):
    with pytest.raises(InputError):
        Surface.wrap(array, Format.ARGB)
