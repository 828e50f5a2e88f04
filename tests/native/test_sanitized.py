"""Seeded trials of the whole C API, under AddressSanitizer and UBSan, between guard pages."""

import platform
import shutil

import pytest

from tests.fuzz.kernel import fuzz, kernel_target
from tests.support.toolchains import (
    SANITIZED,
    STRICT,
    host_kernel,
    need_sanitizers,
    run,
    trial_sources,
)
from wsbe.base.native_sources import KERNEL

VARIANTS = {"simd": [], "no-simd": ["-DWK_NO_SIMD"]}
if platform.machine() == "x86_64":
    VARIANTS["native"] = ["-march=native"]


def build_trials(folder, *flags, kernel=None):
    need_sanitizers()
    sources = [*(kernel or host_kernel("clang", *flags)), *trial_sources("guarded.c", "seeded.c")]
    run("clang", *STRICT, *flags, f"-I{KERNEL}", *sources, "-o", folder / "seeded")
    return folder / "seeded"


@pytest.mark.parametrize(
    ("variant", "seeds"),
    [("simd", 200), *(pytest.param(name, 3000, marks=pytest.mark.full) for name in VARIANTS)],
)
def test_random_calls_match_the_reference(variant, seeds, tmp_path):
    level = "-O0" if seeds < 1000 else "-O1"  # A short run is over before the optimiser would be.
    program = build_trials(tmp_path, *SANITIZED, level, *VARIANTS[variant])
    assert f"seed {seeds - 1}\n" in run(program, "0", str(seeds))


@pytest.mark.full
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("wk_min(a.right, b.right)", "a.right"),
        ("(int64_t)area.x + x", "area.x + x"),
        ("inner.bottom <= outer.bottom", "inner.bottom <= outer.bottom + 1"),
    ],
)
def test_the_trials_find_a_planted_fault(right, wrong, tmp_path):
    kernel = shutil.copytree(KERNEL, tmp_path / "kernel")
    header = kernel / "wk_private.h"
    assert right in header.read_text()
    header.write_text(header.read_text().replace(right, wrong))
    program = build_trials(tmp_path, *SANITIZED, kernel=list(kernel.glob("*.c")))
    with pytest.raises(AssertionError, match=r"try_\w+\.c|runtime error|AddressSanitizer"):
        run(program, "0", "500")


@pytest.mark.full
def test_the_fuzz_target_builds_and_explores(tmp_path):
    need_sanitizers()
    assert fuzz(tmp_path, kernel_target(), "-seed=1", "-runs=300") == 0
    assert len(list((tmp_path / "corpus").iterdir())) > 10
