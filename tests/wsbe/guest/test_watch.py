"""The live window, and `--watch`."""
# ruff: noqa: F811

import json
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np

from tests.support.guests import (
    GUESTS,
    SIZE,
    UPDATES,
    dots,
    picture,
    read_until,
    run_guest,
    trace,
)
from tests.support.tools import WSBE
from tests.support.xvfb import eventually, xvfb  # noqa: F401


def start(xvfb, source, *arguments):
    wsbe = xvfb.start(*WSBE, "guest", source, "--mode", SIZE, *arguments, cwd=Path.cwd())
    return wsbe, xvfb.window("wsbe guest")


def shows(xvfb, window, expected):
    eventually(lambda: np.array_equal(xvfb.screenshot(window), expected), "the guest's picture")


def copy_with_a_header(source):
    Path("my ink.h").write_text("#define INK 0xFF\n")
    shutil.copy(GUESTS / source, source)
    return source, "--cflags", f"-I'{GUESTS}' -include 'my ink.h'"


def test_live_input_is_recorded_and_replays_alike(xvfb):
    outputs = ("--record", "live.wsbe", "--screenshot", "live.png", "--json")
    wsbe, window = start(xvfb, GUESTS / "driver.c", *outputs)
    xvfb.xdotool("mousemove", 10, 20, "mousedown", 1)
    shows(xvfb, window, dots([(10, 20, 1)]))
    wsbe.send_signal(signal.SIGINT)
    assert json.loads(wsbe.communicate(timeout=30)[0])["pointer"] == [10, 20]
    run_guest("callback.c", "--replay", "live.wsbe", "--screenshot", "again.png")
    assert np.array_equal(picture("live.png"), picture("again.png"))


def test_a_live_crash_is_reported(xvfb):
    wsbe, _ = start(xvfb, GUESTS / "faulty.c", "--cflags=-DWRONG=writes_far")
    xvfb.xdotool("mousemove", 10, 20, "click", 1)
    assert "at packet 3, pointer at (10, 20)" in wsbe.communicate(timeout=30)[1]
    assert wsbe.returncode == 1


def test_a_save_brings_the_author_back_to_where_they_were(xvfb):
    watch = ("--watch", "--replay", trace(), "--show")
    wsbe, window = start(xvfb, *copy_with_a_header("callback.c"), *watch)
    xvfb.xdotool("mousemove", 10, 20)
    updates = [*UPDATES, (10, 20, 0)]
    shows(xvfb, window, dots(updates))

    Path("my ink.h").write_text("#define INK oops\n")
    read_until(wsbe.stderr, "did not compile")
    Path("my ink.h").write_text("#define INK *(volatile int *)0\n")
    read_until(wsbe.stderr, "at packet 1")
    Path("my ink.h").write_text("#define INK 0x77\n")
    shows(xvfb, window, dots(updates, red=0x77))
    wsbe.terminate()
    assert wsbe.wait(30) == 0


def test_a_replay_is_run_again_on_each_save():
    watch = ("--watch", "--replay", trace(), "--screenshot", "it.png", "--mode", SIZE)
    command = [*WSBE, "guest", *copy_with_a_header("callback.c"), *watch]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as wsbe:
        try:
            read_until(wsbe.stderr, "waiting for a save")
            Path("my ink.h").write_text("#define INK 0x077\n")
            read_until(wsbe.stderr, "waiting for a save")
        finally:
            wsbe.terminate()
    assert np.array_equal(picture("it.png"), dots(UPDATES, red=0x77))
