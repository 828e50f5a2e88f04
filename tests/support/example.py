"""Exports and builds the example OS."""

from tests.support.kernels import need_qemu
from tests.support.toolchains import run
from tests.support.tools import made_once, need, run_wsbe

EXAMPLE = "my os/example"


def export_example(folder):
    need_qemu()
    need("make", package="make")
    assert run_wsbe("port", "export", folder / "my os").returncode == 0
    return folder / EXAMPLE


def built_example():
    """A folder that has desktop.elf, for all who do not change it."""
    return made_once("example", lambda folder: make(export_example(folder), "desktop")) / EXAMPLE


def make(example, program, *settings):
    run("make", "-C", example, "CFLAGS=-O2 -Wall -Wextra -Werror", f"{program}.elf", *settings)
    return example / f"{program}.elf"
