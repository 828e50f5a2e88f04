"""Cuts a failed round down to what its fault needs.

Each step tries a smaller input, and keeps that if the OS fails in the same way. Whole actions go
first, then repeats, and at last single events.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from wsbe.boot.monkey.actions import Action, Performer
from wsbe.boot.monkey.faults import Fault, Judge
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.screen.trials import Input, Send

MOST_TRIALS = 200
MOST_SINGLE_EVENTS = 128
"""More events than this are a long run, from which it would be slow to take them one by one."""

T = TypeVar("T")


@dataclass
class Finding:
    """A fault, with the shortest input so far that shows it."""

    first: Fault
    """The fault as it was first seen. Others are compared with this, which shrinking leaves be."""
    fault: Fault
    actions: list[Action]
    rounds: int = 1
    """How many rounds have ended in it."""
    is_shrunk: bool = False


def shrink(finding: Finding, judge: Judge, machine: Machine) -> None:
    """A hang is shrunk in haste first. Only if that result does not hold is it done with care."""
    judge, first, all_actions = judge.on(machine), finding.first, finding.actions
    if first.is_a_silence:
        _shrink(finding, judge.hasty())
        confirmed = judge.fault_in(judge.play(finding.fault.events))
        if confirmed and confirmed.is_like(first):
            finding.fault, finding.is_shrunk = confirmed, True
            return
        finding.fault, finding.actions = first, all_actions
    _shrink(finding, judge)
    finding.is_shrunk = True


def _shrink(finding: Finding, judge: Judge) -> None:
    """The finding is changed at each step, so it is of use even if this is interrupted."""
    tried: dict[tuple[Send, ...], bool] = {}
    first, controls = finding.first, judge.controls

    def events_fail(events: Input) -> bool:
        if tuple(events) not in tried and len(tried) < MOST_TRIALS:
            fault = judge.fault_in(judge.play(events))
            tried[tuple(events)] = bool(fault and fault.is_like(first))
            if fault and tried[tuple(events)]:
                finding.fault = fault
        return tried.get(tuple(events), False)

    def actions_fail(actions: list[Action]) -> bool:
        if fails := events_fail(Performer(controls, actions).events):
            finding.actions = actions
        return fails

    leave_out(finding.actions, actions_fail)
    for index in range(len(finding.actions)):
        _repeat_less(finding.actions, index, actions_fail)
    if len(events := Performer(controls, finding.actions).events) <= MOST_SINGLE_EVENTS:
        leave_out(events, events_fail)


def leave_out(items: list[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Leave out halves, then quarters and so on, until each item that is left is needed."""
    size = len(items)
    while items:
        size, count = (size + 1) // 2, len(items)
        for start in reversed(range(0, count, size)):
            if fails(fewer := items[:start] + items[start + size :]):
                items = fewer
        if size == 1 and len(items) == count:
            break
    return items


def least(most: int, fails: Callable[[int], bool]) -> int:
    """The least number from 0 that fails, by halving. `most` is known to fail."""
    return bisect_left(range(most), True, key=fails)


def _repeat_less(
    actions: Sequence[Action], index: int, fails: Callable[[list[Action]], bool]
) -> None:
    before, action, after = actions[:index], actions[index], actions[index + 1 :]
    least(action.times - 1, lambda more: fails([*before, replace(action, times=more + 1), *after]))
