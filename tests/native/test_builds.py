"""Every build of the kernel is freestanding, and draws the same pixels."""

import re
from functools import cache, partial

import pytest

from tests.support.stack_depth import stack_depths
from tests.support.toolchains import (
    MATRIX,
    TARGETS,
    Build,
    each_build,
    inspect_linked,
    kernel_sources,
    link,
    size_of,
    trial_sources,
)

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


each = partial(each_build, usual=USUAL)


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
    def trials(processor, seeds):
        plainest = next(name for name, target in TARGETS.items() if target[0] == processor)
        folder = tmp_path_factory.mktemp("trials")
        build = Build(plainest, "clang", "-O2")
        return build.compile(trial_sources("bare.c"), folder, f"-DSEEDS={seeds}")

    @cache
    def digest(build, seeds):
        objects = kernel_objects(build)
        program = objects[0].with_name(f"trials-{seeds}")
        return build.execute(link([*objects, *trials(build.processor, seeds)], program))

    return digest


@each(MATRIX)
def test_needs_no_library_and_no_writable_data(build, kernel_objects, tmp_path):
    needed, given = inspect_linked(kernel_objects(build), tmp_path)
    assert needed == [name for name in given if not name.startswith("wk_")] == []


@each([build for build in MATRIX if build.level != "-O0"])
def test_no_call_takes_a_kibibyte_of_stack(build, kernel_objects):
    depths = stack_depths(kernel_objects(build))
    assert depths["wk_compose"] > depths["wk_mix_rows"] > 0
    assert {name: depth for name, depth in depths.items() if depth >= 1024} == {}


@each([build for build in MATRIX if build.level == "-O0"])
def test_an_unoptimised_build_suits_a_small_stack_too(build, kernel_objects):
    assert 0 < max(stack_depths(kernel_objects(build)).values()) < 3072


@pytest.mark.parametrize(
    ("build", "seeds"),
    [(it, 60) for it in USUAL] + [pytest.param(it, 200, marks=pytest.mark.full) for it in MATRIX],
    ids=str,
)
def test_draws_what_the_reference_and_the_build_without_simd_draw(build, seeds, digest_of):
    assert re.fullmatch(r"[0-9a-f]{8}\n", digest_of(build, seeds))
    assert digest_of(build, seeds) == digest_of(USUAL[0], seeds)


@each([Build("i386", "gcc", "-Os"), Build("i386", "clang", "-Os")])
def test_i386_code_is_under_32_kibibytes(build, kernel_objects):
    assert size_of(kernel_objects(build)) < 32 * 1024


OPTIONAL = ["triangles", "ps2", "scroll", "stretch", "rounded", "lines", "polygons", "text psf"]


@pytest.mark.parametrize(
    "left_out", [*OPTIONAL, "lines polygons tiles", " ".join([*OPTIONAL, "tiles", "pen"])]
)
def test_an_optional_file_stands_apart(left_out, kernel_objects, tmp_path):
    rest = [file for file in kernel_objects(USUAL[0]) if file.stem not in left_out.split()]
    assert len(rest) == len(kernel_sources()) - len(left_out.split())
    assert inspect_linked(rest, tmp_path)[0] == []
