"""Builds native/bench/ and the kernel into a library, and describes its structures to ctypes."""

import ctypes
import os
import platform
import shlex
import subprocess
import tempfile
from ctypes import POINTER, c_int32, c_uint8, c_uint32, c_void_p
from functools import cache
from pathlib import Path

from bench.harness import MissingTool
from fakeos.framebuffer import Framebuffer
from wsbe.kernel.binding import lib
from wsbe.kernel.surface import Surface

NATIVE = Path(__file__).parent.parent / "native"
KERNEL = NATIVE / "kernel"
PEERS = [NATIVE / "bench" / name for name in ("stage.c", "pixman_peer.c", "operations.c")]
COMPILER = os.environ.get("CC", "cc")


class CRect(ctypes.Structure):
    _fields_ = [(name, c_int32) for name in ("x", "y", "width", "height")]


class CSurface(ctypes.Structure):
    _fields_ = [
        ("pixels", c_void_p),
        *((name, c_int32) for name in ("width", "height", "pitch", "format")),
    ]


class CLook(ctypes.Structure):
    _fields_ = (
        ("area", CRect),
        ("color", c_uint32),
        ("picture", POINTER(CSurface)),
        ("opaque", CRect),
        ("input", CRect),
        ("mask", POINTER(CSurface)),
        ("stencil", POINTER(CSurface)),
        ("transparency", c_uint8),
        ("level", c_uint8),
    )


def describe(memory: Surface | Framebuffer) -> CSurface:
    """The caller keeps the memory alive."""
    if isinstance(memory, Surface):
        array, format = memory.array, memory.format
    else:
        red, green, _ = memory.mode.channels
        array, format = memory.pixels, lib.wk_format_of(memory.mode.depth, red.shift, green.bits)
    return CSurface(array.ctypes.data, array.shape[1], array.shape[0], array.strides[0], format)


def pixman_flags() -> list[str]:
    """What compiles and links against pixman."""
    try:
        asked = ["pkg-config", "--cflags", "--libs", "pixman-1"]
        return shlex.split(subprocess.check_output(asked, text=True, stderr=subprocess.DEVNULL))
    except (OSError, subprocess.CalledProcessError):
        raise MissingTool(
            "pixman is missing: apt-get install libpixman-1-dev pkg-config"
            " (or dnf install pixman-devel, or brew install pixman pkg-config)"
        ) from None


@cache
def library(simd: bool = True) -> ctypes.CDLL:
    """With the kernel built as the wheel builds it or, without SIMD, as an OS would."""
    if not simd:
        flags = ["-ffreestanding", "-DWK_NO_SIMD"]
        if platform.machine() in ("x86_64", "aarch64", "arm64"):
            flags.append("-mgeneral-regs-only")
    else:
        flags = ["-mavx2"] if lib.has_avx2() else []
    compile = [COMPILER, "-O2", "-g", "-fPIC", f"-I{KERNEL}"]
    pixman = pixman_flags()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kernel = [*compile, "-c", "-fvisibility=hidden", *flags, *KERNEL.glob("*.c")]
        subprocess.run(kernel, cwd=folder, check=True)
        objects = sorted(folder.glob("*.o"))
        link = [*compile, "-shared", "-o", "peers.so", *PEERS, *objects, *pixman]
        subprocess.run(link, cwd=folder, check=True)
        built = ctypes.CDLL(str(folder / "peers.so"))
    built.stage_open.restype = built.prepare_pixman.restype = c_void_p
    return built
