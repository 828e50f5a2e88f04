# ruff: noqa: F811
"""The scene `terminal`: `wsbe run` starts a shell in it, and nothing else does."""

import os
from pathlib import Path

import pytest

import wsbe
from tests.support.tools import WSBE, assert_refused, run_wsbe
from tests.support.xvfb import eventually, xvfb  # noqa: F401


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shell").write_text("#!/bin/sh\ntouch started\nexec sh\n")
    Path("shell").chmod(0o700)
    monkeypatch.setenv("SHELL", str(tmp_path / "shell"))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def test_a_person_types_in_the_shell_stops_a_flood_and_leaves(xvfb, tmp_path):
    def enter(line):
        xvfb.xdotool("type", "--delay", 1, line + "\r")

    # A script's `&` has a program ignore Ctrl+C, as this does, which the shell must not inherit.
    ignoring = "sh", "-c", 'trap "" INT; exec "$@"', "sh"
    run = xvfb.start(*ignoring, *WSBE, "run", "--scene", "terminal", cwd=tmp_path)
    xvfb.window()
    enter("stty size >size; sh -c 'echo $TERM >>size; exec yes'")
    eventually(lambda: Path("size").exists() and Path("size").read_text().count("\n") == 2)
    assert Path("size").read_text() == "24 80\nxterm-256color\n"
    xvfb.xdotool("key", "ctrl+c")
    enter("exit")
    assert run.communicate(timeout=30) == ("", "")
    assert run.returncode == 0


@pytest.mark.parametrize("options", [["--watch"], ["--record", "typed.wsbe"]])
def test_it_is_neither_watched_nor_recorded(options):
    assert_refused(run_wsbe("run", "--scene", "Terminal", *options), options[0], "your shell")
    assert os.listdir() == ["shell"]  # noqa: PTH208


def test_a_trace_never_reaches_a_shell():
    Path("keys.wsbe").write_text("wsbe-trace 1\nscene terminal\n0.1 keyboard 1e 9e 1c 9c\n")
    assert run_wsbe("run", "--scene", "terminal", "keys.wsbe").returncode == 2
    assert run_wsbe("replay", "keys.wsbe").returncode == 0
    with wsbe.Simulator(scene="terminal") as sim:
        sim.keyboard.type("ls\n")
        assert sim.desktop.windows[-1].find("terminal").lines == [""] * 24
    assert not Path("started").exists()


def test_a_shell_that_is_missing_is_named():
    Path("shell").unlink()
    assert_refused(run_wsbe("run", "--scene", "terminal"), "SHELL=", "No such file")
