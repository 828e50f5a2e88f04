"""Looks far ahead at little cost, to tell a wait that will end from one that will not.

QEMU emulates a loop that polls up to 25 times slower than real time. But a machine that only waits
need not run all the time: it can run for a moment after each tick, and leap to the next.
"""

from contextlib import suppress

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot.qemu.controller import STATUS
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.whereabouts import whereabouts
from wsbe.play.waiting import run_until

LARGEST_SPIN = 30
"""The most instructions in a loop that does nothing but poll."""
LONGEST_COUNT = 1500 * MILLISECOND
"""A wait that counts its polls has given up by then, after some 30 million of them."""
SPIN_TIMEOUT, MOST_LEAPS, BURST = 30 * SECOND, 3_000, 20


class Leaping:
    """A machine for `run_until` whose clock leaps after each step."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self.leaps = machine, 0

    @property
    def now(self) -> int:
        return self._machine.now

    def run(self, duration: int) -> None:
        self._machine.leap(duration)
        self.leaps += 1


def polls_for_ever(machine: Machine, waited: int) -> bool:
    """Whether the OS is in a short loop on a port, and would still be there much later."""
    now = whereabouts(machine)
    # A driver that polls the controller is waiting for us.
    is_a_driver = now.polled_port == STATUS and machine.controller.state.reporting
    if now.polled_port is None or is_a_driver or len(now.addresses) > LARGEST_SPIN:
        return False
    if now.is_counting and waited < LONGEST_COUNT:
        return False
    leaping, output = Leaping(machine), (len(machine.serial), machine.drives.last_used)
    with machine.aside(), suppress(OSStopped):
        run_until(leaping, lambda: leaping.leaps > MOST_LEAPS, SPIN_TIMEOUT, lambda _: BURST)
        is_silent = output == (len(machine.serial), machine.drives.last_used)
        return is_silent and bool(whereabouts(machine).addresses & now.addresses)
    return False
