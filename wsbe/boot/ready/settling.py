"""Measures the settle time: how long an OS needs until its picture has followed a move."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from fakeos.mouse_encoder import pack
from wsbe.boot.delivery import deliver
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.ready.rest import Rest
from wsbe.boot.screen.picture import differences
from wsbe.boot.screen.vectors import WIGGLE
from wsbe.boot.trial import trial
from wsbe.traces.formats.chunk import Chunk, Device

DEFAULT_SETTLE = 50 * MILLISECOND
"""For an OS on whose screen a move shows nothing."""
MARGIN = 2
TIMES = [MILLISECOND << doublings for doublings in range(9)]
TIMES += [ms * MILLISECOND for ms in (384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144)]
"""When pictures are taken after a move. The later ones are left out while they are not needed."""
USUAL_LAST = 128 * MILLISECOND
STEADY = 3
"""A move's effect is final once so many pictures agree on it."""
OTHER_PHASE = 7_300


def packets(moves: Iterable[tuple[int, int]], mouse_id: int, start: int = 0) -> list[Chunk]:
    """A trace of these moves, at a mouse's usual pace."""
    return [
        Chunk(Device.MOUSE, pack(dx, dy, 0, 0, mouse_id), start + number * PACKET_INTERVAL)
        for number, (dx, dy) in enumerate(moves)
    ]


def measure_settle(machine: Machine, ready: Snapshot) -> int:
    """Twice the longest time that the picture takes to follow a move of the mouse."""
    if not (state := machine.controller.state).reporting:
        return DEFAULT_SETTLE
    move = packets(WIGGLE[:1], state.mouse_id)

    def time_to_draw(earlier: Sequence[Chunk], start: int, last: int) -> int:
        """Time a move at `start`, which follows earlier input. It is 0 if nothing has shown."""
        times = [time for time in TIMES if time <= last]
        moved, stayed = (
            trial(
                machine,
                ready,
                [*earlier, *packets([counts], state.mouse_id, start)],
                [start + time for time in times],
                waits_for_driver=False,
            ).pictures
            for counts in (WIGGLE[0], (0, 0))
        )
        effects = [differences(*twins) for twins in zip(moved, stayed, strict=False)]
        shown = [index for index, effect in enumerate(effects) if effect.any()]
        if not shown:
            return 0
        final = len(effects) - 1
        while final and np.array_equal(effects[final - 1], effects[-1]):
            final -= 1
        # If the effect never comes to rest, the cursor flickers or lies on an animation.
        return times[final if effects[-1].any() and final <= len(effects) - STEADY else shown[0]]

    with machine.aside(ready):
        # A slow frame may change the picture early and late, and leave it alone in between.
        last = max(USUAL_LAST, _time_at_work(machine, move[0]) << STEADY)
        first = time_to_draw([], 0, last)
        # A driver may drop its first packet, and an OS may draw only a few times a second.
        first = first or time_to_draw(move, 2 * PACKET_INTERVAL, last)
        if not (first := first or time_to_draw(move, 2 * PACKET_INTERVAL, TIMES[-1])):
            return DEFAULT_SETTLE
        # An OS that draws on a timer is slowest for a packet that comes just after a frame.
        last = max(last // 2, first << STEADY)
        just_after = time_to_draw(move, first, last) or time_to_draw(move, first, TIMES[-1])
        return MARGIN * max(first, just_after, time_to_draw([], OTHER_PHASE, last))


def _time_at_work(machine: Machine, move: Chunk) -> int:
    """How long a move keeps an OS from its rest. It is 0 if the OS has no rest to tell."""
    with suppress(OSStopped):
        rest, start = Rest.observe(machine), machine.now
        deliver(machine, move.device, move.data)
        machine.run(MILLISECOND)
        if rest.is_plain and rest.wait(machine):
            return machine.now - start
    return 0
