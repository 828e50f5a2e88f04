"""What tests use to reach outside Python: files, programs and the command line."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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


def run_wsbe(*arguments, **options):
    """Run the real command, and return its exit code and its output as text."""
    command = [*WSBE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def assert_refused(result, *words):
    """Bad input gets exit 2 and one line that holds these words."""
    assert result.returncode == 2, result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr
    for word in words:
        assert word in result.stderr
