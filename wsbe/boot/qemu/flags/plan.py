"""What the rules have made of the flags so far."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wsbe.boot.qemu.flags.syntax import Flag, Properties, Unusable, write_properties


class Port(NamedTuple):
    """Where the text goes that the OS writes to a serial port, a debug console or the like."""

    is_logged: bool = False
    """Whether it is part of wsbe's serial log."""
    file: Path | None = None
    """The user's own file for it. QEMU never gets this name."""
    appends: bool = False


@dataclass
class Plan:
    folder: Path
    """Where QEMU must run, since a kernel sees the names of `-kernel` and `-initrd` as typed."""
    flags: list[tuple[str, str | Properties | None]] = field(default_factory=list)
    """The safe flags, each with its value if it takes one."""
    reads: list[Path] = field(default_factory=list)
    """Every file and folder that these flags make QEMU read."""
    images: list[Path] = field(default_factory=list)
    """Those of them that hold the OS, the likeliest first."""
    kernel: Path | None = None
    """The file of `-kernel`."""
    ports: dict[str, Port] = field(default_factory=dict)
    """The character devices that the flags refer to, by id. The machine must define them."""
    log_items: list[str] = field(default_factory=list)
    """What `-d` asks for."""
    log_file: Path | None = None
    """The file of `-D`."""
    changes: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    board: str = "pc"
    memory: int = 128 << 20
    has_firmware: bool = False
    """Whether the flags bring their own."""
    is_uefi: bool = False

    # One rule notes these, and another acts on them once it has seen all flags.
    chardevs: dict[str, Port] = field(default_factory=dict)
    serial_ports: list[Port] = field(default_factory=list)
    nodes: dict[str, tuple[Flag, Properties]] = field(default_factory=dict)
    rom_folders: list[Path] = field(default_factory=list)
    cards: list[Properties] = field(default_factory=list)
    names_a_network: bool = False
    wants_usb: bool = False

    @property
    def arguments(self) -> list[str]:
        words = []
        for name, value in self.flags:
            words.append(f"-{name}")
            if value is not None:
                words.append(value if isinstance(value, str) else write_properties(value))
        return words

    @property
    def summary(self) -> str:
        """All that was changed in one line, which is empty if nothing was."""
        dropped = ["left out " + ", ".join(dict.fromkeys(self.dropped))] if self.dropped else []
        return "; ".join([*dict.fromkeys(self.changes), *dropped])

    def add(self, name: str, value: str | Properties | None = None) -> None:
        self.flags.append((name, value))

    def has(self, name: str) -> bool:
        return any(name == other for other, _ in self.flags)

    def all(self, name: str) -> list[Properties]:
        """The properties of each flag of this name. They can be changed in place."""
        return [value for other, value in self.flags if other == name and isinstance(value, dict)]

    def read(self, path: Path) -> str:
        """Note a file that QEMU will read, and return the name to give it."""
        if not path.is_file():
            raise Unusable(f"{path} is not a file" if path.exists() else f"{path} does not exist")
        if path not in self.reads:
            self.reads.append(path)
        return str(path)
