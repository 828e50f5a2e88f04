"""From power-on to an OS that is ready for input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from wsbe.base.arguments import microseconds
from wsbe.boot.description import describe
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready import conditions
from wsbe.boot.ready.loaders import asks_for_a_key
from wsbe.boot.ready.settling import DEFAULT_SETTLE, measure_settle
from wsbe.boot.ready.watch import Progress
from wsbe.boot.system import BootedSystem
from wsbe.play.player import Player
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Device

KEYS_TRIED = 8


def silent(_: str) -> None:
    """The `Progress` that shows nothing."""


@contextmanager
def powered_on(
    options: BootOptions,
    reads: Sequence[str | Path | None] = (),
    writes: Sequence[Path | None] = (),
) -> Iterator[Machine]:
    """`reads` and `writes` are the caller's own files, which the machine's must not clash with."""
    with describe(options, reads, writes) as description, Machine(description) as machine:
        yield machine


def boot(
    machine: Machine, options: BootOptions, settle: int | None = None, progress: Progress = silent
) -> BootedSystem:
    """Run a new machine until its OS is ready, and measure `settle` unless it is given.

    The system's `start` is a snapshot of that moment. If the OS fails first, `failure` is set.
    """
    system = BootedSystem(machine, DEFAULT_SETTLE)
    with system.watching():
        if options.before:
            _play_before(system, options.before, progress)
        if system.failure:
            return system
        if options.ready_on:
            conditions.wait_for_text(machine, options.ready_on, progress)
        if options.ready_after is not None:
            conditions.wait_for_time(machine, microseconds(options.ready_after), progress)
        elif not options.ready_on:
            system.shows_moves = conditions.wait_for_mouse(machine, progress)
            system.awaits_a_key = not machine.controller.was_enabled and asks_for_a_key(machine)
        system.mark_start()
        if settle is None and system.shows_moves:
            progress("for a measure of how fast the OS draws")
            settle = measure_settle(machine, system.start)
        system.settle = settle or DEFAULT_SETTLE
    return system


def _play_before(system: BootedSystem, path: Path, progress: Progress) -> None:
    """The trace's times count from the first moment at which its input has an effect."""
    with open_trace(path) as trace:
        first = list(islice((chunk for chunk in trace if chunk.data), KEYS_TRIED))
    if first and first[0].device is Device.KEYBOARD:
        keys = [chunk.data for chunk in first if chunk.device is Device.KEYBOARD]
        conditions.wait_for_keys(system.machine, keys, progress)
    elif first:
        conditions.wait_for_mouse(system.machine, progress)
    progress(f"for the end of {path}")
    system.mark_start()
    player = Player(system)
    player.on_failure = lambda _: None  # The system keeps it for the caller.
    player.replay(path)
    player.finish()
