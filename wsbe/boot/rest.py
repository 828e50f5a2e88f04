"""Tells when an OS has finished its work, from where its processor is."""

from dataclasses import dataclass

from fakeos.clock import SECOND
from wsbe.boot.machine import Machine
from wsbe.boot.processor import Processor

SAMPLES, SAMPLE_GAP = 32, 1303
FIRST_STEP = 1511
"""Like the gap, it is no multiple of a common timer's period."""
LONGEST_WORK = SECOND


@dataclass(frozen=True)
class Rest:
    """An OS with nothing to do halts, or else goes round a loop at these addresses."""

    loop: frozenset[int] = frozenset()

    @classmethod
    def observe(cls, machine: Machine) -> "Rest":
        """Watch an OS that has nothing to do, for up to 42 ms."""
        addresses = set()
        for _ in range(SAMPLES):
            machine.run(SAMPLE_GAP)
            if (processor := machine.processor()).halted:
                return cls()
            addresses.add(processor.address)
        return cls(frozenset(addresses))

    def wait(self, machine: Machine) -> Processor | None:
        """Run until the OS is at rest, and return its state; or None if it works on and on."""
        start = machine.now
        while not ((processor := machine.processor()).halted or processor.address in self.loop):
            if machine.now - start > LONGEST_WORK:
                return None
            machine.run(FIRST_STEP + (machine.now - start) // 2)
        return processor
