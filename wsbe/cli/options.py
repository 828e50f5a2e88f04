"""The options that several commands share. None stands for "not given"."""

from pathlib import Path
from typing import Annotated

from typer import Option

Scene = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE.py",
        help="desktop (default), tutorial, gizmo, stress, empty, or a file with build(desktop).",
    ),
]
VideoMode = Annotated[
    str | None,
    Option("--mode", metavar="WxHxBITS", help="1024x768x32 by default; or a VBE number, as 0x118."),
]
Pitch = Annotated[
    int | None, Option(metavar="BYTES", help="Bytes from row to row, if the rows are padded.")
]
Order = Annotated[
    str | None, Option(metavar="bgr|rgb", help="The order of a pixel's bytes in memory.")
]
Scale = Annotated[float, Option(min=0.1, max=16, help="Size of the window against the screen.")]
Overlays = Annotated[
    list[str] | None,
    Option(
        "--overlay",
        metavar="index|damage|packets",
        help="Draw an inspector view on the host's copy of the screen. May be repeated.",
    ),
]
Record = Annotated[
    Path | None, Option(metavar="FILE", help="Write the input as a trace that replays alike.")
]
Force = Annotated[bool, Option("--force", help="Overwrite an existing trace.")]
