"""Tells an OS for which the machine is too slow: its timer's handler outlasts the timer's period.

Such an OS works on any PC, but here it never gets round to the mouse's less urgent interrupt.
"""

from fakeos.clock import MILLISECOND
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.ready.settling import packets
from wsbe.boot.trial import trial
from wsbe.traces.formats.chunk import Chunk, Device

FIRST_MASKS, TIMER = 0x21, 0x01
TIME_TO_READ = 250 * MILLISECOND


def is_starved(machine: Machine, ready: Snapshot) -> bool:
    """Whether the OS leaves a packet unread, but reads it once the timer is masked."""
    state = machine.controller.state
    if state.obstacle(Device.MOUSE):
        return False

    def mask_the_timer(machine: Machine) -> None:
        (masks,) = machine.qemu.bus(f"inb {FIRST_MASKS}")
        machine.qemu.bus(f"outb {FIRST_MASKS} {masks | TIMER}")

    trace = [*packets([(0, 0)], state.mouse_id), Chunk(Device.MOUSE, b"", TIME_TO_READ)]
    with machine.aside(ready):
        if not trial(machine, ready, trace, waits_for_driver=False).controller.mouse_bytes_waiting:
            return False
        masked = trial(machine, ready, trace, prepare=mask_the_timer, waits_for_driver=False)
    return not masked.controller.mouse_bytes_waiting
