"""All the probes by group, in the order in which they are reported."""

from collections.abc import Iterable

from fakeos.errors import InputError
from wsbe.boot.check.probe import Probe
from wsbe.boot.check.probes import (
    buttons,
    delivery,
    drawing,
    edges,
    keyboard,
    lasting,
    machine,
    motion,
    reading,
    recovery,
    starting,
)
from wsbe.boot.hardware import names_in

MOUSE = (
    starting.ENABLED,
    starting.FIRST_MOVE,
    motion.DIRECTION,
    motion.SIGN,
    reading.WHEEL,
    reading.PACING,
    reading.KEYS,
    drawing.TRAILS,
    edges.EDGES,
    edges.WRAP,
    drawing.FLICKER,
    recovery.OUT_OF_STEP,
    recovery.LOST_BYTE,
    recovery.STRAY_ACK,
    recovery.OVERFLOW,
    recovery.HALF_PACKET,
    recovery.HOT_PLUG,
    delivery.DELIVERY,
    lasting.LAG,
    lasting.SOAK,
)
BUTTONS = (buttons.CLICKS, buttons.DRAGS)
KEYBOARD = (keyboard.KEYS_READ, keyboard.EXTENDED, keyboard.LOCKS)
MACHINE = (
    machine.PITCH,
    machine.DEPTH_24,
    machine.SWAPPED_COLORS,
    machine.ADDRESS,
    machine.DIRTY_RAM,
    machine.NO_CONTROLLER,
    machine.EARLY_INPUT,
)
GROUPS = {"mouse": MOUSE, "buttons": BUTTONS, "keyboard": KEYBOARD, "machine": MACHINE}
PROBES = tuple(probe for group in GROUPS.values() for probe in group)


def probes_named(texts: Iterable[str]) -> list[Probe]:
    """The probes of `--only`, and any whose faults could pass for theirs. No name means all."""
    known = GROUPS | {probe.name: (probe,) for probe in PROBES}
    names = names_in(texts) or list(GROUPS)
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"--only {unknown[0]!r}: must be one of {', '.join(known)}")
    wanted = {n for name in names for probe in known[name] for n in (probe.name, *probe.hidden_by)}
    return [probe for probe in PROBES if probe.name in wanted]
