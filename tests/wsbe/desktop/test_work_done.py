"""A change costs work for what changed, however much else there is. Work is counted, not timed."""

import pytest

import wsbe
from tests.support.watching import Probe, assert_equals_repaint, plain_window


@pytest.mark.parametrize("count", [15, 20, 200])
def test_only_the_invalidated_elements_are_painted(count):
    sim = wsbe.Simulator()
    window = plain_window(sim, 0, 0, 1000, 700)
    dots = [window.add(Probe((n % 60 * 16, n // 60 * 14, 12, 10))) for n in range(3000)]
    sim.pump()
    for dot in dots[:: 3000 // count - 1][:count]:
        dot.invalidate()
    sim.pump()
    assert sum(dot.paints for dot in dots) == 3000 + count
    assert_equals_repaint(sim)


def test_a_label_in_a_long_column_changes_alone():
    class Counted(wsbe.Label):
        measured = 0

        def natural_size(self):
            Counted.measured += 1
            return super().natural_size()

    sim = wsbe.Simulator()
    labels = [Counted(str(n)) for n in range(500)]
    column = wsbe.Column(*labels)
    view = plain_window(sim, 0, 0, 200, 300).add(wsbe.ScrollView(column))
    sim.pump()
    width, Counted.measured = column.natural_size()[0], 0
    labels[3].text = "33"
    sim.pump()
    assert Counted.measured == 1
    labels[3].text = "much wider than the window that it is in"
    assert view.max_offset[0] > 0
    labels[3].text = "3"
    assert (view.max_offset[0], column.natural_size()[0]) == (0, width)
    assert_equals_repaint(sim)


def test_timers_paint_nothing_until_someone_looks_but_the_hover_follows_them():
    sim = wsbe.Simulator(pointer=(500, 500))
    probe = plain_window(sim, 0, 0, 50, 50).add(Probe())
    visitor = plain_window(sim, 100, 100, 50, 50).add(Probe())
    sim.pump()
    sim.desktop.timers.every(0.1, probe.invalidate)
    sim.desktop.timers.after(1, lambda: visitor.window.move_to(480, 480))
    sim.desktop.timers.after(2, lambda: visitor.window.move_to(100, 100))
    sim.wait(60)
    assert probe.paints == 2
    assert [type(event) for _, event in visitor.log] == [wsbe.MouseOver, wsbe.MouseOut]


def test_tiled_windows_are_shaped_once_a_frame_however_many_open():
    shaped = []

    class Counting(wsbe.StandardFrame):
        def shape(self, width, height):
            shaped.append(self.window)
            return super().shape(width, height)

    sim = wsbe.Simulator(scene="tiling")
    windows = [sim.desktop.create_window(0, 0, 200, 100, frame=Counting) for _ in range(20)]
    assert sim.desktop.window_at(*windows[-1].rect.center) is windows[-1]
    assert len(shaped) == 2 * len(windows)  # As it opens, and at the size that it ends up with.
    assert_equals_repaint(sim)
