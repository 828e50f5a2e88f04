"""The options that several commands share. None stands for "not given"."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fakeos.errors import InputError
from wsbe.desktop import scenes, themes
from wsbe.traces.formats.recognition import FORMATS

# The machine, and what is on it.

Scene = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE.py",
        help=f"One of {', '.join(scenes.BUILT_IN)}, or a file with build(desktop). "
        f"By default, {scenes.DEFAULT}.",
    ),
]
Theme = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE.py",
        help=f"One of {', '.join(themes.BUILT_IN)}, or a file that defines theme.",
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
Force = Annotated[
    bool, Option("--force", help="Let an output replace a file of another kind, or a trace.")
]

# Reading a trace, and the outputs.

Replay = Annotated[
    str | None, Option(metavar="TRACE", help="Take the input from a trace, or - for stdin.")
]
Watch = Annotated[bool, Option("--watch", help="Rebuild on save, and replay the input so far.")]
BreakAt = Annotated[
    int | None, Option(metavar="N", min=1, help="Stop for a debugger before packet N.")
]
TracePath = Annotated[str, Argument(metavar="TRACE", help="A trace, or - for standard input.")]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help=f"One of {', '.join(FORMATS)}. By default the content tells.",
    ),
]
Pattern = Annotated[
    str | None,
    Option(metavar="TEXT", help="How a log's lines look, as in 'mouse: {b0:x} {dx:d} {dy_up:d}'."),
]
Protocol = Annotated[
    int | None,
    Option(metavar="0|3|4", help="The mouse's ID: 0 sends 3-byte packets, 3 and 4 send 4 bytes."),
]
Faults = Annotated[
    str | None,
    Option(
        metavar="SEED[,KIND...][,every=N]",
        help="Inject lost, doubled and stray bytes and hotplug, one in every N (20) packets.",
    ),
]
Screenshot = Annotated[Path | None, Option(metavar="PNG", help="Save the last frame.")]
Gif = Annotated[
    Path | None, Option("--gif", metavar="GIF", help="Save the replay as an animation.")
]
FrameHashes = Annotated[
    Path | None, Option(metavar="FILE", help="Write each frame as a CRC-32, one a line.")
]
Expect = Annotated[
    Path | None,
    Option(metavar="FILE", help="Compare with such a file; save the first frame that differs."),
]
Ignore = Annotated[
    list[str] | None,
    Option(
        metavar="X,Y,W,H",
        help="Leave an area, such as a clock, out of the hashes.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Show = Annotated[
    bool,
    Option("--show", help="Play in real time in a window. Space pauses, and Right takes a step."),
]
Paused = Annotated[bool, Option("--paused", help="As --show, but wait before the first packet.")]


def refuse(why: str, **options: object) -> None:
    """Raise InputError for the first of these options that was given."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} {why}")
