"""Tells a boot loader that waits for a key from an OS that is slow to start.

Both are busy, and neither changes the screen. But only the loader keeps asking the BIOS for a key,
which QEMU emulates so slowly that the patience due to a slow OS would last over ten minutes.
"""

from contextlib import suppress

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot.machine import Machine
from wsbe.boot.timer import MachineEnded

ADVICE = "probably waits at a boot menu or a login; give the keys that get past it with --before"
KEYBOARD_VECTOR = 4 * 0x16
"""Where the address of the BIOS's keyboard service is kept."""
TRAP_ADDRESS, TRAP = 0x4F0, b"\xfa\xf4"
"""`cli; hlt`, in bytes that the BIOS leaves to programs."""
TRIAL = 60 * MILLISECOND
"""A loader that halts between two polls is woken by the BIOS's timer every 55 ms."""
PATIENCE = SECOND + 100 * MILLISECOND
"""A countdown changes the screen sooner."""


def asks_for_a_key(machine: Machine) -> bool:
    """Whether the BIOS's keyboard service is about to be called. It is tried on a snapshot."""
    start, is_trapped = machine.save("trial"), False
    machine.qemu.write_memory(TRAP_ADDRESS, TRAP)
    machine.qemu.write_memory(KEYBOARD_VECTOR, TRAP_ADDRESS.to_bytes(4, "little"))
    with suppress(MachineEnded):
        machine.run(TRIAL)
        is_trapped = machine.processor().address == TRAP_ADDRESS + len(TRAP)
    machine.restore(start)
    return is_trapped


class KeyPrompt:
    """Watches a boot for a loader that does nothing but poll the keyboard."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.reset()

    @property
    def is_shown(self) -> bool:
        """One call proves nothing, as a loader may only be throwing old keys away."""
        return self._calls_in_a_row >= 2

    def reset(self) -> None:
        """The machine has just done something other than poll."""
        self._still_since = self._machine.now
        self._next_trial = self._still_since + PATIENCE
        self._calls_in_a_row = 0

    def look(self) -> None:
        """The machine is still busy, with nothing to show for it."""
        now = self._machine.now
        if now < self._next_trial:
            return
        if asks_for_a_key(self._machine):
            self._calls_in_a_row += 1
        else:
            self._calls_in_a_row = 0
            # Ever fewer trials keep their cost to a slow OS small.
            self._next_trial = now + (now - self._still_since)
