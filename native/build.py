"""Builds the kernel into Python extensions, and the profiler's plug-in for QEMU.

It is a hook for the wheel, and a script for a checkout.
"""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from cffi import FFI
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

KERNEL = Path(__file__).parent / "kernel"
WM = Path(__file__).parent / "wm"
WIDGETS = Path(__file__).parent / "widgets"
EXAMPLE = Path(__file__).parent / "example"
PYTHON = Path(__file__).parent / "python"
HOSTED = Path(__file__).parent / "hosted"
TERMINAL = Path(__file__).parent / "terminal"
SERVER = Path(__file__).parent / "server"
PROFILE = Path(__file__).parent / "profile"
ROOT = Path(__file__).parent.parent

ON_X86_64 = platform.machine().lower() in ("x86_64", "amd64")
BUILDS = {"_wk": [], "_wk_avx2": ["-mavx2"]} if ON_X86_64 else {"_wk": []}
HAS_AVX2 = '__builtin_cpu_supports("avx2")' if ON_X86_64 else "0"
PLUGIN_INTERFACES = (1, 2, 3, 7)
"""The versions of QEMU's plug-in interface; profile/qemu_plugin.h says which QEMU takes which."""

# cffi lets other threads run during each call. The kernel has no locks, so these lines make it keep
# Python's. They also stop it from saving errno, which the kernel never sets.
KEEP_THE_GIL = """
#undef Py_BEGIN_ALLOW_THREADS
#undef Py_END_ALLOW_THREADS
#undef _cffi_restore_errno
#undef _cffi_save_errno
#define Py_BEGIN_ALLOW_THREADS
#define Py_END_ALLOW_THREADS
#define _cffi_restore_errno()
#define _cffi_save_errno()
"""
SOURCE = f"""
#include "ui_rules.h"
#include "from_python.h"
#include "messages.h"
#include "scanner.h"
#include "term.h"
#include "rules.h"
#include "inlay.h"
#include "python_messages.h"
#include "tally.h"
{KEEP_THE_GIL}
static bool has_avx2(void) {{ return {HAS_AVX2}; }}
"""


def declarations(header: Path) -> str:
    """A header, less the preprocessor lines that cffi cannot read and the exported data."""
    text = header.read_text().replace("\\\n", "")
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    return re.sub(r"^(#(?!define \w+ \d)|extern ).*", "", text, flags=re.MULTILINE)


def structs(header: Path) -> str:
    """Only the structs of a header, whose functions the extension does not hold."""
    return "\n".join(re.findall(r"typedef struct \w+ \{.*?\} \w+;", header.read_text(), re.DOTALL))


def build(name: str, flags: list[str]) -> Path:
    ffi = FFI()
    ffi.cdef(declarations(KERNEL / "wk.h") + declarations(PYTHON / "from_python.h"))
    ffi.cdef(declarations(WM / "wm_theme.h") + declarations(WM / "wm.h"))
    ffi.cdef(declarations(WIDGETS / "ui_rules.h"))
    ffi.cdef("bool has_avx2(void);")
    ffi.cdef(structs(EXAMPLE / "fake_os.h") + declarations(HOSTED / "messages.h"))
    ffi.cdef(declarations(PYTHON / "scanner.h"))
    ffi.cdef(declarations(TERMINAL / "term.h") + declarations(SERVER / "protocol.h"))
    ffi.cdef(declarations(SERVER / "rules.h") + declarations(SERVER / "inlay.h"))
    ffi.cdef(declarations(PYTHON / "python_messages.h") + declarations(PROFILE / "tally.h"))
    sources = [c for folder in (KERNEL, WM, PYTHON) for c in folder.glob("*.c")]
    sources += WIDGETS.glob("ui_rules_*.c")
    sources += [c for c in TERMINAL.glob("*.c") if not c.name.startswith("term_ui_")]
    sources += [c for c in SERVER.glob("*.c") if not c.name.startswith("server")]
    folders = KERNEL, WM, WIDGETS, TERMINAL, SERVER, PYTHON, EXAMPLE, HOSTED, PROFILE
    ffi.set_source(
        f"wsbe.kernel.{name}",
        SOURCE,
        sources=sorted(map(str, sources)),
        include_dirs=list(map(str, folders)),
        extra_compile_args=["-O2", "-g0", "-fno-wrapv", "-fvisibility=hidden", *flags],
    )
    with tempfile.TemporaryDirectory() as scratch:
        return install(Path(ffi.compile(tmpdir=scratch)), ROOT / "wsbe" / "kernel")


def build_plugin(interface: int) -> Path:
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-O2", "-fno-plt", "-shared", "-fPIC", f"-DINTERFACE={interface}"]
    if sys.platform == "darwin":  # QEMU itself has the functions that a plug-in calls.
        flags += ["-undefined", "dynamic_lookup"]
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, f"plugin-{interface}.so")
        subprocess.run([*compiler, *flags, PROFILE / "plugin.c", "-o", built], check=True)
        return install(built, ROOT / "wsbe" / "boot" / "profile")


def install(library: Path, folder: Path) -> Path:
    """Writing over a library would crash the processes that have it loaded, so it is replaced."""
    fresh = Path(shutil.copy(library, folder / f"{library.stem}.{library.parent.name}"))
    return fresh.replace(folder / library.name)


def build_all() -> list[Path]:
    kernels = [build(name, flags) for name, flags in BUILDS.items()]
    return [*kernels, *map(build_plugin, PLUGIN_INTERFACES)]


class KernelHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data.update(pure_python=False, infer_tag=True)
        build_data["artifacts"] += [str(library.relative_to(ROOT)) for library in build_all()]


if __name__ == "__main__":
    build_all()
