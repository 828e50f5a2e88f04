# ruff: noqa: F811
import pytest

import wsbe
from tests.support.serving import served  # noqa: F401
from wsbe import Modifier, MouseButton
from wsbe.client import Action, Close, Disconnected, Focus, Key, Mouse

NONE, LEFT = MouseButton.NONE, MouseButton.LEFT


def of_kind(kind, client):
    return [event for event in client.events(timeout=0) if isinstance(event, kind)]


@pytest.mark.parametrize(("decorated", "left", "top"), [(True, 104, 80), (False, 100, 50)])
def test_mouse_events_are_in_the_pixels_own_coordinates(served, decorated, left, top):
    mouse, client = served.sim.mouse, served.connect()
    mouse.move_to(left - 30, top + 7)
    window = client.create_window(100, 50, 200, 100, decorated=decorated)
    mouse.click(left + 5, top + 7)
    mouse.scroll(-1)
    mouse.drag((left + 5, top + 7), (left - 20, top - 10))
    assert of_kind(Mouse, client) == [
        Mouse(window, Action.OVER, 5, 7, 0, NONE),
        Mouse(window, Action.MOVE, 5, 7, 0, NONE),
        Mouse(window, Action.DOWN, 5, 7, 0, LEFT, LEFT),
        Mouse(window, Action.UP, 5, 7, 0, NONE, LEFT),
        Mouse(window, Action.CLICK, 5, 7, 0, NONE, LEFT),
        Mouse(window, Action.WHEEL, 5, 7, 0, NONE, notches=-1),
        Mouse(window, Action.DOWN, 5, 7, 0, LEFT, LEFT),
        Mouse(window, Action.MOVE, -20, -10, 0, LEFT),
        Mouse(window, Action.OUT, -20, -10, 0, LEFT),
        Mouse(window, Action.UP, -20, -10, 0, NONE, LEFT),
    ]
    assert served.sim.desktop.windows[0].origin == (100, 50)


def test_stencil_values_are_those_presented_and_name_no_element_of_the_desktop(served):
    sim, client, clicks = served.sim, served.connect(), []
    button = sim.desktop.create_window(300, 300, 200, 99).add(wsbe.Element())
    button.on_click = clicks.append
    window = client.create_window(0, 0, 60, 20, decorated=False)
    window.stencil[:, :20], window.stencil[:, 20:40] = button.index, 0xFFFF
    window.present()
    window.stencil[:] = 7
    window.present(50, 0, 10, 20)
    for x in (5, 25, 45, 55):
        sim.mouse.click(x, 5)
        assert sim.desktop.window_at(x, 5) is sim.desktop.windows[-1]
    values = [event.stencil for event in of_kind(Mouse, client) if event.action is Action.CLICK]
    assert (values, clicks) == ([button.index, 0xFFFF, 0, 7], [])


def test_keys_and_focus_reach_only_the_active_window(served):
    sim, first, second = served.sim, served.connect(), served.connect()
    one, two = first.create_window(0, 0, 200, 50), second.create_window(0, 200, 200, 50)
    sim.mouse.move_to(20, 50)
    sim.keyboard.type("A\t")
    assert of_kind(Key | Focus, first) == [Focus(one, True), Focus(one, False)]
    assert of_kind(Key | Focus, second) == [
        Focus(two, True),
        Key(two, True, False, Modifier.SHIFT, "shift", ""),
        Key(two, True, False, Modifier.SHIFT, "a", "A"),
        Key(two, False, False, Modifier.SHIFT, "a", "A"),
        Key(two, False, False, Modifier.NONE, "shift", ""),
        Key(two, True, False, Modifier.NONE, "tab", ""),
        Key(two, False, False, Modifier.NONE, "tab", ""),
    ]
    sim.desktop.create_window(300, 300, 200, 99)
    sim.keyboard.type("secret")
    assert of_kind(Key, first) == of_kind(Key, second) == []


def test_the_close_button_only_asks(served):
    client = served.connect()
    window = client.create_window(0, 0, 200, 50)
    (shown,) = served.sim.desktop.windows
    served.sim.mouse.click(*shown.find("close").screen_rect.center)
    assert (of_kind(Close, client), shown.closed) == ([Close(window)], False)
    shown.close()
    window.present()
    assert (of_kind(Close, client), served.sim.desktop.windows) == ([Close(window)], [])


def test_a_script_may_read_thousands_of_events_at_the_end(served):
    client = served.connect()
    client.create_window(0, 0, 640, 480, decorated=False)
    served.sim.feed(b"\x18\xff\x00\x08\x01\x00" * 2000)
    moves = [event.x for event in of_kind(Mouse, client) if event.action is Action.MOVE]
    assert moves == [638, 639] * 2000


def test_events_end_when_the_server_does(served):
    client = served.connect()
    window = client.create_window(0, 0, 5, 5)
    served.sim.close()
    assert (list(client.events()), client.closed) == ([Focus(window, True)], True)
    with pytest.raises(Disconnected):
        list(client.events())
