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
    idle = SimpleQueue[Machine]()
    idle.put(first)

    def work(probe: Probe) -> T:
        try:
            machine = idle.get_nowait()
        except Empty:
            machine = copies.enter_context(Machine(first.description.without_writes(), export))
            machine.stay_aside()
        try:
            return run(probe, subject.with_trials(machine=machine))
        finally:
            idle.put(machine)

    count = min(os.cpu_count() or 1, MOST_MACHINES) if export else 1
    # After an error the copies are closed first, which ends the probes that still run on them.
    with ThreadPoolExecutor(count) as pool, ExitStack() as copies:
        copies.callback(pool.shutdown, wait=False, cancel_futures=True)
        yield from pool.map(work, probes)
