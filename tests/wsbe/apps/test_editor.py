import pytest

import wsbe
from tests.support.stage import middle_of
from wsbe.apps.editor import PAINTS


def opened(mode="1024x768x32"):
    sim = wsbe.Simulator(mode, scene="gizmo")
    editor = sim.desktop.windows[0].find("scene")
    return sim, editor, lambda name: middle_of(sim, editor, editor.find(name))


@pytest.mark.parametrize("mode", ["640x480x16", "1024x768x32"])
def test_select_move_paint_and_let_go(mode):
    sim, editor, at = opened(mode)
    for name in ("Torus", "Cone", "Cube", "Sphere"):
        sim.mouse.click(*at(name))
        assert editor.gizmo.target is editor.find(name)
    sphere, (x, y) = editor.gizmo.target, at("move y")
    height = sphere.position[1]
    assert sim.desktop.element_at(x, y).name == "move y"
    sim.mouse.drag((x, y), (x, y - 30))
    assert sphere.position[1] > height + 0.2
    sim.mouse.click(*at("lilac"))
    assert sphere.color == PAINTS["lilac"]
    sim.mouse.click(*at("floor"), "right")
    assert editor.gizmo.target is sphere
    sim.mouse.click()
    assert editor.gizmo.target is None
    sim.mouse.click(*at("gold"))
    assert sphere.color == PAINTS["lilac"]


def test_the_same_input_gives_the_same_frames_as_does_a_repaint():
    def frames(repaint):
        sim, _, at = opened("640x480x32")
        for name, button in (("rotate x", "left"), ("floor", "right"), ("scale y", "left")):
            x, y = at(name)
            sim.mouse.drag((x, y), (x + 25, y - 20), button, steps=3)
            sim.mouse.scroll(-1)
            if repaint:
                sim.desktop.repaint()
            yield sim.screenshot().tobytes()

    first = list(frames(repaint=False))
    assert len(set(first)) == 3
    assert list(frames(repaint=True)) == first
