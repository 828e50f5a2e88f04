import random

import numpy as np
import pytest

import wsbe
from tests.support.random_use import act
from tests.support.watching import assert_equals_repaint, pixels_touched
from wsbe.desktop.scenes import BUILT_IN


@pytest.mark.parametrize("scene", BUILT_IN)
@pytest.mark.parametrize(
    ("mode", "actions"),
    [("640x480x16", 400), pytest.param("1280x720x32", 10000, marks=pytest.mark.full)],
)
def test_random_use_raises_nothing_and_equals_a_repaint(scene, mode, actions):
    sim, rng = wsbe.Simulator(mode, scene), random.Random(f"{scene} {mode}")
    for done in range(actions):
        act(sim, rng)
        if done % 10 == 0:
            assert_equals_repaint(sim)


@pytest.mark.parametrize("scene", BUILT_IN)
def test_a_desktop_left_alone_writes_no_pixel(scene):
    sim = wsbe.Simulator(scene=scene)
    touched, counted = pixels_touched(sim, lambda: (sim.wait(0.9), sim.feed(b"\x08\x00\x00")))
    assert touched.sum() == counted == 0


@pytest.mark.parametrize("scene", BUILT_IN)
@pytest.mark.parametrize("mode", ["1x1x15", "320x200x24", "1920x1080x32"])
def test_every_scene_runs_in_any_mode(scene, mode):
    sim, rng = wsbe.Simulator(mode, scene), random.Random(mode)
    for _ in range(50):
        act(sim, rng)
    assert_equals_repaint(sim)


def test_stress_has_thirty_windows():
    assert len(wsbe.Simulator(scene="stress").desktop.windows) == 30


def test_a_scene_file(tmp_path):
    path = tmp_path / "my scene.py"
    source = "def build(desktop):\r\n    desktop.create_window(1, 2, 200, 90, title='Ça')\r\n"
    path.write_bytes(source.encode("utf-8-sig"))
    assert [window.title for window in wsbe.Simulator(scene=path).desktop.windows] == ["Ça"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\n", r"scene\.py: a scene needs a function build"),
        ("\ndef build(:\n", r"scene\.py:2: SyntaxError"),
        ("def build(desktop):\n\n    1 / 0\n", r"scene\.py:3: ZeroDivisionError"),
        ("def build(d):\n    d.create_window(0, 0, -1, 5)\n", r"scene\.py:2: .*at least 1 pixel"),
    ],
)
def test_a_bad_scene_file_names_the_line(tmp_path, source, message):
    (tmp_path / "scene.py").write_text(source)
    with pytest.raises(wsbe.InputError, match=message):
        wsbe.Simulator(scene=tmp_path / "scene.py")


@pytest.mark.parametrize("scene", BUILT_IN)
def test_every_scene_works_in_the_classic_theme(scene):
    sim, rng = wsbe.Simulator("640x480x32", scene, theme="classic"), random.Random(scene)
    for done in range(100):
        act(sim, rng)
        if done % 10 == 0:
            assert_equals_repaint(sim)


def test_the_launchers_entries_lie_where_released_recordings_expect_them():
    sim = wsbe.Simulator(scene="desktop")
    sim.mouse.click(30, 748)
    names = [sim.desktop.element_at(90, y).name for y in range(582, 722, 30)]
    assert names == ["Calculator", "Paint", "Clock", "3D Editor", "Widgets"]
    sim.keyboard.tap("down")
    assert sim.desktop.focused.name == "Calculator"


def test_the_console_has_a_menu_that_opens_the_dialog():
    sim = wsbe.Simulator(scene="desktop")
    desktop = sim.desktop
    sim.mouse.click(30, 748)
    sim.mouse.click(desktop.popups[0].find("Console"))
    console = desktop.focused
    sim.keyboard.type("echo hi\n")
    assert console.text.endswith("> echo hi\nhi\n")
    sim.mouse.click(console, button="right")
    sim.mouse.click(desktop.popups[0].find("Switch to…"))
    sim.mouse.click(desktop.modal.find("Switch"))  # It is disabled until a window is picked.
    for key in ("down", "down", "enter"):
        sim.keyboard.tap(key)
    assert (desktop.modal, desktop.active_window.title) == (None, "Calculator")


def test_tiles_share_the_work_area_and_the_focus_follows_the_mouse():
    sim = wsbe.Simulator(scene="tiling")
    desktop = sim.desktop
    sim.keyboard.tap("alt", "enter")
    desktop.windows[1].minimize()
    shown = [window for window in desktop.windows if window.visible]
    covered = np.zeros((728, 1024), int)
    for window in shown:
        covered[window.rect.inset(-4).slices] += 1
    assert (len(shown), np.unique(covered[4:-4, 4:-4]).tolist()) == (3, [1])
    order = desktop.windows
    for window in shown:
        sim.mouse.move_to(*window.rect.center)
        assert (desktop.active_window, desktop.windows) == (window, order)
    rect = window.rect
    sim.mouse.drag(window.find("title bar"), (rect.x + 50, rect.y + 99))
    assert window.rect == rect
    sim.keyboard.tap("alt", "m")
    assert window.origin == (8, 8)
