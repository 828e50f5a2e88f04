"""The machine stops at the same moment on every run."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import wsbe
from tests.support.kernels import build_os
from tests.support.tools import run_wsbe
from wsbe.boot.qemu.timer import HPET_COUNTER, TICKS


def test_a_stop_that_qemu_notices_late_does_not_run_on_to_the_next_tick():
    """QEMU does that by chance. A stop that is set for a moment just past does it every time."""
    with wsbe.BootedOS(build_os(), ready_after=0.3011, settle=0.01) as pc:
        machine = pc.system.machine
        machine.timer.run(0)
        (counter,) = machine.qemu.bus(f"readq {HPET_COUNTER}")
    assert counter / TICKS == pytest.approx(301_100, abs=5)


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
