"""The plug-in, in a user's project."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.support.example import built_example, make
from tests.support.kernels import RED, build_os, picture
from tests.support.manual import blocks
from tests.support.tools import ROOT, need

CONFTEST = """
import pytest

@pytest.fixture(scope="session")
def wsbe_booted(wsbe_booted):
    wsbe_booted.mouse.move_by(10, 0)
    wsbe_booted.snapshot()
    return wsbe_booted
"""
TESTS = """
def test_takes_a_snapshot_of_its_own(wsbe_pc):
    wsbe_pc.mouse.move_by(50, 50)
    wsbe_pc.snapshot()

def test_crashes_with_its_last_action(wsbe_pc):
    wsbe_pc.mouse.move_by(4, 0, steps=4)

def test_fails(wsbe_pc):
    wsbe_pc.feed(bytes.fromhex("08 05 00"))
    wsbe_pc.screenshot()
    wsbe_pc.keyboard.tap("a")
    wsbe_pc.mouse.press()
    wsbe_pc.wait_for(serial="never", timeout=0.1)

def test_starts_from_the_snapshot(wsbe_pc):
    assert wsbe_pc.screenshot()[100, 169:171].tolist() == [[0, 0, 255], [255, 255, 255]]
"""


def run_pytest(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "wsbe.pytest_plugin", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )


def replay(command, folder):
    command = command.replace("wsbe boot", f"{sys.executable} -m wsbe boot {{}}")
    command = command.format("--screenshot again.png --serial again.log --force")
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("workers", [[], pytest.param(["-pxdist", "-n2"], marks=pytest.mark.full)])
def test_each_test_starts_afresh_and_a_failure_can_be_replayed(workers, tmp_path):
    need("make", package="make")
    shutil.copy(build_os(), tmp_path / "os.elf")
    recipe = "qemu-system-x86_64 -kernel os.elf -append '+log +panic'"
    (tmp_path / "Makefile").write_text(f"run:\n\t{recipe}\n")
    (tmp_path / "pytest.ini").write_text("[pytest]\nwsbe_command = make run\n")
    (tests := tmp_path / "tests").mkdir()
    (tests / "conftest.py").write_text(CONFTEST)
    (tests / "test_os.py").write_text(TESTS)

    output = run_pytest(tests, *workers).stdout
    assert "2 failed, 2 passed" in output, output
    assert "the OS halted with interrupts off, at packet 4" in output
    crashed, failed = sorted((tmp_path / "wsbe-failures").iterdir())
    assert "panic" in (crashed / "serial.log").read_text()
    assert np.array_equal(Image.open(failed / "screen.png"), picture(175, 100, RED))

    crash_again, fail_again = sorted(re.findall(r"^replay: (.*)", output, re.MULTILINE))
    assert replay(fail_again, tests).returncode == 0
    assert np.array_equal(Image.open(tmp_path / "again.png"), picture(175, 100, RED))
    # The log has the microsecond at which each byte came.
    assert (tmp_path / "again.log").read_text() == (failed / "serial.log").read_text()
    if workers:
        assert "in panic" in replay(crash_again, tests).stderr


def test_other_projects_pay_nothing_and_a_missing_setting_is_named(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_imports():\n"
        "    loaded = {m for m in sys.modules if m.startswith(('wsbe', 'fakeos', 'numpy'))}\n"
        "    assert loaded == {'wsbe', 'wsbe.pytest_plugin'}\n"
        "def test_os(wsbe_pc): pass\n"
    )
    output = run_pytest(tmp_path).stdout
    assert "1 passed, 1 error" in output and "set wsbe_image or wsbe_command" in output


@pytest.mark.full
def test_a_missing_image_is_one_line(tmp_path):
    (tmp_path / "test_os.py").write_text("def test_os(wsbe_pc): pass\n")
    output = run_pytest(tmp_path, "--wsbe-image", "missing.iso").stdout
    assert re.search(r"_\nwsbe: .*missing.iso.*\n=", output), output


def test_the_manuals_first_test_passes(tmp_path):
    (tmp_path / "test_desktop.py").write_text(blocks(ROOT / "docs" / "testing.md", "python")[0])
    shutil.copytree(built_example().parent, tmp_path / "wk")  # Most of it is compiled already.
    make(tmp_path / "wk" / "example", "portable", "CFLAGS=-O0")
    result = run_pytest(tmp_path, "--wsbe-image=wk/example/portable.elf")
    assert "1 passed" in result.stdout, result.stdout
