"""Each way in which a command can end has its own exit status, and no traceback."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.tools import WSBE, assert_refused, run_wsbe
from tests.support.xvfb import eventually

SCENE = """import sys, wsbe
def build(desktop):
    desktop.create_window(0, 0, 64, 48, decorated=False).add(wsbe.Button("Go", lambda: {}))
"""
REPLAY = ["replay", "click.wsbe", "--mode", "64x48", "--scene", "scene.py"]
NO_SCREEN = os.environ | {"SDL_VIDEODRIVER": "dummy"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("click.wsbe").write_text("wsbe-trace 1\nmouse 09 00 00\nmouse 08 00 00\n")
    Path("scene.py").write_text(SCENE.format("None"))


def test_a_handler_that_exits_does_not_pass_a_replay():
    Path("scene.py").write_text(SCENE.format("sys.exit()"))
    Path("wrong").write_text("00000000\n")
    result = run_wsbe(*REPLAY, "--expect", "wrong", "--screenshot", "last.png")
    assert result.returncode == 1
    assert "sys.exit()" in result.stderr and Path("last.png").exists()


def test_a_file_that_exits_as_it_loads_is_refused():
    Path("scene.py").write_text("import sys\nsys.exit(0)\n")
    assert_refused(run_wsbe(*REPLAY), "scene.py:2", "SystemExit")


def test_a_quit_button_ends_a_live_session_with_its_outputs():
    Path("scene.py").write_text("import sys\nbuild = lambda it: it.timers.after(0.01, sys.exit)")
    result = run_wsbe("run", "--scene", "scene.py", "--json", env=NO_SCREEN)
    assert result.returncode == 0 and '"packets": 0' in result.stdout


def test_running_out_of_memory_is_no_wrong_frame():
    Path("scene.py").write_text(SCENE.format("bytearray(2**60)"))
    assert_refused(run_wsbe(*REPLAY), "out of memory")


def test_ctrl_c_during_the_imports_is_silent(tmp_path):
    Path("sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'numpy'"
        " and os.kill(os.getpid(), signal.SIGINT))"
    )
    result = run_wsbe(*REPLAY, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (result.returncode, result.stderr) == (130, "")


@pytest.mark.parametrize("arguments", [REPLAY, [*REPLAY, "--frame-hashes", "-"], ["run", "--help"]])
def test_a_closed_pipe_ends_a_command_silently(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*WSBE, *arguments], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


def test_a_hang_up_removes_the_socket():
    command = [*WSBE, "run", "--scene", "empty", "--socket", "socket", "--record", "started"]
    with subprocess.Popen(command, env=NO_SCREEN) as wsbe:
        eventually(Path("started").exists)
        wsbe.send_signal(signal.SIGHUP)
    assert wsbe.returncode == 129 and not Path("socket").exists()
