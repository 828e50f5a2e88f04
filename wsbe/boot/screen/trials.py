"""Twin trials from one snapshot, whose input is given as packets and pauses.

Two inputs with equally many packets end at the same time of the machine's clock. They are twins,
so their pictures differ only by what the packets did.

`Trials` also answers what needs no knowledge of the cursor: whether moves show, and keys are read.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fakeos.clock import MILLISECOND, PACKET_INTERVAL
from fakeos.mouse_encoder import pack
from wsbe.boot.health import FROZEN, Failure
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.screen.animation import Animation, Exposure
from wsbe.boot.screen.picture import Mask, Picture, take_picture
from wsbe.boot.screen.vectors import NUDGE, STILL, WIGGLE, Vector
from wsbe.boot.trial import Outcome, trial
from wsbe.traces.formats.chunk import Chunk, Device

REMEMBERED_PICTURES = 32
OTHER_TIMING_DELAY = 7_300
"""Microseconds by which input meets the OS's timers and loops at another point."""


class Send(NamedTuple):
    """Bytes that arrive together, and the time that passes after them."""

    data: bytes
    pause: int | None = None
    """In microseconds. With None, the bytes end a packet, and the OS gets its time to draw."""
    device: Device = Device.MOUSE


Input = Sequence[Send]


def wait(milliseconds: int) -> Send:
    return Send(b"", milliseconds * MILLISECOND)


RIGHT_SHIFT = [Send(bytes([code]), MILLISECOND, Device.KEYBOARD) for code in (0x36, 0xB6)]
"""A press and a release that type nothing."""


def joined(first: Sequence[Chunk], then: Sequence[Chunk]) -> tuple[Chunk, ...]:
    """One trace of two. The times of the second count from the end of the first."""
    end = (first[-1].time or 0) if first else 0
    return (*first, *(chunk._replace(time=end + (chunk.time or 0)) for chunk in then))


class Crash(Exception):
    """The OS did not survive a trial."""

    def __init__(self, failure: Failure, trials: "Trials", sends: Input) -> None:
        super().__init__(failure.cause)
        self.failure, self.trials, self.sends = failure, trials, sends


@dataclass(frozen=True)
class Trials:
    """Where trials start, and how their input is paced and their picture is taken."""

    machine: Machine = field(compare=False)
    start: Snapshot
    size: tuple[int, ...]
    """The height and width of the screen."""
    settle: int
    """The microseconds that the OS gets to draw after a packet."""
    mouse_id: int
    """The ID that the OS has given the mouse."""
    protocol: int
    """The ID of the mouse whose packets are sent. It differs only to suit a faulty driver."""
    exposure: Exposure = field(default_factory=Exposure)
    history: tuple[Chunk, ...] = ()
    """The input that led from the ready OS to `start`."""
    is_brisk: bool = False
    """Whether only the last packet gets the settle time, as the OS loses none while it draws."""
    flushes: bool = False
    """Whether an empty packet follows all input, for a driver that is always a packet behind."""
    has_other_timing: bool = False
    """Whether input starts a little later, and the picture is taken after a longer wait."""

    @classmethod
    def of_a_ready_os(cls, machine: Machine, settle: int) -> "Trials":
        """Trials that start at the machine's present."""
        size, mouse_id = take_picture(machine).shape, machine.controller.state.mouse_id
        return cls(machine, machine.save(), size, max(settle, PACKET_INTERVAL), mouse_id, mouse_id)

    @property
    def pace(self) -> int:
        """The microseconds from one packet to the next."""
        return PACKET_INTERVAL if self.is_brisk else self.settle

    def packet(self, counts: Vector = STILL, buttons: int = 0, wheel: int = 0) -> Send:
        return Send(pack(round(counts.x), round(counts.y), buttons, wheel, self.protocol))

    def without_motion(self, sends: Input) -> list[Send]:
        """The twin in which the mouse stays where it is."""
        return [self.packet() if send.pause is None else Send(b"", send.pause) for send in sends]

    def outcome(self, sends: Input, times: Sequence[int] = (), keeps_end: bool = False) -> Outcome:
        """Run a trial, with a picture at each of the times. Raise Crash if the OS fails in it."""
        outcome = trial(self.machine, self.start, self.timed(sends), times, keeps_end=keeps_end)
        if outcome.failure:
            raise Crash(outcome.failure, self, sends)
        return outcome

    def shots(self, sends: Input) -> list[Picture]:
        """The exposure's pictures after the input. One in another video mode is blank."""
        pictures = self.outcome(sends, self.exposure.times(self.duration(sends))).pictures
        return [p if p.shape == self.size else np.zeros(self.size, np.uint32) for p in pictures]

    def picture(self, sends: Input) -> Picture:
        if isinstance(result := _remembered_picture(self, tuple(sends)), Failure):
            raise Crash(result, self, sends)
        return result

    def differences(self, one: Input, other: Input) -> Mask:
        """The pixels in which the pictures after two inputs differ."""
        return np.not_equal(self.picture(one), self.picture(other))

    def look_alike(self, one: Input, other: Input) -> bool:
        return not self.differences(one, other).any()

    def shows_moves(self) -> bool:
        """Whether the picture depends on the mouse, even through a driver that is out of step."""
        for way in (1, -1):
            moves = [self.packet(Vector(way * x, way * y)) for x, y in WIGGLE]
            if not self.look_alike(moves, self.without_motion(moves)):
                return True
        return False

    def refuse_frozen(self, sends: Input) -> None:
        """Raise Crash unless the OS survives the input, and still shows the moves after it."""
        afterwards = self.after(sends)
        nudge, stay = [self.packet(NUDGE.times(-1))], [self.packet()]
        try:
            # The small move comes first, as the others might meet an edge.
            if not afterwards.look_alike(nudge, stay) or afterwards.shows_moves():
                return
        except Crash as crash:
            raise Crash(crash.failure, self, [*sends, *crash.sends]) from None
        raise Crash(Failure(FROZEN, None, False, self.start, tuple(self.timed(sends))), self, sends)

    def reads_keys(self) -> bool:
        """Whether a tap of Shift gets through to the OS."""
        trace = self.timed([*RIGHT_SHIFT, wait(500)])
        state = trial(self.machine, self.start, trace, waits_for_driver=False).controller
        return not (state.obstacle(Device.KEYBOARD) or state.key_bytes_waiting)

    def animation(self, sends: Input) -> Animation:
        """What goes on changing after the input, for as long as the exposure lasts."""
        return Animation.in_pictures(self.shots(sends))

    def after(self, sends: Input) -> "Trials":
        """Trials that start where this input ends."""
        end = self.outcome(sends, keeps_end=True).end
        assert end
        return replace(self, start=end, history=self.since_ready(sends))

    def prepared(self, change: Callable[[Machine], object]) -> "Trials":
        """Trials that start on a machine which has been changed from outside."""
        end = trial(
            self.machine, self.start, prepare=change, keeps_end=True, waits_for_driver=False
        ).end
        assert end
        return replace(self, start=end)

    def timed(self, sends: Input) -> list[Chunk]:
        """The input as a trace. It ends with an empty chunk, once the OS has had time to draw."""
        time, drawing = OTHER_TIMING_DELAY * self.has_other_timing, self.exposure.duration
        trace, drawn_by = [], 0
        for data, pause, device in [*sends, *[self.packet()] * self.flushes]:
            if data:
                trace.append(Chunk(device, data, time, self.mouse_id))
            drawn_by = time + self.settle if data else drawn_by
            time += self.pace if pause is None else pause
        drawing = max(drawing, drawn_by - time, PACKET_INTERVAL)
        if self.has_other_timing:
            drawing = 2 * drawing + self.settle
        return [*trace, Chunk(Device.MOUSE, b"", time + drawing, self.mouse_id)]

    def duration(self, sends: Input) -> int:
        return self.timed(sends)[-1].time or 0

    def since_ready(self, sends: Input) -> tuple[Chunk, ...]:
        """A trace that gives the same run from the moment at which the OS was ready."""
        return joined(self.history, self.timed(sends))


@lru_cache(REMEMBERED_PICTURES)
def _remembered_picture(trials: Trials, sends: tuple[Send, ...]) -> Picture | Failure:
    try:
        return trials.exposure.develop(trials.shots(sends))
    except Crash as crash:
        return crash.failure
