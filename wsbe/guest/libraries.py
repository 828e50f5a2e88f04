"""The hosted runtime and the kernel, compiled once for each compiler and then cached."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.native_sources import KERNEL, NATIVE
from wsbe.base.output_files import replacing
from wsbe.base.user_cache import cache_folder
from wsbe.base.workspace import Workspace
from wsbe.guest.toolchain import USE_BOOT, CommandLine, Toolchain, run_all

HOSTED = NATIVE / "hosted"
START = HOSTED / "start.c"


def runtime(toolchain: Toolchain, workspace: Workspace) -> list[Path]:
    """What every guest is linked with."""
    cc = toolchain.for_runtime
    sources = sorted(set(HOSTED.glob("*.c")) - {START})

    def build_start(output: Path) -> None:
        _run(workspace, [[*cc, "-c", START, "-o", output]])

    def build_library(output: Path) -> None:
        _run(workspace, [[*cc, "-shared", *sources, "-o", output]])

    inputs = [*sorted(HOSTED.glob("*.[ch]")), NATIVE / "example" / "fake_os.h"]
    return [
        _cached(workspace, "start.o", cc, inputs, build_start),
        _cached(workspace, "libfake_os.so", cc, inputs, build_library),
    ]


def kernel(toolchain: Toolchain, workspace: Workspace) -> Path:
    """An archive, so that files of the kernel that the user brings take the place of ours."""
    cc = toolchain.for_kernel

    def build(output: Path) -> None:
        objects = {c: workspace.folder / f"wk-{c.stem}.o" for c in sorted(KERNEL.glob("*.c"))}
        _run(workspace, [[*cc, "-c", c, "-o", o] for c, o in objects.items()])
        _run(workspace, [["ar", "rcs", output, *objects.values()]])

    return _cached(workspace, "libwk.a", cc, sorted(KERNEL.glob("*.[ch]")), build)


def _run(workspace: Workspace, commands: Sequence[CommandLine]) -> None:
    for result in run_all(workspace, commands):
        if not result.succeeded:
            reason = re.search(r"error: (.*)", os.fsdecode(result.output))
            cause = f" ({reason[1]})" if reason else ""
            raise InputError(
                f"{commands[0][0]} cannot build a program for this host{cause}. "
                f"If it is a cross compiler, {USE_BOOT}"
            )


def _cached(
    workspace: Workspace,
    name: str,
    cc: list[str],
    inputs: list[Path],
    build: Callable[[Path], None],
) -> Path:
    programs = [Path(found).stat() for word in cc if (found := shutil.which(word))]
    recipe = cc, [(stat.st_size, stat.st_mtime_ns) for stat in programs], os.uname().machine
    digest = hashlib.sha256(repr(recipe).encode())
    for path in inputs:
        digest.update(path.read_bytes())
    name = f"{digest.hexdigest()[:20]}-{name}"
    cache = None
    fresh = workspace.folder / name
    # With no home, or one that is read-only, every run builds its own.
    with suppress(OSError, RuntimeError):
        cache = cache_folder()
        if (cache / name).stat().st_size:
            return cache / name
    if not fresh.exists():
        build(fresh)
        if cache:
            _keep(fresh, cache)
    return fresh


def _keep(file: Path, cache: Path) -> None:
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        with replacing(cache / file.name) as copy:
            copy.write(file.read_bytes())
