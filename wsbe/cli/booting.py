"""What the commands that boot an image share: the machine's options, and a display of the boot."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from fakeos.clock import SECOND
from wsbe.base.terminal import printable
from wsbe.boot.failure import last_lines
from wsbe.boot.options import BootOptions, split_words
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready.watch import Progress
from wsbe.boot.startup import silent

Image = Annotated[
    Path,
    Argument(metavar="IMAGE", help="A Multiboot ELF, an ISO, a disk, a floppy or a UEFI program."),
]
Append = Annotated[str, Option(metavar="TEXT", help="The command line of a kernel.")]
QemuArgs = Annotated[
    list[str] | None, Option(metavar="TEXT", help="More options for QEMU, such as '-m 512'.")
]
Uefi = Annotated[bool, Option("--uefi", help="Use UEFI, even if a BIOS could boot the image.")]
Before = Annotated[
    Path | None, Option(metavar="TRACE", help="First play these keys, to pass a menu or a login.")
]
ReadyAfter = Annotated[
    float | None,
    Option(
        metavar="SECONDS", min=0, help="The OS is ready this long after power-on, by its clock."
    ),
]
ReadyOn = Annotated[
    str | None, Option(metavar="TEXT", help="The OS is ready once its serial port shows this.")
]
Symbols = Annotated[
    Path | None, Option(metavar="ELF", help="The kernel in the image, to name where it crashed.")
]


def _boot_options(
    image: Image,
    append: Append = "",
    qemu_args: QemuArgs = None,
    uefi: Uefi = False,
    before: Before = None,
    ready_after: ReadyAfter = None,
    ready_on: ReadyOn = None,
    symbols: Symbols = None,
) -> BootOptions:
    words = tuple(word for text in qemu_args or () for word in split_words(text))
    return BootOptions(image, append, words, uefi, before, ready_after, ready_on, symbols)


def boots(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_boot_options`. Its first parameter gets their result."""
    shared = signature(_boot_options).parameters
    _, *own = signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        command(_boot_options(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = Signature([*shared.values(), *own])  # type: ignore[attr-defined]
    return run


def as_words(options: BootOptions) -> list[str]:
    """The command line that gives these options again."""
    words = [str(options.image)]
    for field in fields(options)[1:]:
        if (value := getattr(options, field.name)) != field.default:
            words.append(f"--{field.name.replace('_', '-')}")
            if value is not True:
                words.append(shlex.join(value) if isinstance(value, tuple) else str(value))
    return words


@contextmanager
def showing_the_boot(machine: Machine) -> Iterator[Progress]:
    """On a terminal: the machine's time, what is awaited, and the serial port's last line."""
    if not sys.stderr.isatty():
        yield silent
        return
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
        yield show
