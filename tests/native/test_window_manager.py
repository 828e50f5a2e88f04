"""The exported window manager, widgets, theme and scene, held to what the kernel is held to."""

import re
import zlib
from functools import cache

import numpy as np
import pytest
from PIL import Image

import wsbe
from tests.fuzz.kernel import fuzz
from tests.fuzz.window_manager import trial_sources
from tests.support.scenes import export_scene
from tests.support.stack_depth import stack_depths
from tests.support.toolchains import (
    MATRIX,
    SANITIZED,
    STRICT,
    TRIALS,
    Build,
    each_build,
    host_kernel,
    inspect,
    inspect_linked,
    link,
    need_sanitizers,
    run,
    size_of,
)
from tests.support.tools import THEMES, need, run_wsbe
from wsbe import port
from wsbe.base.native_sources import NATIVE
from wsbe.play.recorder import recording
from wsbe.traces.formats.chunk import Header

SEEDS = 20
PLAINEST = Build("i386", "gcc", "-Os")
DATA = ("wm_theme", "wm_keymap", "ui_theme", "scene_data")
UNUSED = ("triangles", "lines", "polygons", "tiles")
full = pytest.mark.full
each = each_build(MATRIX, usual=[PLAINEST])


def sources_in(folder):
    return [file for file in sorted(folder.glob("*.c")) if file.stem not in UNUSED]


def without(objects, *starts):
    return [file for file in objects if not file.stem.startswith(starts)]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return export_scene(tmp_path_factory.mktemp("wk"), "myos")


@pytest.fixture(scope="module")
def objects_of(exported, tmp_path_factory):
    sources, flags = sources_in(exported), ("-fstack-usage", "-ffunction-sections")
    return cache(lambda build: build.compile(sources, tmp_path_factory.mktemp("objects"), *flags))


@pytest.fixture(scope="module")
def digest_of(exported, objects_of, tmp_path_factory):
    @cache
    def digest(build):
        folder, flags = tmp_path_factory.mktemp("trial"), [f"-I{exported}", f"-I{TRIALS}"]
        trial = build.compile(trial_sources("bare.c"), folder, *flags, f"-DSEEDS={SEEDS}")
        return build.execute(link([*objects_of(build), *trial], folder / "trial"))

    return digest


@each
def test_needs_no_library_and_no_writable_data(build, objects_of, tmp_path):
    for left_out, starts in [((), ("wk_", "on_", "open_", "scene_")), (("ui_", "scene"), "wk_")]:
        needed, given = inspect_linked(without(objects_of(build), *left_out), tmp_path)
        assert needed == [name for name in given if not name.startswith(starts)] == []


@each
def test_no_call_is_recursive_or_takes_more_stack_than_the_guide_says(build, objects_of):
    code, spare = without(objects_of(build), *DATA), 1024 if build.level == "-O0" else 0
    alone, with_widgets = stack_depths(without(code, "ui_", "scene")), stack_depths(code)
    assert min(alone["wk_take_packet"], with_widgets["wk_open_menu"]) > alone["wk_draw_frame"] > 0
    assert max(alone.values()) < 3072 + spare
    assert max(with_widgets.values()) < 4096 + spare


def test_the_guides_sizes(objects_of, tmp_path):
    toolkit = without(objects_of(PLAINEST), "scene")
    manager = [file for file in toolkit if file.stem.startswith("wm")]
    assert size_of(without(manager, "wm_theme")) < 26 * 1024
    assert size_of(without(toolkit, *DATA)) < 72_000
    assert size_of(toolkit) < 289_000
    port.export(tmp_path, example=False)
    plain_theme = PLAINEST.compile([tmp_path / "wm_theme.c"], tmp_path)
    assert size_of(plain_theme) == pytest.approx(160 * 1024, rel=0.05)


@pytest.mark.parametrize(
    "left_out",
    [
        "taskbar",
        "taskbar menu",
        *("dialog", "picture", "slider", "field editor rules_editing", "list", "dialog label"),
        "taskbar menu list scroll rules_scrolling rules_menus",
    ],
)
def test_a_widget_that_is_not_used_need_not_be_linked(left_out, objects_of, tmp_path):
    stems = [f"ui_{name}" for name in left_out.split()]
    toolkit = without(objects_of(PLAINEST), "scene")
    rest = [file for file in toolkit if file.stem not in stems]
    assert len(rest) == len(toolkit) - len(stems)
    assert inspect_linked(rest, tmp_path)[0] == []


@each
def test_every_build_draws_the_same(build, digest_of):
    assert re.fullmatch(r"[0-9a-f]{8}\n", digest_of(build))
    assert digest_of(build) == digest_of(PLAINEST)


@each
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
    need("gcc", package="gcc")
    program = TRIALS.parent / "wm" / "policy.c"
    run("gcc", f"-I{exported}", program, *exported.glob("wm*.c"), *host_kernel("gcc"), cwd=tmp_path)
    assert run(tmp_path / "a.out").splitlines() == [
        *("opened left", "activated left", "opened right", "activated right", "opened panel"),
        "right is at 200 30 200 270",
        *("activated left", "clicked left", "clicked panel", "left got c"),
        *("activated dialog", "opened dialog", "activated left", "closed dialog"),
    ]


def test_the_guides_cpp_links_with_the_scene(exported, objects_of, tmp_path):
    need("clang++", package="clang")
    (snippet,) = re.findall(r"```cpp\n(.*?)```", (exported / "PORTING.md").read_text(), re.S)
    flags = ["--target=i686-unknown-none-elf", "-std=c++11", "-ffreestanding", "-fno-exceptions"]
    flags += ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{exported}"]
    run("clang++", *flags, "-xc++", "-c", "-o", tmp_path / "gui.o", "-", input=snippet)
    linked = link([tmp_path / "gui.o", *objects_of(PLAINEST)], tmp_path / "wk.o", "--relocatable")
    assert "wk_" in inspect("nm", "--undefined-only", tmp_path / "gui.o")
    assert "wk_" not in inspect("nm", "--undefined-only", linked)


def test_the_guides_snippets_compile_without_the_usual_headers(exported, tmp_path):
    need("gcc", package="gcc")
    guide = (exported / "PORTING.md").read_text()
    snippets = re.findall(r"```c (?:packets|widget|policy)\n(.*?)```", guide, re.S)
    assert len(snippets) == 3
    own_headers = run("gcc", "-print-file-name=include").strip()
    flags = [*STRICT, "-ffreestanding", "-nostdinc", "-isystem", own_headers, f"-I{exported}"]
    source = '#include "scene.h"\nwk_desktop desktop;\nuint32_t milliseconds(void);\n'
    run("gcc", *flags, "-fsyntax-only", "-xc", "-", input=source + "".join(snippets))


@pytest.mark.parametrize(
    ("scene", "theme", "seeds"),
    [
        ("myos", "default", 48),
        pytest.param("myos", "default", 1800, marks=full),
        pytest.param("everything", "classic", 1000, marks=full),
        pytest.param("myos", THEMES / "tabbed.py", 600, marks=full, id="tabbed"),
        pytest.param("myos", THEMES / "borderless.py", 600, marks=full, id="borderless"),
    ],
)
def test_random_use_with_memory_running_out(scene, theme, seeds, tmp_path):
    need_sanitizers()
    export_scene(tmp_path, scene, theme)
    level = "-O0" if seeds < 100 else "-O1"  # A short run is over before the optimiser would be.
    sources = [file for start in ("wm", "ui", "scene") for file in tmp_path.glob(f"{start}*.c")]
    sources += [*host_kernel("clang", *SANITIZED, level), *trial_sources("guarded.c", "seeded.c")]
    run("clang", *STRICT, *SANITIZED, level, "-I.", f"-I{TRIALS}", *sources, cwd=tmp_path)
    assert f"seed {seeds - 1}\n" in run(tmp_path / "a.out", "0", str(seeds))


@full
def test_the_fuzz_target_builds_and_explores(exported, tmp_path):
    need_sanitizers()
    sources = [f"-I{exported}", *sources_in(exported), *trial_sources("guarded.c", "fuzz.c")]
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
    window.opacity = 0.6
    expected += [frame(), frame()]

    (tmp_path / "keys").write_text("wsbe-trace 1\nmode 320x240\nkeyboard 1e 1e 1e 1e 1e 1e\n")
    sources = NATIVE / "tests" / "wm" / "content.c", *exported.glob("wm*.c")
    flags = "--cflags", f"-I{exported} -DPIXEL={pixel} -DALPHA={alpha:d}"
    result = run_wsbe(
        "guest", *sources, *flags, "--replay", tmp_path / "keys", "--frame-hashes", "-"
    )
    assert result.stdout.splitlines() == expected, result.stderr
