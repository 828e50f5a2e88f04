"""`wsbe boot`: repeatable frames, honest failures, and the live window."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.kernels import build_os, grub_disk, picture
from tests.support.tools import WSBE, assert_refused, need, run_wsbe
from tests.support.xvfb import eventually, xvfb  # noqa: F401

full = pytest.mark.full
CLOCK = "300,0,20,10"
TRACE = """wsbe-trace 1
0.01 mouse 08 05 00
0.011 mouse 28 03 f9
0.05 mouse 09 00 00
0.051 mouse 19 f0 04
0.3 mouse 08 00 00
0.4 keyboard 1c
0.45 keyboard 9c
0.5 mouse 08 09 09
0.6 keyboard 1c
0.7 mouse 38 fe fe
1.0 wait
"""
STYLES = ["", "+poll", "+spin", "+timer", "+text", "+hpet", "+hpet-off", "+hpet +spin", "+clock"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("trace").write_text(TRACE)


def replay(words, *options, level="-O2"):
    return run_wsbe("boot", build_os(level), "--append", words, "--replay", "trace", *options)


@pytest.mark.parametrize(
    "words", [w if w == "+clock" else pytest.param(w, marks=full) for w in [*STYLES, "+loop"]]
)
def test_five_runs_at_once_give_the_same_hashes(words):
    build_os("-O2")
    with ThreadPoolExecutor(5) as pool:
        results = list(
            pool.map(lambda _: replay(words, "--frame-hashes", "-", "--no-cache"), range(5))
        )
    assert [result.returncode for result in results] == [0] * 5
    (hashes,) = {result.stdout for result in results}
    assert len(set(hashes.splitlines())) > 8


@pytest.mark.parametrize(
    "words", [w if w == "+clock" else pytest.param(w, marks=full) for w in STYLES]
)
def test_hashes_hold_for_another_build_but_not_for_another_cursor(words):
    written = replay(words, "--frame-hashes", "good", "--ignore", CLOCK, level="-O0")
    assert (written.returncode, written.stderr) == (0, "")
    assert Path("good").read_text().split()[::2][:3] == ["settle", "ignore", "qemu"]
    assert replay(words, "--expect", "good").returncode == 0
    assert replay(f"{words} +one-off", "--expect", "good").returncode == 1


@pytest.mark.parametrize(
    ("words", "warning"), [("+clock", f"--ignore {CLOCK}"), ("+loop", "never stops drawing")]
)
def test_hashes_that_hold_for_one_build_only_say_so(words, warning):
    result = replay(words, "--frame-hashes", "hashes")
    assert result.returncode == 0
    assert warning in result.stderr


def test_expect_is_refused_where_runs_differ():
    Path("hashes").write_text("00000000\n")
    assert_refused(replay("+hpet-off +spin", "--expect", "hashes"), "--expect", "HPET")


@pytest.mark.parametrize("disk", [False, pytest.param(True, marks=full)])
def test_looking_between_inputs_changes_nothing(disk, tmp_path):
    words = "+clock +log"
    image = (
        [grub_disk(tmp_path, build_os(), words=words)] if disk else [build_os(), "--append", words]
    )
    command = ["boot", *image, "--replay", "trace", "--frame-hashes", "-", "--serial"]
    plain, filmed = run_wsbe(*command, "a.log"), run_wsbe(*command, "b.log", "--gif", "b.gif")
    assert plain.stdout == filmed.stdout != ""
    assert Path("a.log").read_text() == Path("b.log").read_text()
    with Image.open("b.gif") as gif:
        assert gif.n_frames > 10


def test_faults_reach_the_os_as_they_are_recorded():
    options = [
        "--faults",
        "3,lost,doubled,stray,every=2",
        "--record",
        "sent",
        "--serial",
        "got.log",
    ]
    assert replay("+log", *options).returncode == 0
    lines = Path("sent").read_text().splitlines()
    sent = " ".join(line.partition(" mouse ")[2] for line in lines).split()
    got = [line.split()[1] for line in Path("got.log").read_text().splitlines() if line[:2] == "m "]
    assert (
        got == sent != " ".join(line.partition(" mouse ")[2] for line in TRACE.split("\n")).split()
    )


def test_a_crash_is_told_with_its_place_its_frame_and_the_log():
    result = replay("+panic", "--json", "--frame-hashes", "hashes")
    assert result.returncode == 1
    for words in ("at packet 5", "in panic (", "os.c:", r"panic: \x1b[31mout", "os-last-frame.png"):
        assert words in result.stderr
    assert json.loads(result.stdout)["failure"]["function"] == "panic"
    assert not Path("hashes").exists()
    with Image.open("os-last-frame.png") as frame:
        assert np.array_equal(frame, picture(152, 103, (255, 0, 0)))


def test_packets_for_an_os_without_a_mouse_are_a_failure():
    result = replay("+no-mouse")
    assert result.returncode == 1
    assert "never enabled the mouse (command F4), at packet 1" in result.stderr


def test_the_serial_log_replaces_no_other_file():
    Path("window.c").write_text("int x;")
    assert_refused(replay("", "--serial", "window.c"), "window.c", "--force")
    assert_refused(replay("", "--serial", build_os("-O2"), "--force"), "already uses")


def test_qemu_is_gone_when_wsbe_is_killed():
    with subprocess.Popen([*WSBE, "boot", build_os(), "--json", "--ready-after", "1e6"]) as wsbe:
        children = Path(f"/proc/{wsbe.pid}/task/{wsbe.pid}/children")

        def find_qemu():
            commands = [Path("/proc", pid, "cmdline") for pid in children.read_text().split()]
            return next((path for path in commands if b"qemu-system" in path.read_bytes()), None)

        command = eventually(find_qemu)
        wsbe.kill()
    eventually(lambda: not (os.access(command, os.R_OK) and command.read_bytes()))


@full
def test_gdb_gets_the_machine_at_a_packet():
    need("gdb-multiarch", package="gdb-multiarch")
    command = [*WSBE, "boot", build_os("-O0"), "--replay", "trace", "--break-at", "3"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as wsbe:
        try:
            gdb = wsbe.stderr.readline().partition("Run: ")[2].strip()
            script = (
                "-batch -ex 'break take_mouse_byte' -ex continue -ex 'print packets' -ex detach"
            )
            session = subprocess.run(
                f"{gdb} {script}", shell=True, capture_output=True, text=True, timeout=60
            )
            assert "$1 = 2" in session.stdout, session.stdout + session.stderr
            assert wsbe.wait(60) == 0
        finally:
            wsbe.kill()


@full
def test_a_live_recording_replays_to_the_same_frames(xvfb):  # noqa: F811
    image = [build_os(), "--append", "+clock"]
    outputs = ["--record", "live", "--frame-hashes", "hashes"]
    wsbe = xvfb.start(*WSBE, "boot", *image, *outputs, cwd=".")
    window = xvfb.window("wsbe boot")
    eventually(Path("live").exists)
    xvfb.xdotool("mousemove", "--window", window, 50, 50, "click", 1)
    for _ in range(5):
        time.sleep(0.1)
        xvfb.xdotool("mousemove_relative", 6, 4)
    xvfb.xdotool("key", "a")
    eventually(lambda: "keyboard" in Path("live").read_text())
    wsbe.terminate()
    assert wsbe.wait(60) == 0
    assert Path("live").read_text().count(" mouse ") > 3
    result = run_wsbe("boot", *image, "--replay", "live", "--expect", "hashes")
    assert result.returncode == 0, result.stderr


def test_a_serial_log_on_standard_output_is_all_that_goes_there():
    result = replay("+log", "--serial", "-")
    assert replay("+log", "--serial", "log").returncode == result.returncode == 0
    assert result.stdout == Path("log").read_text() != ""
    assert_refused(replay("", "--serial", "-", "--json"), "only one output")


def test_a_boot_without_a_trace_names_its_picture_and_counts_no_packets():
    result = run_wsbe("boot", build_os(), "--screenshot", "ready.png")
    assert (result.returncode, result.stdout) == (0, "The screen is in ready.png\n")
    assert np.array_equal(Image.open("ready.png"), picture(160, 100))
