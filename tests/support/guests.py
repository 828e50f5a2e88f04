"""The guests of native/tests/guests, a short trace, and the pictures that they should draw."""

import platform
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from tests.support.tools import ROOT, need, need_file, run_wsbe

GUESTS = ROOT / "native" / "tests" / "guests"
DESKTOP = ROOT / "native" / "example" / "desktop.c"
SIZE = "64x48"
BACKGROUND = (0x10, 0x20, 0x30)

PACKETS = ["08 05 00", "29 00 fd", "1b f6 04", "08 7f 7f", "38 80 80"]
UPDATES = [(37, 24, 0), (37, 27, 1), (27, 23, 3), (63, 0, 0), (0, 47, 0)]
"""The pointer and the buttons after each packet, on a screen of SIZE."""

PC_COMPILER = r"""
{cpu}-linux-gnu-gcc "$@" || exit
case "$*" in *--wrap=main*)
    for program; do :; done
    mv "$program" "$program.elf"
    printf '#!/bin/sh\nexec {qemu} -L /usr/{cpu}-linux-gnu "$0.elf"\n' >"$program"
    chmod +x "$program"
esac
"""
"""For a host that is no PC: what it links is a script that runs the guest under QEMU."""


def build_for_a_pc(monkeypatch, bits=64):
    if platform.machine() == "x86_64":
        if bits == 32:
            need("i686-linux-gnu-gcc", package="gcc-i686-linux-gnu")
            need_file("/lib/ld-linux.so.2", package="libc6-i386")
            monkeypatch.setenv("CC", "i686-linux-gnu-gcc")
        return
    cpu, qemu, debian = ("i686", "i386", "i386") if bits == 32 else ("x86_64", "x86_64", "amd64")
    need(f"{cpu}-linux-gnu-gcc", package=f"gcc-{cpu.replace('_', '-')}-linux-gnu")
    need_file(f"/usr/{cpu}-linux-gnu/include/stdio.h", package=f"libc6-dev-{debian}-cross")
    need(f"qemu-{qemu}", package="qemu-user")
    Path(f"{cpu}.sh").write_text(PC_COMPILER.format(cpu=cpu, qemu=f"qemu-{qemu}"))
    monkeypatch.setenv("CC", f"sh {cpu}.sh")


def trace(lines=PACKETS, protocol=0):
    """Write a recording, whose lines are the mouse's bytes unless they name the keyboard."""
    events = [line if "keyboard" in line else f"mouse {line}" for line in lines]
    path = Path("input.wsbe")
    path.write_text("\n".join(["wsbe-trace 1", f"protocol {protocol}", *events, ""]))
    return path


def run_guest(source, *arguments, cflags="", mode=SIZE, **options):
    flags = ("--cflags", f"-I'{GUESTS}' {cflags}")
    return run_wsbe("guest", GUESTS / source, "--mode", mode, *flags, *arguments, **options)


def dots(updates, width=64, height=48, red=255):
    frame = np.full((height, width, 3), BACKGROUND, np.uint8)
    for x, y, buttons in updates:
        frame[y, x] = red, buttons, 0
    return frame


def hashes(updates):
    return [f"{zlib.crc32(dots(updates[: n + 1])):08x}" for n in range(len(updates))]


def picture(path):
    return np.asarray(Image.open(path))


def line_of(text, source="faulty.c"):
    lines = (GUESTS / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def read_until(stream, text):
    """The next line that holds `text`."""
    seen = []
    for line in stream:
        if text in line:
            return line
        seen.append(line)
    raise AssertionError(f"no {text!r} in {seen}")
