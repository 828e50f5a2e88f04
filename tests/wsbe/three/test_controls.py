import numpy as np
import pytest

from tests.support.stage import middle_of, owners, seen, staged
from wsbe.three import Button3D, Camera, Node, View3D, meshes


@pytest.fixture
def stage():
    view, presses = View3D(Camera(distance=4)), []
    button = view.add(Button3D(meshes.box(), lambda: presses.append(1)))
    return staged(view), view, button, presses


def test_a_button_lights_up_sinks_and_acts_on_release(stage):
    sim, view, button, presses = stage
    at_rest, pixels = seen(sim, view), owners(sim, view) == button.index
    sim.mouse.move_to(*middle_of(sim, view, button))
    assert (seen(sim, view) > at_rest)[pixels].mean() > 0.8
    sim.mouse.press()
    assert (owners(sim, view) == button.index).sum() < 0.8 * pixels.sum()
    assert not presses
    sim.mouse.release()
    assert presses == [1]
    sim.mouse.move_to(600, 400)
    assert (seen(sim, view) == at_rest).all()


def test_a_click_counts_where_the_button_sinks_from_under_it(stage):
    sim, view, button, presses = stage
    y, x = np.argwhere(owners(sim, view) == button.index)[0].tolist()
    sim.mouse.click(x + view.origin[0], y + view.origin[1])
    assert presses == [1]


def test_other_buttons_and_a_release_elsewhere_do_nothing(stage):
    sim, view, button, presses = stage
    middle = middle_of(sim, view, button)
    sim.mouse.click(*middle, "right")
    sim.mouse.drag(middle, view.origin)
    assert not presses


def test_tab_shows_on_a_button_and_space_presses_it(stage):
    sim, view, _, presses = stage
    at_rest = seen(sim, view)
    sim.keyboard.tap("tab")
    assert (seen(sim, view) > at_rest).any()
    sim.keyboard.tap("space")
    assert presses == [1]


def test_a_compound_hears_what_its_parts_leave_in_the_space_of_the_view(stage):
    sim, view, button, _ = stage
    heard = []

    class Compound(Node):
        def on_wheel(self, event):
            heard.append((event.x, event.y))

    button.remove()
    view.add(Compound(position=(1, 0, 0))).add(button)
    x, y = middle_of(sim, view, button)
    sim.mouse.move_to(x, y)
    sim.mouse.scroll(1)
    assert heard == [(x - view.origin[0], y - view.origin[1])]
    assert view.camera.distance == 4
