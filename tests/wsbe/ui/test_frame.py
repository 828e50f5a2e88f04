import pytest

import wsbe
from tests.support.watching import assert_equals_repaint
from wsbe import Part

RED, BLUE, GREEN = 0xFF0000, 0x0000FF, 0x00FF00


class Grip(wsbe.FramePart):
    def paint(self, painter):
        painter.fill(self.bounds, RED if self.parent.active else BLUE)


class Filled(wsbe.Frame):
    """Fills all of its bounds, as most hobby systems draw a window."""

    border = (3, 20, 3, 3)

    def __init__(self, theme):
        super().__init__(theme)
        self.add(Grip(Part.BOTTOM | Part.RIGHT, (80, 80, 20, 20)))

    def paint(self, painter):
        painter.fill(self.bounds, RED if self.active else BLUE)


@pytest.fixture
def sim():
    return wsbe.Simulator("320x200x32")


def color_at(sim, x, y):
    return int.from_bytes(sim.screenshot()[y, x].tobytes())


def test_a_frame_that_fills_its_bounds_leaves_the_content_alone(sim):
    window = sim.desktop.create_window(0, 0, 100, 100, frame=Filled)
    canvas = window.add(wsbe.Canvas(color=GREEN))
    assert [color_at(sim, x, 50) for x in (2, 3, 96, 97)] == [RED, GREEN, GREEN, RED]
    assert sim.desktop.element_at(50, 50) is canvas


def test_a_part_that_lies_over_the_content_follows_the_focus(sim):
    sim.desktop.create_window(0, 0, 100, 100, frame=Filled)
    assert color_at(sim, 85, 85) == RED
    sim.desktop.deactivate()
    assert color_at(sim, 85, 85) == BLUE
    assert_equals_repaint(sim)


def test_a_sliced_frame_takes_plain_tuples(sim):
    class Plain(wsbe.SlicedFrame):
        border = (4, 20, 4, 4)
        buttons = {Part.CLOSE: (-20, 4, 14, 14)}  # noqa: RUF012

    window = sim.desktop.create_window(0, 0, 100, 100, frame=Plain)
    sim.mouse.click(86, 10)
    assert window.closed


@pytest.mark.parametrize("border", [(-1, 20, 3, 3), (3, 20), 4])
def test_a_theme_whose_frame_cannot_be_made_leaves_the_desktop_as_it_was(sim, border):
    window = sim.desktop.create_window(0, 0, 200, 100)
    before = sim.screenshot()
    with pytest.raises(wsbe.InputError, match=r"must be \(left, top, right, bottom\)"):
        sim.desktop.theme = wsbe.Theme(frame=type("Bad", (wsbe.Frame,), {"border": border}))
    sim.desktop.repaint()
    assert (sim.screenshot() == before).all()
    sim.mouse.click(window.find("close"))
    assert window.closed


def test_one_fault_in_many_frames_is_reported_once(sim, capsys):
    class Broken(Filled):
        def paint(self, painter):
            raise KeyError("mine")

    for x in (0, 100, 200):
        sim.desktop.create_window(x, 0, 100, 100, frame=Broken)
    sim.desktop.guard.keep_going = True
    sim.pump()
    assert capsys.readouterr().err.count("KeyError: 'mine'") == 1


def test_a_fault_in_a_theme_files_frame_is_one_line_with_its_place(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("import wsbe\ntheme = wsbe.Theme(frame=lambda theme: theme.TITLE)\n")
    with pytest.raises(wsbe.InputError, match=r"mine\.py:2: AttributeError"):
        wsbe.load_theme(path)
