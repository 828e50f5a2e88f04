"""`wsbe port`: takes the C kernel to the user's own operating system."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from wsbe import port
from wsbe.base.terminal import counted, printable, warn

EXAMPLE = "Example: wsbe port export myos/wk"

app = typer.Typer(name="port")


@app.callback(epilog=EXAMPLE)
def group() -> None:
    """Take the compositor's C kernel to your own operating system."""


@app.command(epilog=EXAMPLE)
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")],
    example: Annotated[
        bool | None,
        typer.Option(
            "--example/--no-example",
            help="Whether to write example/. Later exports remember this, and its deletion.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Write the kernel, a guide and a bootable example. Files that you have changed are kept."""
    result = port.export(folder, example)
    for name in result.kept:
        warn(f"{folder / name}: kept, because you have changed it")
    for name in result.removed:
        cause = "of --no-example" if example is False else "this version has no such file"
        warn(f"{folder / name}: removed, because {cause}")
    print(printable(f"{folder}: wrote {counted(len(result.written), 'file')}"))
    if (folder / port.EXAMPLE / "Makefile").exists():
        print(printable(f"Read {folder / port.GUIDE}, or boot the example:"))
        print(printable(f"  make -C {shlex.quote(str(folder / port.EXAMPLE))} run"))
    else:
        print(printable(f"Read {folder / port.GUIDE}. --example adds a bootable example."))
