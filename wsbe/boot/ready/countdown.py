"""Skips a boot loader's countdown, whichever loader it is.

A countdown is a wait that ends by itself, and that Enter cuts short. Two trials tell that: one with
Enter, and one without. A login needs the key, and a loader that is only slow does not heed it.
The clock leaps in both trials, so that the wait costs the host little.
"""

import zlib
from contextlib import suppress

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.ready.leaping import Leaping
from wsbe.boot.ready.loaders import press_enter
from wsbe.boot.screen.picture import take_picture
from wsbe.boot.waiting import run_until

FIRST_TRY = 30 * MILLISECOND
"""How long no drive must have been used. A countdown follows the reading of the loader's menu."""
KEY_READ_WITHIN = 60 * MILLISECOND
LONG_BURST, SHORT_BURST = 200, 40
"""The microseconds that the machine runs between two leaps."""
ENTER_TIMEOUT, LONGEST_COUNTDOWN = 1500 * MILLISECOND, 65 * SECOND
"""UEFI's shell looks for a key only once a second."""
LEAST_GAIN = 400 * MILLISECOND
FEWEST_LEAPS, MOST_LEAPS = 100, 8_000


class Countdown:
    """Watches a boot until the OS has enabled the mouse."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._drive_used, self._next_try = 0, FIRST_TRY
        self._prompts: set[int] = set()
        """The hashes of screens that have been found to wait for ever."""

    @property
    def is_due(self) -> bool:
        """Whether it is time for another try."""
        last_used = self._machine.drives.last_used
        next_try = self._next_try if last_used == self._drive_used else last_used + FIRST_TRY
        return bool(last_used) and self._machine.now >= next_try

    def skip_if_running(self) -> None:
        machine = self._machine
        self._drive_used = machine.drives.last_used
        # Ever fewer tries keep their cost to a slow boot small.
        self._next_try = machine.now + (machine.now - self._drive_used) // 2
        if machine.controller.was_enabled or machine.controller.unread():
            return
        start = machine.save()
        with machine.aside(start):
            leaps = self._leaps_after_enter(start)
        if leaps is not None:
            press_enter(machine)
            for _ in range(leaps - 1):
                machine.leap(LONG_BURST)

    def _leaps_after_enter(self, start: Snapshot) -> int | None:
        """How many it takes until the loader goes on, or None if this is no countdown."""
        machine = self._machine
        if (screen := zlib.crc32(take_picture(machine).data)) in self._prompts:
            return None
        press_enter(machine)
        if (leaps := self._leaps_until_it_goes_on(LONG_BURST, ENTER_TIMEOUT, FEWEST_LEAPS)) is None:
            return None
        with_enter = machine.now - start.timer.now
        machine.restore(start)
        if self._leaps_until_it_goes_on(LONG_BURST, with_enter + LEAST_GAIN) is not None:
            return None
        if self._leaps_until_it_goes_on(SHORT_BURST, LONGEST_COUNTDOWN) is None:
            self._prompts.add(screen)
            return None
        return leaps

    def _leaps_until_it_goes_on(self, burst: int, timeout: int, fewest: int = 0) -> int | None:
        machine, leaping = self._machine, Leaping(self._machine)
        start, before = machine.now, self._landmarks()

        def is_over() -> bool:
            waited = machine.now - start
            is_ignored = (
                waited > KEY_READ_WITHIN and leaping.leaps > 3 and machine.controller.unread()
            )
            is_late = leaping.leaps > MOST_LEAPS or (waited > timeout and leaping.leaps > fewest)
            return bool(self._landmarks() != before or is_ignored or is_late)

        with suppress(OSStopped):
            run_until(leaping, is_over, LONGEST_COUNTDOWN, lambda _: burst)
            if self._landmarks() == before:
                return None
        return leaping.leaps

    def _landmarks(self) -> object:
        """What stays the same while a loader waits. One of these changes soon after."""
        machine = self._machine
        mouse_is_on = machine.controller.state.reporting
        return machine.drives.last_used, mouse_is_on, machine.processor().is_dead
