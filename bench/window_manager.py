"""A drag, a resize and a scroll through the exported C window manager, each up to its frame."""

import ctypes
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import Against, Comparison, busy
from bench.native import COMPILER, NATIVE, describe, kernel_flags
from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe import port

STEPS = 10
LEFT = 1
CONSOLES = {"1024x768x32": (448, 284), "1920x1080x32": (1000, 700)}
"""The size of the window in each mode."""


def comparisons() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        port.export(folder)
        for simd in (True, False):
            library = _build(folder, simd)
            for mode, size in CONSOLES.items():
                yield from _rows(library, "C" if simd else "no SIMD", mode, *size)


def _rows(
    library: ctypes.CDLL, build: str, mode: str, width: int, height: int
) -> Iterator[Comparison]:
    framebuffer = Framebuffer(Mode.parse(mode))
    screen = describe(framebuffer)
    for work, place, held, distance, wheel in (
        ("drag", (100, 15), LEFT, 3, 0),
        ("resize", (width - 4, height - 4), LEFT, 3, 0),
        ("console scroll", (100, 100), 0, 0, -1),
    ):
        assert library.set_up(ctypes.byref(screen), width, height, *place, held)
        job = partial(library.work, STEPS, distance, wheel)
        assert job() > STEPS * width * height, f"the {work} did not take place"
        repaints = work != "drag"
        yield Comparison(
            f"window manager, {work}, {build}",
            f"{mode}, a window of {width}x{height}",
            "memset and memcpy" if repaints else "memcpy",
            busy(job, 2 * STEPS),
            busy(partial(library.write_content, STEPS, repaints), 2 * STEPS),
            Against.LIMIT,
        )


def _build(exported: Path, simd: bool) -> ctypes.CDLL:
    compile = [COMPILER, "-O2", "-g", "-fPIC", "-ffunction-sections", f"-I{exported}"]
    hidden = [*compile, "-c", "-fvisibility=hidden", *kernel_flags(simd)]
    subprocess.run([*hidden, *exported.glob("*.c")], cwd=exported, check=True)
    output = exported / f"simd-{simd}.so"
    sources = [NATIVE / "bench" / "window_manager.c", *exported.glob("*.o")]
    subprocess.run([*compile, "-shared", "-Wl,--gc-sections", *sources, "-o", output], check=True)
    library = ctypes.CDLL(str(output))
    library.set_up.restype, library.work.restype = ctypes.c_bool, ctypes.c_uint64
    return library
