"""Each way to install gives a `wsbe` that works outside the checkout."""

import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.tools import DATA, ROOT, need

REFERENCE = DATA / "reference"


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def sdist(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", "-o", folder, ROOT, cwd=folder)
    return next(folder.glob("*.tar.gz"))


def wheel(folder):
    """`build` makes it from the sdist, so this also shows that the sdist is whole."""
    run(sys.executable, "-m", "build", "--no-isolation", "-o", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    need("git", package="git")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(
    ("package", "fetch_dependencies"),
    [
        (wheel, False),
        *(pytest.param(way, True, marks=pytest.mark.full) for way in (wheel, sdist, git_url)),
    ],
)
def test_an_installed_wsbe_works(package, fetch_dependencies, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    if not fetch_dependencies:  # Optimising the C would be half of this test's time.
        (tmp_path / "cc").write_text('exec cc "$@" -O0')
        monkeypatch.setenv("CC", f"sh {tmp_path / 'cc'}")
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    install = [sys.executable, "-m", "pip", "--python", home / "bin" / "python", "install"]
    run(*install, *([] if fetch_dependencies else ["--no-deps"]), package(tmp_path), cwd=tmp_path)
    if not fetch_dependencies:
        # Borrow the libraries. A folder named in a .pth file does not bring its own .pth files,
        # so the checkout stays out of sight.
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
        (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def wsbe(*arguments):
        return run(home / "bin" / "wsbe", *arguments, cwd=tmp_path)

    where = run(home / "bin" / "python", "-c", "import wsbe; print(wsbe.__file__)", cwd=tmp_path)
    assert where.startswith(str(home))
    expect = ["--expect", REFERENCE / "drag.crc32"]
    wsbe("replay", ROOT / "docs" / "demo.wsbe", "--screenshot", "demo.png")
    wsbe("port", "export", "port")
    need("cc", package="gcc")
    wsbe("guest", "port/example/desktop.c", "--replay", REFERENCE / "drag.ps2", *expect)
    assert (tmp_path / "demo.png").stat().st_size > 10_000
