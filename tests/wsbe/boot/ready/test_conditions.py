"""When an OS counts as ready, and how long it then gets to draw."""

from pathlib import Path

import pytest

import wsbe
from tests.support.kernels import build_check_os
from tests.support.tools import assert_refused, run_wsbe

DESKTOP, BLACK = (0x33, 0x66, 0x99), (0, 0, 0)
MOVES = "wsbe-trace 1\n" + "".join(f"{n * 0.13} mouse 08 05 00\n" for n in range(8))


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_trace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("moves").write_text(MOVES)


def test_ready_means_that_the_desktop_stands():
    with wsbe.BootedOS(build_check_os(), append="late-desktop") as pc:
        assert tuple(pc.screenshot()[0, 0]) == DESKTOP


@pytest.mark.full
def test_an_animation_that_ends_is_waited_for():
    with wsbe.BootedOS(build_check_os(), append="intro") as pc:
        assert tuple(pc.screenshot()[200, 400]) == (34, 34, 34)  # Its last colour.


@pytest.mark.parametrize(
    "words", ["five-a-second", pytest.param("slow-frame", marks=pytest.mark.full)]
)
def test_every_frame_shows_its_own_move(words):
    with wsbe.BootedOS(build_check_os(), append=words) as pc:
        for x in range(300, 200, -20):
            pc.mouse.move_by(-20, 0)
            assert tuple(pc.screenshot()[240, x]) == BLACK


def test_a_driver_that_is_a_packet_behind_is_seen_to_answer():
    result = run_wsbe("boot", build_check_os(), "--append", "lag", "--json")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_clock_and_a_caret_get_a_box_each():
    options = ["--append", "clock", "--replay", "moves", "--frame-hashes", "hashes"]
    areas = run_wsbe("boot", build_check_os(), *options).stderr.split("--ignore ")[1:]
    sizes = [[int(number) for number in area.split(",")[2:]] for area in areas]
    assert len(sizes) == 2 and all(width * height < 500 for width, height in sizes)


@pytest.mark.parametrize(
    "options",
    [("--ignore", "0,0,640,480"), ("--append", "no-cursor", "--ready-after", 0.3)],
    ids=["all ignored", "nothing drawn"],
)
def test_hashes_that_no_input_could_change_are_refused(options):
    result = run_wsbe(
        "boot", build_check_os(), "--replay", "moves", "--frame-hashes", "h", *options
    )
    assert_refused(result, "could never fail")
    assert not Path("h").exists()


@pytest.mark.full
def test_an_os_whose_timer_takes_all_the_time_gets_a_faster_machine():
    for _ in ("booted", "cached"):
        with wsbe.BootedOS(build_check_os(), append="slow-timer") as pc:
            pc.mouse.move_by(-20, 0)
            assert tuple(pc.screenshot()[240, 300]) == BLACK
