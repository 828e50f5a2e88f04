"""Shares trials among the host's cores. Each core gets a copy of the machine."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import Self, TypeVar

from wsbe.boot.qemu.machine import Machine, Snapshot

MOST_MACHINES = 4
"""Python's own share of a trial runs on one core, so more machines would gain little."""

T = TypeVar("T")


def usable_cores() -> int:
    """`taskset`, or a container, may allow fewer than the host has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Machines:
    """Machines that all have one snapshot, and only run trials. Use it in a `with`.

    Every machine does the same, so a job's result does not depend on which one takes it. There is
    only one if the OS has written to a drive, whose content no other QEMU has.
    """

    def __init__(self, first: Machine, start: Snapshot) -> None:
        self._description, self._export = first.description.without_writes(), first.export(start)
        self._all, self._idle = [first], SimpleQueue[Machine]()
        self._idle.put(first)
        self._copies = ExitStack()
        self._pool = ThreadPoolExecutor(min(usable_cores(), MOST_MACHINES) if self._export else 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with self._copies, self._pool:
            if error:  # After Ctrl+C, a job that still runs must not be waited for.
                self._pool.shutdown(wait=False, cancel_futures=True)
                for machine in self._all:
                    machine.qemu.process.kill()

    def submit(self, job: Callable[[Machine], T]) -> Future[T]:
        return self._pool.submit(self._run, job)

    def _run(self, job: Callable[[Machine], T]) -> T:
        try:
            machine = self._idle.get_nowait()
        except Empty:
            machine = self._copies.enter_context(Machine(self._description, self._export))
            machine.stay_aside()
            self._all.append(machine)
        try:
            return job(machine)
        finally:
            self._idle.put(machine)
