import numpy as np
import pytest
from PIL import Image

import wsbe
from tests.support.watching import assert_equals_repaint, plain_window

RGB = np.random.default_rng(1).integers(0, 256, (6, 8, 3), np.uint8)


@pytest.fixture
def sim():
    sim = wsbe.Simulator("320x200x32")
    sim.desktop.cursor = wsbe.cursors.NONE
    return sim


def test_a_path_an_image_and_an_array_show_the_same(sim, tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.png")
    colors = (RGB.astype(np.uint32) << np.uint32([16, 8, 0])).sum(axis=2, dtype=np.uint32)
    window = plain_window(sim, 0, 0, 100, 6)
    sources = tmp_path / "a.png", str(tmp_path / "a.png"), Image.fromarray(RGB), RGB, colors
    window.add(wsbe.Row(*map(wsbe.Picture, sources), gap=0))
    assert np.array_equal(sim.screenshot()[:6, :40], np.tile(RGB, (1, 5, 1)))


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "1", "CMYK"])
def test_a_picture_is_blended_as_pillow_blends_it(mode, sim):
    image = Image.fromarray(np.dstack([RGB, RGB[..., 0]])).convert(mode)
    sim.desktop.set_background(0x204060, image)
    wanted = Image.alpha_composite(Image.new("RGBA", image.size, "#204060"), image.convert("RGBA"))
    assert abs(sim.screenshot()[:6, :8] - np.asarray(wanted)[..., :3].astype(int)).max() <= 1


def test_a_photo_is_turned_upright_and_16_bits_keep_their_shades(tmp_path):
    notes = Image.Exif()
    notes[0x0112] = 6
    Image.fromarray(RGB).save(tmp_path / "photo.jpg", exif=notes)
    assert wsbe.load_picture(tmp_path / "photo.jpg").shape == (8, 6)
    Image.fromarray(np.uint16([[0x8000]])).save(tmp_path / "deep.png")
    assert wsbe.load_picture(tmp_path / "deep.png").tolist() == [[0xFF808080]]


@pytest.mark.parametrize("name", ["missing.png", "text.png", "cut.png", ""])
def test_a_bad_file_is_named(name, tmp_path):
    Image.fromarray(RGB).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:80])
    (tmp_path / "text.png").write_text("no picture")
    with pytest.raises(wsbe.InputError, match=str(tmp_path / name)):
        wsbe.load_picture(tmp_path / name)


def test_a_wallpaper_is_tiled_or_centred(sim):
    sim.desktop.set_background(0, RGB, fit="tile")
    assert np.array_equal(sim.screenshot(), np.tile(RGB, (34, 40, 1))[:200])
    sim.desktop.set_background(0, RGB, fit="center")
    assert np.array_equal(sim.screenshot(), np.pad(RGB, ((97, 97), (156, 156), (0, 0))))
    with pytest.raises(wsbe.InputError, match="fit 'cover'"):
        sim.desktop.set_background(0, RGB, fit="cover")


@pytest.mark.parametrize("size", [(8, 6), (100, 40), (1600, 1000)])
def test_a_scaled_wallpaper_covers_the_screen_as_pillow_would(size, sim):
    image = Image.fromarray(RGB).resize(size, Image.Resampling.BILINEAR)
    sim.desktop.set_background(0, image, fit="scale")
    scale = max(320 / size[0], 200 / size[1])
    x, y = (size[0] - 320 / scale) / 2, (size[1] - 200 / scale) / 2
    wanted = image.resize((320, 200), Image.Resampling.BILINEAR, (x, y, size[0] - x, size[1] - y))
    assert abs(sim.screenshot() - np.asarray(wanted).astype(int)).max() <= 4


def test_an_icon_is_selected_by_a_click_and_opened_by_two_or_by_enter(sim):
    opened = []
    icon = wsbe.Icon("Disk", RGB, lambda: opened.append(1), size=(32, 32))
    sim.desktop.create_window(0, 0, 100, 100, role="desktop", alpha=True).add(wsbe.Column(icon))
    sim.mouse.click(icon)
    assert icon.focused and not opened
    sim.mouse.click()
    sim.keyboard.tap("enter")
    assert opened == [1, 1]
    assert_equals_repaint(sim)
