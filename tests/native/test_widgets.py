"""The C widgets and an exported scene, held to what the kernel is held to."""

import re
from functools import cache

import pytest

from tests.support.scenes import export_scene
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
from tests.support.tools import need

PLAINEST = Build("i386", "gcc", "-Os")
DATA = ("wm_theme", "wm_keymap", "ui_theme", "scene_data")
UNUSED = ("triangles", "lines", "polygons", "tiles")
full = pytest.mark.full
each_build = pytest.mark.parametrize(
    "build", [pytest.param(it, marks=[] if it == PLAINEST else [full]) for it in MATRIX], ids=str
)


def trial_sources(*mains):
    shared = ["choose.c", "reference.c", *mains]
    return [TRIALS.parent / "wm" / "widgets.c", *(TRIALS / name for name in shared)]


def size_of(objects):
    return int(inspect("size", "--totals", *objects).splitlines()[-1].split()[0])


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return export_scene(tmp_path_factory.mktemp("wk"), "myos")


@pytest.fixture(scope="module")
def sources(exported):
    return [file for file in sorted(exported.glob("*.c")) if file.stem not in UNUSED]


@pytest.fixture(scope="module")
def objects_of(sources, tmp_path_factory):
    flags = "-fstack-usage", "-ffunction-sections"
    return cache(lambda build: build.compile(sources, tmp_path_factory.mktemp("objects"), *flags))


@each_build
def test_needs_no_library_and_no_writable_data(build, objects_of, tmp_path):
    linked = link(objects_of(build), tmp_path / "wk.o", "--relocatable")
    assert inspect("nm", "--undefined-only", linked) == ""
    assert inspect("size", linked).splitlines()[1].split()[1:3] == ["0", "0"]
    public = inspect("nm", "--extern-only", "--format=just-symbols", linked).split()
    assert [n for n in public if not n.startswith(("wk_", "on_", "open_", "scene_"))] == []


@each_build
def test_no_call_is_recursive_or_takes_more_stack_than_the_guide_says(build, objects_of):
    depths = stack_depths([file for file in objects_of(build) if file.stem not in DATA])
    assert depths["wk_open_menu"] > depths["wk_draw_frame"] > 0
    assert max(depths.values()) < (5120 if build.level == "-O0" else 4096)


def test_the_guides_sizes(objects_of):
    toolkit = [file for file in objects_of(PLAINEST) if not file.stem.startswith("scene")]
    assert size_of(file for file in toolkit if file.stem not in DATA) < 72_000
    assert size_of(toolkit) < 289_000


@pytest.mark.parametrize(
    "left_out",
    [
        "taskbar",
        "taskbar menu",
        *("dialog", "picture", "slider", "field rules_editing", "list", "dialog label"),
        "taskbar menu list scroll rules_scrolling rules_menus",
    ],
)
def test_a_widget_that_is_not_used_need_not_be_linked(left_out, objects_of, tmp_path):
    stems = [f"ui_{name}" for name in left_out.split()]
    toolkit = [file for file in objects_of(PLAINEST) if not file.stem.startswith("scene")]
    rest = [file for file in toolkit if file.stem not in stems]
    assert len(rest) == len(toolkit) - len(stems)
    assert inspect("nm", "--undefined-only", link(rest, tmp_path / "wk.o", "--relocatable")) == ""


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
    ("name", "theme", "seeds"),
    [
        ("myos", "default", 12),
        pytest.param("myos", "default", 400, marks=full),
        pytest.param("everything", "classic", 400, marks=full),
    ],
)
def test_random_use_with_memory_running_out(name, theme, seeds, tmp_path):
    need_sanitizers()
    export_scene(tmp_path, name, theme)
    files = [file for file in tmp_path.glob("*.c") if file.stem not in UNUSED]
    files += trial_sources("guarded.c", "seeded.c")
    level = "-O0" if seeds < 100 else "-O1"  # A short run is over before the optimiser would be.
    run("clang", *STRICT, *SANITIZED, level, "-I.", f"-I{TRIALS}", *files, cwd=tmp_path)
    assert f"seed {seeds - 1}\n" in run(tmp_path / "a.out", "0", str(seeds))


@pytest.fixture(scope="module")
def digest_of(exported, objects_of, tmp_path_factory):
    @cache
    def digest(build):
        folder, flags = tmp_path_factory.mktemp("trial"), [f"-I{exported}", f"-I{TRIALS}"]
        trial = build.compile(trial_sources("bare.c"), folder, *flags, "-DSEEDS=4")
        return build.execute(link([*objects_of(build), *trial], folder / "trial"))

    return digest


@full
@pytest.mark.parametrize("build", MATRIX, ids=str)
def test_every_build_draws_the_same(build, digest_of):
    assert re.fullmatch(r"[0-9a-f]{8}\n", digest_of(build))
    assert digest_of(build) == digest_of(PLAINEST)
