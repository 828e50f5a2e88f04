"""Plays rounds on all cores until the events are spent, and shrinks each new fault.

The result must not depend on the number of cores, nor on which is fastest. So rounds are made up
and learnt from strictly in order, with the same number of them under way on every host.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.base.terminal import warn
from wsbe.boot.cores import MOST_MACHINES, copies_of
from wsbe.boot.health import FROZEN
from wsbe.boot.monkey.actions import Action, Performer
from wsbe.boot.monkey.choosing import Chooser
from wsbe.boot.monkey.controls import learn_controls
from wsbe.boot.monkey.faults import Fault, Judge
from wsbe.boot.monkey.shrinking import Finding, least, shrink
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import FAULT_LOOP, POWER_OFF, STALLED
from wsbe.boot.ready.loaders import ADVICE
from wsbe.boot.ready.starvation import is_starved
from wsbe.boot.screen.picture import Picture, take_picture
from wsbe.boot.screen.search import exposure_or_one_shot
from wsbe.boot.screen.trials import Trials
from wsbe.boot.system import BootedSystem
from wsbe.boot.whereabouts import whereabouts

SUSPECTS = 4
"""A failure is noticed a few actions late, so the last ones before it are not learnt from."""
NOTICED_LATE = (FROZEN, FAULT_LOOP, STALLED, POWER_OFF)
"""Failures that show only at a round's end, or by the host's clock. Their start is searched for."""


class Round(NamedTuple):
    actions: list[Action]
    """Up to the one at which the OS has failed."""
    budget: int
    events: int
    """How many of those in its budget were played."""
    pictures: list[Picture]
    fault: Fault | None


class Hunt:
    """What has been found so far can be read at any time, and after an interruption too."""

    def __init__(self, seed: int, budget: int) -> None:
        self.seed, self.budget = seed, budget
        self.spent = 0
        """How much of the budget is gone. A round that fails loses the rest of its events."""
        self.events = 0
        self.findings: list[Finding] = []

    def run(self, system: BootedSystem, on_round: Callable[[], None]) -> None:
        machine = system.machine
        if failed := system.failure:
            at_boot = Fault(failed, failed.cause, None, [], [], take_picture(machine))
            self.findings.append(Finding(at_boot, at_boot, [], is_shrunk=True))
            return
        machine.stay_aside()
        ready = Trials.of_a_ready_os(machine, system.settle)
        with copies_of(machine, ready.start) as submit:
            judge = _judge_for(system, ready)
            chooser = Chooser(self.seed, judge.controls, ready)
            rounds, shrinking = deque[Future[Round]](), []
            unplanned = self.budget
            while unplanned or rounds:
                while unplanned and len(rounds) < MOST_MACHINES:
                    actions, events = chooser.make_round(unplanned)
                    known = [finding.first for finding in self.findings]
                    rounds.append(submit(partial(_play_round, judge, actions, events, known)))
                    unplanned -= events
                played = rounds.popleft().result()
                chooser.learn(played.actions, played.pictures)
                if finding := self._note(played):
                    shrinking.append(submit(partial(shrink, finding, judge)))
                on_round()
            for future in shrinking:
                future.result()

    def _note(self, played: Round) -> Finding | None:
        """Count a round, and return its finding if that is new."""
        self.spent += played.budget
        self.events += played.events
        if not (fault := played.fault):
            return None
        for finding in self.findings:
            if finding.first.is_like(fault):
                finding.rounds += 1
                return None
        self.findings.append(Finding(fault, fault, played.actions))
        warn(f"the OS {fault.failed.cause}{fault.failed.place}; shrinking its input")
        return self.findings[-1]


def _judge_for(system: BootedSystem, ready: Trials) -> Judge:
    state = system.machine.controller.state
    if system.readiness.awaits_a_key:
        raise InputError(f"the OS has not enabled the mouse, and {ADVICE}")
    if not system.halts and is_starved(system.machine, ready.start):  # That would pass for a hang.
        raise InputError("the OS's timer handler outlasts its period here, so input gets no turn")
    ready = replace(ready, is_brisk=True)  # As in a round, a packet does not wait for a frame.
    ready = replace(ready, exposure=exposure_or_one_shot(ready))
    controls = learn_controls(ready, state)
    if not (controls.has_mouse or controls.has_keys):
        system.machine.restore(ready.start)
        raise InputError(f"the OS reads neither mouse nor keys; it {whereabouts(system.machine)}")
    if not controls.has_mouse:
        warn("only keys are sent, as the OS has not turned the mouse on; a hang will go unnoticed")
    elif not controls.has_keys:
        warn("no keys are sent, as the OS does not read them; `wsbe check` says more")
    return Judge(ready, controls)


def _play_round(
    judge: Judge, actions: list[Action], budget: int, known: Sequence[Fault], machine: Machine
) -> Round:
    """Only a silence that is not known yet has to be waited out."""
    judge = judge.on(machine)
    played = _play(judge.hasty(), actions, budget)
    if played.fault and played.fault.is_a_silence and not any(map(played.fault.is_like, known)):
        return _play(judge, actions, budget)
    return played


def _play(judge: Judge, actions: list[Action], budget: int) -> Round:
    """Play the first `budget` events of the actions, with a picture after each action."""
    performer = Performer(judge.controls, actions)
    events = performer.events[:budget]
    times = list(accumulate((event.pause or 0 for event in events), initial=0))
    ends = [min(end, budget) for end in performer.ends]
    played = judge.play(events, [times[end] for end in ends[1:]])
    pictures, failure = played.pictures, played.failure
    if not failure:
        return Round(actions, budget, budget, pictures, None)

    count = min(len(pictures) + 1, len(actions))
    if failure.is_deaf or failure.cause in NOTICED_LATE:
        count = least(len(actions), lambda n: bool(judge.play(events[: ends[n]]).failure))
        played = judge.play(events[: ends[count]])
    harmless = max(count - SUSPECTS, 0)
    return Round(actions[:count], budget, ends[count], pictures[:harmless], judge.fault_in(played))
