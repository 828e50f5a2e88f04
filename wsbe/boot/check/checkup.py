"""Runs all the probes on an OS, and takes care that none raises a false alarm."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from fakeos.clock import PACKET_INTERVAL
from fakeos.mouse_commands import Command
from wsbe.boot.check.probe import CannotTell, DoesNotApply, Fault, Probe, Subject, Verdict
from wsbe.boot.check.probes import PROBES
from wsbe.boot.screen.picture import take_picture
from wsbe.boot.screen.search import find_cursor, suitable_exposure
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.system import BootedSystem

Progress = Callable[[str, int], None]
"""Is told what is being done, and how many probes are finished."""


class NoCursor(Exception):
    """The message says what the OS did instead, and `advice` what to try."""

    def __init__(self, why: str, advice: str) -> None:
        super().__init__(why)
        self.advice = advice


@dataclass(frozen=True)
class Result:
    probe: Probe
    verdict: Verdict
    cause: str = ""
    """The usual cause of a fault, or why there is no verdict."""
    fault: Fault | None = None

    @property
    def fix(self) -> str:
        return self.fault.fix or self.probe.fix if self.fault else ""


def check(system: BootedSystem, progress: Progress) -> list[Result]:
    """A result for each probe. It raises NoCursor if there is nothing to judge by."""
    subject = _prepare(system, progress)
    results: list[Result] = []
    crashes: list[str] = []
    for probe in PROBES:
        progress(probe.name, len(results))
        results.append(_result(probe, subject, crashes))
        if results[-1].fault:
            subject = replace(subject, failed=subject.failed | {probe.name})
    return results


def _prepare(system: BootedSystem, progress: Progress) -> Subject:
    if system.failure:
        raise NoCursor(f"the OS {system.failure.cause} as it booted", _IF_CRASHED)
    if system.awaits_a_key:
        raise NoCursor("the OS waits for a key, as at a boot menu", _IF_OFF)
    machine, start = system.machine, system.start
    state, size = machine.controller.state, take_picture(machine).shape
    pace = max(system.settle, PACKET_INTERVAL)
    ready = Trials(machine, start, size, pace, state.mouse_id, state.mouse_id)
    if state.remote:
        raise NoCursor("the OS asks the mouse for each packet (command EB)", _IF_REMOTE)
    progress("looking for the cursor", 0)
    try:
        if not state.reporting:
            # A mouse that was never turned on is turned on by us, so that the other probes can run.
            machine.controller.tell_mouse(Command.ENABLE_REPORTING)
            ready = replace(ready, start=machine.save())
        ready = replace(ready, exposure=suitable_exposure(ready))
    except Crash as crash:
        if state.reporting:
            raise NoCursor(f"the OS {crash} at the first packet", _IF_CRASHED) from None
        raise _not_found(False) from None
    if not (found := find_cursor(ready, lambda: progress("looking for the cursor", 0))):
        raise _not_found(state.reporting)
    cursor, padding = found
    return Subject(cursor, ready, state.reporting, padding)


def _not_found(was_enabled: bool) -> NoCursor:
    if was_enabled:
        return NoCursor("nothing on the screen follows the mouse as a cursor would", _IF_UNSEEN)
    return NoCursor("the OS has not turned the mouse on (command F4)", _IF_OFF)


_IF_WAITING = (
    "If it waits at a menu, a login or a shell, record the keys that get past it with "
    "`wsbe boot IMAGE --record keys.wsbe`, and add --before keys.wsbe. If it is still starting, "
    "give --ready-after SECONDS or --ready-on TEXT."
)
_IF_OFF = f"{_IF_WAITING} Otherwise the driver must write D4 to port 0x64 and F4 to port 0x60."
_IF_UNSEEN = (
    f"{_IF_WAITING} If it does show a cursor, see that the driver gets IRQ 12: set bit 1 of the "
    "controller's configuration, unmask IRQ 2 and 12, and acknowledge each at both PICs."
)
_IF_CRASHED = (
    "It may need more of a machine, such as --qemu-args '-m 512' or a second disk, or a boot "
    "loader that sets its video mode. `wsbe boot IMAGE` shows it in a window."
)
_IF_REMOTE = "Only a mouse that sends by itself can be probed: turn that on with EA and F4."


def _result(probe: Probe, subject: Subject, crashes: list[str]) -> Result:
    """`crashes` gathers the probes that the OS has not survived."""
    try:
        if not (fault := _judge(probe, subject, crashes)):
            return Result(probe, Verdict.OK)
        if hiding := [name for name in probe.hidden_by if name in subject.failed]:
            raise CannotTell(f"the fault of `{hiding[0]}` hides it; mend that first")
        if probe.is_repeated and not _judge(probe, subject.with_other_timing(), crashes):
            raise CannotTell("it failed once, but passed with a little other timing")
    except CannotTell as why:
        return Result(probe, Verdict.UNKNOWN, str(why))
    except DoesNotApply as why:
        return Result(probe, Verdict.SKIPPED, str(why))
    return Result(probe, probe.severity, fault.cause or probe.cause, fault)


def _judge(probe: Probe, subject: Subject, crashes: list[str]) -> Fault | None:
    try:
        return probe.judge(subject)
    except Crash as crash:
        crashes.append(probe.name)
        if crashes[0] != probe.name:
            raise CannotTell(f"the OS {crash}, as it did in `{crashes[0]}`") from None
        try:  # An OS that fails after a while, whatever it is sent, has some other fault.
            crash.trials.picture(crash.trials.without_motion(crash.sends))
        except Crash:
            crashes.clear()
            raise CannotTell(f"the OS {crash}, even with the mouse at rest") from None
        sent = f"The input of this probe, which tries whether {probe.claim}."
        return Fault(sent, f"The OS {crash}.", crash.trials, crash.sends)
