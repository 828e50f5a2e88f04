"""`wsbe port`: takes the C kernel to the user's own operating system."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from fakeos.errors import InputError
from fakeos.video import DEFAULT_MODE
from wsbe import port
from wsbe.base.terminal import counted, printable, warn
from wsbe.cli import options
from wsbe.play.pictures import save_png
from wsbe.port.comparison import CannotStretch
from wsbe.port.scene.callbacks import CALLBACKS

EXAMPLE = "Example: wsbe port export myos/wk --scene my.py --theme classic"

app = typer.Typer(name="port")


@app.callback(epilog=EXAMPLE)
def group() -> None:
    """Export a desktop as freestanding C, for your own OS."""


@app.command(epilog=EXAMPLE)
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")],
    scene: options.Scene = None,
    server: Annotated[
        bool,
        typer.Option(
            "--server", help="Also write the window server, the client library and a terminal."
        ),
    ] = False,
    theme: options.Theme = None,
    mode: options.VideoMode = None,
    characters: Annotated[
        str, typer.Option(metavar="TEXT", help="Characters to add to the fonts, beyond Latin-1.")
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

    --scene adds the widgets and your windows. A later export keeps the scene and the theme.
    """
    if scene is None:
        options.refuse("needs --scene", mode=mode)
    if theme is None and scene is None:
        options.refuse("needs --theme or --scene", characters=characters or None)
    try:
        result = port.export(
            folder, example, theme, characters, scene, mode or DEFAULT_MODE, server
        )
    except CannotStretch as error:
        picture = Path(f"{Path(str(theme or scene)).stem}-stretched.png")
        advice = save_png(error.picture, picture) or f"see {picture}"
        raise InputError(f"{theme or scene}: {error}; {advice}") from None
    for name in result.kept:
        warn(f"{folder / name}: kept, because you have changed it")
    for name in result.removed:
        cause = "of --no-example" if example is False else "this version has no such file"
        warn(f"{folder / name}: removed, because {cause}")
    print(printable(f"{folder}: wrote {counted(len(result.written), 'file')}"))
    if isinstance(result, port.SceneExport):
        _report_scene(result, folder)
    if server:
        programs = shlex.quote(str(folder / "programs"))
        print(printable(f"To build the server and its programs for Linux: make -C {programs}"))
    program = "scene" if (folder / port.SCENE_EXAMPLE).exists() else "portable"
    if (folder / port.EXAMPLE / "Makefile").exists():
        print(printable(f"Read {folder / port.GUIDE}, or boot the desktop:"))
        print(
            printable(f"  make -C {shlex.quote(str(folder / port.EXAMPLE))} run PROGRAM={program}")
        )
    else:
        print(printable(f"Read {folder / port.GUIDE}. --example adds a bootable example."))


def _report_scene(result: port.SceneExport, folder: Path) -> None:
    for line in result.left_behind:
        warn(f"left behind: {line}")
    if result.to_fill_in:
        names = ", ".join(result.to_fill_in)
        print(printable(f"To fill in, in {folder / CALLBACKS}: {names}"))
