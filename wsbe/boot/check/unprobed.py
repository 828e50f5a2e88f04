"""What kind of mouse driver an OS has, and why one cannot be probed: the reason, then advice."""

import re
from contextlib import suppress

from wsbe.boot.check.probe import Subject
from wsbe.boot.qemu.controller import STATUS
from wsbe.boot.ready.starvation import is_starved
from wsbe.boot.screen.trials import Crash, Trials, wait
from wsbe.boot.system import BootedSystem
from wsbe.boot.whereabouts import whereabouts

EBDA_SEGMENT, MOUSE_FLAGS, HAS_HANDLER = 0x40E, 0x27, 0x80
"""The BIOS notes in its extended data area that a program has given it a mouse handler."""
MOUSE_VECTOR, BIOS_SEGMENT = 4 * 0x74, 0xF000

IF_WAITING = (
    "If it waits at a menu, a login or a shell, record the keys that get past it with "
    "`wsbe boot IMAGE --record keys.wsbe`, and add --before keys.wsbe. If it is still starting, "
    "give --ready-after SECONDS or --ready-on TEXT."
)
IF_OFF = f"{IF_WAITING} Otherwise the driver must write D4 to port 0x64 and F4 to port 0x60."
IF_STUCK = "It may wait for a disk or a card. Boot it as its author does: `wsbe check -- make run`."
IF_POLLED = "Only a mouse that sends by itself can be probed: turn that on with EA and F4."
IF_GARBLED = (
    "Unless the OS is still starting, the depth or the pitch is wrong. Take both from the boot "
    "loader: a pixel's address is framebuffer + y * pitch + x * depth / 8."
)


def uses_the_bios(ready: Trials) -> bool:
    """Whether IRQ 12 leads to the BIOS, which hands whole packets to a handler of the OS."""
    qemu = ready.machine.qemu

    def word(address: int) -> int:
        return int.from_bytes(qemu.read_memory(address, 2), "little")

    has_bios_vectors = re.search(r"IDT= *0+ ", qemu.monitor("info registers"))
    has_handler = word(16 * word(EBDA_SEGMENT) + MOUSE_FLAGS) & HAS_HANDLER
    return bool(has_bios_vectors and has_handler and word(MOUSE_VECTOR + 2) == BIOS_SEGMENT)


def why_not_started(system: BootedSystem) -> tuple[str, ...]:
    """The answer is empty if the boot has got far enough for any probe."""
    if system.readiness.awaits_a_key:
        return "the OS waits for a key, as at a boot menu", IF_OFF
    if system.readiness.is_stuck and (doing := whereabouts(system.machine)).polled_port != STATUS:
        return f"the OS never finishes its start, but {doing}", IF_STUCK
    return ()


def why_unprobed(system: BootedSystem, ready: Trials) -> tuple[str, ...]:
    """The answer is empty if it is worth sending the OS packets."""
    state = system.machine.controller.state
    if not system.halts and is_starved(system.machine, ready.start):
        return ("the OS's timer handler outlasts its period here, so the mouse gets no turn",)
    is_polled = state.remote
    if not state.reporting:
        with suppress(Crash):
            is_polled |= (
                ready.outcome([wait(100)]).controller.mouse_bytes_read != state.mouse_bytes_read
            )
    return ("the OS asks the mouse for each packet (command EB)", IF_POLLED) if is_polled else ()


def why_no_cursor(subject: Subject) -> tuple[str, ...]:
    machine = subject.ready.machine
    machine.restore(subject.ready.start)
    if not machine.controller.state.is_present:
        return (f"the machine has no PS/2 controller, and the OS {whereabouts(machine)}",)
    if not subject.was_enabled:
        why = f"the OS has not turned the mouse on (command F4), and {whereabouts(machine)}"
        return why, IF_OFF
    why = "nothing on the screen follows the mouse as a cursor would"
    try:
        if subject.ready.shows_moves():
            return f"the picture changes with the mouse, but {why}", IF_GARBLED
    except Crash:
        return ("the OS does not survive the moves by which it is looked for",)
    return f"{why}; the driver reads every byte, so the fault lies in the drawing", IF_WAITING
