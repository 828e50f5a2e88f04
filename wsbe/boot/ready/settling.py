"""Measures the settle time: how long an OS needs until its picture has followed a move."""

from collections.abc import Sequence

import numpy as np

from fakeos.clock import MILLISECOND
from fakeos.mouse_encoder import pack
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.screen.picture import differences
from wsbe.boot.trial import trial
from wsbe.traces.formats.chunk import Chunk, Device

DEFAULT_SETTLE = 50 * MILLISECOND
"""For an OS on whose screen a move shows nothing."""
MARGIN = 2
PHASES = (0, 7_300, 29_100)
"""An OS that draws on a timer is quicker or slower by when a packet comes, so these are tried."""
TIMES = [MILLISECOND << doublings for doublings in range(8)]
LONG_TIMES = [MILLISECOND << doublings for doublings in range(6, 12)]


def moves(mouse_id: int, time: int = 0) -> list[Chunk]:
    """A move right and down, far enough to leave a cell of a text mode."""
    return [Chunk(Device.MOUSE, pack(32, 32, 0, 0, mouse_id), time)]


def stays(mouse_id: int, time: int = 0) -> list[Chunk]:
    """The twin of `moves`: a packet without motion costs the OS about the same time."""
    return [Chunk(Device.MOUSE, pack(0, 0, 0, 0, mouse_id), time)]


def measure_settle(machine: Machine, ready: Snapshot) -> int:
    """Twice the longest time that the picture takes to follow a move of the mouse."""
    state = machine.controller.state
    if not state.reporting:
        return DEFAULT_SETTLE

    def time_to_draw(phase: int, times: Sequence[int]) -> int:
        """0 if the move does not show."""
        moved, stayed = (
            trial(
                machine,
                ready,
                packets(state.mouse_id, phase),
                [phase + time for time in times],
                waits_for_driver=False,
            ).pictures
            for packets in (moves, stays)
        )
        effects = [differences(*twins) for twins in zip(moved, stayed, strict=False)]
        shown = [index for index, effect in enumerate(effects) if effect.any()]
        if not shown:
            return 0
        last = len(effects) - 1
        while last and np.array_equal(effects[last - 1], effects[-1]):
            last -= 1
        # If the effect never comes to rest, the cursor flickers or lies on an animation.
        return times[last if effects[-1].any() and last < len(effects) - 2 else shown[0]]

    with machine.aside(ready):
        for times in (TIMES, LONG_TIMES):
            if first := time_to_draw(PHASES[0], times):
                times = [t for t in (*TIMES, *LONG_TIMES[2:]) if t <= max(8 * first, 64_000)]
                return MARGIN * max(first, *(time_to_draw(phase, times) for phase in PHASES[1:]))
    return DEFAULT_SETTLE
