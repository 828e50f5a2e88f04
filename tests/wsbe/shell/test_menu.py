from functools import partial

import pytest

import wsbe
from tests.probes import assert_equals_repaint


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
    assert (menu.rect.right, menu.rect.bottom, submenu.rect.right) == (640, 480, menu.x)
    assert_equals_repaint(sim)
    sim.mouse.move_to(menu.find("New"))
    assert submenu.closed
    sim.mouse.move_to(menu.find("Recent"))
    sim.mouse.click(sim.desktop.popups[1].find("Two"))
    assert (chosen, sim.desktop.popups) == (["two"], [])


def test_the_keys_pass_over_what_is_disabled(sim, menu, chosen):
    for key in ["down", "down", "right", "left", "right", "down", "enter"]:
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
