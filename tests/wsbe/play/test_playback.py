import json
import subprocess

import numpy as np

import wsbe
from tests.support.hands import Report, stream
from tests.support.tools import WSBE
from tests.support.xvfb import eventually, xvfb  # noqa: F401

OPTIONS = ("--show", "--json", "--scene", "tutorial", "--mode", "320x200")


def test_pause_step_and_play_on(xvfb, tmp_path):  # noqa: F811
    trace = tmp_path / "a.trace"
    trace.write_text(
        "wsbe-trace 1\n600 mouse 08 09 00\n1200 mouse 08 09 00\n1200.1 mouse 08 09 00\n"
    )
    process = xvfb.start(*WSBE, "replay", trace, *OPTIONS, "--paused")
    window, twin = xvfb.window(), wsbe.Simulator("320x200", "tutorial")
    xvfb.window("paused after packet 0")
    xvfb.xdotool("key", "space")
    xvfb.window("replay$")
    xvfb.xdotool("key", "space")
    xvfb.window("paused after packet 0")
    for packet in (1, 2):
        xvfb.xdotool("key", "Right")
        xvfb.window(f"paused after packet {packet}")
        twin.feed(b"\x08\x09\x00")
        eventually(lambda: np.array_equal(xvfb.screenshot(window), twin.screenshot()))
    xvfb.xdotool("key", "space")
    assert json.loads(process.communicate(timeout=30)[0])["pointer"] == [187, 100]


def test_follows_a_live_mouse_and_its_recording_survives_a_kill(xvfb, tmp_path):  # noqa: F811
    record, twin = tmp_path / "live.trace", wsbe.Simulator("320x200", "tutorial")
    process = xvfb.start(*WSBE, "replay", "-", *OPTIONS, "--record", record, stdin=subprocess.PIPE)
    for report in (Report(5, 1), Report(-30, 20)):
        process.stdin.buffer.write(stream([report]))
        process.stdin.flush()
        twin.feed(stream([report]))
        eventually(lambda: np.array_equal(xvfb.screenshot(xvfb.window()), twin.screenshot()))
    process.kill()
    again = subprocess.run([*WSBE, "replay", record, "--json"], capture_output=True, check=True)
    assert json.loads(again.stdout)["pointer"] == [135, 121]
