import random

import numpy as np
import pytest

import wsbe
from tests.support.watching import Probe, plain_window, story
from wsbe import MouseMove, MouseOut, MouseOver


@pytest.fixture
def sim():
    return wsbe.Simulator("400x300x32", pointer=(0, 0))


@pytest.fixture
def window(sim):
    return plain_window(sim, 100, 50, 200, 200)


@pytest.fixture
def log():
    return []


@pytest.fixture
def a(window, log):
    return window.add(Probe((10, 10, 40, 40), "a", log))


@pytest.fixture
def b(window, log):
    return window.add(Probe((60, 10, 40, 40), "b", log))


ON_A, ON_B = (120, 70), (170, 70)


def test_any_shape_is_hit_exactly(sim, window):
    shape = np.random.default_rng(1).random((30, 40)) < 0.5

    class Speckled(wsbe.Element):
        def paint(self, painter):
            painter.shape(shape, 0, 0, 0xFF0000)

    element = window.add(Speckled((5, 7, 40, 30)))
    hits = [[sim.desktop.element_at(105 + x, 57 + y) for x in range(40)] for y in range(30)]
    np.testing.assert_array_equal(hits, np.where(shape, element, window))
    np.testing.assert_array_equal((sim.screenshot()[57:87, 105:145, 1] == 0), shape)
    assert sim.desktop.element_at(5, 5) is sim.desktop.element_at(10**12, -1) is None


def test_the_lowest_free_index_is_lent(window):
    probes = [window.add(Probe()) for _ in range(5)]
    assert [probe.index for probe in probes] == [1, 2, 3, 4, 5]
    probes[3].remove()
    probes[1].remove()
    assert [window.add(Probe()).index for _ in range(3)] == [2, 4, 6]


def test_65535_elements_work_and_one_more_is_an_error(sim):
    window = plain_window(sim, 0, 0, 256, 256)
    dots = [window.add(Probe((n % 256, n // 256, 1, 1), takes="")) for n in range(65535)]
    with pytest.raises(wsbe.InputError, match="65,535"):
        window.add(Probe())
    with pytest.raises(wsbe.InputError, match="65,535"):
        sim.desktop.create_window(0, 0, 200, 100)
    for n in (0, 255, 256, 40000, 65534):
        assert sim.desktop.element_at(n % 256, n // 256) is dots[n]
    assert sim.desktop.element_at(255, 255) is window
    dots[7].remove()
    late = window.add(Probe((255, 255, 1, 1)))
    assert (late.index, sim.desktop.element_at(255, 255)) == (8, late)
    assert sum(dot.paints for dot in dots) == 65535


def test_a_reused_index_gets_nothing_of_its_last_owners(sim, window, a, log):
    sim.mouse.move_to(*ON_A)
    sim.mouse.press()
    a.remove()
    heir = window.add(Probe((100, 100, 9, 9), "heir", log))
    assert heir.index == 1
    assert sim.desktop.element_at(*ON_A) is window
    sim.mouse.move_by(2, 2)
    sim.mouse.release()
    assert story(log, MouseMove) == ["a MouseOver", "a MouseDown", "a MouseOut"]
    assert window.x == 100


def test_a_drag_whose_release_an_element_took_does_not_go_on_later(sim, window):
    window.add(Probe((10, 10, 40, 40), takes="mouse_up"))
    window.add(wsbe.Button("Go", rect=(60, 10, 40, 40)))
    sim.mouse.click(*ON_A)
    sim.mouse.drag(ON_B, (180, 80))
    assert window.origin == (100, 50)


def test_events_over_nothing_are_dropped(sim, a, log):
    sim.mouse.click(5, 5)
    sim.mouse.scroll(1)
    sim.keyboard.type("x")
    assert log == []


@pytest.mark.parametrize(
    "change",
    [
        lambda sim, a: a.window.move_to(300, 50),
        lambda sim, a: a.window.close(),
        lambda sim, a: a.window.minimize(),
        lambda sim, a: a.remove(),
        lambda sim, a: setattr(a, "rect", (100, 100, 5, 5)),
        lambda sim, a: plain_window(sim, 0, 0, 400, 300),
    ],
)
def test_over_and_out_pair_up_under_a_still_pointer(sim, window, log, change):
    sim.mouse.move_to(*ON_A)
    a = window.add(Probe((10, 10, 40, 40), "a", log))
    sim.screenshot()
    change(sim, a)
    sim.screenshot()
    assert story(log) == ["a MouseOver", "a MouseOut"]


@pytest.mark.parametrize("button", ["left", "right", "middle"])
def test_the_pressed_element_keeps_the_mouse(sim, a, b, log, button):
    sim.mouse.move_to(*ON_A)
    sim.mouse.press(button)
    log.clear()
    sim.mouse.move_to(60, 20)
    assert (log[0][1].x, log[0][1].y) == (-50, -40)
    sim.mouse.move_to(*ON_B)
    sim.mouse.scroll(1)
    sim.mouse.release(button)
    assert story(log) == [
        *["a MouseMove", "a MouseOut", "a MouseMove", "a Wheel", "a MouseUp"],
        "b MouseOver",
    ]


def test_a_click_is_a_release_on_the_pressed_element(sim, a, b, log):
    sim.mouse.drag(ON_A, (140, 90))
    assert story(log, MouseMove, MouseOver) == ["a MouseDown", "a MouseUp", "a Click"]
    sim.wait(1)
    sim.mouse.double_click(*ON_B)
    assert story(log, MouseMove, MouseOver, MouseOut)[-3:] == [
        "b MouseUp",
        "b Click",
        "b DoubleClick",
    ]


def test_two_clicks_on_neighbours_are_no_double_click(sim, window, a, log):
    window.add(Probe((50, 10, 9, 40), "next", log))
    sim.mouse.click(149, 70)
    sim.mouse.click(150, 70)
    assert [line for line in story(log) if "Click" in line] == ["a Click", "next Click"]


def test_nested_elements_get_their_own_coordinates_and_are_clipped(sim, a, log):
    inner = a.add(Probe((30, 5, 50, 10), "inner", log, takes="mouse_down"))
    sim.mouse.click(143, 67)
    heard = {type(event).__name__: (name, event.x, event.y) for name, event in log}
    assert heard["MouseDown"] == ("inner", 3, 2)
    assert heard["Click"] == ("a", 33, 7)
    assert sim.desktop.element_at(149, 67) is inner
    assert sim.desktop.element_at(150, 67) is a.window


def test_a_handler_passes_an_event_on_by_returning_false(sim, a, log):
    a.add(Probe(name="inner", takes="")).on_wheel = lambda event: False
    sim.mouse.move_to(*ON_A)
    sim.mouse.scroll(1)
    assert story(log, MouseMove, MouseOver) == ["a Wheel"]


def test_keys_go_to_the_focused_element_else_the_hovered(sim, a, b, log):
    sim.mouse.move_to(*ON_A)
    sim.keyboard.tap("x")
    b.focus()
    sim.keyboard.tap("x")
    b.remove()
    sim.keyboard.press("x")
    assert story(log, MouseMove, MouseOver) == [
        *["a KeyDown", "a KeyUp", "b KeyDown", "b KeyUp", "a KeyDown"]
    ]


def test_tab_moves_the_focus_visibly(sim, window, a, b):
    c = window.add(Probe((10, 100, 40, 40), "c"))
    a.focusable = c.focusable = b.focusable = True
    plain, visited = sim.screenshot(), []
    for keys in [["tab"]] * 4 + [["shift", "tab"]] * 2:
        sim.keyboard.tap(*keys)
        ring = (sim.screenshot() != plain).any(axis=-1)
        assert ring.sum() == ring[sim.desktop.focused.screen_rect.slices].sum() > 0
        visited.append(sim.desktop.focused)
    assert visited == [a, b, c, a, c, b]


def test_each_window_remembers_its_focus(sim, window, a):
    a.focusable = True
    sim.mouse.click(*ON_A)
    plain_window(sim, 0, 0, 20, 20)
    assert sim.desktop.focused is None
    sim.mouse.click(250, 200)
    assert sim.desktop.focused is a


@pytest.mark.parametrize("handler", ["on_mouse_over", "on_mouse_down", "on_mouse_up", "on_click"])
def test_a_handler_may_close_its_own_window(sim, window, a, b, handler):
    setattr(a, handler, lambda event: window.close())
    sim.mouse.double_click(*ON_A)
    assert (sim.desktop.windows, a.index, b.index) == ([], 0, 0)
    assert sim.desktop.element_at(*ON_A) is None


def test_hover_handlers_that_never_settle_do_not_hang(sim, a):
    a.on_mouse_over = lambda event: setattr(a, "rect", (100, 100, 40, 40))
    a.on_mouse_out = lambda event: setattr(a, "rect", (10, 10, 40, 40))
    sim.mouse.move_to(*ON_A)
    assert sim.pointer == ON_A


def test_a_handlers_exception_fails_a_script_and_leaves_the_desktop_sound(sim, a, b, log):
    a.on_mouse_up = lambda event: 1 / 0
    with pytest.raises(ZeroDivisionError):
        sim.mouse.click(*ON_A)
    sim.mouse.click(*ON_B)
    assert story(log)[-1] == "b Click"


def test_a_live_desktop_prints_the_traceback_and_goes_on(sim, a, log, capsys):
    sim.desktop.guard.keep_going = True
    a.on_mouse_down = lambda event: 1 / 0
    sim.mouse.click(*ON_A)
    assert story(log)[-1] == "a Click"
    assert "Traceback" in capsys.readouterr().err


def test_trees_stay_trees(window, a):
    with pytest.raises(wsbe.InputError, match="remove it first"):
        window.add(a)
    with pytest.raises(wsbe.InputError, match="100 deep"):
        for _ in range(100):
            a = a.add(Probe())


def test_an_exception_does_not_come_out_of_another_handlers_question(sim, a):
    answers = []
    a.on_mouse_up = lambda event: 1 / 0
    a.on_click = lambda event: answers.append(sim.desktop.element_at(*ON_A))
    with pytest.raises(ZeroDivisionError):
        sim.mouse.click(*ON_A)
    assert answers == [a]


def test_a_side_button_clicks_only_what_it_pressed(sim, a, b, log):
    sim.mouse.drag(ON_A, ON_B, "back")
    sim.mouse.click(button="back")
    assert [line for line in story(log) if "Click" in line] == ["b Click"]


def test_an_empty_list_is_still_an_element(sim, window, log):
    class Listing(Probe):
        def __len__(self):
            return 0

    window.add(Listing(log=log))
    sim.mouse.click(*ON_A)
    assert story(log)[-1] == "probe Click"


@pytest.mark.parametrize("seed", range(40))
def test_over_and_out_pair_up_whatever_handlers_do(seed):
    sim, rng, log, probes = wsbe.Simulator("60x60x32"), random.Random(seed), [], []

    def point():
        return rng.randrange(60), rng.randrange(60)

    def spawn():
        if not sim.desktop.windows:
            plain_window(sim, 0, 0, 50, 50)
        probes.append(Meddler((*point(), 30, 30), takes=""))
        rng.choice(sim.desktop.windows).add(probes[-1])

    class Meddler(Probe):
        def meddle(self, event):
            log.append((self, type(event)))
            mischief = [
                spawn,
                rng.choice(probes).remove,
                lambda: (self.invalidate(), sim.desktop.element_at(*point())),
                lambda: self.window and self.window.move_to(rng.randrange(9), 0),
                lambda: self.window and rng.random() < 0.2 and self.window.close(),
            ]
            if rng.random() < 0.6:
                rng.choice(mischief)()

        on_mouse_over = on_mouse_out = on_mouse_down = on_mouse_up = on_click = meddle

    for _ in range(100):
        spawn()
        sim.desktop.windows[-1].move_to(0, 0)
        sim.mouse.move_to(*point())
        rng.choice([sim.mouse.press, sim.mouse.release, sim.mouse.release])()
    hovers = [entry for entry in log if entry[1] in (MouseOver, MouseOut)]
    assert len(hovers) > 5
    assert all(kind is MouseOver for _, kind in hovers[::2])
    assert [(probe, MouseOut) for probe, _ in hovers[:-1:2]] == hovers[1::2]
