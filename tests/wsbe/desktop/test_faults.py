"""Wrong results, leaks and crashes that the released desktop had."""

import gc
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest

import wsbe
from tests.support.tools import ROOT
from tests.support.watching import Probe, assert_equals_repaint

GROWTH = """
import gc, wsbe
def resident():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) >> 10
gc.disable()
sim = wsbe.Simulator()
before = resident()
for _ in range(60):
    {}
print(resident() - before)
"""
OPEN = "w = sim.desktop.create_window(0, 0, 900, 700)"


@pytest.fixture
def sim():
    return wsbe.Simulator("800x600x32")


@pytest.mark.parametrize(
    "round_",
    [
        f"{OPEN}; sim.pump(); w.close()",
        f"{OPEN}; w.add(wsbe.Canvas()).pixels[:] = w.pixels[:] = 1; sim.pump(); w.close()",
        f"{OPEN}; w.pixels[:] = 1; w.close()",
        f"sim = wsbe.Simulator(); {OPEN}; sim.pump(); sim.close()",
    ],
    ids=["window", "canvas", "with no frame between", "simulator"],
)
def test_what_is_closed_does_not_pile_up(round_):
    command = [sys.executable, "-c", GROWTH.format(round_)]
    megabytes = int(subprocess.check_output(command, cwd=ROOT))
    assert megabytes < 90  # Keeping all 60 would take over 230.


def test_closing_frees_a_windows_picture_at_once_and_keeps_what_was_drawn(sim):
    window = sim.desktop.create_window(0, 0, 300, 200)
    window.pixels[:] = 0x123456
    sim.pump()
    picture = weakref.ref(window.layer.backing.picture.array.base)
    gc.disable()
    try:
        window.close()
        assert picture() is None
    finally:
        gc.enable()
    window.resize(310, 200)
    assert window.pixels[0, 0] == 0x123456


def test_one_thread_changes_windows_while_another_pumps(sim):
    desktop, errors = sim.desktop, []

    def meddle():
        try:
            for step in range(250):
                window = desktop.create_window(step, 20, 200, 120)
                label = window.add(wsbe.Column(wsbe.Label())).children[0]
                window.move_to(step, step)
                label.text = "x" * (step % 9)
                window.resize(150 + step % 40, 100)
                window.minimize()
                window.raise_()
                if step % 50:
                    window.close()
        except Exception as error:
            errors.append(error)

    interval, thread = sys.getswitchinterval(), threading.Thread(target=meddle)
    sys.setswitchinterval(1e-5)
    try:
        thread.start()
        while thread.is_alive():
            sim.pump()
            sim.feed(b"\x18\xff\x00")
    finally:
        thread.join()
        sys.setswitchinterval(interval)
    assert (errors, len(desktop.windows)) == ([], 5)
    assert_equals_repaint(sim)


@pytest.mark.parametrize("wrap", [lambda label: label, wsbe.Column])
def test_content_that_does_not_fit_forces_no_size(sim, wrap):
    window = sim.desktop.create_window(100, 100, 300, 200)
    window.add(wrap(wsbe.Label("status " * 40)))
    window.maximize()
    assert window.rect == sim.desktop.work_area
    window.snap(wsbe.Snap.LEFT)
    assert window.rect == (0, 0, 400, 600)
    window.restore()
    sim.mouse.drag((398, 200), (399, 200))
    assert window.width == 301
    sim.mouse.drag((398, 200), (388, 200))
    assert window.width == 291


def test_a_window_below_its_minimum_does_not_jump_to_it(sim):
    window = sim.desktop.create_window(100, 100, 110, 50)
    sim.mouse.drag((208, 125), (209, 125))
    assert window.rect == (100, 100, 111, 50)


def test_alt_tab_raises_only_the_window_that_it_ends_on(sim):
    a, b, c, d = (sim.desktop.create_window(9 * n, 9 * n, 200, 100) for n in range(4))
    c.minimize()
    sim.keyboard.press("alt")
    for _ in range(3):
        sim.keyboard.tap("tab")
    sim.keyboard.release("alt")
    assert (sim.desktop.windows, c.visible) == ([b, c, d, a], False)
    assert_equals_repaint(sim)
    sim.keyboard.tap("alt", "tab")
    assert sim.desktop.active_window is d


def test_arrays_given_as_a_wallpaper_and_as_a_cursor_are_copied(sim):
    wallpaper, cursor = np.full((600, 800), 0x112233, np.uint32), np.full((5, 5), ~np.uint32(0))
    sim.desktop.set_background(0, wallpaper)
    sim.desktop.cursor = wsbe.Cursor(lambda: cursor)
    before = sim.screenshot()
    wallpaper[:] = cursor[:] = 0xFFFF0000
    sim.mouse.move_to(100, 100, steps=20)
    sim.mouse.move_to(400, 300)
    np.testing.assert_array_equal(sim.screenshot(), before)


@pytest.mark.parametrize("theme", ["default", "classic"])
def test_the_screens_corner_closes_a_maximised_window(theme):
    sim = wsbe.Simulator("800x600x32", theme=theme)
    window = sim.desktop.create_window(100, 100, 300, 200)
    window.maximize()
    sim.mouse.click(799, 0)
    assert window.closed


@pytest.mark.parametrize("theme", ["default", "classic"])
def test_every_corner_is_easy_to_hit(theme):
    desktop = wsbe.Simulator("800x600x32", theme=theme).desktop
    desktop.create_window(100, 100, 300, 200).add(Probe())
    for x, dx in ((100, 1), (399, -1)):
        for y, dy in ((100, 1), (299, -1)):
            hits = [desktop.element_at(x + step * dx, y + step * dy) for step in range(20)]
            assert sum(hit is not None and hit.name.endswith("corner") for hit in hits) >= 6


def test_a_replay_starts_where_its_trace_says(sim, tmp_path):
    trace = tmp_path / "start.wsbe"
    trace.write_text("wsbe-trace 1\npointer 30 40\n0.01 mouse 08 05 00\n")
    sim.replay(trace)
    assert sim.pointer == (35, 40)
