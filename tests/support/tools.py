"""What tests use to reach outside Python: files, programs and the command line."""

import fcntl
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support import forked

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
THEMES = DATA / "themes"
WSBE = [sys.executable, "-m", "wsbe"]


def need(program, package):
    if not shutil.which(program):
        pytest.skip(f"needs {program}: apt-get install {package}")


def need_file(path, package):
    if not Path(path).exists():
        pytest.skip(f"needs {path}: apt-get install {package}")


def run_wsbe(*arguments, cwd=".", timeout=120, **options):
    """Run the real command, and return its exit code and its output as text.

    It gets a fresh interpreter, which is slower, only in a thread or with another option of
    `subprocess.run`.
    """
    words = list(map(str, arguments))
    if not options and threading.current_thread() is threading.main_thread():
        return forked.run(words, cwd, timeout)
    options |= {"capture_output": True, "text": True}
    return subprocess.run([*WSBE, *words], cwd=cwd, timeout=timeout, **options)


def made_once(name, make):
    """A folder that `make` fills once, however many modules and workers ask for it."""
    folder = Path(os.environ["WSBE_TEST_BUILDS"], name)
    with folder.with_suffix(".lock").open("a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not lock.seek(0, os.SEEK_END):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            lock.write("made")
    return folder


def assert_refused(result, *words):
    """Bad input gets exit 2 and one line that holds these words."""
    assert result.returncode == 2, result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr
    for word in words:
        assert word in result.stderr
