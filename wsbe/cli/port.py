"""`wsbe port`: takes the C kernel to the user's own operating system."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from wsbe import port
from wsbe.base.terminal import printable, warn

EXAMPLE = "Example: wsbe port export myos/wk"

app = typer.Typer(name="port")


@app.callback(epilog=EXAMPLE)
def group() -> None:
    """Take the compositor's C kernel to your own operating system."""


@app.command(epilog=EXAMPLE)
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")],
) -> None:
    """Write the kernel, a guide and a bootable example. Files that you have changed are kept."""
    result = port.export(folder)
    for name in result.kept:
        warn(f"{folder / name}: kept, because you have changed it")
    for name in result.removed:
        warn(f"{folder / name}: removed, because this version has no such file")
    count = len(result.written)
    print(printable(f"{folder}: wrote {count} file{'s' * (count != 1)}"))
    print(printable(f"Read {folder / port.GUIDE}, or boot the example:"))
    print(printable(f"  make -C {shlex.quote(str(folder / 'example'))} run"))
