"""Measures how an OS that is ready draws: how long it takes, and what changes without input."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from fakeos.clock import MILLISECOND
from fakeos.geometry import Rect
from wsbe.boot.machine import Machine, Picture, Snapshot
from wsbe.boot.timer import MachineEnded
from wsbe.boot.twins import Input, move, run_from, stay

DEFAULT_SETTLE = 50 * MILLISECOND
"""For an OS on whose screen a move shows nothing."""
MARGIN = 2
PHASES = (0, 7_300, 29_100)
"""An OS that draws on a timer is quicker or slower by when a packet comes, so these are tried."""
TIMES = [MILLISECOND << doublings for doublings in range(8)]
LONG_TIMES = [MILLISECOND << doublings for doublings in range(6, 12)]
SCRIBBLED_BYTES = 8 << 20
WATCHED_GAPS = [1_700] * 16 + [97_000] * 12
"""Between pictures of an OS that gets no input: short ones for flicker, long ones for clocks."""


def measure_settle(machine: Machine, ready: Snapshot) -> int:
    """Twice the longest time that the picture takes to follow a move of the mouse."""
    if not ready.setup.reporting:
        return DEFAULT_SETTLE
    for times in (TIMES, LONG_TIMES):
        if first := _time_to_draw(machine, ready, PHASES[0], times):
            times = [time for time in (*TIMES, *LONG_TIMES[2:]) if time <= max(8 * first, 64_000)]
            others = [_time_to_draw(machine, ready, phase, times) for phase in PHASES[1:]]
            return MARGIN * max(first, *others)
    return DEFAULT_SETTLE


def _time_to_draw(machine: Machine, ready: Snapshot, phase: int, times: Sequence[int]) -> int:
    """0 if the move does not show."""

    def later(give: Input) -> Input:
        def wait_and_give(machine: Machine) -> None:
            machine.run(phase)
            give(machine)

        return wait_and_give

    moved, stayed = (run_from(machine, ready, later(give), times) for give in (move, stay))
    effects = [_difference(*twins) for twins in zip(moved.pictures, stayed.pictures, strict=False)]
    shown = [index for index, effect in enumerate(effects) if effect.any()]
    if not shown:
        return 0
    last = len(effects) - 1
    while last and np.array_equal(effects[last - 1], effects[-1]):
        last -= 1
    # If the effect never comes to rest, the cursor flickers or lies on an animation.
    return times[last if effects[-1].any() and last < len(effects) - 2 else shown[0]]


def _difference(one: Picture, other: Picture) -> Picture:
    if one.shape != other.shape:
        return np.ones(1, np.uint8)
    return np.not_equal(one, other).view(np.uint8)


def is_repeatable(machine: Machine, ready: Snapshot, settle: int) -> bool:
    """Whether the same move twice takes the same number of instructions to the same picture."""
    outcomes = []
    for _ in range(2):
        run = run_from(machine, ready, move if ready.setup.reporting else _nothing, [settle])
        count = machine.qemu.ask("query-replay")["icount"]
        outcomes.append((count, [picture.tobytes() for picture in run.pictures]))
    return outcomes[0] == outcomes[1]


def _nothing(_: Machine) -> None:
    pass


def keeps_redrawing(machine: Machine, ready: Snapshot) -> bool:
    """Whether the OS, with no input, paints over much of a screen that has been scribbled on."""
    machine.restore(ready)
    if address := machine.qemu.video_memory():
        machine.qemu.bus(f"memset {address} {SCRIBBLED_BYTES} 0x5A")
    scribbled = machine.screenshot()
    with suppress(MachineEnded):
        machine.run(TIMES[-1])
    return bool(_difference(scribbled, machine.screenshot()).mean() > 1 / 8)


def restless_area(machine: Machine, ready: Snapshot, ignored: Sequence[Rect]) -> Rect | None:
    """The box around all that changes in a second or so without input, but for `ignored`."""
    machine.restore(ready)
    first = machine.screenshot()
    changed = np.zeros(first.shape, bool)
    with suppress(MachineEnded):
        for gap in WATCHED_GAPS:
            machine.run(gap)
            picture = machine.display.capture().pixels
            changed |= picture != first if picture.shape == first.shape else True
    screen = Rect(0, 0, first.shape[1], first.shape[0])
    for area in ignored:
        changed[screen.intersect(area).slices] = False
    if not changed.any():
        return None
    rows, columns = (np.flatnonzero(changed.any(axis=axes)).tolist() for axes in ((1, 2), (0, 2)))
    return Rect(columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])
