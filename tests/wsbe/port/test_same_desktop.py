"""The scene `portable` and the exported `portable.c` show the same frames."""

from functools import cache
from itertools import product

import pytest

from tests.support.kernels import need_qemu
from tests.support.random_hands import write_trace
from tests.support.toolchains import run
from tests.support.tools import THEMES, need, run_wsbe
from wsbe import port

MATRIX = list(product(["default", "classic"], [32, 24, 16]))


def each(usual):
    marked = [pytest.param(*it, marks=[] if it in usual else [pytest.mark.full]) for it in MATRIX]
    return pytest.mark.parametrize(("theme", "depth"), marked)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    @cache
    def folder_of(theme):
        folder = tmp_path_factory.mktemp("wk")
        port.export(folder, theme=theme)
        return folder

    return folder_of


def as_guest(folder, mode):
    need("cc", package="gcc")
    return "guest", folder / "example" / "portable.c", *folder.glob("wm*.c"), "--mode", mode


def as_os(folder, mode):
    need_qemu()
    need("make", package="make")
    run("make", "-C", folder / "example", "portable.elf", "CFLAGS=-O0")
    return "boot", folder / "example" / "portable.elf", "--append", f"mode={mode}"


def assert_same_frames(command, theme, mode, seed, gestures, folder, *options):
    write_trace(folder / "hand.wsbe", seed, gestures, mode, theme)
    scene = "--scene", "portable", "--theme", theme, "--mode", mode
    python = run_wsbe(
        "replay", "hand.wsbe", *scene, *options, "--frame-hashes", "frames", cwd=folder
    )
    assert python.returncode == 0, python.stderr
    assert len(set((folder / "frames").read_text().splitlines())) > 4 * gestures
    c = run_wsbe(*command, "--replay", "hand.wsbe", *options, "--expect", "frames", cwd=folder)
    assert c.returncode == 0, c.stderr


@each([("default", 32)])
def test_as_a_guest(theme, depth, exported, tmp_path):
    mode = f"640x480x{depth}"
    assert_same_frames(as_guest(exported(theme), mode), theme, mode, depth, 112, tmp_path)


@each([("classic", 24)])
def test_booted(theme, depth, exported, tmp_path, request):
    mode = f"640x480x{depth}"
    gestures = 16 if request.node.get_closest_marker("full") else 6
    assert_same_frames(as_os(exported(theme), mode), theme, mode, depth + 1, gestures, tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("name", ["gradient", "tabbed", "borderless"])
def test_in_a_users_theme_and_under_the_sanitizers(name, exported, tmp_path):
    theme, mode = str(THEMES / f"{name}.py"), "800x600x32"
    command = *as_guest(exported(theme), mode), "--sanitize"
    assert_same_frames(command, theme, mode, 7, 160, tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("mode", ["320x200x15", "1920x1080x32"])
def test_on_a_tiny_and_on_a_large_screen(mode, exported, tmp_path):
    assert_same_frames(as_guest(exported("default"), mode), "default", mode, 3, 96, tmp_path)
