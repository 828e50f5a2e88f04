"""Exports and builds the example OS."""

from tests.support.kernels import need_qemu
from tests.support.toolchains import run
from tests.support.tools import need, run_wsbe


def export_example(folder):
    need_qemu()
    need("make", package="make")
    assert run_wsbe("port", "export", folder / "my os").returncode == 0
    return folder / "my os" / "example"


def make(example, program, *settings):
    run("make", "-C", example, "CFLAGS=-O2 -Wall -Wextra -Werror", f"{program}.elf", *settings)
    return example / f"{program}.elf"
