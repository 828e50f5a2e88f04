"""Moves the mouse in trials, with the timing that a script's packets will have."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wsbe.boot.delivery import deliver, wait_until_read
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.ready.rest import Rest
from wsbe.boot.screen.picture import Picture
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.screen.vectors import STILL, Vector
from wsbe.boot.trial import trial
from wsbe.traces.formats.chunk import Device

Packets = Sequence[Vector]
"""The counts of each packet."""


@dataclass(frozen=True)
class Hand:
    """The mouse at one moment. Like the trials in it, it may raise Crash."""

    trials: Trials
    rest: Rest

    def at(self, start: Snapshot) -> "Hand":
        return replace(self, trials=replace(self.trials, start=start))

    def picture(self, packets: Packets) -> Picture:
        """Pictures after equally many packets are twins. No button is held in them."""
        return self.trials.picture([self.trials.packet(counts) for counts in packets])

    def flushed(self, packets: Packets) -> list[Vector]:
        """Add an empty packet, if the driver needs that to heed the last."""
        return [*packets, *[STILL] * self.trials.flushes]

    def after(self, packets: Packets, buttons: int = 0) -> tuple["Hand", Picture]:
        """The moment at which the next packet is due, and the screen then.

        Acceleration may depend on that time. An OS that is busy, as with a drag, is waited for.
        """
        trials, packets = self.trials, self.flushed(packets)

        def play(machine: Machine) -> None:
            for number, counts in enumerate(packets, 1):
                deliver(machine, Device.MOUSE, trials.packet(counts, buttons).data)
                machine.run(trials.settle if number == len(packets) else trials.pace)
                wait_until_read(machine)
                if self.rest.is_plain and (number == len(packets) or not trials.is_brisk):
                    self.rest.wait(machine)

        outcome = trial(trials.machine, trials.start, (), [0], prepare=play, keeps_end=True)
        if outcome.failure:
            raise Crash(outcome.failure, trials, [])
        assert outcome.end
        return self.at(outcome.end), outcome.pictures[0]
