"""An exported scene, with its callbacks filled in, shows the frames that Python shows."""

from functools import cache
from itertools import product

import pytest

from tests.support.kernels import need_qemu
from tests.support.random_hands import write_trace
from tests.support.scenes import SCENES, export_scene
from tests.support.toolchains import need_sanitizers, run
from tests.support.tools import THEMES, need, run_wsbe

MATRIX = list(product(["default", "classic"], [32, 24, 16]))
full = pytest.mark.full


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return cache(lambda name, theme: export_scene(tmp_path_factory.mktemp("wk"), name, theme))


def as_guest(folder, mode, *options):
    need("cc", package="gcc")
    sources = [file for start in ("wm", "ui", "scene") for file in folder.glob(f"{start}*.c")]
    return "guest", folder / "example" / "scene.c", *sources, "--mode", mode, *options


def assert_same_frames(command, name, theme, mode, seed, gestures, folder):
    write_trace(folder / "hand.wsbe", seed, gestures, mode, theme, SCENES[name])
    scene = "--scene", SCENES[name], "--theme", theme, "--mode", mode
    python = run_wsbe("replay", "hand.wsbe", *scene, "--frame-hashes", "frames", cwd=folder)
    assert python.returncode == 0, python.stderr
    assert len(set((folder / "frames").read_text().splitlines())) > 3 * gestures
    c = run_wsbe(*command, "--replay", "hand.wsbe", "--expect", "frames", cwd=folder)
    assert c.returncode == 0, c.stderr


@pytest.mark.parametrize(
    ("theme", "depth"),
    [pytest.param(*it, marks=[] if it == ("default", 24) else [full]) for it in MATRIX],
)
def test_booted(theme, depth, exported, tmp_path, request):
    need_qemu()
    need("make", package="make")
    example, mode = exported("myos", theme) / "example", f"640x480x{depth}"
    run("make", "-C", example, "scene.elf", "CFLAGS=-O1 -Wall -Wextra -Werror")
    command = "boot", example / "scene.elf", "--append", f"mode={mode}"
    gestures = 84 if request.node.get_closest_marker("full") else 14
    assert_same_frames(command, "myos", theme, mode, depth, gestures, tmp_path)


@full
@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize(("theme", "depth"), MATRIX)
def test_under_the_sanitizers(name, theme, depth, exported, tmp_path):
    need_sanitizers()
    mode = f"640x480x{depth}"
    command = as_guest(exported(name, theme), mode, "--sanitize")
    assert_same_frames(command, name, theme, mode, depth + 1, 140, tmp_path)


@pytest.mark.parametrize(
    ("edge", "theme"),
    [
        ("left", "classic"),
        pytest.param("right", str(THEMES / "gradient.py"), marks=full, id="right-gradient"),
        pytest.param("bottom", str(THEMES / "pictured.py"), marks=full, id="bottom-pictured"),
    ],
)
def test_every_other_widget_and_window(edge, theme, tmp_path, monkeypatch):
    monkeypatch.setenv("TASKBAR_EDGE", edge)
    mode = "640x480x32"
    command = as_guest(export_scene(tmp_path / "wk", "everything", theme), mode, "--cflags", "-O0")
    assert_same_frames(command, "everything", theme, mode, 5, 56, tmp_path)
