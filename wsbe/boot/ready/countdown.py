"""Skips a boot loader's countdown, whichever loader it is.

A countdown is a wait that Enter cuts short, and that counts or ends by itself. Two trials tell
that: one with Enter, and one without. A login needs the key, and a slow loader does not heed it.
The clock leaps in both trials, so that the wait costs the host little.
"""

import zlib
from collections.abc import Callable

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.ready.leaping import Leaping
from wsbe.boot.ready.loaders import asks_for_a_key, press_enter
from wsbe.boot.screen.picture import take_picture
from wsbe.play.waiting import run_until

FIRST_TRY, LATE_TRY = 30 * MILLISECOND, 600 * MILLISECOND
"""How long no drive must have been used. A countdown follows the reading of the loader's menu."""
BIOS_MEMORY = 1 << 20
KEY_READ_WITHIN = 100 * MILLISECOND
BURST = 200
"""The microseconds that the machine runs between two leaps."""
ENTER_TIMEOUT = 6 * SECOND
"""With a BIOS's timer, that is a hundred leaps, and so 20 ms of the loader's work."""
LEAST_GAIN, LONGEST_COUNTDOWN = 400 * MILLISECOND, 35 * SECOND
MOST_LEAPS_FOR_ENTER, MOST_LEAPS = 220, 1_000
LOOK_EVERY, MOST_LOOKS = 250 * MILLISECOND, 40
LEAPS_A_LOOK = 3
COUNTING_PICTURES = 3
"""A caret that blinks gives only two."""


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
        machine, last_used = self._machine, self._machine.drives.last_used
        quiet = machine.now - last_used
        if not last_used or quiet < FIRST_TRY:
            return False
        if last_used == self._drive_used and machine.now < self._next_try:
            return False
        if machine.controller.unread():  # Enter would have to queue up behind that.
            return False
        # Polling the BIOS is so slow that it pays to try at once. Under UEFI, a try costs more.
        return machine.processor().address < BIOS_MEMORY or quiet >= LATE_TRY

    def skip_if_running(self) -> None:
        machine = self._machine
        self._drive_used = machine.drives.last_used
        # Ever fewer tries keep their cost to a slow boot small.
        self._next_try = machine.now + (machine.now - self._drive_used) // 2
        if machine.controller.was_enabled:
            return
        is_late = machine.now - self._drive_used >= LATE_TRY
        if self._screen() not in self._prompts and (is_late or asks_for_a_key(machine)):
            self.skip()

    def skip(self) -> bool:
        """Press Enter if a countdown is running now, and return whether one was."""
        machine, start = self._machine, self._machine.save()
        with machine.aside(start):
            is_countdown = self._is_countdown(start)
        if is_countdown:
            press_enter(machine)
            self._next_try = machine.now + 2 * SECOND  # UEFI's shell looks for keys so seldom.
        return is_countdown

    def _is_countdown(self, start: Snapshot) -> bool:
        machine, start_time = self._machine, start.timer.now
        press_enter(machine)

        def ignores_enter() -> bool:
            return machine.now > start_time + KEY_READ_WITHIN and bool(machine.controller.unread())

        if not self._goes_on(ENTER_TIMEOUT, MOST_LEAPS_FOR_ENTER, ignores_enter):
            return False
        with_enter = machine.now - start_time
        machine.restore(start)
        screens = {start_time // LOOK_EVERY: self._screen()}

        def note_screen() -> None:
            if (moment := machine.now // LOOK_EVERY) not in screens and len(screens) < MOST_LOOKS:
                screens[moment] = self._screen()

        def has_counted() -> bool:
            note_screen()
            return len(set(screens.values())) >= COUNTING_PICTURES

        if self._goes_on(with_enter + LEAST_GAIN, MOST_LEAPS, note_screen):
            return False
        if self._goes_on(LONGEST_COUNTDOWN, MOST_LEAPS, has_counted) or has_counted():
            return True
        self._prompts.update(screens.values())
        return False

    def _goes_on(self, timeout: int, most_leaps: int, gives_up: Callable[[], object]) -> bool:
        """Leap until the loader's wait is over, and return whether it is."""
        leaping, before = Leaping(self._machine), self._landmarks()

        def is_over() -> object:
            if leaping.leaps % LEAPS_A_LOOK:
                return False
            return self._landmarks() != before or leaping.leaps > most_leaps or gives_up()

        try:
            run_until(leaping, is_over, timeout, lambda _: BURST)
        except OSStopped:
            return True
        return self._landmarks() != before

    def _landmarks(self) -> object:
        """What stays the same while a loader waits. One of these changes soon after."""
        machine = self._machine
        mouse_is_on = machine.controller.state.reporting
        return machine.drives.last_used, mouse_is_on, machine.processor().is_dead

    def _screen(self) -> int:
        return zlib.crc32(take_picture(self._machine).data)
