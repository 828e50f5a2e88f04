"""Shares trials among the host's cores. Each core gets a machine of its own."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import Empty, SimpleQueue
from typing import Protocol, TypeVar

from wsbe.boot.qemu.machine import Machine, Snapshot

MOST_MACHINES = 4
"""Python's own share of a trial runs on one core, so more machines would gain little."""

T = TypeVar("T")


class Submit(Protocol):
    """Queues a job for the next machine that is free."""

    def __call__(self, job: Callable[[Machine], T], /) -> Future[T]: ...


@contextmanager
def copies_of(first: Machine, start: Snapshot) -> Iterator[Submit]:
    """Machines that all have one snapshot, and do the same, so any of them may take a job.

    There is only the first if the OS has written to a drive, whose content no other QEMU has.
    """
    export, machines, idle = first.export(start), [first], SimpleQueue[Machine]()
    idle.put(first)

    def run(job: Callable[[Machine], T]) -> T:
        try:
            machine = idle.get_nowait()
        except Empty:
            machine = copies.enter_context(Machine(first.description.without_writes(), export))
            machine.stay_aside()
            machines.append(machine)
        try:
            return job(machine)
        finally:
            idle.put(machine)

    with ExitStack() as copies, threads_for(machines, MOST_MACHINES if export else 1) as pool:
        yield lambda job: pool.submit(run, job)


@contextmanager
def threads_for(machines: list[Machine], most: int = MOST_MACHINES) -> Iterator[ThreadPoolExecutor]:
    """A thread for each core. Its jobs must add each machine that they start to the list."""
    # `taskset`, or a container, may allow fewer cores than the host has.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(min(cores or 1, most)) as pool:
        try:
            yield pool
        except BaseException:  # After Ctrl+C, a job that still runs must not be waited for.
            pool.shutdown(wait=False, cancel_futures=True)
            for machine in machines:
                machine.qemu.process.kill()
            raise
