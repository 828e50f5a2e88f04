"""Probes of whether the mouse's bytes reach the driver at all.

A state that looks wrong proves nothing: an OS that polls may mask every interrupt. So each suspect
is mended from outside, in a trial, and is named only if the bytes flow with that and not without.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fakeos.clock import MILLISECOND
from fakeos.mouse_commands import ACK
from wsbe.boot.check.probe import CannotTell, Fault, Probe, Subject, Verdict
from wsbe.boot.qemu.controller import DATA, KEYBOARD_IRQ, MOUSE_IRQ, MOUSE_OFF, STATUS
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.screen.vectors import RIGHT
from wsbe.boot.trial import trial
from wsbe.boot.whereabouts import whereabouts
from wsbe.traces.formats.chunk import Chunk, Device

FIRST_PIC, SECOND_PIC, END_OF_IRQ = 0x20, 0xA0, 0x60
CASCADE, MOUSE = 2, 12
"""The mouse's IRQ comes in at the second PIC, which passes it on as IRQ 2 of the first."""
MORE_URGENT = (0, 1, CASCADE, 8, 9, 10, 11, MOUSE)
"""While one of these IRQs is in service, the mouse's has to wait."""
PIN_MASKED = 1 << 16
TIME_TO_READ = 200 * MILLISECOND
RACES = 8
"""How often a reply is given to a waiting OS, each time a microsecond later."""


class Suspect(NamedTuple):
    cause: str
    fix: str
    mend: Callable[[Machine], object]


def _delivery(subject: Subject) -> Fault | None:
    ready = subject.ready
    if not subject.was_enabled:
        return _endless_wait(ready)
    sends = [ready.packet(RIGHT.times(2))] * 2
    try:
        ready.outcome(sends)
    except Crash as crash:
        if not (causes := _causes(ready, ready.timed(sends))):
            return Fault.of_crash(crash, "Two small moves.")
        saw = "The OS has turned the mouse on, but its driver does not get the bytes."
        cause, fix, _ = zip(*causes, strict=True)
        return Fault("Two small moves.", saw, ready, sends, {}, " ".join(cause), " ".join(fix))
    return None


def _causes(ready: Trials, trace: Sequence[Chunk]) -> list[Suspect]:
    machine = ready.machine
    stuck = trial(machine, ready.start, trace, keeps_end=True, waits_for_driver=False)
    if stuck.failure or not (start := stuck.end):
        return []
    machine.restore(start)
    suspects = list(_controller_suspects(machine))
    interrupts = machine.qemu.monitor("info pic")
    pins = re.findall(r"pin (\d+) +(0x\w+)", interrupts)
    open_pins = [int(pin) for pin, entry in pins if not int(entry, 16) & PIN_MASKED]
    if not open_pins:  # An OS that uses the I/O APIC is right to mask its PICs.
        suspects += _pic_suspects(interrupts)

    def flows(mended: Sequence[Suspect]) -> bool:
        more = [trace[0], Chunk(Device.MOUSE, b"", TIME_TO_READ)]
        outcome = trial(
            machine,
            start,
            more,
            prepare=lambda machine: [suspect.mend(machine) for suspect in mended],
            waits_for_driver=False,
        )
        return outcome.controller.mouse_bytes_read != stuck.controller.mouse_bytes_read

    if flows([]):  # Then the OS has not stopped reading, but has failed later.
        return []
    if not flows(suspects):
        return [_IO_APIC_MASKED] if open_pins and MOUSE not in open_pins else []
    for suspect in list(suspects):
        if flows(others := [other for other in suspects if other is not suspect]):
            suspects = others
    return suspects


def _reconfigure(machine: Machine, on: int = 0, off: int = 0) -> None:
    machine.controller.configure(machine.controller.state.configuration & ~off | on)


def _raise_again(machine: Machine) -> None:
    configuration = machine.controller.state.configuration
    machine.controller.configure(configuration & ~MOUSE_IRQ)
    machine.controller.configure(configuration)


def _controller_suspects(machine: Machine) -> Iterator[Suspect]:
    state = machine.controller.state
    if state.configuration & MOUSE_OFF:
        yield Suspect(
            "The mouse's port is off: bit 5 of the controller's configuration is set, as by A7.",
            "After the last A7, also a keyboard driver's, write A8 to port 0x64.",
            lambda machine: _reconfigure(machine, off=MOUSE_OFF),
        )
    if not state.configuration & MOUSE_IRQ:
        yield Suspect(
            "The controller raises no IRQ 12: bit 1 of its configuration is clear.",
            "Read the configuration with command 20, set bit 1, and write it with command 60.",
            lambda machine: _reconfigure(machine, on=MOUSE_IRQ),
        )
    if keys := state.key_bytes_waiting:
        yield Suspect(
            "A byte from the keyboard or the controller lies unread, and blocks port 0x60.",
            "Read the answer to every command, and read port 0x60 on each IRQ 1.",
            lambda machine: machine.qemu.bus(*[f"inb {DATA}"] * keys),
        )
    yield Suspect(
        "A byte lies unread whose interrupt was missed, and no other comes until it is read.",
        "Read port 0x60 on each IRQ 12. Once the interrupts are set up, read it until bit 0 of "
        "port 0x64 is clear.",
        _raise_again,
    )


def _pic_suspects(interrupts: str) -> Iterator[Suspect]:
    """`interrupts` is QEMU's listing, with each PIC's mask and its IRQs in service."""
    masked = in_service = 0
    for number, mask, serving in re.findall(r"pic(\d): .*? imr=(\w+) isr=(\w+)", interrupts):
        masked |= int(mask, 16) << 8 * int(number)
        in_service |= int(serving, 16) << 8 * int(number)

    def write(irq: int, offset: int, byte: int) -> Callable[[Machine], object]:
        port = (SECOND_PIC if irq >= 8 else FIRST_PIC) + offset
        return lambda machine: machine.qemu.bus(f"outb {port} {byte & 0xFF}")

    for irq, port, which in ((CASCADE, "0x21", "first"), (MOUSE, "0xA1", "second")):
        if masked >> irq & 1:
            yield Suspect(
                f"IRQ {irq} is masked at the {which} PIC.",
                f"Clear bit {irq % 8} of port {port}.",
                write(irq, 1, (masked & ~(1 << irq)) >> irq // 8 * 8),
            )
    for irq in MORE_URGENT:
        if in_service >> irq & 1:
            yield Suspect(
                f"IRQ {irq} is still in service: its handler has sent no EOI.",
                "End each handler by writing 20 to port 0x20, and for IRQ 8 to 15 to 0xA0 too.",
                write(irq, 0, END_OF_IRQ | irq % 8),
            )


_IO_APIC_MASKED = Suspect(
    "The OS uses the I/O APIC, where the mouse's pin, 12, is masked.",
    "Give that pin's redirection entry a vector, and clear its bit 16.",
    lambda _: None,
)


def _endless_wait(ready: Trials) -> Fault:
    """Judge an OS that has not turned the mouse on. It may be stuck in the set-up."""
    machine = ready.machine
    machine.restore(ready.start)
    state = machine.controller.state
    if (doing := whereabouts(machine)).polled_port == STATUS:
        saw = f"For ever, the OS {doing}."
        if not state.is_present:
            cause = "With no controller, port 0x64 reads FF, and the wait has no limit."
            return Fault("Nothing.", saw, ready, [], {}, cause, "Give each wait a limit.")
        if any(_has_its_reply_stolen(ready, device) for device in Device):
            cause = "It waits for a reply that its own interrupt handler has taken."
            fix = "Set the controller and the mouse up before you unmask IRQ 1 and IRQ 12."
            return Fault("Nothing.", saw, ready, [], {}, cause, fix)
    raise CannotTell("the OS has not turned the mouse on")


def _has_its_reply_stolen(ready: Trials, device: Device) -> bool:
    """The wait and the handler race for a reply. The wait wins if it is just reading the port."""
    if not _goes_on(ready, device, 0, handlers_hear=False):
        return False
    return not all(_goes_on(ready, device, delay, handlers_hear=True) for delay in range(RACES))


def _goes_on(ready: Trials, device: Device, delay: int, handlers_hear: bool) -> bool:
    """Whether a waiting OS takes a step in its set-up once a device gives it a reply."""
    machine = ready.machine
    machine.restore(ready.start)
    machine.run(delay)
    _reconfigure(machine, off=0 if handlers_hear else MOUSE_IRQ | KEYBOARD_IRQ)
    before = machine.controller.state
    machine.controller.queue(device, bytes([ACK]))
    rest = [Chunk(Device.MOUSE, b"", 20 * MILLISECOND)]
    after = trial(machine, machine.save(), rest, waits_for_driver=False).controller
    bytes_read = (after.mouse_bytes_read - before.mouse_bytes_read) % 256
    return bytes_read > (device is Device.MOUSE) or after.configuration != before.configuration


DELIVERY = Probe(
    "delivery",
    "the mouse's bytes reach the driver",
    Verdict.BUG,
    _delivery,
    cause="Not known.",
    fix="Set bit 1 of the configuration, unmask IRQ 2 and 12, and acknowledge each at both PICs.",
    is_repeated=False,
)
