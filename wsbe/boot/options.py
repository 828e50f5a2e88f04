"""What to boot, and how to tell that it has booted."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.arguments import microseconds

_NO_NETWORK = "the machine has no network; -device adds a card with no cable"
_REFUSED = {
    "net": _NO_NETWORK,
    "netdev": _NO_NETWORK,
    "nic": _NO_NETWORK,
    "accel": "only QEMU's own emulation runs alike every time",
    "enable-kvm": "only QEMU's own emulation runs alike every time",
    "daemonize": "QEMU must end when wsbe does",
    "D": "wsbe reads QEMU's log",
}


@dataclass(frozen=True)
class BootOptions:
    """The options of the same names, which every command that boots an image has."""

    image: Path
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

    def __post_init__(self) -> None:
        if self.ready_after is not None:
            microseconds(self.ready_after)
        if self.symbols:
            self.symbols.stat()
        for word, value in zip(self.qemu_args, (*self.qemu_args[1:], ""), strict=False):
            why = (
                _REFUSED.get(word.removeprefix("-").removeprefix("-")) if word[:1] == "-" else None
            )
            if why and value != "none":
                raise InputError(f"--qemu-args: {word} cannot be used, as {why}")

    @property
    def files(self) -> list[Path]:
        """Those that the machine may read, and that no output must replace."""
        words = [Path(part) for word in self.qemu_args for part in re.split("[,=]", word) if part]
        named = [self.image, self.before, self.symbols, *filter(os.path.isfile, words)]
        return [path for path in named if path]


def split_words(text: str) -> tuple[str, ...]:
    """Cut `--qemu-args` as a shell would."""
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise InputError(f"--qemu-args: {str(error).lower()}") from None
