"""Tells when an OS has finished its work, from where its processor is."""

from dataclasses import dataclass

from fakeos.clock import SECOND
from wsbe.boot.machine import Machine
from wsbe.boot.processor import Processor

SAMPLES, SAMPLE_GAP = 32, 1303
SHORTEST_STEP = 251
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
            machine.run(SHORTEST_STEP + (machine.now - start) // 4)
        return processor
