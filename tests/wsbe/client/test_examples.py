# ruff: noqa: F811
"""The two example clients, each in a process of its own."""

import subprocess
import sys

import pytest

from tests.support.serving import serving
from tests.support.tools import ROOT, WSBE, need
from tests.support.xvfb import eventually, xvfb  # noqa: F401

SKETCH = [sys.executable, "-m", "wsbe.apps.client_example"]
PAPER, RED, GREEN, DIM_RED = 0xFFFDF5, 0xE5484D, 0x30A46C, 0x722426


@pytest.fixture(scope="module")
def tiles(tmp_path_factory):
    need("cc", package="gcc")
    program = tmp_path_factory.mktemp("c") / "client"
    strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-O2"]
    subprocess.run(["cc", *strict, "-o", program, ROOT / "native/client/client.c"], check=True)
    return program


def close_by_its_button(served, process):
    served.sim.mouse.click(*served.sim.desktop.windows[0].find("close").screen_rect.center)
    served.pump_until(lambda: process.poll() is not None and not served.sim.desktop.windows)
    assert process.returncode == 0


def test_the_sketch_pad(capsys):
    with serving() as served:
        process, mouse = served.start(*SKETCH), served.sim.mouse
        served.pump_until(lambda: served.color_at(300, 300) == PAPER)
        mouse.click(124 + 48, 120 + 16)
        mouse.drag((200, 300), (600, 300))
        served.pump_until(lambda: (served.colors(200, 300, 324, 4) == RED).all())
        served.sim.keyboard.type("c")
        served.pump_until(lambda: served.color_at(300, 300) == PAPER)
        served.sim.desktop.windows[0].maximize()
        served.pump_until(lambda: served.color_at(1000, 700) == PAPER)
        close_by_its_button(served, process)
    assert capsys.readouterr().err == ""


def test_the_client_in_c(tiles, capsys):
    with serving() as served:
        process = served.start(tiles)
        served.pump_until(lambda: served.color_at(570, 160) == DIM_RED)
        served.sim.mouse.move_to(600, 200)
        served.pump_until(lambda: served.color_at(570, 160) == RED)
        served.sim.desktop.windows[0].maximize()
        served.pump_until(lambda: served.color_at(400, 300) in (RED, DIM_RED))
        served.sim.mouse.move_to(900, 100)
        served.pump_until(lambda: served.color_at(1000, 40) == GREEN)
        close_by_its_button(served, process)
    assert capsys.readouterr().err == ""


def test_wsbe_run_serves_until_it_is_stopped(xvfb, tiles, tmp_path):
    def shows(color):
        return int.from_bytes(xvfb.screenshot(window)[160, 570].tobytes()) == color

    server = xvfb.start(*WSBE, "run", "--scene", "empty", "--socket", "s", cwd=tmp_path)
    window = xvfb.window()
    client = xvfb.start(tiles, "s", cwd=tmp_path)
    eventually(lambda: shows(DIM_RED))
    xvfb.xdotool("mousemove", 600, 200)
    eventually(lambda: shows(RED))
    server.terminate()
    assert (server.wait(), client.wait(), list(tmp_path.iterdir())) == (0, 0, [])
