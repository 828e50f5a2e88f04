"""Each way to install gives a `wsbe` that works outside the checkout."""

import json
import site
import subprocess
import sys
import sysconfig
import venv
from functools import partial
from pathlib import Path

import pytest

from tests.support.kernels import build_check_os, grub_iso
from tests.support.tools import DATA, ROOT, need
from tests.support.xvfb import eventually, xvfb  # noqa: F401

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


def install(package, folder, *options):
    """Returns the new virtual environment."""
    home = folder / "venv"
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin" / "python"]
    run(*pip, "install", *options, package(folder), cwd=folder)
    return home


def use_the_toolkit(home, folder):
    where = run(home / "bin" / "python", "-c", "import wsbe; print(wsbe.__file__)", cwd=folder)
    assert where.startswith(str(home))
    wsbe = partial(run, home / "bin" / "wsbe", cwd=folder)
    wsbe("replay", ROOT / "docs" / "demo.wsbe", "--screenshot", "demo.png")
    assert (folder / "demo.png").stat().st_size > 10_000
    wsbe("port", "export", "port")
    need("cc", package="gcc")
    expect = ["--expect", REFERENCE / "drag.crc32"]
    wsbe("guest", "port/example/desktop.c", "--replay", REFERENCE / "drag.ps2", *expect)


@pytest.fixture(autouse=True)
def checkout_out_of_sight(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def test_a_wheel_holds_the_toolkit(tmp_path, monkeypatch):
    (tmp_path / "cc").write_text('exec cc "$@" -O0')  # Optimising would be half of the time.
    monkeypatch.setenv("CC", f"sh {tmp_path / 'cc'}")
    home = install(wheel, tmp_path, "--no-deps")
    # Borrow the libraries. A folder named in a .pth file does not bring its own .pth files,
    # so the checkout stays out of sight.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    use_the_toolkit(home, tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("package", [wheel, sdist, git_url])
def test_every_command_runs_after_an_install(package, tmp_path, xvfb):  # noqa: F811
    home = install(package, tmp_path)
    use_the_toolkit(home, tmp_path)
    wsbe = partial(run, home / "bin" / "wsbe", cwd=tmp_path)

    assert "packets" in wsbe("trace", "info", REFERENCE / "drag.ps2")
    wsbe("trace", "convert", REFERENCE / "drag.ps2", "drag.wsbe")
    assert wsbe("trace", "dump", "drag.wsbe")

    xvfb.start(home / "bin" / "wsbe", "run", cwd=tmp_path)
    window = xvfb.window()
    eventually(lambda: xvfb.screenshot(window).std() > 10, "a desktop")

    # These need what is not Python: the firmware for odd hardware, and the profiler's plug-in.
    image = grub_iso(tmp_path, build_check_os(asks_for_a_mode=True), 0, command="insmod vbe")
    assert json.loads(wsbe("boot", image, "--replay", "drag.wsbe", "--json"))["packets"] > 0
    assert "1 ok" in wsbe("check", image, "--only", "pitch")
    assert json.loads(wsbe("monkey", image, "--events", 100, "--json"))["findings"] == []
    events = json.loads(wsbe("profile", image, "--json"))["events"]
    assert any(event["bytes_written"] for event in events)
