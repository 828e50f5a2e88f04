"""The processor's exceptions, read from QEMU's log of interrupts."""

import re
from typing import NamedTuple

NAMES = {
    0: "a division error",
    6: "an invalid opcode",
    8: "a double fault",
    11: "a missing segment",
    12: "a stack fault",
    13: "a general protection fault",
    14: "a page fault",
}
"""The faults, by vector. Other exceptions serve a debugger, or share the floating point unit."""
FEWEST_REPEATS = 3
_LOGGED = re.compile(
    rb"check_exception old: 0xffffffff new (\w+)\n *\d+: v=\w+ e=(\w+) .*? IP=(\w+):(\w+) pc=(\w+)"
    rb"(.*\n(?:[ER].*\n)*)"
)


class ProcessorException(NamedTuple):
    vector: int
    error_code: int
    selector: int
    offset: int
    address: int
    registers: bytes
    """The general registers as text, with the address that a page fault has tried to reach."""

    def __str__(self) -> str:
        return NAMES.get(self.vector, f"exception {self.vector}")

    def is_on(self, stack: bytes) -> bool:
        """Whether the stack holds the return address that the processor pushed for it."""
        return any(
            self.offset.to_bytes(8, "little")[:width] + self.selector.to_bytes(2, "little") in stack
            for width in (4, 8)
        )


def read_exceptions(log: bytes | bytearray) -> list[ProcessorException]:
    return [
        ProcessorException._make([*(int(number, 16) for number in numbers), bytes(registers)])
        for *numbers, registers in _LOGGED.findall(log)
    ]


def ends_in_a_loop(exceptions: list[ProcessorException]) -> bool:
    """Whether a handler keeps returning to its fault. One that mends it lets the registers move."""
    last = exceptions[-FEWEST_REPEATS:]
    return len(last) == FEWEST_REPEATS and len(set(last)) == 1 and last[0].vector in NAMES
