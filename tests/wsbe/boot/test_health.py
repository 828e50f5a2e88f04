"""A crash is noticed wherever it comes, and named by its first exception."""

import os
import signal

import pytest

import wsbe
from tests.support.kernels import build_check_os, build_os
from tests.support.tools import run_wsbe


def test_the_last_action_of_a_block_can_fail_it():
    with (
        pytest.raises(wsbe.OSFailed, match="at packet 5"),
        wsbe.BootedOS(build_os(), append="+panic") as pc,
    ):
        pc.mouse.move_by(5, 0, steps=5)


def test_a_crash_soon_after_the_last_input_counts():
    options = {"append": "crash-in-time", "ready_after": 1, "settle": 0.01}
    with (
        pytest.raises(wsbe.OSFailed, match="triple fault"),
        wsbe.BootedOS(build_check_os(), **options) as pc,
    ):
        pc.mouse.click()


@pytest.mark.parametrize(
    ("handler", "then"), [("panics", "halted"), ("panic-idles", "no longer moves")]
)
def test_the_function_that_faulted_is_named_and_not_the_handler(handler, then):
    booted = wsbe.BootedOS(build_check_os(), append=f"no-clip {handler}", settle=0.002)
    with pytest.raises(wsbe.OSFailed, match=f"invalid opcode, and then {then}") as failed, booted:
        booted.mouse.move_by(0, 300)
    assert failed.value.function == "draw_cursor"


def test_a_cursor_that_has_stopped_without_a_crash_gets_a_warning():
    booted = wsbe.BootedOS(build_check_os(), append="soak", settle=0.002)
    with pytest.warns(UserWarning, match="the last moves changed nothing"), booted:
        booted.mouse.move_by(70, 0, steps=70)


@pytest.mark.full
def test_an_os_may_park_its_first_processor():
    with wsbe.BootedOS(build_check_os(), append="second-processor", qemu_args="-smp 2") as pc:
        pc.mouse.move_by(-50, 0)
        assert tuple(pc.screenshot()[240, 270]) == (0, 0, 0)


def test_a_crash_at_boot_is_a_bug_for_the_check(tmp_path):
    result = run_wsbe("check", build_os(), "--append", "+early +fault", cwd=tmp_path)
    assert result.returncode == 1
    assert "bug: soak" in result.stdout and "in fault_here" in result.stdout


def test_a_qemu_that_dies_is_not_blamed_on_the_os():
    with (
        pytest.raises(wsbe.InputError, match="no verdict on the OS"),
        wsbe.BootedOS(build_os()) as pc,
    ):
        os.kill(pc.system.machine.qemu.process.pid, signal.SIGKILL)
        pc.mouse.move_by(5, 0)
