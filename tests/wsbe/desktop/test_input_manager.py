import pytest

import wsbe
from wsbe import Click, DoubleClick, MouseDown, MouseMove, MouseUp, Wheel

LEFT, RIGHT, NONE = wsbe.MouseButton.LEFT, wsbe.MouseButton.RIGHT, wsbe.MouseButton.NONE


@pytest.fixture
def sim():
    return wsbe.Simulator("200x100x32", pointer=(10, 10))


@pytest.fixture
def events(sim):
    heard = []
    sim.desktop.input.mouse_listeners.add(heard.append)
    sim.desktop.input.key_listeners.add(heard.append)
    return heard


def test_a_packet_gives_its_motion_then_its_buttons_then_its_wheel(sim, events):
    sim.feed(bytes.fromhex("09 02 00 FF  08 00 00 00"), protocol=3)
    assert events == [
        MouseMove(12, 10, LEFT),
        MouseDown(12, 10, LEFT, LEFT),
        Wheel(12, 10, LEFT, -1, 0),
        MouseUp(12, 10, NONE, LEFT),
        Click(12, 10, NONE, LEFT),
    ]


def test_what_is_held_can_be_asked(sim):
    sim.mouse.press("right")
    sim.mouse.press()
    sim.keyboard.press("shift")
    sim.keyboard.press("a")
    manager = sim.desktop.input
    assert (manager.buttons, manager.keys) == (LEFT | RIGHT, {"shift", "a"})
    assert manager.modifiers == wsbe.Modifier.SHIFT
    sim.mouse.release()
    sim.keyboard.release("shift")
    assert (manager.buttons, manager.keys, manager.modifiers) == (RIGHT, {"a"}, wsbe.Modifier.NONE)


def test_keys_come_with_their_text(sim, events):
    sim.keyboard.type("Añ!")
    assert "".join(event.text for event in events if isinstance(event, wsbe.KeyDown)) == "Añ!"


@pytest.mark.parametrize(
    ("pause", "slip", "button", "doubles"),
    [(0.4, 3, "left", 1), (0.6, 0, "left", 0), (0, 9, "left", 0), (0, 0, "right", 0)],
)
def test_a_double_click_is_close_in_time_and_place(sim, events, pause, slip, button, doubles):
    sim.mouse.click()
    sim.wait(pause)
    sim.mouse.click(10 + slip, 10, button)
    assert sum(isinstance(event, DoubleClick) for event in events) == doubles


def test_four_clicks_are_two_double_clicks(sim, events):
    for _ in range(4):
        sim.mouse.click()
    assert sum(isinstance(event, DoubleClick) for event in events) == 2


def test_neither_a_drag_nor_a_hot_plug_is_a_click(sim, events):
    sim.mouse.drag((10, 10), (50, 10))
    sim.feed(bytes.fromhex("09 00 00 AA 00"))
    assert [type(event) for event in events if not isinstance(event, MouseMove)] == [
        MouseDown,
        MouseUp,
    ] * 2


def test_listeners_may_change_from_inside_a_handler(sim):
    listeners, heard = sim.desktop.input.mouse_listeners, []

    def first(event):
        heard.append("first")
        listeners.remove(first)
        listeners.remove(second)
        listeners.add(third)

    def second(event):
        heard.append("second")

    def third(event):
        heard.append("third")
        listeners.clear()

    listeners.add(first)
    listeners.add(second)
    sim.mouse.move_by(1, 0)
    assert heard == ["first"]
    listeners.add(second)
    sim.mouse.move_to(50, 10, steps=3)
    assert heard == ["first", "third"]


def test_clearing_listeners_leaves_the_desktop_working(sim):
    window = sim.desktop.create_window(0, 0, 30, 30, 0xFF0000, decorated=False)
    sim.desktop.input.mouse_listeners.clear()
    sim.mouse.drag((10, 10), (20, 10))
    assert window.x == 10
