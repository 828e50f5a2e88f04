"""Sends input to an OS and takes its picture. Every run starts from one snapshot.

Two runs with equally many packets end at the same time of the machine's clock. They are twins:
a clock or a caret is the same in both, so their pictures differ only by what the packets did.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from fakeos.clock import MILLISECOND
from fakeos.mouse_commands import RECONNECTED
from fakeos.mouse_encoder import pack
from wsbe.boot.check.camera import Camera
from wsbe.boot.check.pictures import Picture
from wsbe.boot.check.vectors import STILL, Vector
from wsbe.boot.machine import Machine, Snapshot
from wsbe.boot.system import DEAD, BootedSystem
from wsbe.kernel.decoder import Packet
from wsbe.traces.formats.chunk import Chunk, Device

KEPT_PICTURES = 16
SECOND_LOOK_DELAY = 7_300
"""Microseconds by which input then meets the OS's timers and loops at another point."""


class Send(NamedTuple):
    """Bytes that arrive together, and the time that passes after them."""

    data: bytes
    pause: int | None = None
    """In microseconds. With None, they end a packet, and the OS gets its usual time to draw."""
    device: Device = Device.MOUSE


Input = Sequence[Send]


def wait(milliseconds: int) -> Send:
    return Send(b"", milliseconds * MILLISECOND)


class Crash(Exception):
    """The OS did not survive a run. The message says how, as in "had a triple fault"."""

    def __init__(self, cause: str, rig: "Rig", sends: Input) -> None:
        super().__init__(cause)
        self.rig, self.sends = rig, sends


@dataclass(frozen=True, eq=False)
class Rig:
    system: BootedSystem
    start: Snapshot
    camera: Camera
    pace: int
    """The microseconds from one packet to the next."""
    protocol: int
    """The ID of the mouse whose packets it sends."""
    history: tuple[Chunk, ...] = ()
    """The input that led from the ready OS to `start`."""
    is_patient: bool = False

    @property
    def machine(self) -> Machine:
        return self.system.machine

    def packet(self, counts: Vector = STILL, wheel: int = 0) -> Send:
        return Send(pack(round(counts.x), round(counts.y), 0, wheel, self.protocol))

    def without_motion(self, sends: Input) -> list[Send]:
        """The twin in which the mouse stays where it is."""
        return [self.packet() if send.pause is None else Send(b"", send.pause) for send in sends]

    def patient(self) -> "Rig":
        """One that starts a little later, and waits longer before it takes the picture."""
        return replace(self, is_patient=True)

    def after(self, sends: Input, name: str) -> "Rig":
        """One whose runs start after this input, from a snapshot of this name."""
        with self.running(sends) as machine:
            return replace(self, start=machine.save(name), history=self.trace(sends))

    def picture(self, sends: Input) -> Picture:
        return _picture(self, tuple(sends))

    def trace(self, sends: Input) -> tuple[Chunk, ...]:
        """All input since the OS was ready, with the times at which a run sends it."""
        time = (self.history[-1].time or 0) if self.history else 0
        chunks = list(self.history)
        for data, pause, device in self._timed(sends):
            if data:
                chunks.append(Chunk(device, data, time, self.start.setup.mouse_id))
            time += pause
        return (*chunks, Chunk(Device.MOUSE, b"", time, self.start.setup.mouse_id))

    @contextmanager
    def running(self, sends: Input) -> Iterator[Machine]:
        """Go back to the start and send the input. The block may then look at the machine."""
        self.system.start = self.start
        self.system.restart()
        self.send(sends)
        with self.system.watching():
            yield self.machine
        self._heed_failure(sends)

    def send(self, sends: Input) -> None:
        """Send the input to the machine as it is now, and let the OS draw."""
        system = self.system
        for data, pause, device in self._timed(sends):
            if device is Device.KEYBOARD:
                system.take_key(data)
            else:
                plug = data if data == RECONNECTED else b""
                system.take_mouse(Packet(0, data, self.protocol, data=plug))
            self._heed_failure(sends)
            with system.watching():
                self.machine.run(pause)
            self._heed_failure(sends)
        if self.machine.processor().is_dead:
            raise Crash(DEAD, self, sends)

    def _heed_failure(self, sends: Input) -> None:
        if failure := self.system.failure:
            where = f" in {failure.function}" if failure.function else ""
            raise Crash(failure.cause + where, self, sends)

    def _timed(self, sends: Input) -> list[tuple[bytes, int, Device]]:
        delay, drawing = 0, max(self.pace, self.camera.exposure)
        if self.is_patient:
            delay, drawing = SECOND_LOOK_DELAY, 3 * drawing
        return [
            (data, self.pace if pause is None else pause, device)
            for data, pause, device in (Send(b"", delay), *sends, Send(b"", drawing))
        ]


@lru_cache(KEPT_PICTURES)
def _picture(rig: Rig, sends: tuple[Send, ...]) -> Picture:
    with rig.running(sends) as machine:
        return rig.camera.take(machine)
