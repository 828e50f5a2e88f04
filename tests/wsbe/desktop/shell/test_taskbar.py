import numpy as np
import pytest

import wsbe


def open_window(desktop, x, y):
    return desktop.create_window(x, y, 200, 100, title="Mine")


@pytest.mark.parametrize(
    ("edge", "work_area"),
    [
        ("bottom", (0, 0, 640, 440)),
        ("top", (0, 40, 640, 440)),
        ("left", (156, 0, 484, 480)),
        ("right", (0, 0, 484, 480)),
    ],
)
def test_it_works_along_any_edge(edge, work_area):
    sim = wsbe.Simulator("640x480x32")
    taskbar = wsbe.Taskbar(sim.desktop, {"Mine": open_window}, label="Start", edge=edge)
    assert (sim.desktop.work_area, taskbar.find("launcher").text) == (work_area, "Start")
    sim.mouse.click(taskbar.find("launcher"))
    (menu,) = sim.desktop.popups
    assert menu.rect.intersect(taskbar.rect).empty
    sim.mouse.click(menu.find("Mine"))
    (window,) = sim.desktop.windows
    assert window.rect.intersect(work_area) == window.rect
    sim.mouse.click(taskbar.find("task Mine"))
    assert not window.visible


def test_its_clock_shows_the_time_of_day_and_repaints_only_for_a_new_minute():
    def shown_at(start, wait):
        sim = wsbe.Simulator("640x480x32")
        wsbe.Taskbar(sim.desktop, {}, clock=lambda: start + sim.desktop.timers.now)
        before = sim.pixels_written
        sim.wait(wait)
        return sim.screenshot(), sim.pixels_written - before

    midnight, written = shown_at(0, 59)
    assert written == 0
    later, written = shown_at(86_399, 2)
    assert np.array_equal(later, midnight) and 0 < written < 2000
    assert not np.array_equal(shown_at(60, 0)[0], midnight)


def test_pointing_at_another_entry_closes_only_the_submenus():
    sim = wsbe.Simulator("640x480x32")
    menu = wsbe.open_menu(sim.desktop, 0, 0, {"One": {"Two": {"Three": print}}, "Other": print})
    for name in ("One", "Two"):
        sim.mouse.move_to(sim.desktop.popups[-1].find(name))
    sim.mouse.move_to(menu.find("Other"))
    assert sim.desktop.popups == [menu] and menu.active


def test_its_launcher_takes_all_that_a_menu_does():
    sim = wsbe.Simulator("640x480x32")
    applications = {"Mine": open_window, "-": "a divider's value does not count"}
    applications["More"] = {"Back": applications}
    sim.mouse.click(wsbe.Taskbar(sim.desktop, applications).find("launcher"))
    for name in ("More", "Back", "Mine"):
        sim.mouse.click(sim.desktop.popups[-1].find(name))
    assert [window.title for window in sim.desktop.windows] == ["Mine"]
