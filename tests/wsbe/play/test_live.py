"""Drives the real window under Xvfb, and compares what it shows with a headless simulator."""

import os
import signal
import sys
import threading
import time

import numpy as np
import pytest

import wsbe
from fakeos.host.events import KeyPressed
from fakeos.host.sdl_display import SdlDisplay
from tests.support.tools import WSBE, assert_refused, run_wsbe
from tests.support.xvfb import eventually, xvfb  # noqa: F401
from wsbe.desktop.inspector import Inspector
from wsbe.play.host_input import HostInput
from wsbe.play.monitor import Monitor
from wsbe.play.window import LiveWindow

REPORTING_SCENE = """
def build(desktop):
    def on_key(event):
        if not event.repeat:
            print(type(event).__name__, event.key, event.text, flush=True)

    def on_mouse(event):
        if type(event).__name__ == "Wheel":
            print(event, flush=True)

    desktop.input.key_listeners.add(on_key)
    desktop.input.mouse_listeners.add(on_mouse)
"""


class Session:
    """`wsbe run` in a window at the top left of the X screen."""

    def __init__(self, server, *options):
        self.server = server
        self.process = server.start(*WSBE, "run", *options)
        self.window = server.window()

    def do(self, commands):
        self.server.xdotool(*commands.replace("WINDOW", self.window).split())

    def comes_to_show(self, picture):
        eventually(lambda: np.array_equal(self.server.screenshot(self.window), picture))

    def reports(self, count):
        watchdog = threading.Timer(30, self.process.kill)
        watchdog.start()
        lines = [self.process.stdout.readline().strip() for _ in range(count)]
        watchdog.cancel()
        return lines


@pytest.fixture
def run(xvfb):  # noqa: F811
    return lambda *options: Session(xvfb, *options)


@pytest.fixture
def reporting(run, tmp_path):
    (tmp_path / "scene.py").write_text(REPORTING_SCENE)
    return run("--scene", tmp_path / "scene.py", "--mode", "320x200x32")


@pytest.fixture
def sim(monkeypatch):
    """For a live loop in this process, on SDL's driver that shows nothing."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    return wsbe.Simulator("320x200x32")


def run_live(sim, go_on, watch=(), overlay=None, wait=None):
    """Run the live loop, and call `go_on` after each turn, until that returns False."""

    class Limited(HostInput):
        def take_turn(self, events):
            super().take_turn(events)
            window.closed = not go_on()

    with SdlDisplay(320, 200, "wsbe") as display:
        display.wait = wait or display.wait
        window = LiveWindow(Monitor(sim, overlay), display, "wsbe")
        window.run(Limited(window), watch)


def doubled(picture):
    return picture.repeat(2, axis=0).repeat(2, axis=1)


def test_the_cursor_stays_under_the_pointer_through_drags_and_absences(run):
    live, sim = run("--scene", "tutorial"), wsbe.Simulator(scene="tutorial")
    live.comes_to_show(sim.screenshot())

    live.do("mousemove 50 50 mousedown 1 mousemove 400 300 mouseup 1")
    sim.mouse.drag((50, 50), (400, 300))
    live.comes_to_show(sim.screenshot())

    live.do("mousemove 1400 20 mousemove 1300 1100 mousemove 3 760")
    sim.mouse.move_to(3, 760)
    live.comes_to_show(sim.screenshot())

    live.do("mousemove 400 300 mousedown 3 mousemove 1500 500 mouseup 3 mousemove 700 40")
    sim.mouse.drag((400, 300), (1023, 500), "right")
    sim.mouse.move_to(700, 40)
    live.comes_to_show(sim.screenshot())

    live.do("windowunmap --sync WINDOW windowmap --sync WINDOW")
    live.comes_to_show(sim.screenshot())


def test_a_scaled_or_resized_window_keeps_its_shape_and_its_aim(run):
    live = run("--scene", "tutorial", "--mode", "640x480x16", "--scale", 2)
    sim = wsbe.Simulator("640x480x16", "tutorial")
    live.do("mousemove 101 100 mousedown 1 mousemove 601 401 mouseup 1")
    sim.mouse.drag((50, 50), (300, 200))
    live.comes_to_show(doubled(sim.screenshot()))

    live.do("windowsize WINDOW 840 480")
    sim.mouse.move_to(501, 401)
    live.comes_to_show(np.pad(sim.screenshot(), ((0, 0), (100, 100), (0, 0))))


def test_host_keys_and_wheels_reach_the_desktop(reporting):
    reporting.do("keydown Shift_L key a keyup Shift_L key Left mousemove 9 9 click 5 click 7")
    *keys, down, right = reporting.reports(8)
    assert keys == [
        "KeyDown shift", "KeyDown a A", "KeyUp a A", "KeyUp shift", "KeyDown left", "KeyUp left",
    ]  # fmt: skip
    assert "(x=9, y=9" in down
    assert down.endswith("notches=1, sideways=0)")
    assert right.endswith("notches=0, sideways=1)")


def test_keys_follow_what_happened_in_another_window(reporting):
    show_other = (
        "from fakeos.host.sdl_display import SdlDisplay; other = SdlDisplay(9, 9, 'other')\n"
        "while True: other.wait(None)"
    )
    reporting.do("keydown Control_L")
    assert reporting.reports(1) == ["KeyDown ctrl"]
    reporting.server.start(sys.executable, "-c", show_other)
    reporting.server.window("other")
    assert reporting.reports(1) == ["KeyUp ctrl"]

    reporting.do("keyup Control_L key Caps_Lock windowfocus --sync WINDOW sleep 0.3 key 38")
    assert reporting.reports(3)[-1] == "KeyDown a A"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_idle_window_quietly(reporting, number):
    reporting.process.send_signal(number)
    assert reporting.process.communicate(timeout=30) == ("", "")
    assert reporting.process.returncode == 0


@pytest.mark.parametrize("scale", ["0", "-1", "nan", "1000"])
def test_a_bad_scale_is_refused(scale):
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    assert_refused(run_wsbe("run", f"--scale={scale}", env=environment), "scale")


def test_with_no_display_there_is_no_invisible_window():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    assert_refused(run_wsbe("run", env=environment), "no display")


def test_the_loop_sleeps_until_a_watched_file_is_readable(sim):
    source, sink = os.pipe()
    os.set_blocking(source, False)
    turns = []

    def on_wake():
        try:
            turns.append(os.read(source, 1))
        except BlockingIOError:
            turns.append(None)
        return turns[-1] != b"b"

    threading.Timer(0.3, os.write, (sink, b"ab")).start()
    run_live(sim, on_wake, [source])
    os.close(source)
    os.close(sink)
    assert [turn for turn in turns if turn] == [b"a", b"b"]
    assert len(turns) < 8


def test_the_loop_wakes_for_a_timer(sim):
    fired = []
    sim.desktop.timers.after(0.1, lambda: fired.append(sim.desktop.timers.now))
    run_live(sim, lambda: not fired)
    assert fired == [0.1]


def test_a_timer_slower_than_its_period_does_not_starve_the_loop(sim):
    ticks_by_turn = [0]

    def slow_tick():
        ticks_by_turn[-1] += 1
        time.sleep(0.04)

    def on_wake():
        ticks_by_turn.append(0)
        return sum(ticks_by_turn) < 15

    sim.desktop.timers.every(0.02, slow_tick)
    run_live(sim, on_wake)
    assert max(ticks_by_turn) <= 5


def test_an_overlay_takes_its_key_once_and_leaves_the_rest(sim):
    heard, presses = [], [KeyPressed("f1"), KeyPressed("f1", repeat=True), KeyPressed("a")]
    sim.desktop.input.key_listeners.add(lambda event: heard.append(event.key))
    inspector = Inspector(sim)
    run_live(sim, lambda: False, overlay=inspector, wait=lambda *_: presses)
    assert heard == ["a"]
    assert (inspector.draw(sim.screenshot()) != sim.screenshot()).any()


@pytest.mark.parametrize(
    ("options", "keys", "arrive"),
    [
        ([], "F1 shift+F2", ["shift", "f2"]),
        (["--send-f-keys"], "F1 ctrl+alt+2 F3", ["f1", "ctrl", "alt", "f3"]),
    ],
)
def test_function_keys_can_reach_an_application(run, tmp_path, options, keys, arrive):
    (tmp_path / "scene.py").write_text(REPORTING_SCENE)
    live = run("--scene", tmp_path / "scene.py", "--mode", "320x200x32", *options)
    live.do(f"key {keys}")
    lines = [line.split() for line in live.reports(2 * len(arrive))]
    assert [words[1] for words in lines if words[0] == "KeyDown"] == arrive


def test_a_recording_and_its_replay_say_that_clients_are_missing(run, tmp_path):
    recording = tmp_path / "a.wsbe"
    live = run("--scene", "empty", "--socket", tmp_path / "socket", "--record", recording)
    live.process.terminate()
    assert "clients are not recorded" in live.process.communicate(timeout=30)[1]
    assert recording.read_text().startswith("wsbe-trace 2\n")
    assert "clients are not recorded" in run_wsbe("replay", recording).stderr
