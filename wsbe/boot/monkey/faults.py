"""Plays events into the ready OS, and says what has become of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from fakeos.clock import MILLISECOND
from fakeos.mouse_encoder import MAIN_BUTTONS
from wsbe.boot import health
from wsbe.boot.failure import OSFailed, first_exception, in_words
from wsbe.boot.health import FROZEN, HUNG, READ_TIMEOUT, SHUTDOWNS, SMALL_LOOP, Failure
from wsbe.boot.monkey.choosing import take_thumbnail
from wsbe.boot.monkey.controls import Controls
from wsbe.boot.qemu.exceptions import ProcessorException
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.qemu.timer import POWER_OFF
from wsbe.boot.screen.picture import Picture, take_picture
from wsbe.boot.screen.trials import Crash, Input, Send, Trials
from wsbe.boot.trial import trial
from wsbe.boot.whereabouts import whereabouts
from wsbe.traces.formats.chunk import Chunk, Device

LAST_PAUSE = 300 * MILLISECOND
"""How long the OS must survive the last event."""


@dataclass(frozen=True)
class Fault:
    failed: OSFailed
    symptom: str
    """What was seen, which `failed` puts in fuller words."""
    exception: ProcessorException | None
    events: Input
    trace: list[Chunk]
    screen: Picture

    @property
    def length(self) -> int:
        """How many events the trace has, with those of its ending."""
        return sum(bool(chunk.data) for chunk in self.trace)

    @property
    def is_a_silence(self) -> bool:
        """Whether the OS has only stopped answering. A busy one does so too, for a while."""
        return self.symptom in (HUNG, FROZEN)

    @property
    def is_a_bug(self) -> bool:
        """An OS may hide its cursor on purpose, and a click or a key may tell it to shut down."""
        if self.exception:
            return True
        return self.symptom != FROZEN and not (self.symptom in SHUTDOWNS and self._was_told)

    @property
    def _was_told(self) -> bool:
        inputs = (chunk for chunk in self.trace if chunk.data)
        return any(c.device is Device.KEYBOARD or c.data[0] & MAIN_BUTTONS for c in inputs)

    def is_like(self, other: "Fault") -> bool:
        """Whether both are one fault: the same trouble, in one function or at nearby addresses."""
        ours, theirs = self.failed, other.failed
        if str(self.exception or self.symptom) != str(other.exception or other.symptom):
            return False
        if ours.function or theirs.function:
            return ours.function == theirs.function
        return abs((ours.address or 0) - (theirs.address or 0)) < SMALL_LOOP


class Played(NamedTuple):
    pictures: list[Picture]
    failure: Failure | None
    events: Input
    trace: list[Chunk]
    """The events with their times, and the ending that has shown the failure."""


@dataclass(frozen=True)
class Judge:
    ready: Trials
    controls: Controls
    is_hasty: bool = False
    """Whether a short silence counts as a failure. To wait out each hang would take minutes."""

    def on(self, machine: Machine) -> "Judge":
        return replace(self, ready=replace(self.ready, machine=machine))

    def hasty(self) -> "Judge":
        return replace(self, is_hasty=True)

    def play(self, events: Input, picture_times: Sequence[int] = ()) -> Played:
        """An OS that only ignores its input may be busy, so it gets a second, longer chance."""
        self.ready.machine.controller.read_timeout = LAST_PAUSE if self.is_hasty else READ_TIMEOUT
        played = self._play(events, picture_times, LAST_PAUSE)
        failure = played.failure
        if failure and (failure.is_frozen or failure.is_deaf) and not self.is_hasty:
            return self._play(events, picture_times, READ_TIMEOUT)
        return played

    def fault_in(self, played: Played) -> Fault | None:
        if not (failure := played.failure):
            return None
        machine = self.ready.machine
        exception = first_exception(machine, failure)  # That leaves the machine at the failure.
        screen = take_picture(machine)
        # An OS that hangs counts as deaf if a key happens to be the first byte that it leaves.
        symptom = HUNG if failure.is_deaf else failure.cause
        if symptom in (HUNG, FROZEN) and not exception:
            failure = replace(failure, address=whereabouts(machine).stuck_at)
        elif symptom == POWER_OFF:  # The processor runs on until the host has got round to it.
            failure = replace(failure, address=None)
        failed = in_words(machine, failure, exception)
        return Fault(failed, symptom, exception, played.events, played.trace, screen)

    def _play(self, events: Input, picture_times: Sequence[int], last_pause: int) -> Played:
        """The trace ends with an empty packet, which only a living driver reads."""
        ready = self.ready
        ending = [Send(b"", last_pause), *[ready.packet()] * self.controls.has_mouse]
        trace = ready.timed([*events, *ending])
        outcome = trial(
            ready.machine, ready.start, trace, picture_times, camera=take_thumbnail, keeps_end=True
        )
        failure = outcome.failure
        if outcome.end and not failure:
            failure = self._hidden_failure(outcome.end, trace)
        return Played(outcome.pictures, failure, events, trace)

    def _hidden_failure(self, end: Snapshot, trace: list[Chunk]) -> Failure | None:
        """An OS may go on reading its input in interrupts, though all else in it has died."""
        ready = self.ready
        if failure := trial(ready.machine, end, prepare=health.refuse_fault_loop).failure:
            return failure
        with suppress(Crash):  # Those moves are not in the trace, so it would not show that crash.
            if self.controls.has_cursor and not replace(ready, start=end).shows_moves():
                return Failure(FROZEN, None, False, ready.start, tuple(trace))
        return None
