"""What the commands that boot an image share: the machine's options, and a display of the boot."""

import os
import shlex
import sys
import time
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fakeos.clock import SECOND
from fakeos.errors import InputError
from wsbe.base.terminal import printable, warn
from wsbe.boot.failure import last_lines, place_in_words
from wsbe.boot.options import BootOptions, split_words
from wsbe.boot.qemu.image import is_program
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready.watch import Progress
from wsbe.boot.startup import Startup
from wsbe.boot.system import BootedSystem

FIRST_LINE_AFTER_S = 20
LONGEST_SETTLE_MS = 60_000

_booting = partial(Option, rich_help_panel="Booting")

System = Annotated[
    list[str],
    Argument(
        metavar="IMAGE | -- COMMAND",
        help="A Multiboot ELF, an ISO, a disk, a floppy or a UEFI program. "
        "Or, after --, the command that runs your OS in QEMU, such as: make run",
    ),
]
Append = Annotated[str, _booting(metavar="TEXT", help="The command line of a kernel.")]
QemuArgs = Annotated[
    list[str] | None, _booting(metavar="TEXT", help="More options for QEMU, such as '-m 512'.")
]
Uefi = Annotated[bool, _booting("--uefi", help="Use UEFI, even if a BIOS could boot the image.")]
Before = Annotated[
    Path | None,
    _booting(metavar="TRACE", help="A recording of the keys that pass a menu or a login."),
]
ReadyAfter = Annotated[
    float | None,
    _booting(
        metavar="SECONDS",
        min=0,
        help="Start the input this long after power-on, by the OS's clock.",
    ),
]
ReadyOn = Annotated[
    str | None,
    _booting(metavar="TEXT", help="Start the input once the OS has written this to COM1."),
]
Symbols = Annotated[
    Path | None,
    _booting(metavar="ELF", help="The kernel that the ISO or disk boots, to name its functions."),
]
Settle = Annotated[
    float | None,
    Option(
        metavar="MS",
        min=0,
        max=LONGEST_SETTLE_MS,
        help="The least time that the OS gets to draw after an input. Measured unless given.",
    ),
]
Capture = Annotated[
    bool | None,
    Option(
        "--capture/--no-capture",
        help="Let a click in the window capture the mouse. That is the default, except in WSL.",
        show_default=False,
        rich_help_panel="The window",
    ),
]
NoCache = Annotated[
    bool, _booting("--no-cache", help="Boot from power-on, even if an earlier boot is cached.")
]


def boot_options(
    system: System,
    append: Append = "",
    qemu_args: QemuArgs = None,
    uefi: Uefi = False,
    before: Before = None,
    ready_after: ReadyAfter = None,
    ready_on: ReadyOn = None,
    symbols: Symbols = None,
    no_cache: NoCache = False,
) -> BootOptions:
    """The group of options that every command which boots has."""
    words = tuple(word for text in qemu_args or () for word in split_words(text))
    image, command = _image_or_command(system)
    return BootOptions(
        image, command, append, words, uefi, before, ready_after, ready_on, symbols, no_cache
    )


def _image_or_command(words: list[str]) -> tuple[Path | None, str | tuple[str, ...]]:
    """Only what follows `--` is ever run. A single word there may still be an image."""
    first, follows_dashes = words[0], sys.argv[-len(words) - 1 :] == ["--", *words]
    if len(words) > 1 and follows_dashes:
        return None, tuple(words)
    if len(words) > 1:
        cure = "put a command after --, and flags for an image in --qemu-args"
        raise InputError(f"{words[1]}: only one image can be given; {cure}")
    if not follows_dashes:
        return Path(first), ()
    if os.path.isfile(first):  # noqa: PTH113 (a line for the shell may be too long for a name)
        return (None, shlex.quote(first)) if is_program(Path(first)) else (Path(first), ())
    return None, first


def boot_command(options: BootOptions, *more: str) -> str:
    """The `wsbe boot` that has these options again, and `more` of them, as a line for a shell."""
    words = ["wsbe", "boot", str(options.image)] if options.image else ["wsbe", "boot"]
    for field in fields(options)[2:]:
        if (value := getattr(options, field.name)) != field.default:
            words.append(f"--{field.name.replace('_', '-')}")
            if value is not True:
                words.append(shlex.join(value) if isinstance(value, tuple) else str(value))
    command = [options.command] if isinstance(options.command, str) else options.command
    return shlex.join([*words, *more, *(["--", *command] if command else [])])


def files_in_use(started: Startup) -> list[Path]:
    """The files that the options and the machine name, and that no report must replace."""
    description = started.machine.description
    return [*started.options.files, *description.reads, *description.writes]


def _now_and_then(machine: Machine) -> Progress:
    """A log gets a line whenever a boot has taken twice as long again."""
    start, due = time.monotonic(), FIRST_LINE_AFTER_S

    def show(awaited: str) -> None:
        nonlocal due
        if time.monotonic() - start > due:
            due *= 2
            place = place_in_words(machine, machine.processor().address)
            warn(f"waiting {awaited}; the OS has run for {machine.now / SECOND:.1f} s, now {place}")

    return show


def boot_with_progress(started: Startup, settle: int | None = None) -> BootedSystem:
    """A terminal shows the machine's time, what is awaited, and the serial port's last line."""
    machine = started.machine
    if not sys.stderr.isatty():
        return started.boot(settle, _now_and_then(machine))
    # Only a terminal pays for loading rich, which would add a tenth to a short replay.
    from rich.console import Console
    from rich.text import Text

    def show(awaited: str) -> None:
        name = Path(machine.description.name).name
        line = f"{name}: {machine.now / SECOND:.1f} s, waiting {awaited}"
        text = Text(printable(line), no_wrap=True, overflow="ellipsis")
        for serial in last_lines(machine.serial)[-1:]:
            text.append(f"  {printable(serial)}", style="dim")
        status.update(text)

    with Console(stderr=True).status("booting") as status:
        return started.boot(settle, show)
