"""The exported window manager and theme, held to what the kernel is held to."""

import re
import zlib
from functools import cache

import numpy as np
import pytest
from PIL import Image

import wsbe
from tests.fuzz.kernel import fuzz
from tests.fuzz.window_manager import trial_sources
from tests.support.stack_depth import stack_depths
from tests.support.toolchains import (
    MATRIX,
    SANITIZED,
    STRICT,
    TRIALS,
    Build,
    inspect,
    link,
    need_sanitizers,
    run,
)
from tests.support.tools import THEMES, need, run_wsbe
from wsbe import port
from wsbe.base.native_sources import NATIVE
from wsbe.play.recorder import recording
from wsbe.traces.formats.chunk import Header

SEEDS = 30
PLAINEST = Build("i386", "gcc", "-Os")
USUAL = [PLAINEST]


def each(builds):
    marked = [pytest.param(it, marks=[] if it in USUAL else [pytest.mark.full]) for it in builds]
    return pytest.mark.parametrize("build", marked, ids=str)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wk")
    port.export(folder)
    return folder


@pytest.fixture(scope="module")
def objects_of(exported, tmp_path_factory):
    @cache
    def compiled(build):
        sources, folder = sorted(exported.glob("*.c")), tmp_path_factory.mktemp("objects")
        return build.compile(sources, folder, "-fstack-usage", "-ffunction-sections")

    return compiled


@pytest.fixture(scope="module")
def digest_of(exported, objects_of, tmp_path_factory):
    @cache
    def digest(build):
        folder, flags = tmp_path_factory.mktemp("trial"), [f"-I{exported}", f"-I{TRIALS}"]
        trial = build.compile(trial_sources("bare.c"), folder, *flags, f"-DSEEDS={SEEDS}")
        return build.execute(link([*objects_of(build), *trial], folder / "trial"))

    return digest


@each(MATRIX)
def test_needs_no_library_and_no_writable_data(build, objects_of, tmp_path):
    linked = link(objects_of(build), tmp_path / "wk.o", "--relocatable")
    assert inspect("nm", "--undefined-only", linked) == ""
    assert inspect("size", linked).splitlines()[1].split()[1:3] == ["0", "0"]
    exported = inspect("nm", "--extern-only", "--format=just-symbols", linked).split()
    assert [name for name in exported if not name.startswith("wk_")] == []


@each(MATRIX)
def test_no_call_takes_more_stack_than_the_guide_says(build, objects_of):
    code = [file for file in objects_of(build) if file.stem not in ("wm_theme", "wm_keymap")]
    depths = stack_depths(code)
    assert depths["wk_take_packet"] > depths["wk_draw_frame"] > 0
    assert max(depths.values()) < (4096 if build.level == "-O0" else 3072)


@each(MATRIX)
def test_every_build_draws_the_same(build, digest_of):
    assert re.fullmatch(r"[0-9a-f]{8}\n", digest_of(build))
    assert digest_of(build) == digest_of(PLAINEST)


@each(MATRIX)
def test_the_example_compiles(build, exported, tmp_path):
    (compiled,) = build.compile([exported / "example" / "portable.c"], tmp_path)
    assert b"wk_start_desktop" in compiled.read_bytes()


def test_the_guides_glue_shows_a_window_that_can_be_dragged(exported, tmp_path):
    need("cc", package="gcc")
    (snippet,) = re.findall(r"```c desktop\n(.*?)```", (exported / "PORTING.md").read_text(), re.S)
    (tmp_path / "glue.inc").write_text(snippet)
    sim = wsbe.Simulator("640x480x32")
    window = sim.desktop.create_window(80, 60, 320, 200, title="Hello")
    window.add(wsbe.Label("Hello from my OS", align="center"))
    with (tmp_path / "drag.wsbe").open("wb") as file, recording(sim, file, Header()):
        sim.mouse.drag((150, 70), (300, 200), steps=3)
        sim.mouse.click(20, 20)
        sim.keyboard.tap("alt", "tab")
    sources = [TRIALS.parent / "wm" / "guide.c", *exported.glob("wm*.c")]
    options = ["--cflags", f"-I. -I{exported}", "--mode", "640x480x32", "--screenshot", "c.png"]
    result = run_wsbe("guest", *sources, *options, "--replay", "drag.wsbe", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert window.origin == (230, 190)
    assert np.array_equal(Image.open(tmp_path / "c.png"), sim.screenshot())


def test_a_policy_hears_of_windows_and_decides_under_the_rules_of_the_roles(exported, tmp_path):
    need("cc", package="gcc")
    program = TRIALS.parent / "wm" / "policy.c"
    run("cc", f"-I{exported}", program, *exported.glob("*.c"), cwd=tmp_path)
    assert run(tmp_path / "a.out").splitlines() == [
        *("opened left", "activated left", "opened right", "activated right", "opened panel"),
        "right is at 200 30 200 270",
        *("activated left", "clicked left", "clicked panel", "left got c"),
        *("activated dialog", "opened dialog", "activated left", "closed dialog"),
    ]


def test_the_guides_sizes(objects_of):
    sizes = {
        file.stem: int(inspect("size", file).splitlines()[1].split()[0])
        for file in objects_of(PLAINEST)
        if file.stem.startswith("wm")
    }
    assert sizes.pop("wm_theme") == pytest.approx(160 * 1024, rel=0.05)
    assert sum(sizes.values()) < 26 * 1024


@pytest.mark.parametrize(
    ("theme", "seeds"),
    [
        ("default", 40),
        pytest.param("default", 1500, marks=pytest.mark.full),
        pytest.param("classic", 500, marks=pytest.mark.full),
        pytest.param(THEMES / "tabbed.py", 500, marks=pytest.mark.full, id="tabbed"),
        pytest.param(THEMES / "borderless.py", 500, marks=pytest.mark.full, id="borderless"),
    ],
)
def test_random_use_under_the_sanitizers(theme, seeds, tmp_path):
    need_sanitizers()
    port.export(tmp_path, theme=theme)
    unused = "triangles", "lines", "polygons", "tiles", "rounded"
    sources = [file for file in tmp_path.glob("*.c") if file.stem not in unused]
    sources += trial_sources("guarded.c", "seeded.c")
    run("clang", *STRICT, *SANITIZED, "-I.", f"-I{TRIALS}", *sources, cwd=tmp_path)
    assert f"seed {seeds - 1}\n" in run(tmp_path / "a.out", "0", str(seeds))


@pytest.mark.full
def test_the_fuzz_target_builds_and_explores(exported, tmp_path):
    need_sanitizers()
    sources = [*exported.glob("*.c"), *trial_sources("guarded.c", "fuzz.c")]
    assert fuzz(tmp_path, sources, "-seed=1", "-runs=200") == 0
    assert len(list((tmp_path / "corpus").iterdir())) > 10


@pytest.mark.parametrize(("compiler", "package"), [("g++", "g++"), ("clang++", "clang")])
def test_cpp_sees_the_header_with_c_linkage(compiler, package, exported):
    need(compiler, package=package)
    program = '#include "wm.h"\nuint32_t use(wk_desktop *it) { return wk_update(it); }'
    flags = ["-std=c++11", "-ffreestanding", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    assembly = run(compiler, *flags, f"-I{exported}", "-xc++", "-S", "-o-", "-", input=program)
    assert re.search(r"\bwk_update\b", assembly)


@pytest.mark.parametrize(("pixel", "alpha"), [(0x00336699, False), (0x80402000, True)])
def test_top_bytes_and_the_work_area_count_as_in_python(pixel, alpha, exported, tmp_path):
    need("cc", package="gcc")
    sim = wsbe.Simulator("320x240x32")
    window = sim.desktop.create_window(20, 20, 200, 150, title="Pixels", alpha=alpha)

    def frame():
        window.pixels[:] = pixel
        return f"key {zlib.crc32(sim.screenshot()):08x}"

    expected = [frame(), frame()]
    window.maximize()
    expected.append(frame())
    sim.desktop.create_window(0, 210, 320, 30, wsbe.theme.DESKTOP, role="panel")
    window.activate()
    expected.append(frame())

    (tmp_path / "keys").write_text("wsbe-trace 1\nmode 320x240\nkeyboard 1e 1e 1e 1e\n")
    sources = NATIVE / "tests" / "wm" / "content.c", *exported.glob("wm*.c")
    flags = "--cflags", f"-I{exported} -DPIXEL={pixel} -DALPHA={alpha:d}"
    result = run_wsbe(
        "guest", *sources, *flags, "--replay", tmp_path / "keys", "--frame-hashes", "-"
    )
    assert result.stdout.splitlines() == expected, result.stderr
