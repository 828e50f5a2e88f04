from functools import partial

import pytest

import wsbe
from tests.support.watching import assert_equals_repaint


@pytest.fixture(params=["default", "classic"])
def sim(request):
    return wsbe.Simulator("640x480x32", theme=request.param)


@pytest.fixture
def chosen():
    return []


@pytest.fixture
def menu(sim, chosen):
    new, one, two = (partial(chosen.append, name) for name in ("new", "one", "two"))
    items = {"New": new, "Paste": None, "--": None, "Recent": {"One": one, "Two": two}}
    return wsbe.open_menu(sim.desktop, 630, 470, items)


def test_it_and_its_submenu_stay_on_the_screen(sim, menu, chosen):
    sim.mouse.click(menu.find("Paste"))
    sim.mouse.click(menu.find("Recent"))
    _, submenu = sim.desktop.popups
    assert (menu.rect.right, menu.rect.bottom, submenu.rect.right) == (640, 470, menu.x)
    assert_equals_repaint(sim)
    sim.mouse.move_to(menu.find("New"))
    assert submenu.closed
    sim.mouse.move_to(menu.find("Recent"))
    sim.mouse.click(sim.desktop.popups[1].find("Two"))
    assert (chosen, sim.desktop.popups) == (["two"], [])


def test_the_keys_pass_over_what_is_disabled(sim, menu, chosen):
    for key in ["down", "down", "right", "left", "right", "enter"]:
        sim.keyboard.tap(key)
    assert (chosen, sim.desktop.popups) == (["one"], [])


def test_a_menu_taller_than_the_screen_scrolls(sim, chosen):
    menu = wsbe.open_menu(sim.desktop, 0, 0, {str(n): partial(chosen.append, n) for n in range(99)})
    sim.keyboard.tap("up")
    sim.mouse.click(menu.find("97"))
    assert chosen == [97]


def test_a_bad_item_is_named(sim):
    with pytest.raises(wsbe.InputError, match="menu item 'Quit'"):
        wsbe.open_menu(sim.desktop, 0, 0, {"Quit": "quit"})


@pytest.mark.parametrize("panel_y", [0, 440])
def test_a_buttons_menu_never_covers_the_button(sim, panel_y):
    panel = sim.desktop.create_window(0, panel_y, 640, 40, role="panel")
    button = panel.add(wsbe.Button("Start", rect=(4, 4, 60, 30)))
    menu = wsbe.open_menu(button, 0, button.height + 4, {"One": print, "Two": print})
    assert max(menu.y - button.screen_rect.bottom, button.screen_rect.y - menu.rect.bottom) == 4


@pytest.mark.parametrize("items", [["Open"], {1: print}])
def test_items_of_the_wrong_kind_are_named(sim, items):
    with pytest.raises(wsbe.InputError, match="must be a dict from each item's text"):
        wsbe.open_menu(sim.desktop, 0, 0, items)


@pytest.mark.parametrize("role", ["panel", "normal"])
def test_a_second_click_on_its_button_closes_a_menu(sim, role):
    button = wsbe.Button("File", lambda: wsbe.open_menu(button, 0, 30, {"Open": print}))
    button.rect = (4, 4, 60, 30)
    sim.desktop.create_window(0, 0, 640, 80, role=role).add(button)
    for open_menus in (1, 0, 1):
        sim.mouse.click(button)
        assert len(sim.desktop.popups) == open_menus


def test_an_entry_goes_dark_when_its_submenu_closes_without_the_keys(sim):
    menu = wsbe.open_menu(sim.desktop, 50, 50, {"More": {"One": print}, "Last": print})
    sim.mouse.move_to(*sim.desktop.point_on(menu.find("More")))
    sim.mouse.move_to(600, 400, steps=1)
    submenu = sim.desktop.popups[-1]
    menu.activate()
    sim.pump()
    submenu.close()
    assert_equals_repaint(sim)


def test_the_taskbar_takes_what_a_menu_does(sim):
    def game(desktop, x, y):
        return desktop.create_window(x, y, 200, 100, title="Snake")

    bar = wsbe.Taskbar(sim.desktop, {"Games": {"Snake": game}, "-": None, "Later": None})
    sim.mouse.click(bar.find("launcher"))
    [menu] = sim.desktop.popups
    assert not menu.find("Later").enabled
    sim.mouse.click(menu.find("Games"))
    sim.mouse.click(sim.desktop.popups[-1].find("Snake"))
    assert sim.desktop.active_window.title == "Snake"


def test_a_bad_item_deep_in_a_menu_is_refused_at_the_call(sim):
    items = {"Games": {"Snake": "snake.py"}}
    with pytest.raises(wsbe.InputError, match="Snake"):
        wsbe.Taskbar(sim.desktop, items)
    with pytest.raises(wsbe.InputError, match="Snake"):
        wsbe.open_menu(sim.desktop, 0, 0, items)
    assert not sim.desktop.popups and sim.desktop.work_area == sim.desktop.bounds
