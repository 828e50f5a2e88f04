"""Fuzzes the kernel's C API with libFuzzer: `python -m tests.fuzz.kernel [SECONDS]`.

The corpus, the program and any input that fails stay in build/fuzz/kernel.
"""

import shutil
import subprocess
import sys

from tests.support.toolchains import SANITIZED, STRICT, TRIALS, kernel_sources, trial_sources
from tests.support.tools import ROOT
from wsbe.base.native_sources import KERNEL, WM

SECONDS = 60


def kernel_target():
    return [*kernel_sources(), *trial_sources("guarded.c", "fuzz.c")]


def fuzz(folder, sources, *limits):
    """Build the target and run it within libFuzzer's limits. Returns its exit code."""
    corpus, program = folder / "corpus", folder / "fuzz"
    corpus.mkdir(parents=True, exist_ok=True)
    includes = [f"-I{each}" for each in (KERNEL, WM, TRIALS)]
    build = ["clang", *STRICT, *SANITIZED, "-fsanitize=fuzzer", *includes, *sources]
    # The reference compares every pixel, and tracing that would take most of the time.
    subprocess.run([*build, "-fno-sanitize-coverage=trace-cmp", "-o", program], check=True)
    options = [*limits, "-timeout=20", "-len_control=0", f"-artifact_prefix={folder}/"]
    return subprocess.run([program, *options, corpus]).returncode


def main(folder, sources):
    if not shutil.which("clang"):
        sys.exit("fuzzing needs clang: apt-get install clang libclang-rt-dev")
    seconds = int(sys.argv[1]) if sys.argv[1:] else SECONDS
    sys.exit(fuzz(folder, sources, f"-max_total_time={seconds}"))


if __name__ == "__main__":
    main(ROOT / "build" / "fuzz" / "kernel", kernel_target())
