"""Shares the probes among the host's cores. Each core gets a copy of the machine."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import TypeVar

from wsbe.boot.check.probe import Probe, Subject
from wsbe.boot.qemu.machine import Machine

MOST_MACHINES = 4
"""Python's own share of a probe runs on one core, so more machines would gain little."""

T = TypeVar("T")


def on_all_cores(
    subject: Subject, run: Callable[[Probe, Subject], T], probes: Sequence[Probe]
) -> Iterator[T]:
    """The results, in order. Every machine does the same, so it is all one which gives them."""
    first = subject.ready.machine
    export = first.export(subject.ready.start)
    machines, idle = [first], SimpleQueue[Machine]()
    idle.put(first)

    def work(probe: Probe) -> T:
        try:
            machine = idle.get_nowait()
        except Empty:
            machine = copies.enter_context(Machine(first.description.without_writes(), export))
            machine.stay_aside()
            machines.append(machine)
        try:
            return run(probe, subject.with_trials(machine=machine))
        finally:
            idle.put(machine)

    with ExitStack() as copies:
        yield from side_by_side(work, probes, machines, MOST_MACHINES if export else 1)


def side_by_side(
    work: Callable[[Probe], T],
    probes: Sequence[Probe],
    machines: list[Machine],
    most_at_once: int = MOST_MACHINES,
) -> Iterator[T]:
    """The results, in order. The work must add each machine that it starts to `machines`."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, most_at_once)) as pool:
        try:
            yield from pool.map(work, probes)
        except BaseException:  # After Ctrl+C, a probe that still runs must not be waited for.
            pool.shutdown(wait=False, cancel_futures=True)
            for machine in machines:
                machine.qemu.process.kill()
            raise
