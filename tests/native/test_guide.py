"""The porting guide's snippets compile and boot, and its figures are right."""

import re
from pathlib import Path

import numpy as np
import pytest

import wsbe
from tests.support.kernels import grub_disk, need_qemu
from tests.support.toolchains import Build, kernel_sources, link, run
from tests.support.tools import need, need_file
from wsbe.base.native_sources import KERNEL, NATIVE

GUIDE = (NATIVE / "PORTING.md").read_text()
PROGRAMS = NATIVE / "tests" / "boot"
OVMF = Path("/usr/share/ovmf/OVMF.fd")


@pytest.fixture
def folder(tmp_path):
    for name, code in re.findall(r"```c (\w+)\n(.*?)```", GUIDE, re.DOTALL):
        (tmp_path / f"{name}.inc").write_text(code)
    return tmp_path


def assert_shows_the_guides_scene(image, hardware=()):
    need_qemu()
    with wsbe.BootedOS(image, ready_on="# drawn", settle=0.001, hardware=hardware) as pc:
        dump = pc.screenshot()
        assert pc.system.machine.display.card_mode().oddities == set(hardware)
    expected = np.empty_like(dump)
    expected[:] = 0x33, 0x99, 0xFF
    expected[10:210, 10:310] = 0x7B, 0x62, 0x39
    expected[60:70, 50:60] = 0
    assert np.array_equal(dump, expected)


@pytest.mark.parametrize("loader", ["multiboot1", "multiboot2", "limine", "uefi"])
def test_a_snippet_compiles(loader, folder):
    build = Build("i386" if "multiboot" in loader else "x86_64-kernel", "clang", "-O2")
    (compiled,) = build.compile([PROGRAMS / f"{loader}.c"], folder, "-I.")
    assert b"wk_screen_init" in compiled.read_bytes()


@pytest.mark.parametrize("loader", ["wsbe", pytest.param("grub", marks=pytest.mark.full)])
@pytest.mark.parametrize("command", ["multiboot", "multiboot2"])
def test_a_multiboot_snippet_boots(command, loader, folder):
    program = PROGRAMS / ("multiboot1.c" if command == "multiboot" else "multiboot2.c")
    objects = Build("i386", "clang", "-O0").compile([program, *kernel_sources()], folder, "-I.")
    kernel = link(objects, folder / "kernel.elf", "-T", NATIVE / "example" / "x86" / "link.ld")
    image = grub_disk(folder, kernel, command, "800x600x24") if loader == "grub" else kernel
    assert_shows_the_guides_scene(image)
    assert_shows_the_guides_scene(image, ["pitch", "24-bit", "swapped-colors"])


@pytest.mark.full
def test_the_uefi_snippet_boots(folder):
    need("clang", package="clang")
    need("lld-link", package="lld")
    need_file(OVMF, package="ovmf")
    program = folder / "kernel.efi"
    flags = ["--target=x86_64-unknown-windows", "-O2", "-ffreestanding", "-mno-red-zone"]
    flags += ["-nostdlib", "-fuse-ld=lld-link", "-Wl,-subsystem:efi_application,-entry:enter"]
    sources = [PROGRAMS / "uefi.c", *kernel_sources()]
    run("clang", *flags, f"-I{KERNEL}", f"-I{folder}", *sources, "-o", program)
    assert_shows_the_guides_scene(program)
    assert_shows_the_guides_scene(program, ["pitch", "swapped-colors", "address"])


def test_the_table_of_memory_agrees_with_the_header():
    need("gcc", package="gcc")
    rows = re.findall(r"\| (\d+)×(\d+) \| (\d+)\.(\d) MiB", GUIDE)
    assert len(rows) == 4
    claims = "".join(
        f"_Static_assert((10 * WK_SCREEN_BYTES({width}, {height}, 64) + (1 << 19)) >> 20"
        f' == {int(whole + tenths)}, "{width}x{height}");'
        for width, height, whole, tenths in rows
    )
    run("gcc", "-include", KERNEL / "wk.h", "-fsyntax-only", "-xc", "-", input=claims)
