"""The options that several commands share, each defined once. None stands for "not given".

`--help` shows a command's own options first, and then these under their headings. Options that
always come together form a *group*, which a command takes as one parameter: see `grouped`.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

from fakeos.errors import InputError
from wsbe.desktop import scenes, themes
from wsbe.traces import Trace, open_trace
from wsbe.traces.formats.recognition import FORMATS

_screen = partial(Option, rich_help_panel="The screen")
_window = partial(Option, rich_help_panel="The window")
_reading = partial(Option, rich_help_panel="Reading the trace")
_output = partial(Option, rich_help_panel="Outputs")

TracePath = Annotated[
    str, Argument(metavar="TRACE", help="A recording or a mouse log, or - for standard input.")
]
Replay = Annotated[
    str | None,
    Option(metavar="TRACE", help="Play a recording or a mouse log, or - for standard input."),
]
Scene = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE.py",
        help="What is on the desktop: a file that defines build(desktop), "
        f"or one of {', '.join(scenes.BUILT_IN)}.",
    ),
]
Theme = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE.py",
        help=f"How it looks: a file that defines theme, or one of {', '.join(themes.BUILT_IN)}.",
    ),
]
Watch = Annotated[
    bool, Option("--watch", help="Rebuild when you save a file, and replay the input so far.")
]
BreakAt = Annotated[int | None, Option(metavar="N", min=1, help="Wait for gdb before packet N.")]

VideoMode = Annotated[
    str | None,
    _screen(
        "--mode", metavar="WxHxBITS", help="1024x768x32 by default; or a VBE number, such as 0x118."
    ),
]
Pitch = Annotated[
    int | None, _screen(metavar="BYTES", help="Bytes from row to row, if the rows are padded.")
]
Order = Annotated[
    str | None,
    _screen(
        metavar="bgr|rgb",
        help="The order of a pixel's bytes: bgr by default, but rgb in wsbe guest.",
    ),
]

Show = Annotated[
    bool,
    _window("--show", help="Watch the replay in real time. Space pauses, and Right takes a step."),
]
Paused = Annotated[bool, _window("--paused", help="As --show, but start paused.")]
Scale = Annotated[
    float, _window(metavar="FACTOR", min=0.1, max=16, help="Enlarge or shrink the window.")
]
_overlay = partial(_window, "--overlay", metavar="VIEW,…")
_VIEWS = "Draw over the window and saved pictures: damage (what was redrawn), packets (mouse bytes)"
Overlays = Annotated[list[str] | None, _overlay(help=f"{_VIEWS}.")]
DesktopOverlays = Annotated[
    list[str] | None, _overlay(help=f"{_VIEWS}, index (what takes clicks where).")
]

Format = Annotated[
    str | None,
    _reading(
        "--format",
        metavar="NAME",
        help=f"Read it as this format, and do not guess: {', '.join(FORMATS)}.",
    ),
]
Pattern = Annotated[
    str | None,
    _reading(metavar="TEXT", help="How a log's lines look, as in 'mouse: {b0:x} {b1:x} {b2:x}'."),
]
Protocol = Annotated[
    int | None,
    _reading(metavar="0|3|4", help="The mouse's ID: 0 sends 3-byte packets, 3 and 4 send 4 bytes."),
]
Faults = Annotated[
    str | None,
    _reading(
        metavar="SEED[,…]",
        help="Damage one packet in 20. After the seed may come the kinds (lost, doubled, stray, "
        "hotplug) and another rate, as in 7,lost,every=5.",
    ),
]

Record = Annotated[Path | None, _output(metavar="FILE", help="Save the input, to replay it later.")]
Screenshot = Annotated[Path | None, _output(metavar="PNG", help="Save the last frame.")]
Gif = Annotated[Path | None, _output("--gif", metavar="GIF", help="Save an animation.")]
FrameHashes = Annotated[
    Path | None, _output(metavar="FILE", help="Save a hash of each frame, for --expect.")
]
Expect = Annotated[
    Path | None,
    _output(
        metavar="FILE",
        help="Fail if a frame differs from what --frame-hashes saved, and keep a picture of it.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    _output(
        metavar="X,Y,W,H",
        help="Leave an area, such as a clock, out of the hashes. May be repeated.",
    ),
]
Report = Annotated[
    Path | None,
    _output(metavar="DIR", help="Save pictures and other files of the findings in this folder."),
]
Json = Annotated[bool, _output("--json", help="Print the result as one JSON object.")]
Force = Annotated[
    bool,
    _output("--force", help="Overwrite an existing recording, or a file that wsbe did not write."),
]


Command = Callable[..., None]


class Reading(NamedTuple):
    """The group of options that say how to read a trace."""

    format: Format = None
    pattern: Pattern = None
    protocol: Protocol = None

    def open(
        self, path: str, follow: bool = False, interruptible: bool = False
    ) -> AbstractContextManager[Trace]:
        return open_trace(path, self.format, self.protocol, follow, self.pattern, interruptible)


def grouped(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Let a parameter of a command stand for a group of options.

    A group is a function or a class whose own parameters are those options. typer is shown them in
    that parameter's place, and the command gets what the group makes of their values.
    """
    members = {name: signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            for name, group in groups.items():
                given[name] = group(**{option: given.pop(option) for option in members[name]})
            command(**given)

        shown: list[Parameter] = []
        for name, parameter in signature(command).parameters.items():
            shown += members[name].values() if name in groups else [parameter]
        by_keyword = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in shown]
        run.__signature__ = Signature(by_keyword)  # type: ignore[attr-defined]
        return run

    return decorate


def refuse(why: str, **options: object) -> None:
    """Raise InputError for the first of these options that was given."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} {why}")
