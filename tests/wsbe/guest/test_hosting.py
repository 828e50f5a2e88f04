"""Each style of program, and the outputs that `wsbe guest` shares with `wsbe replay`."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.support.guests import (
    DESKTOP,
    GUESTS,
    PACKETS,
    UPDATES,
    build_for_a_pc,
    dots,
    hashes,
    picture,
    run_guest,
    trace,
)
from tests.support.tools import DATA, assert_refused, run_wsbe

REFERENCE = DATA / "reference"


def test_desktop_c_draws_the_tutorials_frames():
    drag = ("--replay", REFERENCE / "drag.ps2", "--expect", REFERENCE / "drag.crc32")
    result = run_wsbe("guest", DESKTOP, *drag, "--screenshot", "last.png", "--json")
    assert result.returncode == 0, result.stderr
    summary = json.loads(result.stdout)
    assert (summary["packets"], summary["frames"], summary["pointer"]) == (1010, 1010, [928, 11])
    assert np.array_equal(picture("last.png"), picture(REFERENCE / "drag.png")[..., :3])


def test_faults_and_recordings_are_those_of_the_desktop():
    faults = ("--faults", "3,lost,doubled,stray", "--record", "faulty.wsbe")
    faulty = ("--replay", REFERENCE / "drag.ps2", *faults)
    ours = run_wsbe("guest", DESKTOP, *faulty, "--screenshot", "guest.png", "--json")
    scene = ("--scene", "tutorial", "--screenshot", "python.png", "--json")
    theirs = run_wsbe("replay", "faulty.wsbe", *scene)
    ours, theirs = json.loads(ours.stdout), json.loads(theirs.stdout)
    assert theirs.keys() <= ours.keys() and ours["bytes_skipped"] > 0
    for key in ("packets", "frames", "bytes_skipped", "pointer"):
        assert ours[key] == theirs[key]
    assert np.array_equal(picture("guest.png"), picture("python.png"))


@pytest.mark.parametrize(
    ("source", "cflags"),
    [
        ("callback.c", ""),
        ("polls.c", "-ffreestanding -nostdlib -static"),
        ("polls.c", "-fno-pic"),
        ("idles.c", "-DIDLE="),
        ("idles.c", "-DIDLE= -O2"),
        ("idles.c", "'-DIDLE=usleep(9000000)' -DMAIN_DRAWS"),
        ("idles.c", "'-DIDLE=pause()' -DMAIN_DRAWS"),
        ("idles.c", "'-DIDLE=fake_os_readScancode(true)'"),
        ("idles.c", "'-DIDLE=fake_os_readScancode(false)' -DMAIN_DRAWS"),
        ("idles.c", "'-DIDLE=fake_os_readScancode(false); usleep(50000)' -DMAIN_DRAWS"),
        ("driver.c", ""),
        ("driver.c", "-DSPIN"),
        ("driver.c", "-DREST"),
        ("driver.c", "-DREMOTE -DSETUP=0xF0"),
    ],
)
def test_every_style_gets_a_frame_a_packet(source, cflags):
    result = run_guest(source, "--replay", trace(), "--frame-hashes", "seen", cflags=cflags)
    assert (result.returncode, result.stderr) == (0, "")
    assert Path("seen").read_text().split() == hashes(UPDATES)


@pytest.mark.parametrize("bits", [64, 32])
@pytest.mark.parametrize(
    "idle", ["", '__asm__("pause")', '__asm__ volatile("sti; hlt" ::: "memory")']
)
def test_a_pc_kernel_may_halt_or_spin(idle, bits, monkeypatch):
    build_for_a_pc(monkeypatch, bits)
    cflags = shlex.quote(f"-DIDLE={idle}") + (" -DMAIN_DRAWS" if "hlt" in idle else "")
    result = run_guest("idles.c", "--replay", trace(), "--frame-hashes", "-", cflags=cflags)
    assert (result.stdout.split(), result.stderr) == (hashes(UPDATES), "")


def test_a_program_that_only_draws_needs_no_trace_and_no_display():
    assert run_guest("draws.c", "--screenshot", "it.png").returncode == 0
    assert np.array_equal(picture("it.png"), dots([(3, 2, 0)]))


def test_a_program_that_draws_and_then_spins_as_a_kernel_does_is_no_hang():
    source = Path("kernel.c").resolve()
    source.write_text((GUESTS / "draws.c").read_text().replace("return 0;", "for (;;) {}"))
    assert run_guest(source, "--replay", trace(), "--screenshot", "it.png").returncode == 0
    assert np.array_equal(picture("it.png"), dots([(3, 2, 0)]))


def test_a_program_that_has_ended_keeps_its_picture():
    assert run_guest("draws.c", "--replay", trace(), "--frame-hashes", "seen").returncode == 0
    assert Path("seen").read_text().split() == hashes([(3, 2, 0)]) * len(PACKETS)


def test_scancodes_arrive_in_order():
    keys = trace(["keyboard 1e", "08 01 01", "keyboard 2a 10"])
    assert run_guest("keys.c", "--replay", keys, "--screenshot", "it.png").returncode == 0
    assert np.array_equal(picture("it.png"), dots([(0x1E, 0, 0), (0x2A, 1, 0), (0x10, 2, 0)]))


def test_printing_does_not_spoil_json():
    result = run_guest("callback.c", "--replay", trace(), "--json")
    assert json.loads(result.stdout)["pointer"] == [0, 47]
    assert result.stderr == "ready\n"


def test_printing_does_not_spoil_hashes_on_standard_output():
    result = run_guest("callback.c", "--replay", trace(), "--frame-hashes", "-")
    assert (result.stdout.split(), result.stderr) == (hashes(UPDATES), "ready\n")


def test_one_packet_is_singular():
    result = run_guest("polls.c", "--replay", trace(PACKETS[:1]))
    assert result.stdout == "1 packet, 0 bytes skipped, pointer at (37, 24)\n"


def test_a_failed_expectation_saves_the_frame_that_differs():
    Path("good.crc32").write_text("\n".join([*hashes(UPDATES[:2]), *["00000000"] * 3]))
    result = run_guest("callback.c", "--replay", trace(), "--expect", "good.crc32")
    assert result.returncode == 1 and "packet 3 differs" in result.stderr
    assert np.array_equal(picture("good-packet-3.png"), dots(UPDATES[:3]))


def test_a_recording_of_the_desktop_gives_its_size_but_not_its_pixels():
    header = "wsbe-trace 1\nmode 64x48x16\npitch 200\norder bgr\nscene tutorial\npointer 1 1\n"
    Path("desktop.wsbe").write_text(header + "mouse 08 05 00\n")
    guest = GUESTS / "callback.c"
    run_wsbe("guest", guest, "--replay", "desktop.wsbe", "--screenshot", "it.png")
    assert np.array_equal(picture("it.png"), dots([(6, 1, 0)]))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "no display"),
        (("--expect", "x"), "--expect needs --replay"),
        (("--all-modes", "--watch"), "--watch cannot go with --all-modes"),
        (("--replay", "missing.ps2"), "missing.ps2"),
        (("missing.c",), "missing.c"),
        (("--cflags", "'open"), "no closing quotation"),
    ],
)
def test_bad_input_is_refused(arguments, words):
    assert_refused(run_guest("draws.c", *arguments), words)


@pytest.mark.parametrize("option", ["--screenshot", "--record"])
def test_no_output_may_replace_a_source(option):
    Path("gui.c").write_text("int main(void) {}")
    assert_refused(run_wsbe("guest", "gui.c", option, "gui.c", "--force"), "gui.c")
    assert Path("gui.c").read_text() == "int main(void) {}"


def test_what_a_forked_child_draws_is_in_the_frames():
    result = run_guest("forks.c", "--replay", trace(), "--frame-hashes", "-")
    assert result.stdout.split() == hashes(UPDATES)
