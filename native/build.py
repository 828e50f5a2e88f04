"""Builds the kernel into Python extensions: a hook for the wheel, and a script for a checkout."""

import platform
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from cffi import FFI
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

KERNEL = Path(__file__).parent / "kernel"
PACKAGE = Path(__file__).parent.parent / "wsbe" / "kernel"

ON_X86_64 = platform.machine().lower() in ("x86_64", "amd64")
BUILDS = {"_wk": [], "_wk_avx2": ["-mavx2"]} if ON_X86_64 else {"_wk": []}
HAS_AVX2 = '__builtin_cpu_supports("avx2")' if ON_X86_64 else "0"


def declarations() -> str:
    """The public header, less the preprocessor lines that cffi cannot read."""
    header = (KERNEL / "wk.h").read_text().replace("\\\n", "")
    header = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    return re.sub(r"^#(?!define \w+ \d).*", "", header, flags=re.MULTILINE)


def build(name: str, flags: list[str]) -> Path:
    ffi = FFI()
    ffi.cdef(declarations() + "bool has_avx2(void);")
    ffi.set_source(
        f"wsbe.kernel.{name}",
        f'#include "wk.h"\nstatic bool has_avx2(void) {{ return {HAS_AVX2}; }}',
        sources=sorted(str(source) for source in KERNEL.glob("*.c")),
        include_dirs=[str(KERNEL)],
        extra_compile_args=["-O2", "-g0", "-fno-wrapv", "-fvisibility=hidden", *flags],
    )
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(ffi.compile(tmpdir=scratch))
        # Writing over a library would crash the processes that have it loaded.
        fresh = Path(shutil.copy(built, PACKAGE / f"{name}.{Path(scratch).name}"))
        return fresh.replace(PACKAGE / built.name)


def build_all() -> list[Path]:
    return [build(name, flags) for name, flags in BUILDS.items()]


class KernelHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data.update(pure_python=False, infer_tag=True)
        build_data["artifacts"] += [f"wsbe/kernel/{library.name}" for library in build_all()]


if __name__ == "__main__":
    build_all()
