"""Debuggers, and what is left when wsbe ends."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.guests import GUESTS, SIZE, read_until, run_guest, trace
from tests.support.tools import WSBE, need
from tests.support.xvfb import eventually


@pytest.fixture
def temp(tmp_path, monkeypatch):
    """A folder for temporary files. Its name marks every process that wsbe starts."""
    (folder := tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def left_behind(temp):
    processes = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            processes += [environment] * (bytes(temp) in environment.read_bytes())
    return processes + list(temp.iterdir())


@contextmanager
def started(source, *arguments):
    command = [*WSBE, "guest", GUESTS / source, "--mode", SIZE, "--replay", trace(), *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as wsbe:
        try:
            yield wsbe
        finally:
            wsbe.kill()


def stopped_guest(wsbe):
    return int(re.search(r"gdb -p (\d+)", read_until(wsbe.stderr, "stopped before packet"))[1])


def test_a_crash_leaves_nothing_behind(temp):
    assert run_guest("faulty.c", "--replay", trace(), cflags="-DWRONG=aborts").returncode == 1
    assert left_behind(temp) == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_killing_wsbe_leaves_nothing_behind(temp, number):
    hashes = f"--frame-hashes={temp / 'half written'}"
    outputs = [hashes] * (number != signal.SIGINT)  # which saves what there is
    with started("faulty.c", "--cflags=-DWRONG=spins", "--timeout=0", *outputs) as wsbe:
        assert wsbe.stdout.read(27).endswith("packet 3;")
        assert left_behind(temp)
        wsbe.send_signal(number)
        assert "Traceback" not in wsbe.communicate(timeout=30)[1]
    eventually(lambda: not left_behind(temp), "everything gone")


def test_killing_wsbe_ends_a_stopped_guest(temp):
    with started("callback.c", "--break-at=2") as wsbe:
        stopped_guest(wsbe)
    eventually(lambda: not left_behind(temp), "everything gone")


def test_a_stopped_guest_goes_on_after_sigcont():
    with started("callback.c", "--break-at=2") as wsbe:
        os.kill(stopped_guest(wsbe), signal.SIGCONT)
        assert "5 packets" in wsbe.communicate(timeout=30)[0]


def test_gdb_finds_the_guest_before_the_packet():
    need("gdb", package="gdb")
    with started("callback.c", "--break-at=3") as wsbe:
        gdb = ["gdb", "-nx", "-batch", "-p", str(stopped_guest(wsbe))]
        steps = ["-ex", "break on_mouse", "-ex", "continue"]
        session = subprocess.run(gdb + steps, capture_output=True, text=True, timeout=60)
        assert "on_mouse (x=27, y=23, buttons=3" in session.stdout, session
        assert "5 packets" in wsbe.communicate(timeout=30)[0]
