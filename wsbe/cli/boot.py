"""`wsbe boot`: the user's own OS in QEMU."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from fakeos.errors import InputError
from wsbe.base.output_files import writing_log
from wsbe.base.terminal import warn
from wsbe.boot import startup
from wsbe.boot.hardware import OF_THE_MODE, Oddity
from wsbe.boot.options import BootOptions
from wsbe.boot.player import BootPlayer, given_settle
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.ready import repeatability
from wsbe.boot.ready.conditions import NeverReady
from wsbe.boot.ready.loaders import ADVICE
from wsbe.boot.system import BootedSystem
from wsbe.boot.whereabouts import whereabouts
from wsbe.cli import FAILED, booting, options, playing
from wsbe.cli.options import refuse
from wsbe.cli.progress import showing_progress
from wsbe.play.outputs import Outputs
from wsbe.play.pictures import save_png
from wsbe.play.session import Session
from wsbe.traces.formats.chunk import Device, Header

NO_CURSOR = "no move changed the screen, and the OS {}; --ready-on or --ready-after spare the wait"
NO_MOUSE_YET = f"the OS has not enabled the mouse, and {{}}. It {ADVICE}"

app = typer.Typer()

Pace = Annotated[
    str | None,
    Option(
        metavar="settled|trace",
        help="settled lets the OS finish drawing before the next input. "
        "trace sends input at the trace's times, however busy the OS is.",
    ),
]
Hardware = Annotated[
    list[str] | None,
    Option(metavar="NAME,…", help=f"Boot on hardware as odd as a real PC's: {', '.join(Oddity)}."),
]
Serial = Annotated[
    Path | None, Option(metavar="FILE", help="Save what the OS writes to the first serial port.")
]


@app.command(epilog="Example: wsbe boot myos.iso --replay drag.wsbe --expect drag.hashes")
@options.grouped(
    machine_options=booting.boot_options, reading=options.Reading, outputs=playing.output_options
)
def boot(
    *,
    machine_options: BootOptions,
    replay: options.Replay = None,
    hardware: Hardware = None,
    settle: booting.Settle = None,
    pace: Pace = None,
    serial: Serial = None,
    break_at: options.BreakAt = None,
    reading: options.Reading,
    faults: options.Faults = None,
    outputs: Outputs,
    overlay: options.Overlays = None,
    capture: booting.Capture = None,
) -> None:
    """Boot your own OS in QEMU, and use it in a window or replay a trace into it."""
    machine_options = replace(machine_options, hardware=tuple(hardware or ()))
    outputs = replace(outputs, serial=serial)
    outputs.refuse_to_lose(replay, *machine_options.files)
    live = not replay and outputs.need_a_person
    if not replay:
        playing.refuse_without_replay(reading, outputs, faults)
    if break_at:
        refuse("cannot go with --break-at, as gdb upsets the timing", expect=outputs.expect)

    with ExitStack() as cleanup:
        trace = cleanup.enter_context(playing.open_replay(replay, reading, outputs))
        header = outputs.settled(trace.header if trace else Header())
        given = given_settle(None if settle is None else settle / 1000, pace or "settled")
        if given is None:  # A recording keeps its pace, unless --pace says otherwise.
            given = (header.settle or None) if pace else header.settle
        files = [replay, outputs.expect], outputs.files
        started = cleanup.enter_context(startup.powered_on(machine_options, *files))
        machine = started.machine
        if serial:
            log = cleanup.enter_context(writing_log(serial, outputs.force))
            cleanup.callback(lambda: log.write(machine.serial))
        try:
            system = booting.boot_with_progress(started, given)
            awaits_a_key = system.readiness.awaits_a_key
            if awaits_a_key and replay and _lacks_keys(replay, reading):
                raise NeverReady(f"the OS has not enabled the mouse, and {ADVICE}")
        except NeverReady as error:
            raise InputError(f"{error}; {_saved_screen(machine)}") from None
        system.break_at = break_at
        cause = _check_before(system, outputs, header)
        if trace:
            cleanup.enter_context(showing_progress(trace.source, bar=not break_at))
        player, image = BootPlayer(system), Path(machine.description.name)
        settle_time = system.settle if given is None else given
        header = Header(settle=settle_time, ignore=header.ignore, qemu=machine.qemu.version)
        header = header._replace(machine=machine.description.hardware)
        session = Session(player, outputs, header, trace, faults, live, capture, name=image.stem)
        session.title = f"wsbe boot: {image.name}"
        if outputs.frame_hashes:
            session.shows_input = lambda: repeatability.shows_input_outside(
                machine, system.start, system.settle, header.ignore or ()
            )
        playing.add_inspector(session, overlay)
        passed = session.run()
        if not system.failure:
            _check_after(system, outputs, cause)
    raise typer.Exit(0 if passed else FAILED)


def _lacks_keys(path: str, reading: options.Reading) -> bool:
    """A trace with keys may get past a menu by itself, and only a file can be read twice."""
    if path == "-" or not Path(path).is_file():
        return False
    with reading.open(path) as trace:
        return all(chunk.device is Device.MOUSE for chunk in trace)


def _saved_screen(machine: Machine) -> str:
    path = Path(f"{Path(machine.description.name).stem}-last-frame.png")
    return save_png(machine.display.capture().to_rgb(), path) or f"its screen is in {path}"


def _must_repeat(outputs: Outputs) -> bool:
    return bool(outputs.expect or outputs.frame_hashes or outputs.record)


def _check_before(system: BootedSystem, outputs: Outputs, header: Header) -> str | None:
    """Warn of what would spoil the replay. Return why it cannot be repeated, if that is so."""
    machine, cause = system.machine, None
    if system.failure:
        return None
    _refuse_unreached_hardware(system)
    if machine.controller.state.is_present and not (
        system.readiness.shows_moves or machine.processor().is_dead
    ):
        if machine.controller.state.reporting:
            warn(NO_CURSOR.format(whereabouts(machine)))
        elif not machine.controller.was_enabled:
            picture = "" if outputs.screenshot else f"; {_saved_screen(machine)}"
            warn(NO_MOUSE_YET.format(whereabouts(machine)) + picture)
    if header.qemu not in (None, machine.qemu.version):
        warn(f"this is QEMU {machine.qemu.version}; frames may differ from those of {header.qemu}")
    if header.machine not in (None, hardware := machine.description.hardware):
        warn(f"the hashes are from another machine: {header.machine}; this one is {hardware}")
    if _must_repeat(outputs):
        is_alike = repeatability.repeats(machine, system.start, system.settle)
        cause = _why_unrepeatable(system) if is_alike else "two runs from one snapshot went apart"
        _tell_if_unrepeatable(cause, outputs)
    if outputs.frame_hashes and not cause:
        ignored = header.ignore or ()
        if why := repeatability.why_tied_to_this_build(
            machine, system.start, system.halts, ignored
        ):
            warn(f"{outputs.frame_hashes} may hold for this build only: {why}")
    return cause


def _refuse_unreached_hardware(system: BootedSystem) -> None:
    """A test of an OS that has never met the odd hardware would pass for no reason."""
    card, asked_for = system.machine.display.card_mode(), system.machine.description.oddities
    if missed := (asked_for & OF_THE_MODE) - (card.oddities if card else set()):
        why = f"--hardware {min(missed)}: the OS has its mode from no loader or firmware"
        if system.readiness.shows_moves:
            raise InputError(why)
        warn(why)  # It may have declined the mode, which its screen will show.


def _check_after(system: BootedSystem, outputs: Outputs, known_cause: str | None) -> None:
    for warning in system.warnings():
        warn(warning)
    if _must_repeat(outputs) and not known_cause:
        _tell_if_unrepeatable(_why_unrepeatable(system), outputs)


def _why_unrepeatable(system: BootedSystem) -> str | None:
    if system.break_at:
        return "gdb stops the machine at other moments each time"
    return repeatability.why_unrepeatable(system.machine, system.halts)


def _tell_if_unrepeatable(cause: str | None, outputs: Outputs) -> None:
    if cause and outputs.expect:
        raise InputError(f"--expect needs frames that are the same on every run, but {cause}")
    if cause:
        warn(f"frames may differ from run to run: {cause}")
