# ruff: noqa: F811
"""Titles, cursors, alpha, measures and popups."""

import numpy as np
import pytest

import wsbe
from tests.support import wire
from tests.support.serving import served, serving  # noqa: F401
from tests.support.watching import assert_equals_repaint
from wsbe.apps.scenes.tiling import Tiling
from wsbe.client import Action, Close, Mouse, Resize


def test_a_title_and_a_cursor_can_be_set(served):
    window = served.connect().create_window(20, 30, 200, 100, "Old")
    window.title, window.cursor = "New\nname", "none"
    served.sim.mouse.move_to(100, 100)
    assert served.sim.desktop.windows[0].title == "New name"
    assert len(np.unique(served.colors(90, 90, 30, 30))) == 1
    window.cursor = "text"
    assert len(np.unique(served.colors(90, 90, 30, 30))) > 1
    with pytest.raises(wsbe.InputError, match="must be one of arrow, text"):
        window.cursor = "hand"


@pytest.mark.parametrize("theme", ["default", "classic"])
def test_the_measures_say_where_the_pixels_are(theme):
    with serving(mode="640x480x32", theme=theme) as served:
        client = served.connect()
        measures, window = client.measures(), client.create_window(20, 30, 200, 100)
        for color in (0x123456, 0x654321):  # The second goes straight into the window's picture.
            window.pixels[:] = color
            window.present()
            shown = served.colors(0, 0, 640, 480) == color
            assert shown[30 + measures.top :, 20 + measures.left :][:100, :200].all()
        assert (measures.screen_width, measures.screen_height) == (640, 480)


def test_alpha_counts_once_it_is_asked_for(served):
    served.sim.desktop.set_background(0x0000FF)
    window = served.connect().create_window(0, 0, 50, 50, decorated=False)
    for alpha, color in ((False, 0x800000), (True, 0x80007F), (False, 0x800000)):
        window.alpha, window.pixels[:] = alpha, 0x80800000
        for _ in range(2):
            window.present()
            assert served.color_at(9, 9) == color


def test_a_popup_opens_beside_its_owner_and_its_client_hears_when_it_goes(served):
    client = served.connect()
    owner = client.create_window(100, 400, 200, 60)
    popup = client.create_popup(owner, 200, 10, 80, 90)
    popup.pixels[:] = 0x123456
    popup.present()
    assert (served.colors(304, 390, 80, 90) == 0x123456).all()
    served.sim.mouse.click(310, 395)
    served.sim.mouse.click(5, 5)
    heard = list(client.events())
    clicks = [e for e in heard if isinstance(e, Mouse) and e.action is Action.CLICK]
    assert [(e.window, e.x, e.y) for e in clicks] == [(popup, 6, 5)]
    assert Close(popup) in heard
    popup.present()  # The client may not have heard yet.
    popup.close()
    assert_equals_repaint(served.sim)


def test_a_popup_needs_an_owner_of_the_same_client(served):
    theirs = served.connect().create_window(0, 0, 50, 50)
    with pytest.raises(wsbe.InputError, match="no open window of this client"):
        served.connect().create_popup(theirs, 0, 0, 9, 9)
    raw = served.wire()
    raw.say(wire.POPUP, 2, 1, 0, 0, 9, 9, give=wire.memory(9, 9))
    served.sim.pump()
    assert raw.answer() == "this client has no window 1"


def test_a_client_is_tiled_like_any_other_window(served):
    served.sim.desktop.policy = Tiling(served.sim.desktop)
    client = served.connect()
    window = client.create_window(0, 0, 50, 50)
    assert Resize(window, 624 - 8, 464 - 34) in list(client.events())
