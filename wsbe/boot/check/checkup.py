"""Runs all the probes on an OS, and makes a verdict of what each has seen."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fakeos.mouse_commands import Command
from wsbe.boot import health
from wsbe.boot.check.boots import Boots, observe
from wsbe.boot.check.probe import CannotTell, DoesNotApply, Fault, Probe, Subject, Verdict
from wsbe.boot.check.probes import BUTTONS, KEYBOARD, MACHINE, MOUSE, PROBES
from wsbe.boot.check.probes.delivery import DELIVERY
from wsbe.boot.check.probes.lasting import SOAK
from wsbe.boot.check.unprobed import uses_the_bios, why_no_cursor, why_not_started, why_unprobed
from wsbe.boot.cores import copies_of, threads_for
from wsbe.boot.failure import OSFailed, explain, first_exception
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.screen.animation import Exposure
from wsbe.boot.screen.picture import Picture, take_picture
from wsbe.boot.screen.search import exposure_or_one_shot, find_cursor, suitable_exposure
from wsbe.boot.screen.trials import Crash, Trials
from wsbe.boot.system import BootedSystem

ProbeProgress = Callable[[str, int], None]
"""Is told what is being done, and how many probes are finished."""

NO_CURSOR = "no cursor was found"
REPEATS = 5
"""So many stray bytes take a driver through every way of being out of step."""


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


class Checkup:
    """One check of one OS. Iterate over it to get each result as soon as that is known."""

    def __init__(
        self,
        system: BootedSystem,
        options: BootOptions,
        probes: Sequence[Probe],
        show: ProbeProgress,
    ) -> None:
        self._system, self._options, self._probes, self._show = system, options, probes, show
        self._results: dict[Probe, Result] = {}
        self._exposure: Exposure | None = None
        self._crash: Crash | None = None
        """A crash that the search for the cursor has met."""
        self.no_cursor: tuple[str, ...] = ()
        """If a cursor was needed and none was found: why not, and then any advice."""

    @property
    def results(self) -> list[Result]:
        """A result for each probe that was asked for, and for any other that has met a crash."""
        return [self._results[probe] for probe in PROBES if probe in self._results]

    @property
    def has_cursor(self) -> bool:
        """If no probe has needed a cursor, this only says that moves change the screen."""
        return not self.no_cursor and (
            bool(self._among(MOUSE, BUTTONS)) or self._system.readiness.shows_moves
        )

    def __iter__(self) -> Iterator[Result]:
        self._system.unless_failed(health.refuse_halted)
        with self._system.machine.aside():
            for result in self._run():
                if result.fault or result.probe in self._probes:
                    self._results[result.probe] = result = self._unless_hidden(result)
                    self._progress(result.probe.name)
                    yield result
        for probe in (probe for probe in self._probes if probe not in self._results):
            cause = f"{NO_CURSOR}: {self.no_cursor[0]}"
            self._results[probe] = Result(probe, Verdict.UNKNOWN, cause)

    def _progress(self, doing: str) -> None:
        self._show(doing, len(self._results))

    def _among(self, *groups: Sequence[Probe]) -> list[Probe]:
        return [probe for group in groups for probe in group if probe in self._probes]

    def _run(self) -> Iterator[Result]:
        system = self._system
        ready = Trials.of_a_ready_os(system.machine, system.settle)
        if system.failure:
            self.no_cursor = _hidden_by_the_bug_of(SOAK)
            yield _crash_at_boot(ready, system.failure)
            return
        if why := why_not_started(system):
            self.no_cursor = why
            return
        subject = Subject(ready, system.machine.controller.state.reporting, uses_the_bios(ready))
        if self._among(MOUSE, BUTTONS):
            subject = yield from self._look_for_the_cursor(subject)
        yield from self._run_trial_probes(subject)
        if self._among(MACHINE):
            yield from self._run_machine_probes(ready)

    def _look_for_the_cursor(self, subject: Subject) -> Generator[Result, None, Subject]:
        if why := why_unprobed(self._system, subject.ready):
            self.no_cursor = why
            return subject
        # While no byte reaches the driver, there is no cursor to look for.
        self._progress(DELIVERY.name)
        if (delivery := _run_probe(DELIVERY, subject)).fault:
            self.no_cursor = _hidden_by_the_bug_of(DELIVERY)
            yield delivery
            return subject
        subject, self._crash = _with_cursor(subject, lambda: self._progress("the cursor"))
        self._exposure = subject.ready.exposure
        if subject.found_cursor:
            yield Result(DELIVERY, Verdict.OK)
            return subject
        self.no_cursor = why_no_cursor(subject)
        yield delivery
        if (soak := _run_probe(SOAK, subject)).fault:
            yield soak
        return subject

    def _run_trial_probes(self, subject: Subject) -> Iterator[Result]:
        """Run all probes but those that boot the OS again."""
        # An OS that fails by itself fails in every probe, so `soak` must claim that first.
        with_cursor = self._among([SOAK], MOUSE, BUTTONS) if subject.found_cursor else []
        probes = [p for p in dict.fromkeys([*with_cursor, *self._among(KEYBOARD)]) if p != DELIVERY]

        def run_on_machine(probe: Probe, machine: Machine) -> Result:
            return _run_probe(probe, subject.with_trials(machine=machine))

        with copies_of(subject.ready.machine, subject.ready.start) as submit:
            for future in [submit(partial(run_on_machine, probe)) for probe in probes]:
                yield future.result()
        if self._crash and not any(r.fault and r.fault.failure for r in self._results.values()):
            fault = Fault.of_crash(self._crash, "The moves by which the cursor was looked for.")
            yield _finding(SOAK, _explained(fault))

    def _run_machine_probes(self, ready: Trials) -> Iterator[Result]:
        system, machine = self._system, self._system.machine
        machine.restore(ready.start)
        exposure = self._exposure or exposure_or_one_shot(ready)
        machine.restore(ready.start)
        plain = observe(system, exposure)
        boots = Boots(
            plain, machine.description, self._options, system.settle, exposure, self._progress
        )
        subject = Subject(ready, True, False, other_boots=None if plain.failure else boots)
        with threads_for(boots.running) as pool:
            yield from pool.map(lambda probe: _run_probe(probe, subject), self._among(MACHINE))

    def _unless_hidden(self, result: Result) -> Result:
        """A finding that may only follow from an earlier one becomes `unknown`."""
        faults = {probe.name: r.fault for probe, r in self._results.items() if r.fault}
        if result.fault and (name := _hidden_by(result.probe, result.fault, faults)):
            return Result(
                result.probe, Verdict.UNKNOWN, f"the fault of `{name}` hides it; mend that first"
            )
        return result


def _hidden_by_the_bug_of(probe: Probe) -> tuple[str]:
    return (f"the bug that `{probe.name}` has found hides it; mend that first",)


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


def _crash_at_boot(ready: Trials, failure: OSFailed) -> Result:
    """A crash at boot counts against `soak`, the probe of whether the OS stays alive."""
    cause = "It may need more of a machine, or a boot loader that sets its video mode."
    fix = "Boot it as its author does: `wsbe check -- make run`. `wsbe boot` shows it in a window."
    saw = f"As it booted, the OS {failure.cause}{failure.place}."
    screen = take_picture(ready.machine)
    return _finding(SOAK, Fault("Nothing.", saw, ready, [], {}, cause, fix, screen=screen))


def _run_probe(probe: Probe, subject: Subject) -> Result:
    """Ask the probe's judge, and make a verdict of its answer."""
    try:
        if probe.tries_single_bytes and subject.uses_the_bios:
            raise DoesNotApply("the BIOS reads the mouse's bytes for the OS, behind int 15h")
        if not (fault := _ask_judge(probe, subject)):
            return Result(probe, Verdict.OK)
        if probe.is_repeated and not fault.failure:
            if not (again := _ask_judge(probe, subject.with_trials(has_other_timing=True))):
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


def _ask_judge(probe: Probe, subject: Subject) -> Fault | None:
    try:
        return probe.judge(subject)
    except Crash as crash:
        return Fault.of_crash(crash, f"The input of this probe, which tries whether {probe.claim}.")


def _with_any_crash(fault: Fault) -> Fault:
    """A driver that is out of step takes motion for clicks and leaps, which may crash its OS."""
    trials = fault.trials
    try:
        trials.refuse_frozen(fault.sends)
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
        severity=fault.severity or Verdict.BUG,
        failure=replace(fault.failure, address=failed.address or 0),
    )


def _finding(probe: Probe, fault: Fault) -> Result:
    verdict, cause = fault.severity or probe.severity, fault.cause or probe.cause
    screen = _screen_after(fault) if fault.screen is None else fault.screen
    return Result(probe, verdict, cause, replace(fault, screen=screen))


def _screen_after(fault: Fault) -> Picture:
    """If the screen flickers, this is the shot with the most in it."""
    try:
        shots = fault.trials.shots(fault.sends)
    except Crash:
        return take_picture(fault.trials.machine)
    return max(shots, key=lambda shot: int(np.count_nonzero(shot[:, 1:] != shot[:, :-1])))


def _hidden_by(probe: Probe, fault: Fault, faults: dict[str, Fault]) -> str | None:
    """The name of another probe whose fault explains this one."""
    soak_failure = faults[SOAK.name].failure if SOAK.name in faults else None
    if soak_failure and soak_failure.is_frozen and probe is not SOAK and probe not in MACHINE:
        return SOAK.name
    if not fault.failure:
        return next((name for name in probe.hidden_by if name in faults), None)
    # A crash belongs to the first probe that has met it.
    alike = (name for name, other in faults.items() if fault.failure.is_like(other.failure))
    return next(alike, None)
