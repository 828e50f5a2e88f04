"""What a guest with its own driver reads."""

from pathlib import Path

import pytest

from tests.support.guests import run_guest, trace
from tests.support.tools import DATA, run_wsbe

KNOCK_3 = "f3 c8 f3 64 f3 50"
KNOCK_4 = f"{KNOCK_3} f3 c8 f3 c8 f3 50"
ACKS = "fa " * 6


def bytes_read(setup, lines, *arguments, protocol=0):
    cflags = "-DSETUP=" + ",".join(f"0x{byte}" for byte in setup.split())
    path = trace(lines, protocol)
    result = run_guest("driver.c", "--replay", path, "--json", *arguments, cflags=cflags)
    assert result.returncode == 0, result.stderr
    return result.stderr.strip()


@pytest.mark.parametrize(
    ("setup", "protocol", "lines", "read"),
    [
        ("ff 01 f4", 0, ["09 01 02"], "fa aa 00 fe fa 09 01 02"),
        (f"{KNOCK_3} f2 f4", 0, ["09 01 02"], f"{ACKS}fa 03 fa 09 01 02 00"),
        (f"{KNOCK_4} f2 f4", 3, ["08 01 02 ff"], f"{ACKS}{ACKS}fa 04 fa 08 01 02 0f"),
        (f"{KNOCK_3} f2 f4", 4, ["08 00 00 1f"], f"{ACKS}fa 03 fa 08 00 00 ff"),
        ("f4", 3, ["08 01 02 ff", "09 00 00 00"], "fa 08 01 02 09 00 00"),
        ("e8 03 f4", 0, ["08 01 02"], "fa fa fa 08 02 04"),
    ],
    ids=["reset", "3 to 4 bytes", "ID 3 to 4", "ID 4 to 3", "4 to 3 bytes", "resolution"],
)
def test_the_mouse_is_as_the_guest_set_it_up(setup, protocol, lines, read):
    assert bytes_read(setup, lines, protocol=protocol) == read


def test_noise_and_overflow_come_through_as_they_are():
    lines = ["08 01", "02 fa", "48 10 20", "00 08 03 04"]
    assert bytes_read("f4", lines) == "fa " + " ".join(lines)


def test_injected_faults_reach_the_guest(tmp_path):
    faults = ("--faults", "1,lost,doubled,stray,every=5", "--record", "sent.wsbe")
    read = bytes_read("f4", ["08 01 02"] * 40, *faults).partition("wsbe:")[0].split()[1:]
    lines = (tmp_path / "sent.wsbe").read_text().splitlines()
    sent = [byte for line in lines for byte in line.partition("mouse ")[2].split()]
    assert sent != ["08", "01", "02"] * 40
    assert read == sent[: len(read)] and len(sent) - len(read) < 3


def test_a_hot_plug_resets_the_mouse():
    setup = f"{ACKS}fa 03 fa"
    read = bytes_read(f"{KNOCK_3} f2 f4", ["08 01 02", "aa 00", "08 03 04"])
    assert read == f"{setup} 08 01 02 00 aa 00 {setup} 08 03 04 00"


def test_a_mouse_that_was_never_enabled_is_pointed_out():
    read, warning = bytes_read("f6", ["08 01 02"] * 2).split("wsbe:")
    assert read == "fa " and warning.endswith("(0xF4 enables it): 2")


def test_motion_that_looks_like_a_hot_plug_does_not_silence_the_mouse():
    Path("gui.c").write_text(
        '#include <stdio.h>\n#include "fake_os.h"\nint main() { fake_os_writeMouseByte(0xF4);'
        'for (;;) printf("%02x ", fake_os_readMouseByte(true)); }'
    )
    replay = trace(["08 01 00 00", "aa 00 00", "08 02 00 00"], protocol=3)
    result = run_wsbe("guest", "gui.c", "--replay", replay, "--json")
    assert result.stderr == "fa 08 01 00 aa 00 00 08 02 00 "


def test_the_resolution_that_a_logs_driver_set_is_not_applied_twice():
    log = DATA / "misread" / "qemu-resolution.log"
    result = run_guest("driver.c", "--replay", log, "--json", cflags="-DSETUP=0xE8,3,0xF4")
    data = bytes.fromhex(result.stderr)[3:]
    assert (
        sum(x - (first & 16) * 16 for first, x in zip(data[::3], data[1::3], strict=True)) == -100
    )
