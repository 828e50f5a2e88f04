"""Which themes are exported, which are refused, and what comes with their fonts."""

import re
import shutil

import font_roboto
import numpy as np
import pytest
from PIL import Image

import wsbe
from tests.support.tools import THEMES, assert_refused, run_wsbe
from wsbe import Part, port
from wsbe.port.comparison import CannotStretch

STRIPED = """
import wsbe

class Striped(wsbe.StandardFrame):
    def paint(self, painter):
        super().paint(painter)
        for x in range(0, self.width, 6):
            painter.fill((x, 0, 3, 5), 0x00FF00)

theme = wsbe.Theme(frame=Striped)
"""


class GripInTheMiddle(wsbe.StandardFrame):
    def __init__(self, theme):
        super().__init__(theme)
        self.handle = self.add(wsbe.FramePart(Part.TITLE))

    def arrange(self):
        super().arrange()
        self.handle.place(wsbe.Rect(self.width // 2, self.height - 4, 10, 4))


class AllButtonsLight(wsbe.StandardFrame):
    def draw_button(self, painter, area, part, state, active):
        painter.fill(area, 0xFF0000 if any(each.hovered for each in self.walk()) else 0)


def dotted_box(painter, area, kind, state):
    painter.fill(area, 0xFFFFFF)
    painter.fill((area.width // 3, 2, 2, 2), 0)
    return 0


@pytest.mark.parametrize("name", ["gradient", "tabbed", "borderless"])
def test_an_unusual_frame_that_does_stretch_is_exported(name, tmp_path):
    assert "wm_theme.c" in port.export(tmp_path, theme=THEMES / f"{name}.py").written


def test_a_window_stays_large_enough_for_its_corners_and_shadow(tmp_path):
    port.export(tmp_path, theme=wsbe.Theme(WINDOW_RADIUS=30))
    (height,) = re.findall(r"\.min_height = (\d+)", (tmp_path / "wm_theme.c").read_text())
    assert 2 * 30 < int(height) < 2 * 50


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"frame": GripInTheMiddle}, "the stencil of the frame's parts"),
        ({"frame": AllButtonsLight}, "with its close button hovered"),
        ({"box": dotted_box}, 'the "button" box'),
    ],
)
def test_what_c_would_draw_differently_is_refused(values, cause, tmp_path):
    with pytest.raises(CannotStretch, match=cause):
        port.export(tmp_path, theme=wsbe.Theme(**values))
    assert list(tmp_path.iterdir()) == []


def test_a_refusal_comes_with_a_picture_of_the_difference(tmp_path):
    (tmp_path / "striped.py").write_text(STRIPED)
    result = run_wsbe("port", "export", "wk", "--theme", "striped.py", cwd=tmp_path)
    assert_refused(result, "striped.py", "cannot be stretched", "see striped-stretched.png")
    assert not (tmp_path / "wk").exists()
    python, c, marks = np.split(np.array(Image.open(tmp_path / "striped-stretched.png")), 3)
    below_captions = np.s_[24:]
    differs = (python != c).any(axis=2)[below_captions]
    assert differs.any()
    assert (marks[below_captions][differs] == (255, 0, 0)).all()


def test_the_theme_stays_until_another_is_named(tmp_path):
    port.export(tmp_path, theme="classic")
    classic = (tmp_path / "wm_theme.c").read_text()
    for _ in range(2):
        assert port.export(tmp_path) == ([], [], [])
    assert (tmp_path / "wm_theme.c").read_text() == classic
    assert port.export(tmp_path, theme="default").written == ["wm_theme.c", "FONT-LICENSES"]


def test_a_theme_that_the_user_changed_in_c_is_not_lost(tmp_path):
    port.export(tmp_path, theme="classic")
    (tmp_path / "wm_theme.c").write_text("mine")
    assert port.export(tmp_path).kept == ["wm_theme.c"]
    with pytest.raises(wsbe.InputError, match=r"your own wm_theme\.c"):
        port.export(tmp_path, theme="default")


def test_a_font_brings_its_licence_and_says_what_it_holds(tmp_path):
    port.export(tmp_path, characters="€Ж")
    licences = (tmp_path / "FONT-LICENSES").read_text()
    for words in ("Roboto-Medium.ttf", "Copyright 2011 Google", "TERMS AND CONDITIONS", "public"):
        assert words in licences
    source = (tmp_path / "wm_theme.c").read_text()
    assert source.count("It holds U+0020-007E, U+00A0-00FF, U+0416, U+20AC and") == 2
    assert source.count("{0x416, ") == 3


def test_a_users_font_brings_the_licence_beside_it_or_a_warning(tmp_path, capsys):
    smooth = shutil.copy(font_roboto.font_files["Roboto"], tmp_path / "mine.ttf")
    (tmp_path / "OFL.txt").write_text("Use it kindly.")
    (tmp_path / "bare").mkdir()
    bitmap = shutil.copy(wsbe.fixed_font().file, tmp_path / "bare" / "console.psf.gz")
    theme = wsbe.Theme(typeface=wsbe.load_font(smooth), console_font=wsbe.load_font(bitmap))
    port.export(tmp_path / "wk", theme=theme)
    assert "Use it kindly." in (tmp_path / "wk" / "FONT-LICENSES").read_text()
    assert "console.psf.gz: no licence was found" in capsys.readouterr().err
