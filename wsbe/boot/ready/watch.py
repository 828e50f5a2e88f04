"""Follows a boot step by step, and tells when there is no point in waiting longer."""

import zlib
from collections.abc import Callable

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready.countdown import Countdown
from wsbe.boot.ready.early_input import EarlyInput
from wsbe.boot.ready.leaping import polls_for_ever
from wsbe.boot.ready.loaders import (
    KeyPrompt,
    has_taken_the_interrupts,
    press_enter,
    shows_grubs_menu,
)
from wsbe.boot.screen.picture import differences, is_large, take_picture
from wsbe.play.waiting import run_until

Progress = Callable[[str], None]
"""Is told, again and again, what the boot is waiting for."""

SHORTEST_STEP, LONGEST_STEP = 20 * MILLISECOND, 250 * MILLISECOND
BOOT_TIMEOUT = 600 * SECOND
IDLE_TIMEOUT, LOOP_TIMEOUT = 5 * SECOND, 30 * SECOND
"""For an OS that does nothing at all, and for one that only goes on running the same code."""
FIRST_SPIN_TEST = 100 * MILLISECOND
HALTED_DISCOUNT = 4
"""Waiting for a halted OS costs the host little, so it gets this many times as long."""


class Watch:
    """Keeps count of how long the machine has done nothing new, and gets it past a boot loader."""

    def __init__(self, machine: Machine, progress: Progress, skips_countdowns: bool) -> None:
        self.machine, self.progress = machine, progress
        self.early_input: EarlyInput | None = None
        self.os_loop_timeout = LOOP_TIMEOUT
        """How long the same code may run once the loader has handed over."""
        self.passes_grubs_menu = True
        self._countdown = Countdown(machine) if skips_countdowns else None
        self.start = self._last_look = self._next_look = machine.now
        self._seen: set[object] = set()
        self.picture = take_picture(machine)
        self.idle = 0
        """For how long neither the registers nor the screen nor the serial log have been new."""
        self.looping = 0
        """For how long no new page of code has run, and no drive has been used."""
        self.longest_loop = 0
        """The most that this has been since the loader handed over."""
        self.calm_since = machine.now
        """When the screen last changed much, or a drive was used."""
        self.is_dead = False
        self.is_stuck = False
        """Whether the OS polls a port for something that will never come."""
        self._next_spin_test = FIRST_SPIN_TEST
        self.prompt = KeyPrompt(machine)

    @property
    def is_hopeless(self) -> bool:
        is_stale = self.idle > IDLE_TIMEOUT or self.looping > LOOP_TIMEOUT
        is_stale |= self.looping > self.os_loop_timeout and has_taken_the_interrupts(self.machine)
        return self.is_dead or self.prompt.is_shown or self.is_stuck or is_stale

    def fork(self) -> "Watch":
        """A watch for a look ahead, which knows what this one has seen but counts from now."""
        ahead = Watch(self.machine, self.progress, skips_countdowns=False)
        ahead._seen = set(self._seen)
        return ahead

    def wait(
        self,
        awaited: str,
        condition: Callable[[], object],
        step: Callable[[], int] | None = None,
        timeout: int = BOOT_TIMEOUT,
    ) -> None:
        """Run until the condition holds. It is asked after each step, with a look at the OS."""
        machine = self.machine
        self._next_look = machine.now

        def holds() -> object:
            self.progress(awaited)
            countdown = self._countdown
            if countdown and countdown.is_due and not shows_grubs_menu(machine):
                countdown.skip_if_running()
            if self.early_input:
                self.early_input.send_if_due()
            if machine.now < self._next_look:
                return False
            self._look()
            result = condition()
            self._next_look = machine.now + (step or self._usual_step)()
            return result

        def until_next_stop(_: int) -> int:
            """A countdown is costly, so it is also looked for at each pause of the drives."""
            stops = machine.drives.next_pause, self.early_input and self.early_input.due
            return (
                min([self._next_look, *(t for t in stops if t and t > machine.now)]) - machine.now
            )

        run_until(machine, holds, timeout, until_next_stop)

    def _look(self) -> None:
        """Take note of what has happened since the last look."""
        machine, start = self.machine, self._last_look
        if machine.now == start:
            return
        self._last_look = machine.now
        processor, picture = machine.processor(), take_picture(machine)
        self.is_dead = processor.is_dead
        counted = (machine.now - start) // (HALTED_DISCOUNT if processor.halted else 1)
        self.looping += counted
        if self.looping > self.longest_loop and has_taken_the_interrupts(machine):
            self.longest_loop = self.looping
        if not self._is_new(processor.registers):
            self.idle += counted
        has_new_output = self._is_new((zlib.crc32(picture.data), len(machine.serial)))
        if has_new_output:
            self.idle = 0
        used_a_drive = machine.drives.last_used > start
        if self._is_new(processor.address >> 12) or used_a_drive:
            self.idle = self.looping = 0
        if used_a_drive or is_large(differences(picture, self.picture)):
            self.calm_since = machine.now
        self.picture = picture

        if not self.looping:
            self._next_spin_test = FIRST_SPIN_TEST
        elif self.looping >= self._next_spin_test and not (processor.halted or has_new_output):
            self._next_spin_test = 4 * self.looping
            self.is_stuck = polls_for_ever(machine, self.looping)

        is_loading = not machine.controller.was_enabled
        # A loader that halts costs little to wait for, and may yet go on by itself.
        if is_loading and not (processor.halted or has_new_output or used_a_drive):
            self.prompt.look()
        else:
            self.prompt.reset()
        if is_loading and self.passes_grubs_menu and shows_grubs_menu(machine):
            press_enter(machine)
            self.passes_grubs_menu, self.calm_since = False, machine.now

    def _usual_step(self) -> int:
        return min(max((self.machine.now - self.start) // 8, SHORTEST_STEP), LONGEST_STEP)

    def _is_new(self, sight: object) -> bool:
        is_new = sight not in self._seen
        self._seen.add(sight)
        return is_new
