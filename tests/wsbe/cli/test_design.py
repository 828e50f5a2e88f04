"""`--theme`, and `wsbe run --watch`."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import wsbe
from tests.support.guests import read_until
from tests.support.tools import WSBE, assert_refused, run_wsbe
from tests.support.xvfb import eventually, xvfb  # noqa: F401

MODE = "320x200x32"
SCENE = """
from inks import INK

def build(desktop):
    desktop.create_window(10, 10, 100, 80, INK, decorated=False)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.ps2").write_bytes(b"\x08\x01\x00")


def test_a_recording_remembers_its_theme_and_is_version_2_only_then():
    for theme, version in (("classic", 2), ("default", 1)):
        options = ("--scene", "gizmo", "--mode", MODE, "--theme", theme)
        run_wsbe("replay", "a.ps2", *options, "--record", f"{theme}.wsbe")
        assert Path(f"{theme}.wsbe").read_text().startswith(f"wsbe-trace {version}\n")
        run_wsbe("replay", f"{theme}.wsbe", "--screenshot", "a.png")
        sim = wsbe.Simulator(MODE, "gizmo", theme=theme)
        sim.feed(b"\x08\x01\x00")
        assert np.array_equal(Image.open("a.png"), sim.screenshot())


def test_a_trace_never_gets_a_theme_file_run():
    Path("mine.py").write_text("import wsbe\nopen('ran', 'w').close()\ntheme = wsbe.Theme()\n")
    Path("a.wsbe").write_text("wsbe-trace 2\nscene empty\ntheme mine.py\n")
    assert_refused(run_wsbe("replay", "a.wsbe"), "mine.py", "--theme")
    assert not Path("ran").exists()
    assert run_wsbe("replay", "a.wsbe", "--theme", "mine.py").returncode == 0
    assert Path("ran").exists()


def test_a_save_reloads_the_scene_and_replays_the_input(xvfb):  # noqa: F811
    def comes_to_show(ink, x, y):
        sim = wsbe.Simulator(MODE, pointer=(x + 10, y + 10))
        sim.desktop.create_window(x, y, 100, 80, ink, decorated=False)
        eventually(lambda: np.array_equal(xvfb.screenshot(window), sim.screenshot()))

    Path("scene.py").write_text(SCENE)
    Path("inks.py").write_text("INK = oops\n")
    command = ("run", "--scene", "scene.py", "--mode", MODE, "--watch", "--json")
    process = xvfb.start(*WSBE, *command, cwd=Path.cwd())
    read_until(process.stderr, "NameError")
    Path("inks.py").write_text("INK = 0x111111\n")
    window = xvfb.window()
    xvfb.xdotool("mousemove", 20, 20, "mousedown", 1, "mousemove", 120, 70)
    comes_to_show(0x111111, 110, 60)

    Path("scene.py").write_text("def build(desktop:\n")
    read_until(process.stderr, "scene.py:1")
    Path("inks.py").write_text("INK = 0x222222\n")
    Path("scene.py").write_text(SCENE)
    comes_to_show(0x222222, 110, 60)
    xvfb.xdotool("mousemove", 60, 50, "mouseup", 1)
    comes_to_show(0x222222, 50, 40)
    process.terminate()
    assert json.loads(process.communicate(timeout=30)[0])["pointer"] == [60, 50]


def test_there_must_be_a_file_to_watch():
    assert_refused(run_wsbe("run", "--watch"), "--scene")
