import numpy as np
import pytest

import wsbe
from tests.support.tools import ROOT
from tests.support.watching import assert_equals_repaint
from wsbe import Border, FramePart, Part, Rect
from wsbe.apps import calculator


def colors_on(sim):
    return {
        int.from_bytes(bytes(rgb)) for rgb in np.unique(sim.screenshot().reshape(-1, 3), axis=0)
    }


def test_the_default_theme_reads_as_ever_and_refuses_writes_with_the_way_to_do_it():
    assert (wsbe.theme.ACCENT, wsbe.theme.TITLE_HEIGHT) == (0x3572E8, 30)
    assert wsbe.Simulator().desktop.theme is wsbe.theme == wsbe.Theme()
    with pytest.raises(AttributeError, match=r"ACCENT: .*theme\.replace\("):
        wsbe.theme.ACCENT = 0
    with pytest.raises(AttributeError, match=r"Simulator\(theme="):
        wsbe.theme = wsbe.Theme()


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"accent": 0}, "no accent: is it ACCENT"),
        ({"ACCENT": "red"}, "ACCENT: colour 'red'"),
        ({"GAP": -1}, "GAP: must be a whole number"),
        ({"FONT_SIZE": 0}, "font size 0"),
        ({"typeface": "Arial"}, "load_font"),
        ({"frame": 4}, "a class or a function"),
        ({"cursors": {"arrow": wsbe.cursors.TEXT}}, "wsbe.cursors.ARROW"),
    ],
)
def test_a_bad_value_is_named(values, words):
    with pytest.raises(wsbe.InputError, match=words):
        wsbe.theme.replace(**values)


def test_two_desktops_each_draw_by_their_own_theme():
    class Swatch(wsbe.Element):
        def paint(self, painter):
            painter.fill(self.bounds, self.theme.DANGER)

    sims = [
        wsbe.Simulator("320x200x32", theme=wsbe.Theme(ACCENT=accent, DANGER=accent + 1))
        for accent in (0x112200, 0x334400)
    ]
    for sim in sims:
        row = wsbe.Row(wsbe.Button("Go", primary=True), wsbe.stretched(Swatch()))
        sim.desktop.create_window(0, 0, 200, 80).add(row)
    wanted = {0x112200, 0x112201, 0x334400, 0x334401}
    assert [colors_on(sim) & wanted for sim in sims] == [{0x112200, 0x112201}, {0x334400, 0x334401}]


def test_setting_a_theme_gives_the_frames_of_starting_with_it():
    def build(desktop):
        wsbe.Taskbar(desktop, {})
        calculator.open_window(desktop, 10, 10).maximize()
        desktop.create_window(300, 100, 200, 150).add(wsbe.Column(wsbe.Label("a"), wsbe.Console()))

    theme = wsbe.load_theme("classic").replace(CONTROL_HEIGHT=20, GAP=2)
    started, changed = (wsbe.Simulator("640x480x32", build, theme=t) for t in (theme, None))
    changed.desktop.theme = theme
    np.testing.assert_array_equal(changed.screenshot(), started.screenshot())


def test_a_theme_file(tmp_path):
    path = tmp_path / "my theme.py"
    path.write_bytes("import wsbe\r\ntheme = wsbe.Theme(DESKTOP=0x010203)\r\n".encode("utf-8-sig"))
    assert wsbe.Simulator(theme=path).screenshot()[0, 0].tolist() == [1, 2, 3]
    for source, words in [
        ("x = 1", "needs a line such as theme ="),
        ("import wsbe\ntheme = wsbe.Theme(GAP='wide')", r"theme\.py:2: .*GAP"),
    ]:
        path.write_text(source)
        with pytest.raises(wsbe.InputError, match=words):
            wsbe.Simulator(theme=str(path))
    with pytest.raises(wsbe.InputError, match="nor one of default, classic"):
        wsbe.Simulator(theme="modern")


def test_a_typeface_keeps_the_size_that_it_was_loaded_at():
    assert wsbe.theme.replace(typeface=wsbe.font(20)).font() is wsbe.font(20)


class Tab(wsbe.Frame):
    """A title that is only as wide as 100 pixels, and one corner to resize by."""

    border = Border(2, 20, 2, 10)

    def __init__(self, theme):
        super().__init__(theme)
        self.add(FramePart(Part.TITLE, (0, 0, 100, 20))).add(FramePart(Part.CLOSE, (0, 0, 20, 20)))
        self.grip = self.add(FramePart(Part.BOTTOM | Part.RIGHT, (0, 0, 10, 10)))

    def arrange(self):
        self.grip.place(Rect(self.width - 10, self.height - 10, 10, 10))

    def shape(self, width, height):
        inside = np.ones((height, width), bool)
        inside[:20, 100:] = False
        return inside

    def paint(self, painter):
        painter.fill((0, 0, 100, 20), 0xFFCC00 if self.active else 0x999999)


def test_a_users_frame_learns_of_focus_has_a_shape_and_is_dragged_resized_and_snapped():
    sim = wsbe.Simulator("640x480x32", theme=wsbe.Theme(frame=Tab))
    window = sim.desktop.create_window(100, 100, 200, 150)
    assert (window.content.screen_rect, sim.desktop.window_at(250, 110)) == (
        (102, 120, 196, 120),
        None,
    )
    assert 0xFFCC00 in colors_on(sim)
    sim.mouse.click(600, 400)
    assert 0xFFCC00 not in colors_on(sim)
    sim.mouse.drag((150, 110), (160, 130))
    sim.mouse.drag(window.find("bottom right corner"), (400, 300))
    assert (window.origin, window.width > 280) == ((110, 120), True)
    assert sim.desktop.window_at(380, 125) is None
    assert_equals_repaint(sim)
    sim.mouse.drag(window.find("title bar"), (0, 200))
    assert window.rect == (0, 0, 320, 480)
    sim.mouse.click(window.find("close"))
    assert window.closed


def test_a_sliced_frame_is_its_picture_with_the_middle_repeated():
    noise = np.random.default_rng(1).integers(0, 1 << 24, (2, 21, 15), np.uint32)

    class Noisy(wsbe.SlicedFrame):
        border = Border(3, 12, 5, 4)
        slices = Border(6, 13, 8, 7)

        def draw(self, painter, area, active):
            painter.image(noise[int(active)])

    sim = wsbe.Simulator("320x200x32", pointer=(319, 199))
    window = sim.desktop.create_window(0, 0, 90, 70, 0, frame=Noisy)
    rows, columns = [*range(13), *[13] * 50, *range(14, 21)], [*range(6), *[6] * 76, *range(7, 15)]
    for active in (1, 0):
        expected = noise[active][np.ix_(rows, columns)]
        expected[window.content.rect.slices] = 0
        rgb = sim.screenshot()[:70, :90].astype(np.uint32)
        np.testing.assert_array_equal(rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2], expected)
        sim.desktop.deactivate()


def test_a_theme_replaces_cursors():
    dot = wsbe.Cursor(lambda: np.full((1, 1), 0xFF123456, np.uint32))
    sim = wsbe.Simulator("320x200x32", theme=wsbe.Theme(cursors={wsbe.cursors.TEXT: dot}))
    sim.mouse.move_to(sim.desktop.create_window(0, 0, 200, 80).add(wsbe.TextField()))
    assert sim.screenshot()[sim.pointer[::-1]].tolist() == [0x12, 0x34, 0x56]


@pytest.mark.parametrize(("path", "limit"), [("scenes/tiling.py", 80), ("themes/classic.py", 120)])
def test_the_examples_to_copy_are_short_and_run_as_a_users_file(path, limit):
    source = ROOT / "wsbe" / "apps" / path
    assert len(source.read_text().splitlines()) < limit
    given = {"scene": "desktop"} | {source.parent.name[:-1]: source}
    built_in = given | {source.parent.name[:-1]: source.stem}
    assert (wsbe.Simulator(**given).screenshot() == wsbe.Simulator(**built_in).screenshot()).all()
