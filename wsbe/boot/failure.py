"""Why and where an OS has stopped, in words.

A kernel that meets an exception often halts in its handler, which says nothing of the fault. So
the run is played again with QEMU's log of interrupts on, to find the exception that began it.
"""

from dataclasses import asdict, dataclass
from typing import Any

from fakeos.clock import SECOND
from wsbe.base.symbols import locate
from wsbe.base.terminal import warn
from wsbe.boot.health import READ_TIMEOUT, Failure
from wsbe.boot.qemu.exceptions import ProcessorException, read_exceptions
from wsbe.boot.qemu.loader import has_borrowed_selectors
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import FAULT_LOOP, STALLED, TRIPLE_FAULT
from wsbe.boot.trial import trial
from wsbe.play.system import SystemFailure

SERIAL_LINES, SERIAL_COLUMNS = 10, 200
LAST_MOMENTS = READ_TIMEOUT + 3 * SECOND
"""How much of a run is logged. A hang began at least READ_TIMEOUT before it was known."""
STACK_BYTES = 4096
GENERAL_PROTECTION = 13
OTHER_TABLES = 0b110
"""These bits of an error code mean that it names an entry of the IDT or the LDT."""


def first_exception(machine: Machine, failure: Failure) -> ProcessorException | None:
    """The earliest exception that the OS never got over. Others, as for paging, are its own."""
    *_, end = failure.trace
    since = max((end.time or 0) - LAST_MOMENTS, 0)
    early = [chunk for chunk in failure.trace if (chunk.time or 0) < since]
    late = [c._replace(time=(c.time or 0) - since) for c in failure.trace[len(early) :]]
    with machine.aside():
        early.append(end._replace(time=since))
        start = trial(machine, failure.origin, early, keeps_end=True, waits_for_driver=False).end
        with machine.qemu.logging_interrupts() as log:
            trial(machine, start or failure.origin, late, waits_for_driver=False)
        stack = b"".join(
            machine.qemu.read_virtual(processor.register("SP"), STACK_BYTES, number)
            for number, processor in enumerate(machine.processors())
        )
    exceptions = read_exceptions(log)
    # No handler could be started for a triple fault, and one that returns leaves no mark either.
    is_unmarked = failure.cause in (TRIPLE_FAULT, STALLED, FAULT_LOOP)
    last = exceptions[-1] if exceptions and is_unmarked else None
    return next((each for each in dict.fromkeys(exceptions) if each.is_on(stack)), last)


@dataclass
class OSFailed(SystemFailure):
    """The OS crashed, reset the machine, or did not take its input."""

    cause: str
    packet: int
    """The last mouse packet that it was sent, from 1; 0 before the first."""
    address: int | None
    """Where the first exception was, or else where the processor stopped."""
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

    @property
    def place(self) -> str:
        """Such as ", at 0x100240 in draw (os.c:95)", or nothing if it is not known."""
        return "" if self.address is None else f", {_at(self.address, self.function, self.line)}"

    def _details(self) -> list[str]:
        lines = [f"the processor was{self.place.removeprefix(',')}"] if self.place else []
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


def explain(machine: Machine, failure: Failure, packet: int = 0) -> OSFailed:
    return in_words(machine, failure, first_exception(machine, failure), packet)


def in_words(
    machine: Machine, failure: Failure, exception: ProcessorException | None, packet: int = 0
) -> OSFailed:
    cause, address = failure.cause, failure.address
    if exception:
        address = exception.address
        if cause not in (TRIPLE_FAULT, STALLED):
            cause = f"had {exception}, and then {cause}"
        cause += _selector_advice(machine, exception)
    function, line = locate(machine.description.symbols, address) if address else (None, None)
    return OSFailed(cause, packet, address, function, line, last_lines(machine.serial))


def _selector_advice(machine: Machine, exception: ProcessorException) -> str:
    """QEMU's own loader has data at selector 0x10, where GRUB and wsbe have code."""
    kernel, code = machine.description.kernel, exception.error_code
    names_a_selector = exception.vector == GENERAL_PROTECTION and code and not code & OTHER_TABLES
    if names_a_selector and kernel and has_borrowed_selectors(machine.qemu, kernel):
        return (
            f" (it used selector {code & ~3:#04x}, which each loader sets its own way; load a GDT)"
        )
    return ""


def place_in_words(machine: Machine, address: int) -> str:
    return _at(address, *locate(machine.description.symbols, address))


def _at(address: int, function: str | None, line: str | None) -> str:
    in_function, on_line = f" in {function}" if function else "", f" ({line})" if line else ""
    return f"at {address:#x}{in_function}{on_line}"


def last_lines(serial: bytes | bytearray) -> list[str]:
    """Empty lines are left out. An OS that ends its lines with LF CR would have one after each."""
    text = serial[-SERIAL_LINES * SERIAL_COLUMNS :].decode(errors="replace")
    return [line for line in text.rstrip().splitlines() if line][-SERIAL_LINES:]
