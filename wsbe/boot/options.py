"""What to boot, and how to tell that it has booted."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.arguments import microseconds
from wsbe.boot.hardware import oddities_named


@dataclass(frozen=True)
class BootOptions:
    """The options of the same names, which every command that boots an image has."""

    image: Path | None = None
    command: str | tuple[str, ...] = ()
    """In place of an image: QEMU's command, or one that calls QEMU. A string goes to the shell."""
    append: str = ""
    qemu_args: tuple[str, ...] = ()
    uefi: bool = False
    """Use UEFI even if a BIOS could boot the image."""
    before: Path | None = None
    ready_after: float | None = None
    """Seconds of the machine's time since power-on."""
    ready_on: str | None = None
    """Text that the OS writes to the serial port."""
    symbols: Path | None = None
    """The kernel's ELF file, if that is not the image itself."""
    no_cache: bool = False
    hardware: tuple[str, ...] = ()
    """The names of oddities, which make the machine more like a real PC."""

    def __post_init__(self) -> None:
        oddities_named(self.hardware)
        if self.ready_after is not None:
            microseconds(self.ready_after)
        if self.symbols:
            self.symbols.stat()
        if bool(self.image) == bool(self.command):
            raise InputError("give either an image, or the command that runs it in QEMU")

    @property
    def files(self) -> list[Path]:
        """Those that the options name, and that no output must replace."""
        return [path for path in (self.image, self.before, self.symbols) if path]


def split_words(text: str) -> tuple[str, ...]:
    """Cut `--qemu-args` as a shell would."""
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise InputError(f"--qemu-args: {str(error).lower()}") from None
