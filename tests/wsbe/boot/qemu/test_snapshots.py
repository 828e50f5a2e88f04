"""A snapshot brings all of a machine back."""

import wsbe
from tests.support.kernels import need_qemu

# It prints "A" for each key. The key P first rewrites that instruction to print "B".
REWRITES_ITSELF = bytes.fromhex("31c0 8ed8 cd16 3c70 7505 c606127c42 eb00 b041 baf803 ee ebe7")


def test_code_that_was_rewritten_is_as_before(tmp_path):
    need_qemu()
    disk = tmp_path / "disk.img"
    disk.write_bytes((REWRITES_ITSELF.ljust(510, b"\0") + b"\x55\xaa").ljust(1 << 20, b"\0"))
    with wsbe.BootedOS(disk, ready_after=0.5, settle=0.01) as pc:
        pc.keyboard.tap("p")
        assert pc.serial == "B"
        pc.start_over()
        pc.keyboard.tap("x")
        assert pc.serial == "A"
