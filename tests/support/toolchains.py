"""The targets that the kernel promises to build for, and how to build and run on each."""

import platform
import subprocess
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from zlib import crc32

import pytest

from tests.support.tools import made_once, need, need_file
from wsbe.base.native_sources import KERNEL, NATIVE

TRIALS = NATIVE / "tests" / "kernel"
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wvla", "-Werror"]
FREESTANDING = [
    "-ffreestanding",
    "-fno-pic",
    "-fno-stack-protector",
    "-fno-asynchronous-unwind-tables",
]
SANITIZED = ["-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

# Name: the processor as a compiler calls it, and flags.
TARGETS = {
    "i386": ("i686", "-march=i386 -mno-sse -mno-mmx"),
    "x86_64-kernel": ("x86_64", "-mcmodel=kernel -mno-red-zone -mgeneral-regs-only"),
    "x86_64-sse2": ("x86_64", "-mno-red-zone -msse2"),
    "x86_64-avx2": ("x86_64", "-mno-red-zone -mavx2"),
    "aarch64-kernel": ("aarch64", "-mgeneral-regs-only"),
    "aarch64-neon": ("aarch64", ""),
    "riscv64": (
        "riscv64",
        "-march=rv64imac -mabi=lp64 -mcmodel=medany -mno-relax",
    ),
}


def run(*command, **options):
    """The output of a command that must succeed."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=90, **options)
    assert result.returncode == 0, result.stdout[-200:] + result.stderr
    return result.stdout


def need_sanitizers():
    need("clang", package="clang")
    need_file(Path(run("clang", "--print-runtime-dir").strip()), package="libclang-rt-dev")


def kernel_sources():
    return sorted(KERNEL.glob("*.c"))


def host_kernel(*compiler):
    """The kernel's objects for this host. All who name the same compiler and flags share them."""

    def build(folder):
        run(*compiler, *STRICT, "-c", *kernel_sources(), cwd=folder)

    return sorted(made_once(f"kernel-{crc32(repr(compiler).encode())}", build).glob("*.o"))


def trial_sources(*mains):
    shared = ["trial.c", "choose.c", "reference.c", *mains]
    return [*(TRIALS / name for name in shared), *sorted(TRIALS.glob("try_*.c"))]


def cross_gcc(processor):
    """Debian has this name for the host's own gcc too."""
    name = f"{processor}-linux-gnu-gcc"
    native = processor == platform.machine()
    need(name, package="gcc" if native else f"gcc-{processor.replace('_', '-')}-linux-gnu")
    return name


@dataclass(frozen=True)
class Build:
    target: str
    compiler: str
    level: str

    def __str__(self):
        return f"{self.target}-{self.compiler}{self.level}"

    @property
    def processor(self):
        return TARGETS[self.target][0]

    def compile(self, sources, folder, *flags):
        """Compile into a folder, and return the object files."""
        if self.compiler == "gcc":
            compiler = [cross_gcc(self.processor)]
        else:
            need("clang", package="clang")
            compiler = ["clang", f"--target={self.processor}-unknown-none-elf"]
        options = [*STRICT, *FREESTANDING, *TARGETS[self.target][1].split(), self.level, *flags]
        run(*compiler, *options, f"-I{KERNEL}", "-c", *sources, cwd=folder)
        return [folder / Path(source).with_suffix(".o").name for source in sources]

    def execute(self, program):
        """Run a static Linux program. Emulation makes up for instructions that the host lacks."""
        if self.processor == platform.machine() and "avx2" not in self.target:
            return run(program)
        emulator = "qemu-" + self.processor.replace("i686", "i386")
        need(emulator, package="qemu-user")
        return run(emulator, *(["-cpu", "max"] if "avx2" in self.target else []), program)


def link(objects, output, *flags):
    need("ld.lld", package="lld")
    run("ld.lld", *flags, *objects, "-o", output)
    return output


def inspect(tool, *arguments):
    need(f"llvm-{tool}", package="llvm")
    return run(f"llvm-{tool}", *arguments)


def inspect_linked(objects, folder):
    """The symbols that some objects need, and those that they give. None may have writable data."""
    linked = link(objects, folder / "linked.o", "--relocatable")
    assert inspect("size", linked).splitlines()[1].split()[1:3] == ["0", "0"]
    lists = ("--undefined-only",), ("--extern-only", "--defined-only")
    return [inspect("nm", *flags, "--format=just-symbols", linked).split() for flags in lists]


def size_of(objects):
    return int(inspect("size", "--totals", *objects).splitlines()[-1].split()[0])


def each_build(builds, usual):
    """Gives a test each `build`. Only `make test-full` runs those that are not usual."""
    marked = [pytest.param(it, marks=[] if it in usual else [pytest.mark.full]) for it in builds]
    return pytest.mark.parametrize("build", marked, ids=str)


MATRIX = [Build(*row) for row in product(TARGETS, ["gcc", "clang"], ["-O0", "-O2", "-Os"])]
