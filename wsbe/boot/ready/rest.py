"""Tells when an OS has finished its work, from where its processors are."""

from contextlib import suppress
from dataclasses import dataclass

from fakeos.clock import SECOND
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import OSStopped
from wsbe.play.waiting import run_until

SAMPLES = 32
SAMPLE_GAP, FIRST_STEP = 1303, 1511
"""In microseconds. Neither is a multiple of a common timer's period."""
WORK_TIMEOUT = SECOND


@dataclass(frozen=True)
class Rest:
    """An OS with nothing to do halts, or else goes round a loop at these addresses."""

    loop: frozenset[int] = frozenset()

    @classmethod
    def observe(cls, machine: Machine) -> "Rest":
        """Run an OS that has nothing to do until it halts, or for 42 ms."""
        addresses: set[int] = set()

        def halts() -> bool:
            addresses.update(busy := _busy_at(machine))
            return not busy

        with suppress(OSStopped):
            machine.run(SAMPLE_GAP)
            if not run_until(machine, halts, (SAMPLES - 1) * SAMPLE_GAP - 1, lambda _: SAMPLE_GAP):
                return cls(frozenset(addresses))
        return cls()

    @property
    def is_plain(self) -> bool:
        """Whether the OS halts, or idles in so short a loop that it was met at one place twice."""
        return len(self.loop) < SAMPLES * 3 // 4

    def wait(self, machine: Machine, timeout: int = WORK_TIMEOUT) -> bool:
        """Run until the OS is at rest. Return False if it works on and on."""
        return run_until(
            machine,
            lambda: _busy_at(machine) <= self.loop,
            timeout,
            lambda waited: FIRST_STEP + waited // 2,
        )


def _busy_at(machine: Machine) -> set[int]:
    return {processor.address for processor in machine.processors() if not processor.halted}
