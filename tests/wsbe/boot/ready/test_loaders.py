"""A loader that waits for a key is soon named, and one that is only slow is waited for."""

import json
from pathlib import Path

import pytest

import wsbe
from tests.support.kernels import boot_disk, need_qemu
from tests.support.tools import assert_refused, run_wsbe

# Pieces of 16-bit code. The delay takes 2 ms, and makes polling cheap for QEMU.
DELAY = "66b9 90d00300 67e2fd"  # mov ecx, 250000; loop $
PEEK = "b401 cd16"  # mov ah, 1; int 0x16
PRINT = "b82e0e cd10"  # mov ax, 0x0e00 + '.'; int 0x10
FINISH = "baf803 b021 ee fa f4"  # Write "!" to the serial port, and halt.

MENU = f"{DELAY} {PEEK} 74f1 {FINISH}"


def repeated(times, code, counter="si"):
    """mov counter, times; the code; dec counter; jnz back to the code."""
    load, decrement = {"si": ("be", "4e"), "di": ("bf", "4f")}[counter]
    back = -(len(bytes.fromhex(code)) + 3) % 256
    return f"{load} {times.to_bytes(2, 'little').hex()} {code} {decrement} 75{back:02x}"


def disk(code):
    need_qemu()
    Path("os.img").write_bytes(boot_disk(code))
    return "os.img"


@pytest.fixture(autouse=True)
def _in_a_folder_with_traces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("move").write_text("wsbe-trace 1\nmouse 08 01 00\n")
    Path("enter").write_text("wsbe-trace 1\nkeyboard 1c 9c\n")


@pytest.mark.parametrize("options", [("--replay", "move"), ("--json", "--ready-on", "!")])
def test_a_run_that_cannot_get_past_a_menu_is_refused(options):
    assert_refused(run_wsbe("boot", disk(MENU), *options), "boot menu", "--before")


def test_a_menu_counts_as_ready_with_a_warning_so_that_its_keys_can_be_recorded():
    result = run_wsbe("boot", disk(MENU), "--json")
    assert json.loads(result.stdout)["ready_after"] < 2
    (warning,) = result.stderr.splitlines()
    assert "boot menu" in warning and "--before" in warning


def test_a_trace_with_keys_may_work_the_menu_itself():
    run_wsbe("boot", disk(MENU), "--replay", "enter", "--serial", "serial.log")
    assert Path("serial.log").read_text() == "!"


def test_check_does_not_search_a_menu_for_a_cursor():
    result = run_wsbe("check", disk(MENU))
    assert result.returncode == 2
    assert "waits for a key" in result.stderr and "--before" in result.stderr


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(repeated(1500, DELAY), id="computing"),
        pytest.param(
            f"{repeated(550, DELAY)} {repeated(50, f'{DELAY} {PEEK}')} {repeated(900, DELAY)}",
            id="polling for a moment",
            marks=pytest.mark.full,
        ),
        pytest.param(
            repeated(3, f"{repeated(500, f'{DELAY} {PEEK}')} {PRINT}", "di"),
            id="counting down",
            marks=pytest.mark.full,
        ),
        pytest.param(
            repeated(55, f"fb f4 {PEEK}"), id="halting between polls", marks=pytest.mark.full
        ),
    ],
)
def test_three_seconds_of_a_loader_that_goes_on_by_itself_are_waited_for(code):
    with wsbe.BootedOS(disk(f"{code} {FINISH}")) as pc:
        assert pc.serial == "!"


def counting_down(seconds):
    """It polls the BIOS until a key comes, or its clock of 18 ticks a second has run out."""
    return f"fb {PEEK} 7508 813e6c04{(18 * seconds).to_bytes(2, 'little').hex()} 72f2"


SET_CLOCK_TO_0 = "31c0 8ed8 a36c04"


@pytest.mark.parametrize("seconds", [5, pytest.param(30, marks=pytest.mark.full)])
def test_a_countdown_is_skipped_even_if_it_does_not_show(seconds):
    with wsbe.BootedOS(disk(f"{SET_CLOCK_TO_0} {counting_down(seconds)} {FINISH}")) as pc:
        assert pc.serial == "!" and pc.summary()["ready_after"] < 0.5


@pytest.mark.full
def test_with_before_no_key_is_pressed_at_a_countdown():
    Path("nothing").write_text("wsbe-trace 1\n0.01 wait\n")
    image = disk(f"{SET_CLOCK_TO_0} {counting_down(5)} {FINISH}")
    with wsbe.BootedOS(image, before="nothing", ready_after=0.2) as pc:
        assert pc.serial == ""


def test_an_os_that_polls_a_missing_drive_is_soon_named_with_its_port_and_picture():
    waits_until_ready = "ba7701 ec a808 74fb"  # mov dx, 0x177; in al, dx; test al, 8; jz back
    result = run_wsbe("boot", disk(waits_until_ready), "--json")
    assert json.loads(result.stdout)["ready_after"] < 1
    assert "polls port 0x177 at 0x7c" in result.stderr and Path("os-last-frame.png").exists()


@pytest.mark.full
def test_keys_that_only_stop_a_countdown_are_kept_for_the_os():
    # Enter goes on, and any other key stops the count with a dot. The OS then prints its first key.
    read, echo, mouse_on = "b400 cd16", "b40e cd10 baf803 ee", "b0d4 e664 b0f4 e660 e460"
    counts = f"{SET_CLOCK_TO_0} fb {PEEK} 750a 813e6c045a00 72f2 eb11"
    loader = f"{counts} {read} 3c0d 7409 {PRINT} 90 90 ebef"
    Path("x").write_text("wsbe-trace 1\nkeyboard 2d ad\n")
    image = disk(f"{loader} {mouse_on} {read} {echo} fb f4 ebfc")
    with wsbe.BootedOS(image, before="x", ready_on="x") as pc:
        assert pc.serial == "x"
