"""`boot` and `check` give the same on a host that lacks Linux's own calls, as macOS does."""

import subprocess
import sys

import pytest

from tests.support.kernels import build_check_os
from tests.support.tools import run_wsbe

WITHOUT_LINUX = """
import io, mmap, os, select, sys
import numpy, psutil, wsbe.base.memfd, wsbe.cli

def open_but_not_proc(path, *arguments, open=io.open, **options):
    if str(path).startswith("/proc/"):
        raise FileNotFoundError(path)
    return open(path, *arguments, **options)

io.open, sys.platform = open_but_not_proc, "darwin"
del wsbe.base.memfd._libc, mmap.MADV_REMOVE, select.epoll
for name in ("memfd_create", "eventfd", "sched_getaffinity", "pipe2", "pidfd_open", "splice"):
    vars(os).pop(name, None)
wsbe.cli.main()
"""


def without_linux(*arguments, cwd):
    command = [sys.executable, "-c", WITHOUT_LINUX, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=200)


def test_a_command_boots_to_the_same_frames(tmp_path):
    (tmp_path / "moves").write_text("wsbe-trace 1\nmouse 08 05 00\nmouse 08 05 05\n")
    qemu = f"qemu-system-i386 -kernel '{build_check_os()}'"
    boot = [
        "boot",
        "--replay",
        "moves",
        "--frame-hashes",
        "-",
        "--no-cache",
        "--",
        "sh",
        "-c",
        qemu,
    ]
    there, here = without_linux(*boot, cwd=tmp_path), run_wsbe(*boot, cwd=tmp_path)
    assert (there.returncode, there.stdout) == (0, here.stdout), there.stderr


@pytest.mark.full
def test_the_check_finds_the_same(tmp_path):
    check = ["check", build_check_os(asks_for_a_mode=True), "--append", "sign swapped-colors"]
    check += ["--only", "sign,swapped-colors,dirty-ram", "--json"]
    there, here = without_linux(*check, cwd=tmp_path), run_wsbe(*check, cwd=tmp_path)
    assert (there.returncode, there.stdout) == (1, here.stdout), there.stderr
