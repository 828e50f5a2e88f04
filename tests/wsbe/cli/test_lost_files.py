"""No command loses a file that the user did not mean to replace."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.tools import DATA, ROOT, WSBE, assert_refused, run_wsbe
from tests.support.xvfb import eventually

GUESTS = ROOT / "native" / "tests" / "guests"
SMALL = ("--scene", "tutorial", "--mode", "64x48")
PRECIOUS = {
    "a C source": "#include <stdint.h>\nint main(void) { return 0; }\n",
    "a recording": "wsbe-trace 1\n0.01 mouse 08 01 00\n",
    "a list of checksums": "d41d8cd98f00b204e9800998ecf8427e  kernel.elf\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA / "traces" / "serial.log", "in.log")


@pytest.mark.parametrize(
    ("command", "content"),
    [
        (["replay", "in.log", *SMALL, "--screenshot"], "a C source"),
        (["replay", "in.log", *SMALL, "--gif"], "a C source"),
        (["replay", "in.log", *SMALL, "--frame-hashes"], "a recording"),
        (["replay", "in.log", *SMALL, "--frame-hashes"], "a list of checksums"),
        (["replay", "in.log", *SMALL, "--record"], "a recording"),
        (["trace", "info", "in.log", "--plot"], "a C source"),
        (["trace", "convert", "in.log"], "a recording"),
        (["guest", GUESTS / "draws.c", "--mode", "64x48", "--screenshot"], "a C source"),
    ],
)
def test_another_kind_of_file_is_replaced_only_by_force(command, content):
    Path("mine").write_text(PRECIOUS[content])
    assert_refused(run_wsbe(*command, "mine"), "mine", "--force")
    assert Path("mine").read_text() == PRECIOUS[content]
    assert run_wsbe(*command, "mine", "--force").returncode == 0
    assert Path("mine").read_bytes() != PRECIOUS[content].encode()


def test_empty_files_and_those_of_the_same_kind_are_replaced():
    outputs = ("--screenshot", "a", "--gif", "b", "--frame-hashes", "c", "--ignore", "0,0,1,1")
    contents = []
    for name in "abc":
        Path(name).touch()
    for scene in ("tutorial", "empty"):
        result = run_wsbe("replay", "in.log", "--scene", scene, "--mode", "64x48", *outputs)
        assert result.returncode == 0, result.stderr
        contents += [Path(name).read_bytes() for name in "abc"]
    assert len(set(contents)) == 6


def test_no_output_is_an_input_even_by_force():
    Path("scene.py").write_text("def build(desktop): pass\n")
    Path("gold").write_text("00000000\n")
    os.link("in.log", "alias.log")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with Path("in.log").open() as log:
        result = run_wsbe("replay", "-", "--screenshot", "in.log", "--force", stdin=log)
    assert_refused(result, "in.log", "already uses")
    for arguments in (
        ["replay", "in.log", "--gif", "alias.log"],
        ["replay", "in.log", "--scene", "scene.py", "--record", "scene.py"],
        ["replay", "in.log", "--expect", "gold", "--record", "gold"],
        ["run", "--scene", "scene.py", "--record", "scene.py"],
        ["trace", "convert", "in.log", "in.log"],
    ):
        assert_refused(run_wsbe(*arguments, "--force"), "already uses")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_read_only_file_is_refused():
    Path("gold").write_text("00000000\n")
    Path("gold").chmod(0o444)
    result = run_wsbe("replay", "in.log", *SMALL, "--frame-hashes", "gold", "--force")
    assert_refused(result, "gold", "read-only")
    assert Path("gold").read_text() == "00000000\n"


def test_a_crash_leaves_the_old_hashes_and_spares_a_file_with_its_pictures_name():
    Path("gold").write_text("00000000\n")
    Path("faulty-last-frame.png").write_text("notes")
    guest = ("guest", GUESTS / "faulty.c", "--cflags=-DWRONG=writes_far", "--mode", "64x48")
    result = run_wsbe(*guest, "--replay", "in.log", "--frame-hashes", "gold")
    assert (result.returncode, Path("gold").read_text()) == (1, "00000000\n")
    assert "cannot save faulty-last-frame.png" in result.stderr
    assert Path("faulty-last-frame.png").read_text() == "notes"


@pytest.mark.parametrize("option", ["--screenshot", "--gif", "--frame-hashes", "--record"])
def test_a_full_disk_names_the_file(option):
    assert_refused(run_wsbe("replay", "in.log", *SMALL, option, "/dev/full"), "/dev/full", "space")


def test_a_full_standard_output_is_named():
    with Path("/dev/full").open("w") as full:
        command = [*WSBE, "replay", "in.log", *SMALL, "--json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert_refused(result, "standard output", "space")


def test_a_closed_standard_output_is_named():
    result = run_wsbe("replay", "in.log", "--screenshot", "-", preexec_fn=lambda: os.close(1))
    assert_refused(result, "standard output is closed")


@pytest.mark.parametrize("other", [["--json"], ["--gif", "/dev/stdout"]])
def test_two_outputs_cannot_share_standard_output(other):
    result = run_wsbe("replay", "in.log", "--screenshot", "-", *other)
    assert_refused(result, "standard output")
    assert not result.stdout


def test_ctrl_c_on_a_pipe_leaves_the_old_hashes():
    Path("good").write_text("5b1f03c2\n" * 500)
    command = [*WSBE, "replay", "-", *SMALL, "--frame-hashes", "good", "--record", "so-far"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as wsbe:
        wsbe.stdin.write(b"wsbe-trace 1\n" + b"mouse 08 01 00\n" * 2000)
        wsbe.stdin.flush()
        eventually(lambda: Path("so-far").exists() and b"mouse" in Path("so-far").read_bytes())
        wsbe.send_signal(signal.SIGINT)
        assert wsbe.wait(30) == 130
    assert Path("good").read_text() == "5b1f03c2\n" * 500
