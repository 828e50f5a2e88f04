"""Boots the OS again on other hardware, and notes what a user would see of each boot."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock

from fakeos.clock import MILLISECOND
from wsbe.boot import startup
from wsbe.boot.description import Description
from wsbe.boot.failure import OSFailed, explain
from wsbe.boot.hardware import Oddity
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.controller import State
from wsbe.boot.qemu.display import CardMode
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready.conditions import NeverReady
from wsbe.boot.ready.loaders import has_taken_the_interrupts, text_on_screen
from wsbe.boot.screen.animation import Exposure
from wsbe.boot.screen.picture import Picture, patches, take_picture
from wsbe.boot.screen.trials import Crash, Send, Trials
from wsbe.boot.screen.vectors import NUDGE
from wsbe.boot.system import BootedSystem
from wsbe.boot.trial import trial
from wsbe.boot.whereabouts import Whereabouts, whereabouts

PICTURE_TIMES = [ms * MILLISECOND for ms in (0, 47, 173, 389, 601)]
"""The pictures span the blink of a caret, and are no multiples of a frame's time."""
SLOWER = 8
"""An OS may draw this much more slowly in an odd mode."""
OTHER_DATE = ("-rtc", "base=2021-07-28T09:47:36")


@dataclass(frozen=True)
class Boot:
    """What has come of one boot."""

    pictures: list[Picture]
    """The screen in the first moments after the OS was ready, or just once if it has ended."""
    card: CardMode | None
    framebuffer_address: int
    controller: State
    serial: bytes
    text: list[str]
    """The lines on the screen, if that is in text mode."""
    ready_at: int
    longest_loop: int
    has_left_the_firmware: bool
    failure: OSFailed | None = None
    """A crash as it booted, or just after."""
    is_halted: bool = False
    """Whether it has halted for good with no crash, which may be on purpose."""
    is_stuck: bool = False
    """Whether it polls a port for ever."""
    doing: Whereabouts | None = None
    """What it does once it is ready, unless it has ended."""
    cursor_pieces: int = 0
    """How many patches of the screen a move changes. For a cursor that is two, or one."""
    drifts: bool = False
    """Whether packets without motion change the screen, as they do for a driver out of step."""
    reads_keys: bool = False
    input_failure: OSFailed | None = None
    """How it has failed to take a few moves."""


def observe(system: BootedSystem, exposure: Exposure) -> Boot:
    """The machine must be where its boot has ended. It is left there."""
    machine = system.machine
    boot = Boot(
        pictures=[take_picture(machine)],
        card=machine.display.card_mode(),
        framebuffer_address=machine.qemu.video_memory(),
        controller=machine.controller.state,
        serial=bytes(machine.serial),
        text=text_on_screen(machine),
        ready_at=machine.now,
        longest_loop=system.readiness.longest_loop,
        has_left_the_firmware=has_taken_the_interrupts(machine),
        failure=system.failure,
        is_halted=machine.processor().is_dead,
        is_stuck=system.readiness.is_stuck,
    )
    if boot.failure or boot.is_halted:
        return boot
    doing = whereabouts(machine)
    trials = replace(Trials.of_a_ready_os(machine, system.settle), exposure=exposure)
    with machine.aside(trials.start):
        idle = trial(machine, trials.start, [], PICTURE_TIMES, waits_for_driver=False)
        if idle.failure:
            return replace(boot, failure=explain(machine, idle.failure))
        boot = replace(boot, pictures=idle.pictures, doing=doing, reads_keys=trials.reads_keys())
        try:
            if boot.controller.reporting:
                boot = replace(boot, cursor_pieces=_cursor_pieces(trials), drifts=_drifts(trials))
        except Crash as crash:
            boot = replace(boot, input_failure=explain(machine, crash.failure))
    return boot


def _cursor_pieces(trials: Trials) -> int:
    for patient in (trials, replace(trials, settle=SLOWER * trials.settle)):
        for way in (1, -1):  # The cursor may start in any corner.
            moves = [trials.packet(), *[trials.packet(NUDGE.times(way))] * 2, trials.packet()]
            changed = patient.differences(moves, trials.without_motion(moves))
            if changed.any():
                return len(patches(changed))
    return 0


def _drifts(trials: Trials) -> bool:
    first, silence = [trials.packet()] * 3, [Send(b"", trials.pace)] * 3
    return not any(
        timed.look_alike([*first, *first], [*first, *silence])
        for timed in (trials, replace(trials, has_other_timing=True))
    )


@dataclass
class Boots:
    """The plain boot, and the means to make others. Several threads may ask for those at once."""

    plain: Boot
    description: Description
    options: BootOptions
    settle: int
    exposure: Exposure
    progress: Callable[[str], None]
    running: list[Machine] = field(default_factory=list)
    _controls: dict[tuple[object, ...], Boot] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    def odd(self, oddity: Oddity, is_ready: startup.IsReady | None = None) -> Boot:
        return self._boot(self._description(oddity), oddity, is_ready)

    def control(self, oddity: Oddity) -> Boot:
        """A boot with all that comes along with the oddity, such as our firmware, but without it.

        It is also at another date, so it shows what differs from boot to boot anyway.
        """
        odd = self._description(oddity)
        control = replace(odd, oddities=frozenset(), arguments=(*odd.arguments, *OTHER_DATE))
        with self._lock:
            if (key := (control.arguments, control.has_odd_firmware)) not in self._controls:
                self._controls[key] = self._boot(control, oddity, None)
            return self._controls[key]

    def _description(self, oddity: Oddity) -> Description:
        return self.description.without_writes().with_oddities(frozenset({oddity}))

    def _boot(self, description: Description, name: str, is_ready: startup.IsReady | None) -> Boot:
        # Without a controller, the OS may never write the text that says that it is ready.
        options = replace(self.options, no_cache=True)
        options = replace(options, ready_on=None) if is_ready else options
        precedent = startup.Precedent(self.plain.longest_loop, is_ready)

        def show(awaited: str) -> None:
            self.progress(f"{name}, waiting {awaited}")

        with startup.as_described(description, options) as started:
            self.running.append(started.machine)
            system = BootedSystem(started.machine, self.settle)
            with suppress(NeverReady):  # The OS is then judged as it is.
                system = started.boot(self.settle, show, precedent)
            return observe(system, self.exposure)
