"""Builds the test OS of native/tests/os, and images that boot a kernel."""

import functools
import shutil
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from tests.support.toolchains import Build, link, run
from tests.support.tools import ROOT, need, need_file
from wsbe.base.native_sources import NATIVE

FETCHED = ROOT / "build" / "i386"
"""Where .ci/fetch-i386 unpacks Debian's packages."""
BLUE, RED, WHITE = (0, 0, 255), (255, 0, 0), (255, 255, 255)

_folder = tempfile.TemporaryDirectory(prefix="wsbe-test-os-")


def need_qemu():
    need("qemu-system-x86_64", package="qemu-system-x86")


@functools.cache
def build_os(level="-O2"):
    need_qemu()
    folder = Path(tempfile.mkdtemp(dir=_folder.name))
    sources = [NATIVE / "tests" / "os" / name for name in ("pc.c", "os.c")]
    objects = Build("i386", "clang", level).compile(sources, folder, "-gdwarf-4")
    return link(objects, folder / "os.elf", "-T", NATIVE / "example" / "x86" / "link.ld")


@functools.cache
def build_check_os(level="-O2", asks_for_a_mode=False):
    """The OS of native/tests/check, whose faults and styles are words on its command line."""
    need_qemu()
    folder, example = Path(tempfile.mkdtemp(dir=_folder.name)), NATIVE / "example"
    sources = sorted((NATIVE / "tests" / "check").glob("*.c"))
    flags = [f"-I{example}", "-gdwarf-4", *["-DASKS_FOR_A_MODE"] * asks_for_a_mode]
    objects = Build("i386", "clang", level).compile(sources, folder, *flags)
    return link(objects, folder / "os.elf", "-T", example / "x86" / "link.ld")


def picture(x, y, background=BLUE):
    """What the test OS shows with its cursor at a place."""
    expected = np.full((200, 320, 3), background, np.uint8)
    expected[y : y + 8, x : x + 8] = WHITE
    return expected


def boot_disk(code, size=1 << 20):
    """The bytes of a disk whose boot sector holds this machine code, given in hex."""
    return (bytes.fromhex(code).ljust(510, b"\0") + b"\x55\xaa").ljust(size, b"\0")


def grub_modules():
    need("grub-mkimage", package="grub-common")
    fetched = FETCHED / "usr/lib/grub/i386-pc"
    folder = fetched if fetched.exists() else Path("/usr/lib/grub/i386-pc")
    need_file(folder / "boot.img", package="grub-pc-bin, or run .ci/fetch-i386")
    return folder


def grub_disk(folder, kernel, command="multiboot", mode="text", words="", size=2 << 20):
    """A disk on which GRUB loads `kernel` with `command`, in a video mode."""
    grub = grub_modules()
    files, script, disk = folder / "files.tar", folder / "grub.cfg", folder / "disk.img"
    with tarfile.open(files, "w", format=tarfile.USTAR_FORMAT) as archive:
        archive.add(kernel, "kernel")
    script.write_text(f"{command} (memdisk)/kernel {words}\nset gfxpayload={mode}\nboot\n")
    options = ["-Oi386-pc", "-d", grub, "-p/", "-m", files, "-c", script, "-o", disk]
    run("grub-mkimage", *options, "memdisk", "tar", "vbe", command)
    disk.write_bytes(((grub / "boot.img").read_bytes() + disk.read_bytes()).ljust(size, b"\0"))
    return disk


def grub_iso(folder, kernel, timeout, words="", command=""):
    """A CD whose menu waits for so many seconds, or for ever if that is -1."""
    need("xorriso", package="xorriso")
    files = folder / "cd" / "boot" / "grub"
    files.mkdir(parents=True)
    shutil.copy(kernel, files / "kernel")
    entry = f"{command}\nmenuentry OS {{\n multiboot /boot/grub/kernel {words}\n}}\n"
    (files / "grub.cfg").write_text(f"set timeout={timeout}\n{entry}")
    run("grub-mkrescue", "-d", grub_modules(), "-o", folder / "os.iso", folder / "cd")
    return folder / "os.iso"
