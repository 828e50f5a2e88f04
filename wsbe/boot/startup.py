"""From power-on to an OS that is ready for input."""

from itertools import islice
from pathlib import Path

from wsbe.base.arguments import microseconds
from wsbe.boot import readiness
from wsbe.boot.key_prompt import asks_for_a_key
from wsbe.boot.machine import Machine
from wsbe.boot.readiness import Progress
from wsbe.boot.settling import DEFAULT_SETTLE, measure_settle
from wsbe.boot.system import BootedSystem
from wsbe.play.player import Player
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Device

KEYS_TRIED = 8


def silent(_: str) -> None:
    """The `Progress` that shows nothing."""


def boot(machine: Machine, settle: int | None = None, progress: Progress = silent) -> BootedSystem:
    """Run a new machine until its OS is ready, and measure `settle` unless it is given.

    The system's `start` is a snapshot of that moment. If the OS fails first, `failure` is set.
    """
    options = machine.options
    system = BootedSystem(machine, DEFAULT_SETTLE)
    with system.watching():
        if options.before:
            _play_before(system, options.before, progress)
        if system.failure:
            return system
        if options.ready_on:
            readiness.wait_for_text(machine, options.ready_on, progress)
        if options.ready_after is not None:
            readiness.wait_until(machine, microseconds(options.ready_after), progress)
        elif not options.ready_on:
            system.shows_moves = readiness.wait_for_mouse(machine, progress)
            if not machine.controller.setup.ever_enabled:
                system.awaits_a_key = asks_for_a_key(machine)
        system.mark_start()
        if settle is None and system.shows_moves:
            progress("for a measure of how fast the OS draws")
            settle = measure_settle(machine, system.start)
            system.restart()
        system.settle = settle or DEFAULT_SETTLE
    return system


def _play_before(system: BootedSystem, path: Path, progress: Progress) -> None:
    """Its times count from when the machine first heeds its kind of input."""
    with open_trace(path) as trace:
        first = list(islice((chunk for chunk in trace if chunk.data), KEYS_TRIED))
    if first and first[0].device is Device.KEYBOARD:
        keys = [chunk.data for chunk in first if chunk.device is Device.KEYBOARD]
        readiness.wait_for_keys(system.machine, keys, progress)
    elif first:
        readiness.wait_for_mouse(system.machine, progress)
    progress(f"for the end of {path}")
    system.mark_start()
    player = Player(system)
    player.on_failure = lambda _: None  # The system keeps it for the caller.
    player.replay(path)
    player.finish()
