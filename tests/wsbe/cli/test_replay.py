import json
import os
import pty
import signal
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image

import wsbe
from tests.support.hands import hand, stream
from tests.support.tools import DATA, ROOT, WSBE, assert_refused, run_wsbe

DRAG, HASHES = DATA / "reference" / "drag.ps2", DATA / "reference" / "drag.crc32"
TUTORIAL = ("--scene", "tutorial")


def test_every_frame_is_the_tutorials(tmp_path):
    outputs = ("--screenshot", tmp_path / "a.png", "--frame-hashes", tmp_path / "hashes")
    with DRAG.open() as piped:
        result = run_wsbe(
            "replay", "-", *TUTORIAL, "--expect", HASHES, "--json", *outputs, stdin=piped
        )
    assert (result.returncode, result.stderr) == (0, "")
    summary = json.loads(result.stdout)
    assert (summary["packets"], summary["frames"], summary["pointer"]) == (1010, 1010, [928, 11])
    assert [(w["x"], w["y"]) for w in summary["windows"]] == [(469, 0), (451, 125), (247, 0)]
    assert (tmp_path / "hashes").read_text() == HASHES.read_text()
    last = Image.open(DATA / "reference" / "drag.png").convert("RGB")
    assert np.array_equal(Image.open(tmp_path / "a.png"), last)


@pytest.mark.parametrize(
    ("change", "packet", "saved"),
    [
        (lambda lines: [*lines[:76], "00000000", *lines[77:]], 77, True),
        (lambda lines: lines[:1000], 1001, True),
        (lambda lines: [*lines, "00000000"], 1011, False),
    ],
)
def test_expect_names_and_saves_the_first_frame_that_differs(tmp_path, change, packet, saved):
    lines = HASHES.read_text().split()
    (tmp_path / "good").write_text("\r\n".join(change(lines)).upper(), encoding="utf-16")
    result = run_wsbe("replay", DRAG, *TUTORIAL, "--expect", "good", cwd=tmp_path)
    assert result.returncode == 1
    assert f"packet {packet} differs" in result.stderr
    if saved:
        frame = Image.open(tmp_path / f"good-packet-{packet}.png")
        assert f"{zlib.crc32(frame.tobytes()):08x}" == lines[packet - 1]


def test_a_recording_needs_no_options_and_yields_to_them(tmp_path):
    options = (*TUTORIAL, "--mode", "640x480x16", "--pitch", 1300, "--faults", 3)
    outputs = ("--record", "a.trace", "--frame-hashes", "hashes")
    first = run_wsbe("replay", DRAG, *options, *outputs, cwd=tmp_path)
    assert "at packet" in first.stderr
    again = run_wsbe("replay", "a.trace", "--expect", "hashes", cwd=tmp_path)
    assert (again.returncode, again.stdout) == (0, first.stdout)
    run_wsbe("replay", "a.trace", "--mode", "800x600", "--screenshot", "a.png", cwd=tmp_path)
    assert Image.open(tmp_path / "a.png").size == (800, 600)
    assert_refused(
        run_wsbe("replay", DRAG, *TUTORIAL, "--record", "a.trace", cwd=tmp_path), "--force"
    )


def test_a_trace_never_gets_a_file_run(tmp_path):
    (tmp_path / "mine.py").write_text("open('ran', 'w').close()\ndef build(desktop): pass\n")
    (tmp_path / "a.trace").write_text("wsbe-trace 1\nscene mine.py\n")
    assert_refused(run_wsbe("replay", "a.trace", cwd=tmp_path), "mine.py", "--scene")
    assert not (tmp_path / "ran").exists()
    assert run_wsbe("replay", "a.trace", "--scene", "mine.py", cwd=tmp_path).returncode == 0
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["missing.ps2"], "missing.ps2"),
        (["a.ps2", "--protocol", "5"], "0, 3 or 4"),
        (["a.ps2", "--faults", "gremlins"], "gremlins"),
        (["a.ps2", "--expect", "a.ps2"], "line 1"),
        (["a.ps2", "--screenshot", "nowhere/a.png"], "nowhere/a.png"),
        (["a.ps2", "--frame-hashes", "./a.ps2"], "already uses"),
    ],
)
def test_bad_input(tmp_path, arguments, word):
    (tmp_path / "a.ps2").write_bytes(b"\x08\x01\x00")
    assert_refused(run_wsbe("replay", *arguments, *TUTORIAL, cwd=tmp_path), word)


def test_a_terminal_gets_a_progress_bar_while_it_waits():
    screen, terminal = pty.openpty()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*WSBE, "replay", "-", *TUTORIAL], env=environment, **pipes) as process:
        os.close(terminal)
        process.stdin.write(stream(hand(1, strokes=150)))
        process.stdin.flush()
        shown = b""
        while b"kB" not in shown:
            shown += os.read(screen, 4096)
        assert b"packets" in process.communicate()[0]
    os.close(screen)
    assert b"standard input" in shown


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_gets_the_hashes_alone_and_keeps_what_it_held(tmp_path, name):
    (tmp_path / "log").write_text("before\n")
    with (tmp_path / "log").open("a") as log:
        command = [*WSBE, "replay", DRAG, *TUTORIAL, "--frame-hashes", name]
        subprocess.run(command, stdout=log, cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text() == "before\n" + HASHES.read_text()
    assert list(tmp_path.iterdir()) == [tmp_path / "log"]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "hashes").touch(0o600)
    run_wsbe("replay", DRAG, *TUTORIAL, "--frame-hashes", tmp_path / "hashes")
    assert (tmp_path / "hashes").read_text() == HASHES.read_text()
    assert (tmp_path / "hashes").stat().st_mode & 0o777 == 0o600


def test_a_killed_replay_leaves_no_draft(tmp_path):
    command = [*WSBE, "replay", "-", *TUTORIAL, "--screenshot", "a.png"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(DRAG.read_bytes() * 30)  # More than a pipe holds, so it has begun.
        process.stdin.flush()
        process.kill()
    assert not list(tmp_path.iterdir())


def test_a_pattern_works_in_every_command_and_in_python(tmp_path):
    log, pattern = tmp_path / "a.log", "moved {dx:d} across and {dy_up:d} up"
    log.write_text("moved 5 across and 7 up\nmoved -2 across and 1 up\n")
    guest = ("guest", ROOT / "native" / "example" / "desktop.c", "--replay")
    for command in (("replay", *TUTORIAL), guest):
        result = run_wsbe(*command, log, "--pattern", pattern, "--json")
        assert json.loads(result.stdout)["pointer"] == [515, 376]
    sim = wsbe.Simulator()
    sim.replay(log, pattern=pattern)
    assert sim.pointer == (515, 376)


def test_ctrl_c_on_a_pipe_keeps_the_recording_so_far(tmp_path):
    data = DRAG.read_bytes() * 30  # More than a pipe holds, so the replay has begun.
    command = [*WSBE, "replay", "-", *TUTORIAL, "--record", "a.wsbe", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        process.stdin.write(data)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        played = json.loads(process.stdout.read())
    again = json.loads(run_wsbe("replay", "a.wsbe", "--json", cwd=tmp_path).stdout)
    assert played == again
    assert played["packets"] > 1000
