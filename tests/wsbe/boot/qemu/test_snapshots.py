"""A snapshot brings all of a machine back."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import wsbe
from tests.support.kernels import boot_disk, build_check_os, need_qemu
from wsbe.boot.trial import trial

# It prints "A" for each key. The key P first rewrites that instruction to print "B".
REWRITES_ITSELF = "31c0 8ed8 cd16 3c70 7505 c606127c42 eb00 b041 baf803 ee ebe7"


def test_code_that_was_rewritten_is_as_before(tmp_path):
    need_qemu()
    disk = tmp_path / "disk.img"
    disk.write_bytes(boot_disk(REWRITES_ITSELF))
    with wsbe.BootedOS(disk, ready_after=0.5, settle=0.01) as pc:
        pc.keyboard.tap("p")
        assert pc.serial == "B"
        pc.start_over()
        pc.keyboard.tap("x")
        assert pc.serial == "A"


def ends_of_trials_from_two_times(kernel):
    with wsbe.BootedOS(kernel) as pc:
        machine, early = pc.system.machine, pc.system.machine.save()
        machine.run(90_000)
        late = machine.save()
        with machine.aside():  # Or each trial would end with a return to the present.
            ends = [trial(machine, start, [], [1_000]) for start in [early, late] * 100]
    return {(end.instructions, end.failure) for end in ends}


@pytest.mark.full
def test_a_later_snapshot_brings_no_stray_interrupt():
    """On a busy host, QEMU 11 gave one in an eighth of such loads. The OS has no handler for it."""
    with ThreadPoolExecutor(4) as pool:
        ends = set().union(*pool.map(ends_of_trials_from_two_times, [build_check_os()] * 4))
    assert [failure for _, failure in ends] == [None, None]
