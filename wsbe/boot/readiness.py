"""Finds out when a booting OS is ready for input.

That it has enabled the mouse proves little: Linux does so long before it has a desktop. So it is
tried, on a snapshot, whether input changes the picture. An OS that never shows any effect counts
as ready once it has long done nothing new.
"""

import zlib
from collections.abc import Callable, Sequence

import numpy as np

from fakeos.clock import MILLISECOND, PACKET_INTERVAL, SECOND
from fakeos.errors import InputError
from wsbe.boot.grub_menu import MENU_KEYS, GrubMenu
from wsbe.boot.key_prompt import ADVICE, KeyPrompt
from wsbe.boot.machine import Machine, Picture
from wsbe.boot.twins import Input, move, run_from, stay
from wsbe.traces.formats.chunk import Device

Progress = Callable[[str], None]
"""Is told, again and again, what the boot is waiting for."""

SHORTEST_STEP, LONGEST_STEP = 20 * MILLISECOND, 250 * MILLISECOND
SHORTEST_TRIAL, LONGEST_TRIAL = 128 * MILLISECOND, SECOND
LONGEST_WAIT = 600 * SECOND
IDLE_PATIENCE, LOOP_PATIENCE = 5 * SECOND, 30 * SECOND
"""For an OS that does nothing at all, and for one that only goes on running the same code."""
HALTED_DISCOUNT = 4
"""Waiting for a halted OS costs the host little, so it gets this many times as long."""
CALM_STEP, LONGEST_UNREST = 100 * MILLISECOND, 2 * SECOND
SMALL_CHANGE = 1 / 50
"""The part of the screen that a clock or a caret may take."""


class _Activity:
    """Runs the machine in steps, and keeps count of how long it has done nothing new."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._start = machine, machine.now
        self._seen: set[object] = set()
        self._picture = machine.screenshot()
        self.idle = self.looping = 0
        self.calm_since = machine.now
        """When the screen last changed much, or a drive was used."""
        self.is_dead = False
        self.prompt = KeyPrompt(machine)

    @property
    def is_over(self) -> bool:
        """Whether there is no point in waiting longer."""
        is_late = self._machine.now - self._start > LONGEST_WAIT
        is_stale = self.idle > IDLE_PATIENCE or self.looping > LOOP_PATIENCE
        return self.is_dead or self.prompt.is_shown or is_stale or is_late

    def step(self, duration: int = 0) -> None:
        machine, start = self._machine, self._machine.now
        duration = duration or min(max((start - self._start) // 8, SHORTEST_STEP), LONGEST_STEP)
        machine.run(duration)
        processor, picture = machine.processor(), machine.screenshot()
        self.is_dead = processor.is_dead
        counted = duration // HALTED_DISCOUNT if processor.halted else duration
        self.looping += counted
        if not self._is_new(processor.registers):
            self.idle += counted
        has_new_output = self._is_new((zlib.crc32(picture.data), len(machine.serial)))
        if has_new_output:
            self.idle = 0
        used_a_drive = machine.drives.last_used > start
        if self._is_new(processor.address >> 12) or used_a_drive:
            self.idle = self.looping = 0
        if used_a_drive or not _is_nearly_the_same(picture, self._picture):
            self.calm_since = machine.now
        self._picture = picture
        # A loader that halts costs little to wait for, and may yet go on by itself.
        is_loading = not machine.controller.setup.ever_enabled
        if is_loading and not (processor.halted or has_new_output or used_a_drive):
            self.prompt.look()
        else:
            self.prompt.reset()

    def _is_new(self, sight: object) -> bool:
        is_new = sight not in self._seen
        self._seen.add(sight)
        return is_new


def _is_nearly_the_same(one: Picture, other: Picture) -> bool:
    if one.shape != other.shape:
        return False
    return int(np.count_nonzero(one != other)) <= one.size * SMALL_CHANGE


def wait_for_mouse(machine: Machine, progress: Progress) -> bool:
    """Run until a move changes the picture. Return False if it never does."""
    activity, menu = _Activity(machine), GrubMenu(machine)
    enabled_at = next_trial = None
    while not activity.is_over:
        if enabled_at is not None:
            progress("for a cursor")
        elif machine.now - activity.calm_since < LONGEST_STEP:
            progress("for the OS to enable the mouse")
        else:
            progress("for the mouse; a boot menu or a login needs --before")
        activity.step()
        menu.pass_if_shown()
        if not machine.controller.setup.reporting:
            continue
        if enabled_at is None or next_trial is None:
            enabled_at = next_trial = machine.now
        if machine.now >= next_trial:
            waited = machine.now - enabled_at
            duration = min(max(waited // 4, SHORTEST_TRIAL), LONGEST_TRIAL)
            shows, logs = _try(machine, move, stay, duration)
            if shows:
                activity.step(duration)  # It may have begun to listen only during the trial.
                _wait_for_calm(machine, activity, progress)
                return True
            if logs and activity.idle > IDLE_PATIENCE // 5:
                break
            next_trial = machine.now + min(max(waited // 2, duration), 4 * SECOND)
    return False


def wait_for_keys(machine: Machine, keys: Sequence[bytes], progress: Progress) -> None:
    """Run until the screen stands still and these keys change it, as at a menu or a prompt."""

    def press(machine: Machine) -> None:
        for scancodes in keys:
            if not machine.controller.unread():
                machine.controller.send(Device.KEYBOARD, machine.controller.setup.keys(scancodes))
            machine.run(PACKET_INTERVAL)

    def wait(machine: Machine) -> None:
        for _ in keys:
            machine.run(PACKET_INTERVAL)

    activity, menu, next_trial = _Activity(machine), GrubMenu(machine), 0
    is_for_the_menu = b"".join(keys).startswith(MENU_KEYS)
    while not activity.is_over:
        progress("for a prompt")
        activity.step()
        if not is_for_the_menu and menu.pass_if_shown():
            activity.calm_since = machine.now
        calm = machine.now - activity.calm_since
        if calm >= 2 * CALM_STEP and machine.now >= next_trial:
            if _try(machine, press, wait, SHORTEST_TRIAL)[0]:
                return
            next_trial = machine.now + min(calm, SECOND)


def wait_for_text(machine: Machine, text: str, progress: Progress) -> None:
    """Run until the OS has written this to the serial port."""
    activity, menu = _Activity(machine), GrubMenu(machine)
    while text.encode() not in machine.serial:
        if activity.prompt.is_shown:
            raise InputError(f"--ready-on: the OS has not written {text!r}, and {ADVICE}")
        if activity.is_dead or machine.now > LONGEST_WAIT or activity.idle > 4 * IDLE_PATIENCE:
            seconds = machine.now // SECOND
            raise InputError(f"--ready-on: the serial port has not shown {text!r} in {seconds} s")
        progress(f"for {text!r} on the serial port")
        activity.step()
        menu.pass_if_shown()


def wait_until(machine: Machine, time: int, progress: Progress) -> None:
    menu = GrubMenu(machine)
    while machine.now < time:
        progress(f"until {time / SECOND:g} s")
        machine.run_until(min(time, machine.now + LONGEST_STEP))
        menu.pass_if_shown()


def _try(machine: Machine, give: Input, withhold: Input, duration: int) -> tuple[bool, bool]:
    """Whether some input changes the picture, and the serial log. The OS never learns of it."""
    start = machine.save("trial")
    one, other = (run_from(machine, start, what, [duration]) for what in (give, withhold))
    machine.restore(start)
    if not (one.pictures and other.pictures):  # A crash is an effect, unless it comes anyway.
        return bool(one.pictures or other.pictures) or give is move, False
    return not np.array_equal(one.pictures[0], other.pictures[0]), one.serial != other.serial


def _wait_for_calm(machine: Machine, activity: _Activity, progress: Progress) -> None:
    """A desktop may still be opening its windows. Only new code or a drive's work prolongs this."""
    while machine.now - activity.calm_since < CALM_STEP and activity.looping < LONGEST_UNREST:
        if activity.is_over:
            return
        progress("for the screen to stand still")
        activity.step(CALM_STEP)
