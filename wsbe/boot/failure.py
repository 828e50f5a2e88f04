"""Why and where an OS has stopped, in words.

A kernel that meets an exception often halts in its handler, which says nothing of the fault. So
the run is played again with QEMU's log of interrupts on, to find the exception that began it.
"""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from fakeos.clock import SECOND
from wsbe.base.symbols import locate
from wsbe.base.terminal import warn
from wsbe.boot.health import READ_TIMEOUT, Failure
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import STALLED, TRIPLE_FAULT, OSStopped
from wsbe.boot.qemu.processor import Processor
from wsbe.boot.qemu.controller import STATUS
from wsbe.boot.trial import trial
from wsbe.play.system import SystemFailure

SERIAL_LINES, SERIAL_COLUMNS = 10, 200
LAST_MOMENTS = READ_TIMEOUT + 3 * SECOND
"""How much of a run is logged. A hang began at least READ_TIMEOUT before it was known."""
SAMPLES, SAMPLE_GAP = 100, 7
READ_PORT, READ_PORT_DX = b"\xe4", b"\xec"
"""The instructions `in al, PORT` and `in al, dx`."""
STACK_BYTES = 4096
EXCEPTIONS = {
    0: "a division error",
    6: "an invalid opcode",
    8: "a double fault",
    11: "a missing segment",
    12: "a stack fault",
    13: "a general protection fault",
    14: "a page fault",
}
_LOGGED_EXCEPTION = re.compile(
    rb"check_exception old: 0xffffffff new (\w+)\n *\d+: v=\w+ e=(\w+) .*? IP=(\w+):(\w+) pc=(\w+)"
)


class ProcessorException(NamedTuple):
    vector: int
    error_code: int
    selector: int
    offset: int
    address: int

    def __str__(self) -> str:
        return EXCEPTIONS.get(self.vector, f"exception {self.vector}")

    def is_on(self, stack: bytes) -> bool:
        """Whether the stack holds the return address that the processor pushed for it."""
        return any(
            self.offset.to_bytes(8, "little")[:width] + self.selector.to_bytes(2, "little") in stack
            for width in (4, 8)
        )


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
    exceptions = [
        ProcessorException(*(int(field, 16) for field in fields))
        for fields in dict.fromkeys(_LOGGED_EXCEPTION.findall(log))
    ]
    # No handler could be started for a triple fault, so that has left nothing on the stack.
    last = exceptions[-1] if exceptions and failure.cause in (TRIPLE_FAULT, STALLED) else None
    return next((exception for exception in exceptions if exception.is_on(stack)), last)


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
    cause, address = failure.cause, failure.address
    if exception := first_exception(machine, failure):
        address = exception.address
        if cause not in (TRIPLE_FAULT, STALLED):
            cause = f"had {exception}, and then {cause}"
    function, line = locate(machine.description.symbols, address) if address else (None, None)
    return OSFailed(cause, packet, address, function, line, last_lines(machine.serial))


def whereabouts(machine: Machine) -> str:
    """What a running OS is busy with, in words that go on from "the OS"."""
    with machine.aside():
        samples = _samples(machine)
    busy = [processor for processor, _ in samples if not processor.halted]
    is_halted = len(busy) <= len(samples) // 2
    # The instructions that read the port may be a function of their own, which says little.
    reads = [processor.address for processor, polls in samples if polls]
    addresses = Counter(p.address for p, _ in samples if p.halted == is_halted)
    address = max(addresses, key=lambda a: abs(a - reads[0]) if reads else addresses[a])
    function, line = locate(machine.description.symbols, address)
    doing = "is halted" if is_halted else "is running"
    if reads and not is_halted:
        doing = "polls port 0x64"
    return f"{doing} {_at(address, function, line)}"


def polls_the_controller(machine: Machine) -> bool:
    with machine.aside():
        return any(polls for _, polls in _samples(machine))


def _samples(machine: Machine) -> list[tuple[Processor, bool]]:
    """The processor at many moments, each with whether it is about to read port 0x64."""
    samples = []
    with suppress(OSStopped):
        for _ in range(SAMPLES):
            processor = machine.processor()
            code = machine.qemu.read_virtual(processor.address, 2)
            reads_dx = code[:1] == READ_PORT_DX and processor.register("DX") & 0xFFFF == STATUS
            samples.append((processor, reads_dx or code == READ_PORT + bytes([STATUS])))
            machine.run(SAMPLE_GAP)
    return samples


def _at(address: int, function: str | None, line: str | None) -> str:
    return f"at {address:#x}" + (f" in {function}" if function else "") + (f" ({line})" if line else "")


def last_lines(serial: bytes | bytearray) -> list[str]:
    text = serial[-SERIAL_LINES * SERIAL_COLUMNS :].decode(errors="replace")
    return text.rstrip().splitlines()[-SERIAL_LINES:]
