"""Runs all the probes on an OS, and makes a verdict of what each has seen."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from fakeos.mouse_commands import Command
from wsbe.boot import health
from wsbe.boot.check.parallel import on_all_cores
from wsbe.boot.check.probe import CannotTell, DoesNotApply, Fault, Probe, Subject, Verdict
from wsbe.boot.check.probes import PROBES
from wsbe.boot.check.probes.delivery import DELIVERY
from wsbe.boot.check.probes.lasting import SOAK
from wsbe.boot.check.unprobed import uses_the_bios, why_no_cursor, why_unprobed
from wsbe.boot.failure import OSFailed, explain, first_exception
from wsbe.boot.screen.picture import Picture, take_picture
from wsbe.boot.screen.search import find_cursor, refuse_frozen, suitable_exposure
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.system import BootedSystem

Progress = Callable[[str, int], None]
"""Is told what is being done, and how many probes are finished."""

REPEATS = 5
"""So many stray bytes take a driver through every way of being out of step."""
CRASH_CAUSE = "Not known. The report's trace shows it again, and `wsbe boot --break-at` holds it."
CRASH_FIX = "Start at the place that is named above. --symbols ELF names its function and line."


@dataclass(frozen=True)
class Result:
    probe: Probe
    verdict: Verdict
    cause: str = ""
    """The usual cause of a fault, or why there is no verdict."""
    fault: Fault | None = None
    screen: Picture | None = field(default=None, compare=False)
    """What the fault's trial has left on the screen."""

    @property
    def fix(self) -> str:
        return self.fault.fix or self.probe.fix if self.fault else ""


class Checkup(NamedTuple):
    results: list[Result]
    """One for each probe."""
    no_cursor: tuple[str, ...] = ()
    """If no cursor was found: why not, and then any advice."""


def check(system: BootedSystem, progress: Progress) -> Checkup:
    if not system.failure:
        with system.watching():
            health.refuse_halted(system.machine)
    with system.machine.aside():
        ready = Trials.of_a_ready_os(system.machine, system.settle)
        if system.failure:
            return _cut_short(_crash_at_boot(ready, system.failure))
        if why := why_unprobed(system, ready):
            return _cut_short(no_cursor=why)
        subject = Subject(ready, system.machine.controller.state.reporting, uses_the_bios(ready))

        # While no byte reaches the driver, there is no cursor to look for.
        progress(DELIVERY.name, 0)
        if (delivery := _result(DELIVERY, subject)).fault:
            return _cut_short(delivery)
        progress("looking for the cursor", 0)
        subject, crash = _with_cursor(subject, lambda: progress("looking for the cursor", 0))

        # An OS that fails by itself fails in every probe, so `soak` must claim that first.
        others = [p for p in PROBES if subject.found_cursor and p not in (DELIVERY, SOAK)]
        results = [Result(DELIVERY, Verdict.OK) if subject.found_cursor else delivery]
        for result in on_all_cores(subject, _result, [SOAK, *others]):
            results.append(result)
            progress(result.probe.name, len(results))
        if crash and not any(result.fault and result.fault.failure for result in results):
            fault = Fault.of_crash(crash, "The moves by which the cursor was looked for.")
            results[1] = _finding(SOAK, _explained(fault))
        if not subject.found_cursor:
            shown = (result for result in results if result.fault or result.probe is DELIVERY)
            return _cut_short(*shown, no_cursor=why_no_cursor(subject))
    return Checkup(sorted(_each_fault_once(results), key=lambda r: PROBES.index(r.probe)))


def _with_cursor(subject: Subject, progress: Callable[[], None]) -> tuple[Subject, Crash | None]:
    """Look for the cursor. Any crash on the way is returned too, as no probe may meet it again."""
    ready, crashes = subject.ready, list[Crash]()
    try:
        if not subject.was_enabled:  # So that the other probes can run, wsbe turns the mouse on.
            ready = ready.prepared(lambda m: m.controller.tell_mouse(Command.ENABLE_REPORTING))
        ready = replace(ready, exposure=suitable_exposure(ready))
        cursor, padding = find_cursor(ready, progress, crashes.append)
        subject = replace(subject, ready=ready, found_cursor=cursor, padding=padding)
    except Crash as crash:
        crashes.append(crash)
    # An OS that has not asked for packets need not read them.
    is_meant = subject.was_enabled or subject.found_cursor
    return subject, crashes[0] if crashes and is_meant else None


def _cut_short(*results: Result, no_cursor: tuple[str, ...] = ()) -> Checkup:
    """The probes that could not run are `unknown`."""
    if not no_cursor:
        no_cursor = (f"the bug that `{results[0].probe.name}` has found hides it; mend that first",)
    cause, known = f"no cursor was found: {no_cursor[0]}", {r.probe: r for r in results}
    return Checkup([known.get(p, Result(p, Verdict.UNKNOWN, cause)) for p in PROBES], no_cursor)


def _crash_at_boot(ready: Trials, failure: OSFailed) -> Result:
    """This counts against `soak`, the probe of whether the OS stays alive."""
    cause = "It may need more of a machine, or a boot loader that sets its video mode."
    fix = "Boot it as its author does: `wsbe check -- make run`. `wsbe boot` shows it in a window."
    saw = f"As it booted, the OS {failure.cause}{failure.place}."
    fault = Fault("Nothing.", saw, ready, [], {}, cause, fix)
    return Result(SOAK, Verdict.BUG, cause, fault, take_picture(ready.machine))


def _result(probe: Probe, subject: Subject) -> Result:
    try:
        if probe.tries_single_bytes and subject.uses_the_bios:
            raise DoesNotApply("the BIOS reads the mouse's bytes for the OS, behind int 15h")
        if not (fault := _judged(probe, subject)):
            return Result(probe, Verdict.OK)
        if probe.is_repeated and not fault.failure:
            if not (again := _judged(probe, subject.with_trials(has_other_timing=True))):
                raise CannotTell("it failed once, but passed with a little other timing")
            if again.failure:
                fault = again
            elif probe.tries_single_bytes:
                fault = _with_any_crash(fault)
    except CannotTell as why:
        return Result(probe, Verdict.UNKNOWN, str(why))
    except DoesNotApply as why:
        return Result(probe, Verdict.SKIPPED, str(why))
    return _finding(probe, _explained(fault))


def _judged(probe: Probe, subject: Subject) -> Fault | None:
    try:
        return probe.judge(subject)
    except Crash as crash:
        return Fault.of_crash(crash, f"The input of this probe, which tries whether {probe.claim}.")


def _with_any_crash(fault: Fault) -> Fault:
    """A driver that is out of step takes motion for clicks and leaps, which may crash its OS."""
    trials = fault.trials
    try:
        refuse_frozen(trials, fault.sends)
        trials.outcome([*fault.sends] * REPEATS)
    except Crash as crash:
        # With no exception, it may only have dropped all packets, or have clicked on "Shut down".
        if crash.failure.cause == health.HUNG or first_exception(trials.machine, crash.failure):
            return Fault.of_crash(crash, f"{fault.sent} Then more of the same.")
    return fault


def _explained(fault: Fault) -> Fault:
    if not fault.failure:
        return fault
    failed = explain(fault.trials.machine, fault.failure)
    return replace(
        fault,
        saw=f"The OS {failed.cause}{failed.place}.",
        cause=fault.cause or CRASH_CAUSE,
        fix=fault.fix or CRASH_FIX,
        severity=Verdict.BUG,
        failure=replace(fault.failure, address=failed.address or 0),
    )


def _finding(probe: Probe, fault: Fault) -> Result:
    verdict, cause = fault.severity or probe.severity, fault.cause or probe.cause
    return Result(probe, verdict, cause, fault, _screen_after(fault))


def _screen_after(fault: Fault) -> Picture:
    """If the screen flickers, this is the shot with the most in it."""
    try:
        shots = fault.trials.shots(fault.sends)
    except Crash:
        return take_picture(fault.trials.machine)
    return max(shots, key=lambda shot: int(np.count_nonzero(shot[:, 1:] != shot[:, :-1])))


def _each_fault_once(results: list[Result]) -> list[Result]:
    """A finding that may only follow from another becomes `unknown`."""
    faults = {result.probe.name: result.fault for result in results if result.fault}
    kept = []
    for result in results:
        if result.fault and (name := _hidden_by(result.probe, result.fault, faults)):
            why = f"the fault of `{name}` hides it; mend that first"
            kept.append(Result(result.probe, Verdict.UNKNOWN, why))
        else:
            kept.append(result)
    return kept


def _hidden_by(probe: Probe, fault: Fault, faults: dict[str, Fault]) -> str | None:
    """The name of another probe whose fault explains this one."""
    soak_failure = faults[SOAK.name].failure if SOAK.name in faults else None
    if soak_failure and soak_failure.is_frozen and probe is not SOAK:
        return SOAK.name
    if not fault.failure:
        return next((name for name in probe.hidden_by if name in faults), None)
    # A crash belongs to the first probe that has met it.
    first = next(name for name, other in faults.items() if fault.failure.is_like(other.failure))
    return None if first == probe.name else first
