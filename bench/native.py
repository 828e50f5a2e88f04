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
from wsbe.kernel.binding import copy_of, lib, new
from wsbe.kernel.surface import Surface

NATIVE = Path(__file__).parent.parent / "native"
KERNEL = NATIVE / "kernel"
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


def pointer_to(c_value: object) -> int:
    """The address in a pointer of the kernel's binding, for ctypes."""
    return int(copy_of(new("void **", c_value), ctypes.sizeof(c_void_p)).view("uintp")[0])


def peer_flags(peer: str) -> list[str]:
    """What compiles and links against pixman or cairo."""
    module, debian = {
        "pixman": ("pixman-1", "libpixman-1-dev"),
        "cairo": ("cairo", "libcairo2-dev"),
    }[peer]
    try:
        asked = ["pkg-config", "--cflags", "--libs", module]
        return shlex.split(subprocess.check_output(asked, text=True, stderr=subprocess.DEVNULL))
    except (OSError, subprocess.CalledProcessError):
        raise MissingTool(
            f"{peer} is missing: apt-get install {debian} pkg-config"
            f" (or dnf install {peer}-devel, or brew install {peer} pkg-config)"
        ) from None


@cache
def library(simd: bool = True) -> ctypes.CDLL:
    """The kernel beside pixman."""
    built = _build(["stage.c", "pixman_peer.c", "operations.c"], peer_flags("pixman"), simd)
    built.stage_open.restype = built.prepare_pixman.restype = c_void_p
    return built


@cache
def drawing_library() -> ctypes.CDLL:
    """The kernel beside cairo."""
    built = _build(["drawing.c"], peer_flags("cairo"), simd=True)
    built.open_cairo.restype = c_void_p
    return built


def kernel_flags(simd: bool) -> list[str]:
    """To build the kernel as the wheel builds it or, without SIMD, as an OS would."""
    if simd:
        return ["-mavx2"] if lib.has_avx2() else []
    flags = ["-ffreestanding", "-DWK_NO_SIMD"]
    if platform.machine() in ("x86_64", "aarch64", "arm64"):
        flags.append("-mgeneral-regs-only")
    return flags


def _build(sources: list[str], peer: list[str], simd: bool) -> ctypes.CDLL:
    flags = kernel_flags(simd)
    compile = [COMPILER, "-O2", "-g", "-fPIC", f"-I{KERNEL}"]
    drivers = [NATIVE / "bench" / name for name in sources]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kernel = [*compile, "-c", "-fvisibility=hidden", *flags, *KERNEL.glob("*.c")]
        subprocess.run(kernel, cwd=folder, check=True)
        objects = sorted(folder.glob("*.o"))
        link = [*compile, "-shared", "-o", "peers.so", *drivers, *objects, *peer]
        subprocess.run(link, cwd=folder, check=True)
        return ctypes.CDLL(str(folder / "peers.so"))
