"""What the processor is doing, read from the monitor's `info registers`."""

import re
from typing import NamedTuple

from wsbe.boot.qemu import Qemu

INTERRUPTS_ON = 0x200


class Processor(NamedTuple):
    address: int
    """Of the next instruction, with the code segment's base added."""
    halted: bool
    interrupts_on: bool
    registers: str
    """The general ones, as text."""

    def register(self, name: str) -> int:
        return int(self.registers.partition(f"{name}=")[2].split()[0], 16)

    @property
    def is_dead(self) -> bool:
        """Whether it has halted for good, as kernels do when they panic."""
        return self.halted and not self.interrupts_on


def read_processor(qemu: Qemu) -> Processor:
    text = qemu.monitor("info registers")
    match = re.search(r"[ER]IP=(\w+) [ER]FL=(\w+).*? HLT=(\d).*?\nCS =\w+ (\w+)", text, re.DOTALL)
    assert match, text
    offset, flags, halted, base = (int(field, 16) for field in match.groups())
    return Processor(base + offset, bool(halted), bool(flags & INTERRUPTS_ON), text[: match.end(1)])
