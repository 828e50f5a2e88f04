"""What a machine is made of, as one frozen value from which any number of machines can be built."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wsbe.base.workspace import Workspace
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.image import open_image
from wsbe.boot.qemu.multiboot import Kernel


@dataclass(frozen=True)
class Description:
    name: str
    """What messages call the machine."""
    arguments: tuple[str, ...]
    """QEMU's options for its drives, firmware, memory and cards. They follow wsbe's own."""
    symbols: Path
    """The file that may name the OS's functions."""
    kernel: Kernel | None = None
    """A Multiboot kernel, which wsbe's own loader starts."""
    command_line: bytes = b""
    """What that kernel is told."""


@contextmanager
def describe(options: BootOptions) -> Iterator[Description]:
    """The machine that the options ask for. Files that are made for it last for the block."""
    with Workspace() as workspace:
        image = open_image(options, workspace.folder)
        yield Description(
            str(options.image),
            (*image.arguments, *options.qemu_args),
            options.symbols or options.image,
            image.kernel,
            os.fsencode(f"{options.image.name} {options.append}".rstrip()),
        )
