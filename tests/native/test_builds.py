"""Every build of the kernel is freestanding, and draws the same pixels."""

import re
from functools import cache

import pytest

from tests.support.stack_depth import stack_depths
from tests.support.toolchains import (
    MATRIX,
    TARGETS,
    Build,
    inspect,
    kernel_sources,
    link,
    trial_sources,
)

SEEDS = 200

# One build a target, which between them use both compilers and every level.
USUAL = [
    Build("i386", "gcc", "-Os"),
    Build("x86_64-kernel", "clang", "-O0"),
    Build("x86_64-sse2", "gcc", "-O2"),
    Build("x86_64-avx2", "clang", "-O2"),
    Build("aarch64-kernel", "gcc", "-Os"),
    Build("aarch64-neon", "clang", "-Os"),
    Build("riscv64", "gcc", "-Os"),  # The readiest of all to copy a struct by memcpy.
]


def each(builds):
    marked = [pytest.param(it, marks=[] if it in USUAL else [pytest.mark.full]) for it in builds]
    return pytest.mark.parametrize("build", marked, ids=str)


@pytest.fixture(scope="module")
def kernel_objects(tmp_path_factory):
    @cache
    def compiled(build):
        folder = tmp_path_factory.mktemp("kernel")
        return build.compile(kernel_sources(), folder, "-fstack-usage", "-ffunction-sections")

    return compiled


@pytest.fixture(scope="module")
def digest_of(kernel_objects, tmp_path_factory):
    @cache
    def trials(processor):
        plainest = next(name for name, target in TARGETS.items() if target[0] == processor)
        folder = tmp_path_factory.mktemp("trials")
        build = Build(plainest, "clang", "-O2")
        return build.compile(trial_sources("bare.c"), folder, f"-DSEEDS={SEEDS}")

    @cache
    def digest(build):
        objects = kernel_objects(build)
        program = link([*objects, *trials(build.processor)], objects[0].with_name("trials"))
        return build.execute(program)

    return digest


@each(MATRIX)
def test_needs_no_library_and_no_writable_data(build, kernel_objects, tmp_path):
    linked = link(kernel_objects(build), tmp_path / "wk.o", "--relocatable")
    assert inspect("nm", "--undefined-only", linked) == ""
    _, data, bss = inspect("size", linked).splitlines()[1].split()[:3]
    assert (data, bss) == ("0", "0")
    exported = inspect("nm", "--extern-only", "--format=just-symbols", linked).split()
    assert [name for name in exported if not name.startswith("wk_")] == []


@each([build for build in MATRIX if build.level != "-O0"])
def test_no_call_takes_a_kibibyte_of_stack(build, kernel_objects):
    depths = stack_depths(kernel_objects(build))
    assert depths["wk_compose"] > depths["wk_mix_rows"] > 0
    assert {name: depth for name, depth in depths.items() if depth >= 1024} == {}


@each([build for build in MATRIX if build.level == "-O0"])
def test_an_unoptimised_build_suits_a_small_stack_too(build, kernel_objects):
    assert 0 < max(stack_depths(kernel_objects(build)).values()) < 3072


@each(MATRIX)
def test_draws_what_the_reference_and_the_build_without_simd_draw(build, digest_of):
    assert re.fullmatch(r"[0-9a-f]{8}\n", digest_of(build))
    assert digest_of(build) == digest_of(USUAL[0])


@each([Build("i386", "gcc", "-Os"), Build("i386", "clang", "-Os")])
def test_i386_code_is_under_32_kibibytes(build, kernel_objects):
    totals = inspect("size", "--totals", *kernel_objects(build)).splitlines()[-1]
    assert int(totals.split()[0]) < 32 * 1024


OPTIONAL = ["triangles", "ps2", "scroll", "stretch", "rounded", "lines", "polygons", "text psf"]


@pytest.mark.parametrize(
    "left_out", [*OPTIONAL, "lines polygons tiles", " ".join([*OPTIONAL, "tiles", "pen"])]
)
def test_an_optional_file_stands_apart(left_out, kernel_objects, tmp_path):
    rest = [file for file in kernel_objects(USUAL[0]) if file.stem not in left_out.split()]
    assert len(rest) == len(kernel_sources()) - len(left_out.split())
    assert inspect("nm", "--undefined-only", link(rest, tmp_path / "wk.o", "--relocatable")) == ""
