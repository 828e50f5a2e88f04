"""What a boot can wait for: a mouse that answers, a prompt, a line of the serial log, or a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from fakeos.clock import MILLISECOND, PACKET_INTERVAL, SECOND
from fakeos.errors import InputError
from wsbe.base.arguments import LONGEST_WAIT
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.ready.countdown import Countdown
from wsbe.boot.ready.loaders import ADVICE, MENU_KEYS
from wsbe.boot.ready.settling import TIMES, packets
from wsbe.boot.ready.watch import IDLE_TIMEOUT, LONGEST_STEP, Watch
from wsbe.boot.screen.picture import differences, is_large
from wsbe.boot.screen.vectors import WIGGLE
from wsbe.boot.trial import trial
from wsbe.boot.whereabouts import whereabouts
from wsbe.traces.formats.chunk import Chunk, Device

SHORTEST_TRIAL, LONGEST_TRIAL = 128 * MILLISECOND, SECOND
CALM_STEP, CALM_TIMEOUT = 100 * MILLISECOND, 2 * SECOND
LOOKAHEAD, LONGEST_LOOKAHEAD = 500 * MILLISECOND, 10 * SECOND
"""How long an OS with a cursor must run only old code, and how long that is waited for."""
LONGEST_INTRO = 4 * SECOND
"""An animation that outlasts CALM_TIMEOUT by so much is taken to have no end."""
MEANINGLESS_KEY = b"\x0d\x8d"
"""A tap of =, which no loader's menu has a use for."""
DRIVE_BUSY = 5 * MILLISECOND


class NeverReady(InputError):
    """What the user has said to wait for has not happened."""


class Effect(NamedTuple):
    """What some input has changed, against a twin."""

    on_screen: bool
    in_serial_log: bool = False


def wait_for_mouse(watch: Watch) -> bool:
    """Run until moves change the picture, and the desktop stands. Return False if they never do."""
    machine = watch.machine

    def is_enabled() -> bool:
        return machine.now > watch.start and machine.controller.state.reporting

    watch.wait("for the OS to enable the mouse", lambda: is_enabled() or watch.is_hopeless)
    enabled_at = next_trial = machine.now
    effect, duration = Effect(False), 0

    def answers() -> bool:
        nonlocal next_trial, effect, duration
        if not is_enabled() or machine.now < next_trial:
            return False
        if (
            machine.now - machine.drives.last_used < DRIVE_BUSY
            and machine.now < next_trial + SECOND
        ):
            return False  # The OS is still loading, and each trial would have to load as much.
        waited = machine.now - enabled_at
        duration = min(max(waited // 4, SHORTEST_TRIAL), LONGEST_TRIAL)
        next_trial = machine.now + min(max(waited // 2, duration), 4 * SECOND)
        effect = _effect_of_moves(machine, duration)
        # A driver that only logs its packets will never draw them.
        return effect.on_screen or (effect.in_serial_log and watch.idle > IDLE_TIMEOUT // 5)

    if is_enabled():
        watch.wait("for a cursor", lambda: answers() or watch.is_hopeless)
    if effect.on_screen:
        machine.run(duration)  # It may have begun to listen only during the trial.
        _wait_for_the_desktop(watch)
    elif is_enabled() and watch.looping > watch.idle + IDLE_TIMEOUT:
        # An OS that is at work all the time may be drawing frames that outlast those trials.
        return _effect_of_moves(machine, TIMES[-1]).on_screen
    return effect.on_screen


def wait_for_keys(watch: Watch, keys: Sequence[bytes]) -> None:
    """Run until the screen stands still and these keys change it, as at a menu or a prompt."""
    machine = watch.machine
    watch.passes_grubs_menu = not b"".join(keys).startswith(MENU_KEYS)
    trace = [Chunk(Device.KEYBOARD, key, n * PACKET_INTERVAL) for n, key in enumerate(keys)]
    idle_key = [Chunk(Device.KEYBOARD, MEANINGLESS_KEY, 0)]
    duration, next_trial = len(keys) * PACKET_INTERVAL + SHORTEST_TRIAL, 0

    def answers() -> bool:
        nonlocal next_trial
        calm = machine.now - watch.calm_since
        if calm < 2 * CALM_STEP or machine.now < next_trial:
            return False
        next_trial = machine.now + min(calm, SECOND)
        if not _effect_of(machine, trace, [], duration).on_screen:
            return False
        # Any key stops a loader's countdown. Keys that do no more there are meant for the OS.
        is_loading = watch.passes_grubs_menu and not machine.controller.was_enabled
        if is_loading and not _effect_of(machine, trace, idle_key, duration).on_screen:
            return not Countdown(machine).skip()
        return True

    watch.wait("for a prompt", lambda: answers() or watch.is_hopeless)


def wait_for_text(watch: Watch, text: str) -> None:
    """Run until the OS has written this to the serial port."""
    machine = watch.machine

    def is_over() -> bool:
        is_hopeless = watch.is_dead or watch.prompt.is_shown or watch.is_stuck
        is_hopeless |= watch.idle > 4 * IDLE_TIMEOUT
        return text.encode() in machine.serial or is_hopeless

    watch.wait(f"for {text!r} on the serial port", is_over)
    if text.encode() in machine.serial:
        return
    if watch.prompt.is_shown:
        raise NeverReady(f"--ready-on: the OS has not written {text!r}, and {ADVICE}")
    cause = f"the serial port has not shown {text!r} in {machine.now // SECOND} s"
    raise NeverReady(f"--ready-on: {cause}; the OS {whereabouts(machine)}")


def wait_for_sight(watch: Watch, is_ready: Callable[[Machine], bool]) -> None:
    """Run until the OS has run no new code for a while, and looks ready."""

    def is_over() -> bool:
        return watch.is_hopeless or (watch.looping >= CALM_STEP and is_ready(watch.machine))

    watch.wait("for the desktop", is_over)


def wait_for_time(watch: Watch, time: int) -> None:
    machine = watch.machine
    watch.wait(
        f"until {time / SECOND:g} s",
        lambda: machine.now >= time,
        lambda: min(time - machine.now, LONGEST_STEP),
        LONGEST_WAIT * SECOND,
    )


def _effect_of_moves(machine: Machine, duration: int) -> Effect:
    mouse_id = machine.controller.state.mouse_id
    moves, stays = packets(WIGGLE, mouse_id), packets([(0, 0)] * len(WIGGLE), mouse_id)
    return _effect_of(machine, moves, stays, duration)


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


def _wait_for_the_desktop(watch: Watch) -> None:
    """A cursor may show on a black screen. So look ahead for a large change, and go on past it."""
    machine, deadline = watch.machine, watch.machine.now + LONGEST_LOOKAHEAD
    while True:
        look_ahead = _next_large_change if _wait_for_calm(watch) else _end_of_the_animation
        if machine.now >= deadline or (change := look_ahead(watch, deadline)) is None:
            return
        watch.wait("for the desktop", partial(_has_come, machine, change), lambda: CALM_STEP)


def _has_come(machine: Machine, time: int) -> bool:
    return machine.now >= time


def _wait_for_calm(watch: Watch) -> bool:
    """Returns False for a screen that is animated. New code and a drive's work are waited for."""

    def is_still() -> bool:
        return watch.machine.now - watch.calm_since >= CALM_STEP

    def is_over() -> bool:
        return is_still() or watch.looping >= CALM_TIMEOUT or watch.is_hopeless

    watch.wait("for the screen to stand still", is_over, lambda: CALM_STEP)
    return is_still()


def _end_of_the_animation(watch: Watch, deadline: int) -> int | None:
    """The time at which a screen that keeps changing comes to rest, as a slow first frame does."""
    machine, ahead = watch.machine, watch.fork()
    deadline = min(deadline, machine.now + LONGEST_INTRO)

    def is_over() -> bool:
        has_rested = machine.now - ahead.calm_since >= LOOKAHEAD
        return has_rested or ahead.calm_since > deadline or ahead.is_dead

    if not watch.is_hopeless:
        with machine.aside(), suppress(OSStopped):
            ahead.wait("for the screen to stand still", is_over, lambda: CALM_STEP)
            return None if ahead.calm_since > deadline or ahead.is_dead else machine.now
    return None


def _next_large_change(watch: Watch, deadline: int) -> int | None:
    """The time at which the screen will change much by itself, or the mouse be set up anew."""
    machine, present, ahead = watch.machine, watch.picture, watch.fork()

    def has_changed() -> bool:
        is_set_up_anew = not machine.controller.state.reporting
        return is_set_up_anew or is_large(differences(present, ahead.picture))

    def is_over() -> bool:
        is_settled = ahead.looping >= LOOKAHEAD or machine.now > deadline
        return has_changed() or is_settled or ahead.is_dead

    with machine.aside(), suppress(OSStopped):
        ahead.wait("for the desktop", is_over, lambda: CALM_STEP)
        # A crash is left for the replay or the probes to meet.
        return machine.now if has_changed() and not ahead.is_dead else None
    return None
