"""From power-on to an OS that is ready for input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from fakeos.clock import SECOND
from wsbe.base.arguments import microseconds
from wsbe.base.terminal import warn
from wsbe.boot import cache, health
from wsbe.boot.description import Description, describe
from wsbe.boot.failure import first_exception
from wsbe.boot.hardware import Oddity
from wsbe.boot.health import Failure
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.machine import Export, Machine
from wsbe.boot.qemu.timer import OSStopped
from wsbe.boot.ready import conditions
from wsbe.boot.ready.early_input import EarlyInput
from wsbe.boot.ready.loaders import asks_for_a_key
from wsbe.boot.ready.settling import DEFAULT_SETTLE, measure_settle
from wsbe.boot.ready.starvation import is_starved
from wsbe.boot.ready.watch import Progress, Watch
from wsbe.boot.system import BootedSystem, Readiness
from wsbe.play.player import Player
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Device

KEYS_TRIED = 8
SPARE_TIME = 2 * SECOND
NO_MODE = (
    "the kernel asks for a video mode, which QEMU's -kernel does not set; "
    "give wsbe the kernel's file in place of the command"
)

IsReady = Callable[[Machine], bool]
"""Tells whether an OS is ready, where no move of the mouse can."""


def silent(_: str) -> None:
    """The `Progress` that shows nothing."""


@dataclass(frozen=True)
class Precedent:
    """What a boot on other hardware has shown. It cuts the wait for a failed OS short."""

    longest_loop: int
    is_ready: IsReady | None = None


@dataclass(frozen=True)
class _Ready:
    """A boot as the cache keeps it."""

    machine: Export
    readiness: Readiness
    has_own_speed: bool


@dataclass(frozen=True)
class Startup:
    """A machine that has been turned on, or taken from the cache."""

    machine: Machine
    options: BootOptions
    cache_entry: Path | None
    cached: Readiness | None

    def boot(
        self,
        settle: int | None = None,
        progress: Progress = silent,
        precedent: Precedent | None = None,
    ) -> BootedSystem:
        """Run until the OS is ready, and measure `settle` unless it is given.

        The system's `start` is a snapshot of that moment. If the OS fails first, `failure` is set.
        """
        machine, system = self.machine, BootedSystem(self.machine, DEFAULT_SETTLE)
        with system.watching():
            readiness = self.cached or self._wait_until_ready(system, progress, precedent)
            is_blank = machine.description.lacks_its_mode and machine.display.shows_text()
            if is_blank and not precedent:
                warn(NO_MODE)
            if system.failure:
                return system
            system.mark_start()
            may_starve = not (self.cached or system.halts or machine.description.has_own_speed)
            if may_starve and is_starved(machine, system.start):
                warn(
                    "the OS's timer leaves it no time for the mouse; booting on a faster processor"
                )
                machine.rebuild(machine.description.faster())
                return self.boot(settle, progress, precedent)
            if settle is None and readiness.settle is None and readiness.shows_moves:
                progress("for a measure of how fast the OS draws")
                readiness = replace(readiness, settle=measure_settle(machine, system.start))
            system.readiness = readiness
            system.settle = (readiness.settle or DEFAULT_SETTLE) if settle is None else settle
            is_new = readiness != self.cached and machine.timer.exact
            if self.cache_entry and is_new and (export := machine.export(system.start)):
                cache.store(
                    self.cache_entry, _Ready(export, readiness, machine.description.has_own_speed)
                )
        return system

    def _wait_until_ready(
        self, system: BootedSystem, progress: Progress, precedent: Precedent | None
    ) -> Readiness:
        machine, options, readiness = self.machine, self.options, Readiness()
        watches: list[Watch] = []

        def watch() -> Watch:
            skips_countdowns = not (machine.description.kernel or options.before)
            watches.append(new := Watch(machine, progress, skips_countdowns))
            if Oddity.EARLY_INPUT in machine.description.oddities:
                new.early_input = EarlyInput(machine, may_type=not options.before)
            if precedent:
                new.os_loop_timeout = 2 * precedent.longest_loop + SPARE_TIME
            return new

        if options.before:
            _play_before(system, options.before, watch())
        if system.failure:
            return readiness
        if options.ready_on:
            conditions.wait_for_text(watch(), options.ready_on)
        if precedent and precedent.is_ready:
            conditions.wait_for_sight(watch(), precedent.is_ready)
            readiness = Readiness(shows_moves=False)
        elif options.ready_after is not None:
            conditions.wait_for_time(watch(), microseconds(options.ready_after))
        elif not options.ready_on:
            shows_moves = conditions.wait_for_mouse(watch())
            awaits_a_key = not machine.controller.was_enabled and asks_for_a_key(machine)
            readiness = Readiness(shows_moves, awaits_a_key)
        readiness = replace(
            readiness,
            is_stuck=watches[-1].is_stuck and not readiness.shows_moves,
            longest_loop=max(one.longest_loop for one in watches),
        )
        # A small kernel may stop once it has said hello. After an exception, it has not meant to.
        processor = machine.processor()
        if processor.is_dead or not (readiness.shows_moves or processor.interrupts_on):
            stop = OSStopped(health.HALTED if processor.halted else health.SPINS)
            if first_exception(machine, Failure.of(machine, stop)):
                raise stop
        return readiness


@contextmanager
def powered_on(
    options: BootOptions,
    reads: Sequence[str | Path | None] = (),
    writes: Sequence[Path | None] = (),
    watcher: Sequence[str] = (),
) -> Iterator[Startup]:
    """`reads` and `writes` are the caller's own files, which the machine's must not clash with.

    `watcher` is QEMU's arguments for a plug-in that only watches, so they leave the cache valid.
    """
    with (
        describe(options, reads, writes) as description,
        as_described(description, options, watcher) as started,
    ):
        yield started


@contextmanager
def as_described(
    description: Description, options: BootOptions, watcher: Sequence[str] = ()
) -> Iterator[Startup]:
    """The machine is the description's. The options only say when its OS is ready."""
    entry = cache.entry_for(description, options)
    ready: _Ready | None = cache.load(entry) if entry else None
    if ready and ready.has_own_speed and not description.has_own_speed:
        description = description.faster()
    description = replace(description, arguments=(*description.arguments, *watcher))
    with Machine(description, ready.machine if ready else None) as machine:
        yield Startup(machine, options, entry, ready.readiness if ready else None)


def _play_before(system: BootedSystem, path: Path, watch: Watch) -> None:
    """The trace's times count from the first moment at which its input has an effect."""
    with open_trace(path) as trace:
        first = list(islice((chunk for chunk in trace if chunk.data), KEYS_TRIED))
    if first and first[0].device is Device.KEYBOARD:
        conditions.wait_for_keys(watch, [c.data for c in first if c.device is Device.KEYBOARD])
    elif first:
        conditions.wait_for_mouse(watch)
    watch.progress(f"for the end of {path}")
    system.mark_start()
    player = Player(system)
    player.on_failure = lambda _: None  # The system keeps it for the caller.
    player.replay(path)
    player.finish()
