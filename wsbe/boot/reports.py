"""What `wsbe check`, `monkey` and `profile` share: how a finding is printed, and `--report`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import TextWrapper
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from wsbe.base.output_files import (
    LONGEST_LINE,
    Kind,
    refuse_same,
    refuse_to_lose,
    replacing,
    scratch_file,
)
from wsbe.base.terminal import printable
from wsbe.traces.formats.chunk import Chunk, Header
from wsbe.traces.formats.writers import write_recording

if TYPE_CHECKING:
    from rich.console import Console

WIDEST, MARGIN = 100, 9
LINE_HEIGHT, FONT_SIZE, WORD_GAP = 24, 14, 24
BUG_STYLE, ADVICE_STYLE = "bold red", "yellow"

Rows = Sequence[tuple[str, str]]
"""What there is to say of a finding. Each row is a label, such as "Saw", and its text."""


def terminal() -> "Console":
    from rich.console import Console  # A profile with --json does not pay for loading it.

    console = Console(markup=False, highlight=False, emoji=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST
    return console


def print_finding(heading: str, style: str | None, rows: Rows) -> None:
    """Lines break only at spaces, so that a path or a function's name can be copied whole."""
    console, new_line = terminal(), "\n" + " " * MARGIN
    width = max(console.width - MARGIN, MARGIN)
    wrap = TextWrapper(width, break_long_words=False, break_on_hyphens=False).wrap
    console.out(*wrap(printable(heading)), sep=new_line, style=style)
    for label, text in rows:
        console.out(f"  {label}".ljust(MARGIN), style="bold", end="")
        console.out(*wrap(printable(text)), sep=new_line)
    console.out()


def with_legend(
    image: Image.Image, lines: Sequence[Sequence[tuple[str, str]]], least_width: int = 0
) -> Image.Image:
    """A picture with lines of text below it. Each line is some words, each with its colour."""
    size = max(image.width, least_width), image.height + len(lines) * LINE_HEIGHT
    result = Image.new("RGB", size)
    result.paste(image)
    draw = ImageDraw.Draw(result)
    for number, line in enumerate(lines):
        left, top = 8.0, image.height + number * LINE_HEIGHT + 4
        for words, color in line:
            draw.text((left, top), words, color, font_size=FONT_SIZE)
            left += draw.textlength(words, font_size=FONT_SIZE) + WORD_GAP
    return result


def prepare_folder(
    folder: Path, names: Iterable[str], ours: str, inputs: Sequence[str | Path | None], force: bool
) -> None:
    """Make the folder, and refuse at once if files of these names would destroy something.

    A PNG may replace a PNG. Any other file must start as the regular expression `ours` says.
    """
    folder.mkdir(parents=True, exist_ok=True)
    scratch_file(folder, str(folder)).close()  # A long run must not end at a read-only folder.
    paths = [folder / name for name in dict.fromkeys(names)]
    refuse_same(paths, inputs)
    for path in filter(Path.is_file, paths):
        with path.open("rb") as file:
            is_ours = bool(re.match(ours.encode(), file.read(LONGEST_LINE)))
        refuse_to_lose(path, Kind.PNG if path.suffix == ".png" else Kind.TRACE, force or is_ours)


def save_finding(
    stem: Path, image: Image.Image, heading: str, rows: Rows, header: Header, trace: Iterable[Chunk]
) -> dict[str, str]:
    """Write a picture, and a trace whose comments tell of the finding. Return their paths."""
    paths = {"picture": f"{stem}.png", "trace": f"{stem}.wsbe"}
    with replacing(Path(paths["trace"])) as file:
        comments = [heading, *(f"# {label}: {printable(text)}" for label, text in rows)]
        file.write("".join(f"{comment}\n" for comment in comments).encode())
        write_recording(file, header, trace)
    with replacing(Path(paths["picture"])) as file:
        image.save(file, "PNG")
    return paths
