"""Learns by a few trials how an OS is worked, so that the monkey can aim without looking.

A mouse only reports motion. But a cursor that is pushed into the top left corner is at a known
place, and from there the monkey can count its way to any other.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from math import ceil

import numpy as np

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from fakeos.geometry import Rect
from wsbe.boot.qemu.controller import State
from wsbe.boot.screen.picture import Mask, bounds, lies_in, patches
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.screen.vectors import Vector
from wsbe.traces.formats.chunk import Device

STRIDES = (100, 20, 4)
"""The counts of a packet to try. A very fast cursor meets the far edges with the longer ones."""
HOT_SPOT_WITHIN = 24
"""How many pixels the corner of a cursor's box may lie from the point that it stands for."""
SLOWEST_SPEED = 1 / 4
SHORTEST_PAUSE, LONGEST_PAUSE = 3 * PACKET_INTERVAL, 200 * MILLISECOND


@dataclass(frozen=True)
class Controls:
    screen: Rect
    mouse_id: int
    has_mouse: bool
    has_cursor: bool
    """Whether moves show on the screen. If they never did, that cannot be a sign of life."""
    has_keys: bool
    pause: int
    """The microseconds for which a button stays down or up, so that even a slow OS sees both."""
    stride: int = STRIDES[0]
    """The most counts in one packet. Acceleration is the same for all packets of one size."""
    speed: Vector = Vector(1, 1)  # noqa: RUF009 (a tuple)
    """The pixels that one count moves the cursor, across and down."""
    cursor_pixels: int = 500
    """How many pixels a move of the cursor changes."""

    @property
    def strides_to_the_corner(self) -> int:
        counts = max(self.screen.width / self.speed.x, self.screen.height / self.speed.y)
        return ceil(counts / self.stride) + 1


def learn_controls(ready: Trials, mouse: State) -> Controls:
    """What cannot be found out keeps its usual value. The monkey then only aims less well."""
    screen = Rect(0, 0, ready.size[1], ready.size[0])
    has_mouse = not (mouse.obstacle(Device.MOUSE) or mouse.remote)
    pause = min(max(ready.settle, SHORTEST_PAUSE), LONGEST_PAUSE)
    # A key that is never read blocks the mouse too, which would end every round.
    controls = Controls(screen, ready.mouse_id, has_mouse, False, ready.reads_keys(), pause)
    with suppress(Crash):  # The first rounds will meet that crash again, and report it.
        if has_mouse and ready.shows_moves():
            controls = replace(controls, has_cursor=True)
            return _with_speed(ready, controls)
    return controls


def _with_speed(ready: Trials, controls: Controls) -> Controls:
    """Twins go one stride and two strides from the corner, so their difference has two cursors."""
    slowest = replace(controls, speed=Vector(SLOWEST_SPEED, SLOWEST_SPEED))
    push = ready.packet(Vector(-1, -1).times(slowest.stride))
    corner = ready.after([push] * slowest.strides_to_the_corner)
    for stride in STRIDES:
        step = corner.packet(Vector(stride, stride))
        changes = corner.differences([step, corner.packet()], [step, step])
        if pixels := _one_step(changes):
            speed, count = pixels.times(1 / stride), int(np.count_nonzero(changes))
            return replace(controls, stride=stride, speed=speed, cursor_pixels=count)
    return controls


def _one_step(changes: Mask) -> Vector | None:
    """The way between two patches, if it is also the way from the corner to the first of them."""
    inside = bounds(changes).inset(1)  # A cursor at an edge may have been stopped by it.
    whole = [box for box in patches(changes) if lies_in(box, inside)]
    for near, far in combinations(sorted(whole), 2):
        step = Vector(far.x - near.x, far.y - near.y)
        if min(step) > 0 and Vector(near.x - step.x, near.y - step.y).length <= HOT_SPOT_WITHIN:
            return step
    return None
