"""The one loop that waits for something to happen in a machine."""

from collections.abc import Callable
from typing import Protocol


class Runs(Protocol):
    """A machine in QEMU, or a player, as far as waiting needs one."""

    @property
    def now(self) -> int: ...

    def run(self, duration: int) -> None: ...


def growing_step(waited: int) -> int:
    """Most waits end at once, so the first steps are short. 251 divides no timer's period."""
    return 251 + waited // 4


def run_until(
    machine: Runs,
    condition: Callable[[], object],
    timeout: int,
    step: Callable[[int], int] = growing_step,
) -> bool:
    """Run in steps until the condition holds, and return whether it does.

    All times are microseconds of the machine's clock. `step` is given the time waited so far.
    """
    start = machine.now
    while not condition():
        if machine.now - start > timeout:
            return False
        machine.run(step(machine.now - start))
    return True
