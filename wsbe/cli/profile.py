"""`wsbe profile`: why the user's OS draws slowly, and which function does it."""

from collections.abc import Callable
from contextlib import ExitStack
from json import dumps
from typing import Annotated

import typer
from typer import Option

from fakeos.errors import InputError
from wsbe.base.terminal import counted, printable, warn
from wsbe.boot import health, startup
from wsbe.boot.options import BootOptions
from wsbe.boot.player import given_settle
from wsbe.boot.profile import evidence
from wsbe.boot.profile.exercise import exercise, find_window
from wsbe.boot.profile.findings import findings
from wsbe.boot.profile.functions import Functions
from wsbe.boot.profile.measuring import MeasuredSystem
from wsbe.boot.profile.periods import Period, Profile
from wsbe.boot.profile.plugin import MOST_SITES, Plugin, prepared_plugin
from wsbe.boot.profile.report import as_json, print_profile
from wsbe.boot.system import BootedSystem
from wsbe.cli import FAILED, booting, options
from wsbe.cli.progress import showing_progress
from wsbe.play.player import Player
from wsbe.traces import Trace

app = typer.Typer()

MaxBytes = Annotated[
    int | None,
    Option(
        metavar="N",
        min=0,
        help="Fail if a packet or key costs over N bytes of video memory access.",
    ),
]
MaxInstructions = Annotated[
    int | None,
    Option(metavar="N", min=0, help="Fail if a packet or key costs over N instructions."),
]


@app.command(epilog="Example: wsbe profile myos.iso --symbols kernel.elf --report profile")
@options.grouped(machine_options=booting.boot_options, reading=options.Reading)
def profile(
    *,
    machine_options: BootOptions,
    replay: options.Replay = None,
    reading: options.Reading,
    settle: booting.Settle = None,
    max_bytes: MaxBytes = None,
    max_instructions: MaxInstructions = None,
    report: options.Report = None,
    json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Boot your own OS in QEMU, and say what each input costs it, and in which function."""
    if not replay:
        options.refuse("needs --replay", **reading._asdict())
    with ExitStack() as cleanup:
        trace = cleanup.enter_context(reading.open(replay)) if replay else None
        plugin = cleanup.enter_context(prepared_plugin())
        started = cleanup.enter_context(
            startup.powered_on(machine_options, [replay], watcher=plugin.arguments)
        )
        symbols = started.machine.description.symbols
        if report:
            evidence.prepare(report, [*booting.files_in_use(started), replay], force)
        given = given_settle(None if settle is None else settle / 1000, "settled")
        system = booting.boot_with_progress(started, given)
        if trace and given is None:  # A recording keeps the longer time that its author has given.
            system.settle = max(system.settle, trace.header.settle or 0)
        measured = _measure(system, plugin, trace, keeps_maps=bool(report))
        for warning in _warnings(system, measured):
            warn(warning)

    functions = Functions(plugin, symbols)
    found = findings(measured, functions)
    if report:
        evidence.save(report, measured, functions, found)
    if json:
        failure = system.failure.summary() if system.failure else None
        print(dumps(as_json(measured, functions, found) | {"failure": failure}))
    else:
        print_profile(measured, functions, found)
        if report:
            print(f"\n{printable(str(report))}/ has pictures, and flame graphs for speedscope.")
    if not functions.has_symbols:
        warn("functions are named by their addresses; --symbols ELF gives their names")
    fits = [
        _fits(measured, "--max-bytes", max_bytes, lambda it: it.bytes_written + it.bytes_read),
        _fits(measured, "--max-instructions", max_instructions, lambda it: it.instructions),
    ]
    if system.failure:
        system.failure.report()
    raise typer.Exit(0 if all(fits) and not system.failure else FAILED)


def _measure(
    system: BootedSystem, plugin: Plugin, trace: Trace | None, keeps_maps: bool
) -> Profile:
    """If the OS fails during the input, the profile ends there."""
    _end_if_failed(system)
    # The search comes first, as the plug-in would slow its trials down.
    way_to_window = [] if trace else find_window(system)
    if way_to_window is None:
        warn("no window followed a drag, so these drags move only the cursor; --replay takes yours")
    measured = MeasuredSystem(system, plugin, keeps_maps)
    measured.measure_rest()
    _end_if_failed(system)

    player = Player(measured)
    player.on_failure = lambda _: None  # The system keeps it, and takes no more input.
    if trace:
        with showing_progress(trace.source):
            for chunk in player.chunks_of(trace):
                player.play(chunk)
    else:
        exercise(player, way_to_window or [])
    measured.end_pause()
    system.unless_failed(health.judge)
    if not system.failure:
        _refuse_empty(measured.profile)
    return measured.profile


def _end_if_failed(system: BootedSystem) -> None:
    if system.failure:
        system.failure.report()
        raise typer.Exit(FAILED)


def _refuse_empty(measured: Profile) -> None:
    """A budget must not pass because nothing was seen."""
    if not measured.events:
        raise InputError("the trace has no packet and no key")
    if not any(period.bytes_written for period in measured.periods):
        if any(period.pixels_changed for period in measured.periods):
            raise InputError(
                "the OS draws past the VGA card's memory, which is all that is watched"
            )
        raise InputError("the OS drew nothing; if it waits at a menu or a login, try --before")


def _warnings(system: BootedSystem, measured: Profile) -> list[str]:
    """A profile takes no frames, and waits for work that outlasts one."""
    warnings = [warning for warning in system.warnings() if "frame" not in warning]
    if not system.readiness.shows_moves:
        warnings.append("no move of the mouse changed the screen; `wsbe check` may say why")
    if len(measured.plugin.sites) == MOST_SITES:
        warnings.append("the OS ran too much different code; some of it counts as [unknown]")
    return warnings


def _fits(
    measured: Profile, option: str, budget: int | None, cost: Callable[[Period], int]
) -> bool:
    """Whether all events keep to a budget. If not, the worst is named."""
    if over := [event for event in measured.events if budget is not None and cost(event) > budget]:
        worst = max(over, key=cost)
        warn(
            f"{counted(len(over), 'event')} went over {option} {budget}; "
            f"the worst is event {worst.number}, a {worst.kind}, with {cost(worst):,}"
        )
    return not over
