"""A drive's requests end at the same times, whichever way wsbe learns of them."""

import wsbe
from tests.support.kernels import boot_disk, need_qemu

# It reads a sector of its drive 40 times by the BIOS, sends its time stamp to COM1, and halts.
READER = "be2800 b80102 b90200 b600 bb0080 cd13 4e 75f0 0f31 baf803" + "ee 66c1e808" * 4 + "fa f4"


def test_the_log_and_qemus_statistics_give_the_same_times(tmp_path):
    need_qemu()
    image = tmp_path / "os.img"
    image.write_bytes(boot_disk(READER))

    def time_stamp(qemu_args):
        with wsbe.BootedOS(image, qemu_args=qemu_args) as pc:
            return bytes(pc.system.machine.serial)

    # With a log of the user's own, wsbe has QEMU log nothing more, and so must ask.
    by_the_log = time_stamp("")
    assert len(by_the_log) == 4
    assert by_the_log == time_stamp(f"-d guest_errors -D '{tmp_path}/qemu.log'")
