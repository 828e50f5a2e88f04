"""The machine stops at the same moment on every run."""

from concurrent.futures import ThreadPoolExecutor
from statistics import median

import pytest

import wsbe
from tests.support.kernels import build_os
from tests.support.tools import run_wsbe
from wsbe.boot.qemu.timer import HPET_COUNTER, TICKS


def test_a_stop_that_qemu_notices_late_does_not_run_on_to_the_next_tick():
    """QEMU does that by chance. A stop that is set for a moment just past does it every time."""
    with wsbe.BootedOS(build_os(), ready_after=0.3011, settle=0.01) as pc:
        machine = pc.system.machine
        start, lateness = machine.save(), []
        for _ in range(5):
            machine.restore(start)
            (before,) = machine.qemu.bus(f"readq {HPET_COUNTER}")
            machine.timer.run(0)
            lateness.append(machine.qemu.bus(f"readq {HPET_COUNTER}")[0] - before)
    assert median(lateness) <= TICKS


def test_where_a_stop_lands_does_not_depend_on_the_stop_before_it():
    with wsbe.BootedOS(build_os(), append="+spin", ready_after=0.3, settle=0.01) as pc:
        machine = pc.system.machine
        start, counters = machine.save(), set()
        for earlier in range(100, 161):
            machine.restore(start)
            machine.run(earlier)
            machine.run_to(start.timer.now + 500)
            counters.update(machine.qemu.bus(f"readq {HPET_COUNTER}"))
    assert len(counters) == 1


@pytest.mark.full
def test_many_long_replays_on_a_busy_host_give_one_log(tmp_path):
    lines = [f"{n * 0.010037:.6f} mouse {('08 01', '18 ff')[n % 2]} 00" for n in range(600)]
    (tmp_path / "trace").write_text("\n".join(["wsbe-trace 1", *lines]))
    command = [
        "boot",
        build_os(),
        "--append",
        "+clock",
        "--replay",
        tmp_path / "trace",
        "--no-cache",
    ]
    with ThreadPoolExecutor(4) as pool:
        runs = list(
            pool.map(lambda _: run_wsbe(*command, "--settle", 2, "--frame-hashes", "-"), range(24))
        )
    (hashes,) = {run.stdout for run in runs}
    assert len(hashes.splitlines()) > 600
