"""Input arrives just where it would in plain QEMU."""

from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

import wsbe
from fakeos.mouse_commands import RECONNECTED
from tests.support.kernels import build_check_os, build_os
from tests.support.plain_qemu import PlainQemu
from tests.support.tools import run_wsbe
from wsbe.boot.delivery import deliver
from wsbe.boot.qemu.controller import State
from wsbe.traces.formats.chunk import Device

full = pytest.mark.full


@pytest.mark.parametrize(
    ("words", "moves"),
    [
        ("", (True, True)),
        ("mouse-a7", (True, False)),
        ("keyboard-ad", (False, True)),
        ("keys-read", (False, False)),
        pytest.param("mouse-bit", (True, False), marks=full),
        pytest.param("mouse-f5", (True, False), marks=full),
        pytest.param("keyboard-bit", (False, True), marks=full),
        pytest.param("keyboard-f5", (False, True), marks=full),
        pytest.param("irq-off", (True, False), marks=full),
        pytest.param("false-knock", (True, True), marks=full),
    ],
)
def test_a_key_and_then_the_mouse_move_the_cursor_as_in_plain_qemu(words, moves, tmp_path):
    words = f"{words} arrow-key"
    with PlainQemu(build_check_os(), words, tmp_path) as qemu:
        qemu.wait_for_the_idle_loop()
        plain = (
            qemu.changes_the_screen("sendkey right 1"),
            qemu.changes_the_screen("mouse_move 9 9"),
        )
    with closing(wsbe.BootedOS(build_check_os(), append=words, ready_after=0.3, settle=0.01)) as pc:
        pictures = [pc.screenshot()]
        for act in (lambda: pc.keyboard.tap("right"), lambda: pc.mouse.move_by(9, 9)):
            with suppress(wsbe.OSFailed):
                act()
                pc.screenshot()
            pictures.append(pc.screenshot())
    ours = tuple(not np.array_equal(*pictures[n : n + 2]) for n in (0, 1))
    assert ours == plain == moves


@pytest.mark.parametrize("flags", ["", pytest.param("-trace pic_* -D log", marks=full)])
def test_the_controllers_state_is_always_the_one_that_qemu_tells(flags, tmp_path, monkeypatch):
    """This OS answers AA 00 with commands, whose replies change the counts of bytes too."""
    monkeypatch.chdir(tmp_path)
    with wsbe.BootedOS(build_check_os(), append="with-wheel", qemu_args=flags) as pc:
        machine = pc.system.machine
        start, move = machine.save(), (Device.MOUSE, bytes([8, 1, 0, 0]))
        steps = [move, (Device.KEYBOARD, b"\x1e"), (Device.MOUSE, RECONNECTED), *[move] * 70]
        for device, data in steps:
            for duration in (0, 1000):
                deliver(machine, device, data)
                machine.run(duration)
                assert machine.controller.state == State.read(machine.qemu.device_states())
        machine.restore(start)
        assert machine.controller.state == State.read(machine.qemu.device_states())


def test_a_replay_into_a_dead_mouse_fails_and_says_why(tmp_path):
    (tmp_path / "move").write_text("wsbe-trace 1\nmouse 08 05 00\n")
    options = ["--append", "mouse-a7", "--ready-after", 0.3, "--frame-hashes", "hashes"]
    result = run_wsbe("boot", build_check_os(), "--replay", "move", *options, cwd=tmp_path)
    assert result.returncode == 1 and "the mouse's port off" in result.stderr
    assert not (tmp_path / "hashes").exists()


def test_at_the_traces_pace_input_does_not_wait_for_a_busy_os(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Each packet of these presses or releases, which keeps the OS drawing for long.
    lines = [f"{n / 1000} mouse {8 + n % 2:02x} 01 00" for n in range(5)]
    Path("trace").write_text("\n".join(["wsbe-trace 1", *lines]))
    durations = {}
    for pace in ("settled", "trace"):
        with wsbe.BootedOS(build_os(), pace=pace) as pc:
            start = pc.system.machine.now
            pc.replay("trace")
            durations[pace] = pc.system.machine.now - start
            assert tuple(pc.screenshot()[100, 165]) == (255, 255, 255)
    assert durations["trace"] == 4000 < durations["settled"] / 3

    replay = ["boot", build_os(), "--replay", "trace"]
    assert run_wsbe(*replay, "--pace", "trace", "--frame-hashes", "hashes").returncode == 0
    assert Path("hashes").read_text().startswith("settle 0\n")
    assert run_wsbe(*replay, "--expect", "hashes").returncode == 0
