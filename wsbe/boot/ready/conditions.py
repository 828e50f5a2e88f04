"""What a boot can wait for: a mouse that answers, a prompt, a line of the serial log, or a time."""

from collections.abc import Sequence
from typing import NamedTuple

from fakeos.clock import MILLISECOND, PACKET_INTERVAL, SECOND
from fakeos.errors import InputError
from wsbe.base.arguments import LONGEST_WAIT
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready.loaders import ADVICE, MENU_KEYS
from wsbe.boot.ready.settling import moves, stays
from wsbe.boot.ready.watch import IDLE_TIMEOUT, LONGEST_STEP, Progress, Watch
from wsbe.boot.screen.picture import differences
from wsbe.boot.trial import trial
from wsbe.traces.formats.chunk import Chunk, Device

SHORTEST_TRIAL, LONGEST_TRIAL = 128 * MILLISECOND, SECOND
CALM_STEP, CALM_TIMEOUT = 100 * MILLISECOND, 2 * SECOND


class Effect(NamedTuple):
    """What some input has changed, against a twin."""

    on_screen: bool
    in_serial_log: bool = False


def wait_for_mouse(machine: Machine, progress: Progress) -> bool:
    """Run until a move changes the picture. Return False if it never does."""
    watch = Watch(machine, progress)

    def is_enabled() -> bool:
        return machine.now > watch.start and machine.controller.state.reporting

    watch.wait("for the OS to enable the mouse", lambda: is_enabled() or watch.is_hopeless)
    enabled_at = next_trial = machine.now
    effect, duration = Effect(False), 0

    def answers() -> bool:
        nonlocal next_trial, effect, duration
        if not is_enabled() or machine.now < next_trial:
            return False
        waited, mouse_id = machine.now - enabled_at, machine.controller.state.mouse_id
        duration = min(max(waited // 4, SHORTEST_TRIAL), LONGEST_TRIAL)
        next_trial = machine.now + min(max(waited // 2, duration), 4 * SECOND)
        effect = _effect_of(machine, moves(mouse_id), stays(mouse_id), duration)
        # A driver that only logs its packets will never draw them.
        return effect.on_screen or (effect.in_serial_log and watch.idle > IDLE_TIMEOUT // 5)

    if is_enabled():
        watch.wait("for a cursor", lambda: answers() or watch.is_hopeless)
    if effect.on_screen:
        machine.run(duration)  # It may have begun to listen only during the trial.
        _wait_for_calm(watch)
    return effect.on_screen


def wait_for_keys(machine: Machine, keys: Sequence[bytes], progress: Progress) -> None:
    """Run until the screen stands still and these keys change it, as at a menu or a prompt."""
    watch = Watch(machine, progress, passes_menus=not b"".join(keys).startswith(MENU_KEYS))
    trace = [Chunk(Device.KEYBOARD, key, n * PACKET_INTERVAL) for n, key in enumerate(keys)]
    duration, next_trial = len(keys) * PACKET_INTERVAL + SHORTEST_TRIAL, 0

    def answers() -> bool:
        nonlocal next_trial
        calm = machine.now - watch.calm_since
        if calm < 2 * CALM_STEP or machine.now < next_trial:
            return False
        next_trial = machine.now + min(calm, SECOND)
        return _effect_of(machine, trace, [], duration).on_screen

    watch.wait("for a prompt", lambda: answers() or watch.is_hopeless)


def wait_for_text(machine: Machine, text: str, progress: Progress) -> None:
    """Run until the OS has written this to the serial port."""
    watch = Watch(machine, progress)

    def is_over() -> bool:
        is_hopeless = watch.is_dead or watch.prompt.is_shown or watch.idle > 4 * IDLE_TIMEOUT
        return text.encode() in machine.serial or is_hopeless

    watch.wait(f"for {text!r} on the serial port", is_over)
    if text.encode() in machine.serial:
        return
    if watch.prompt.is_shown:
        raise InputError(f"--ready-on: the OS has not written {text!r}, and {ADVICE}")
    seconds = machine.now // SECOND
    raise InputError(f"--ready-on: the serial port has not shown {text!r} in {seconds} s")


def wait_for_time(machine: Machine, time: int, progress: Progress) -> None:
    Watch(machine, progress).wait(
        f"until {time / SECOND:g} s",
        lambda: machine.now >= time,
        lambda: min(time - machine.now, LONGEST_STEP),
        LONGEST_WAIT * SECOND,
    )


def _effect_of(machine: Machine, trace: list[Chunk], twin: list[Chunk], duration: int) -> Effect:
    start = machine.save()
    with machine.aside(start):
        one, other = (
            trial(machine, start, chunks, [duration], waits_for_driver=False)
            for chunks in (trace, twin)
        )
    if not (one.pictures and other.pictures):  # A crash is an effect, unless it comes anyway.
        return Effect(bool(one.pictures or other.pictures or twin))
    on_screen = bool(differences(one.pictures[0], other.pictures[0]).any())
    return Effect(on_screen, one.serial != other.serial)


def _wait_for_calm(watch: Watch) -> None:
    """A desktop may still be opening its windows. Only new code or a drive's work prolongs this."""

    def is_calm() -> bool:
        is_still = watch.machine.now - watch.calm_since >= CALM_STEP
        return is_still or watch.looping >= CALM_TIMEOUT or watch.is_hopeless

    watch.wait("for the screen to stand still", is_calm, lambda: CALM_STEP)
