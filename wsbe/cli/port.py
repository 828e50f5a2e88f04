"""`wsbe port`: takes the C kernel to the user's own operating system."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from fakeos.errors import InputError
from wsbe import port
from wsbe.base.terminal import counted, printable, warn
from wsbe.cli import options
from wsbe.play.pictures import save_png
from wsbe.port.comparison import CannotStretch

EXAMPLE = "Example: wsbe port export myos/wk --theme classic"

app = typer.Typer(name="port")


@app.callback(epilog=EXAMPLE)
def group() -> None:
    """Take the compositor, the window manager and a theme to your own operating system."""


@app.command(epilog=EXAMPLE)
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")],
    theme: options.Theme = None,
    characters: Annotated[
        str, typer.Option(metavar="TEXT", help="What the theme's fonts hold beyond Latin-1.")
    ] = "",
    example: Annotated[
        bool | None,
        typer.Option(
            "--example/--no-example",
            help="Whether to write example/. Later exports remember this, and its deletion.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Write the C code, a theme, a guide and a bootable example. Your own changes are kept.

    Without --theme, the theme that is there already stays.
    """
    if theme is None:
        options.refuse("needs --theme", characters=characters or None)
    try:
        result = port.export(folder, example, theme, characters)
    except CannotStretch as error:
        picture = Path(f"{Path(str(theme)).stem}-stretched.png")
        advice = save_png(error.picture, picture) or f"see {picture}"
        raise InputError(f"{theme}: {error}; {advice}") from None
    for name in result.kept:
        warn(f"{folder / name}: kept, because you have changed it")
    for name in result.removed:
        cause = "of --no-example" if example is False else "this version has no such file"
        warn(f"{folder / name}: removed, because {cause}")
    print(printable(f"{folder}: wrote {counted(len(result.written), 'file')}"))
    if (folder / port.EXAMPLE / "Makefile").exists():
        print(printable(f"Read {folder / port.GUIDE}, or boot the desktop:"))
        print(
            printable(f"  make -C {shlex.quote(str(folder / port.EXAMPLE))} run PROGRAM=portable")
        )
    else:
        print(printable(f"Read {folder / port.GUIDE}. --example adds a bootable example."))
