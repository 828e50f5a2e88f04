"""Why and where an OS has stopped, in words."""

import shutil
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wsbe.base.terminal import warn
from wsbe.play.system import SystemFailure

SERIAL_LINES, SERIAL_COLUMNS = 10, 200


@dataclass
class OSFailed(SystemFailure):
    """The OS crashed, reset the machine, or did not take its input."""

    cause: str
    packet: int
    """The last mouse packet that it was sent, from 1; 0 before the first."""
    address: int | None
    """Where the processor was."""
    function: str | None
    line: str | None
    """The source file and line, as "kernel.c:12"."""
    serial: list[str]
    """The last lines of the serial log."""

    def __post_init__(self) -> None:
        for line in self._details():  # A traceback shows them.
            self.add_note(line)

    def __str__(self) -> str:
        when = f"at packet {self.packet}" if self.packet else "before the first packet"
        return f"the OS {self.cause}, {when}"

    def _details(self) -> list[str]:
        lines = []
        if self.address is not None:
            function = f" in {self.function}" if self.function else ""
            line = f" ({self.line})" if self.line else ""
            lines.append(f"the processor is at {self.address:#x}{function}{line}")
        if self.serial:
            lines += ["the serial log ends:", *(f"  {line}" for line in self.serial)]
        return lines

    def report(self) -> None:
        """Print the cause, the place and the end of the serial log to standard error."""
        for line in (str(self), *self._details()):
            warn(line)

    def summary(self) -> dict[str, Any]:
        """The fields, as `--json` prints them."""
        return asdict(self)


def last_lines(serial: bytes | bytearray) -> list[str]:
    text = serial[-SERIAL_LINES * SERIAL_COLUMNS :].decode(errors="replace")
    return text.rstrip().splitlines()[-SERIAL_LINES:]


def locate(program: Path, address: int) -> tuple[str | None, str | None]:
    """The function and the line at an address, as far as an ELF file and binutils tell."""
    for tool in filter(shutil.which, ("addr2line", "llvm-addr2line")):
        command = [tool, "--functions", "--demangle", f"--exe={program}", hex(address)]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        function, line, *_ = *result.stdout.splitlines(), "??", "??"
        if not function.startswith("??"):
            line = line.partition(" (discriminator")[0]
            return function, None if line.endswith((":?", ":0", "??")) else line
    return None, None
