"""What the processors are doing, read from the monitor's `info registers`."""

import re
from typing import NamedTuple

from wsbe.boot.qemu.process import Qemu

INTERRUPTS_ON = 0x200
_STATE = re.compile(
    r"([ER]AX=.*?[ER]IP=(\w+)) [ER]FL=(\w+).*? SMM=(\d) HLT=(\d).*?\nCS =\w+ (\w+)", re.DOTALL
)


class Processor(NamedTuple):
    address: int
    """Where its next instruction is, with the code segment's base added."""
    halted: bool
    interrupts_on: bool
    in_smm: bool
    """Whether it runs the firmware's system management code, whose memory only it can see."""
    registers: str
    """The general registers, as text."""

    def register(self, name: str) -> int:
        """The register such as "BX" or "SP", at its whole width."""
        return int(self.registers.partition(f"{name}=")[2].split()[0], 16)

    @property
    def is_dead(self) -> bool:
        """Whether it has halted for good, as after a panic. One that was never started has too."""
        return self.halted and not self.interrupts_on


def read_processors(qemu: Qemu) -> list[Processor]:
    processors = []
    for registers, *fields in _STATE.findall(qemu.monitor("info registers -a")):
        offset, flags, in_smm, halted, base = (int(field, 16) for field in fields)
        states = bool(halted), bool(flags & INTERRUPTS_ON), bool(in_smm)
        processors.append(Processor(base + offset, *states, registers))
    return processors


def busiest(processors: list[Processor]) -> Processor:
    """The processor that speaks for all: it is halted, or dead, only if the others are too."""
    return min(processors, key=lambda processor: (processor.halted, processor.is_dead))
