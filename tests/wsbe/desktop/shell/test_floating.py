import numpy as np
import pytest

import wsbe
from tests.support.watching import Probe, assert_equals_repaint
from wsbe import Rect
from wsbe.apps.scenes.shell import add_shell

START = Rect(200, 150, 300, 200)
TITLE = (260, 165)
WORK_AREA = Rect(0, 0, 800, 560)


@pytest.fixture
def sim():
    return wsbe.Simulator("800x600x32", add_shell)


@pytest.fixture
def window(sim):
    return sim.desktop.create_window(*START, title="One")


def click(sim, root, name):
    sim.mouse.click(*root.find(name).screen_rect.center)


def taskbar(sim):
    return sim.desktop.window_at(400, 599)


def test_the_title_bar_drags_and_the_inside_does_not(sim, window):
    sim.mouse.drag((300, 250), (350, 280))
    assert window.rect == START
    sim.mouse.drag(TITLE, (290, 125), steps=7)
    assert window.rect == START.moved(30, -40)


def test_dragging_redraws_no_widget(sim, window):
    probe = window.add(Probe())
    sim.screenshot()
    sim.mouse.drag(TITLE, (700, 500), steps=40)
    assert (window.x, probe.paints) == (640, 1)


def test_the_title_bar_shows_which_window_is_active(sim, window):
    active = sim.screenshot()[165, 350].tolist()
    other = sim.desktop.create_window(550, 20, 200, 100)
    assert (window.active, other.active) == (False, True)
    assert sim.screenshot()[165, 350].tolist() != active == sim.screenshot()[35, 600].tolist()
    other.close()
    assert sim.desktop.active_window is window


@pytest.mark.parametrize("across", [-1, 0, 1])
@pytest.mark.parametrize("down", [-1, 0, 1])
def test_every_edge_and_corner_resizes_down_to_a_minimum(sim, window, across, down):
    x, y = {-1: 203, 0: 350, 1: 496}[across], {-1: 153, 0: 250, 1: 346}[down]
    sim.mouse.move_to(x, y)
    sim.mouse.press()
    sim.mouse.move_to(x - 290 * across, y - 190 * down)
    smallest = window.min_size
    assert window.rect[2:] == (smallest[0] if across else 300, smallest[1] if down else 200)
    sim.mouse.move_to(x + 20 * across, y + 10 * down)
    sim.mouse.release()
    grown = Rect(0, 0, 300 + 20 * abs(across), 200 + 10 * abs(down))
    assert window.rect == grown.moved(200 - 20 * (across < 0), 150 - 10 * (down < 0))
    assert_equals_repaint(sim)


def test_a_window_is_never_resized_below_what_its_layout_needs(sim, window):
    window.add(wsbe.Column(Probe((0, 0, 250, 60)), Probe((0, 0, 10, 60)), gap=10))
    sim.mouse.drag((496, 346), (0, 0))
    assert window.content.bounds[2:] == (250, 130)


def test_the_three_buttons(sim, window):
    click(sim, window, "maximize")
    assert window.rect == WORK_AREA
    click(sim, window, "maximize")
    assert window.rect == START
    click(sim, window, "minimize")
    assert sim.desktop.window_at(300, 250) is None
    click(sim, taskbar(sim), "task One")
    assert sim.desktop.window_at(300, 250) is window
    click(sim, window, "close")
    assert (window.closed, sim.desktop.windows) == (True, [])


def test_a_double_click_on_the_title_maximises(sim, window):
    sim.mouse.double_click(*TITLE)
    assert (window.maximized, window.rect) == (True, WORK_AREA)


@pytest.mark.parametrize(
    ("drop", "rect"),
    [((0, 300), (0, 0, 400, 560)), ((799, 300), (400, 0, 400, 560)), ((400, 0), WORK_AREA)],
)
def test_snapping_and_tearing_off(sim, window, drop, rect):
    alone = sim.screenshot()
    sim.mouse.drag(TITLE, drop, steps=5)
    assert window.rect == rect
    sim.mouse.drag((window.x + 100, 15), (400, 300), steps=5)
    assert window.rect[2:] == START[2:]
    assert sim.desktop.element_at(400, 300).name == "title bar"
    window.move_to(*START[:2])
    sim.mouse.move_to(400, 300)
    np.testing.assert_array_equal(sim.screenshot(), alone)


def test_no_drag_puts_the_title_bar_out_of_reach(sim, window):
    rng = np.random.default_rng(3)

    def pixels_of(names):
        points = rng.integers(0, (window.width, window.height), (300, 2)) + window.origin
        top_row = [(x, window.y + 15) for x in range(0, 800, 5)]
        hits = ((p, sim.desktop.element_at(*p)) for p in [*points.tolist(), *top_row])
        return [p for p, hit in hits if hit and hit.root is window and hit.name.endswith(names)]

    for _ in range(150):
        grips = pixels_of(("title bar", "edge", "corner") if rng.random() < 0.5 else "title bar")
        sim.mouse.drag(grips[rng.integers(len(grips))], rng.choice([5, 300, 595, 794], 2).tolist())
        sim.wait(1)
        assert pixels_of("title bar")


def test_shadows_and_cut_corners_are_seen_but_not_hit(sim):
    behind = sim.desktop.create_window(0, 0, 800, 500, 0xFFFFFF, decorated=False)
    window = sim.desktop.create_window(*START)
    for x, y in [(350, 350), (199, 250), (200, 150), (499, 349)]:
        assert sim.screenshot()[y, x].max() < 250
        assert sim.desktop.window_at(x, y) is behind
    assert sim.desktop.window_at(350, 349) is sim.desktop.window_at(203, 153) is window


def test_the_cursor_tells_what_a_drag_would_do(sim, window):
    field = window.add(wsbe.TextField(rect=(10, 10, 100, 28)))
    cursors = wsbe.cursors
    places = {
        (350, 300): cursors.ARROW,
        field.screen_rect.center: cursors.TEXT,
        (201, 250): cursors.RESIZE_ACROSS,
        (350, 348): cursors.RESIZE_DOWN,
        (496, 346): cursors.RESIZE_FALLING,
        (203, 346): cursors.RESIZE_RISING,
    }

    def assert_shown(cursor):
        (x, y), pixels = np.subtract(sim.pointer, cursor.hot_spot), cursor.picture.array
        green = sim.screenshot()[y : y + pixels.shape[0], x : x + pixels.shape[1], 1]
        opaque = pixels >> 24 == 255
        np.testing.assert_array_equal(green[opaque], pixels[opaque] >> 8 & 255)

    for place, cursor in places.items():
        sim.mouse.move_to(*place)
        assert_shown(cursor)
    sim.mouse.move_to(*TITLE)
    sim.mouse.press()
    sim.mouse.move_by(5, 5)
    assert_shown(cursors.MOVE)


def test_alt_tab_goes_back_through_the_order_of_use(sim):
    one, two, three = (sim.desktop.create_window(*START) for _ in range(3))
    sim.keyboard.tap("alt", "tab")
    assert sim.desktop.windows == [one, three, two]
    one.minimize()
    sim.keyboard.press("alt")
    seen = []
    for keys in (["tab"], ["tab"], ["tab"], ["shift", "tab"]):
        sim.keyboard.tap(*keys)
        seen.append(sim.desktop.active_window)
    assert seen == [three, one, two, one]
    assert one.visible


def test_the_launcher_opens_each_application(sim):
    names = ["Calculator", "Paint", "Clock", "3D Editor", "Widgets"]
    for name in names:
        click(sim, taskbar(sim), "launcher")
        menu = sim.desktop.active_window
        click(sim, menu, name)
        assert menu.closed
    assert [window.title for window in sim.desktop.windows] == names
    assert all(window.rect.intersect(WORK_AREA) == window.rect for window in sim.desktop.windows)


@pytest.mark.parametrize(
    "dismiss",
    [
        lambda sim: sim.keyboard.tap("escape"),
        lambda sim: sim.mouse.click(700, 50),
        lambda sim: sim.mouse.click(),
    ],
)
def test_the_menu_closes(sim, dismiss):
    click(sim, taskbar(sim), "launcher")
    assert sim.desktop.window_at(50, 500)
    dismiss(sim)
    assert sim.desktop.window_at(50, 500) is None


def test_the_taskbar_stays_on_top_and_in_place(sim, window):
    bar = taskbar(sim)
    window.move_to(300, 500)
    window.raise_()
    sim.mouse.drag((700, 580), (700, 300))
    assert sim.desktop.window_at(400, 599) is bar
    assert sim.desktop.active_window is window


def test_a_snapped_window_is_restored_to_where_its_drag_began(sim, window):
    sim.mouse.drag(TITLE, (799, 500))
    window.restore()
    assert window.rect == START


def test_a_window_minimised_in_mid_drag_lets_go(sim):
    sim.mouse.move_to(400, 0)
    empty = sim.screenshot()[:550]
    window = sim.desktop.create_window(*START)
    sim.mouse.move_to(*TITLE)
    sim.mouse.press()
    sim.mouse.move_to(0, 300)
    window.minimize()
    left_at = window.rect
    sim.mouse.move_to(400, 0)
    np.testing.assert_array_equal(sim.screenshot()[:550], empty)
    sim.mouse.release()
    assert window.rect == left_at
