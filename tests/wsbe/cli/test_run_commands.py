"""`wsbe boot` and `wsbe check` with the command that an author runs their OS by."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import wsbe
from tests.support.kernels import boot_disk, build_os, grub_disk, picture
from tests.support.tools import assert_refused, run_wsbe
from wsbe.boot.options import BootOptions
from wsbe.cli.booting import boot_command

QEMU = "qemu-system-x86_64"
# It prints "1" on COM1 and "2" on the debug console, and has a triple fault.
TALKER = boot_disk("baf803 b031 ee b032 e6e9 0f011e207c cc", size=512)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("build").mkdir()
    shutil.copy(build_os(), "build/os.elf")
    Path("trace").write_text("wsbe-trace 1\n0.01 mouse 08 05 00\n")


def test_a_script_boots_and_its_hashes_name_the_machine():
    flags = "-M q35 -m 256 -enable-kvm -smp 4 -usb -kernel os.elf -serial file:com1.log"
    Path("run").write_text(f"#!/bin/sh\necho building; cd build; {QEMU} {flags}\n")
    Path("run").chmod(0o755)
    Path("hashes").write_text("machine pc 128m\n00000000\n")
    result = run_wsbe("boot", "--replay", "trace", "--frame-hashes", "hashes", "--", "./run")
    assert (result.returncode, result.stdout) == (0, "1 packet, 0 bytes skipped\n"), result.stderr
    building, changes = result.stderr.splitlines()
    assert building == "building"
    assert "one processor" in changes
    assert "\nmachine q35 256m " in Path("hashes").read_text()
    assert Path("build/com1.log").read_text()

    result = run_wsbe("boot", "--replay", "trace", "--expect", "hashes", "--", "build/os.elf")
    assert result.returncode == 0, result.stderr
    assert "from another machine: q35 256m " in result.stderr
    assert result.stderr.endswith("this one is pc 128m\n")


def test_the_users_files_get_the_real_run_alone():
    """Naming the fault takes a second run, which must not show."""
    Path("disk").write_bytes(TALKER)
    flags = "-serial file:com1.log -debugcon file:e9.log -d int -D qemu.log"
    with pytest.raises(wsbe.OSFailed, match="triple fault"):
        wsbe.BootedOS("disk", qemu_args=flags)
    assert (Path("com1.log").read_text(), Path("e9.log").read_text()) == ("1", "2")
    assert "check_exception" in Path("qemu.log").read_text()
    assert Path("qemu.log").read_text().count("Triple fault") == 1


def test_an_os_may_write_over_the_option_roms():
    clear_the_roms = "b800c0 8ec0 31ff 31c0 b90080 f3ab b04b baf803 ee fa f4"
    Path("disk").write_bytes(boot_disk(clear_the_roms, size=512))
    with wsbe.BootedOS(command=[QEMU, "disk"]) as pc:
        pc.start_over()
        assert pc.serial == "K"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ("", "-serial file:build/os.elf"),
        ("", "-d int -D link"),
        ("", "-hda fat:. -serial file:trace"),
        ("--replay trace", "-debugcon file:trace"),
        ("--force --serial build/os.elf", ""),
    ],
)
def test_no_output_replaces_an_input(options, flags):
    Path("link").symlink_to("build/os.elf")
    before = [Path(name).read_bytes() for name in ("trace", "link")]
    result = run_wsbe(*f"boot --json {options} -- {QEMU} -kernel build/os.elf {flags}".split())
    assert_refused(result, "already uses this file")
    assert [Path(name).read_bytes() for name in ("trace", "link")] == before


def test_only_what_follows_two_dashes_is_run():
    assert_refused(run_wsbe("boot", "touch", "ran"), "put a command after --")
    assert not Path("ran").exists()


@pytest.mark.parametrize("options", [{}, {"image": "a", "command": "b"}, {"command": [QEMU]}])
def test_there_must_be_one_thing_to_boot(options):
    with pytest.raises(wsbe.InputError, match=r"either an image|names no drive"):
        wsbe.BootedOS(**options)


def test_the_command_comes_last_in_a_hint():
    options = BootOptions(command=("make", "-s", "run"), qemu_args=("-m", "64"))
    assert boot_command(options, "--show") == "wsbe boot --qemu-args '-m 64' --show -- make -s run"


@pytest.mark.full
def test_the_hint_of_a_report_boots_the_same_way():
    command = [QEMU, "-m", "64", "-kernel", "build/os.elf"]
    result = run_wsbe("check", "--only", "mouse", "--report", "found", "--", *command)
    _, *hint = shlex.split(result.stdout.splitlines()[-1])
    assert hint[-len(command) - 2 :] == ["--paused", "--", *command]
    hint.remove("--paused")
    assert run_wsbe(*hint).returncode == 0


@pytest.mark.full
@pytest.mark.parametrize(
    "flags",
    [
        "-M q35 -m 4G -usb disk.img",
        "-drive file=disk.img,if=virtio -nic user,model=virtio-net-pci",
        "-device ahci,id=a -drive if=none,id=d,file=disk.img -device ide-hd,drive=d,bus=a.0",
        "-blockdev file,node-name=d,filename=disk.img -device virtio-scsi -device scsi-hd,drive=d",
        "-device qemu-xhci -drive if=none,id=d,file=disk.img -device usb-storage,drive=d",
        "-drive if=none,id=d,file=disk.img -device floppy,drive=d -boot a -vga virtio",
    ],
)
def test_other_drives_boot_alike_every_time(flags):
    before, counts = grub_disk(Path.cwd(), build_os()).read_bytes(), set()
    for _ in range(2):
        with wsbe.BootedOS(command=f"{QEMU} {flags}") as pc:
            pc.mouse.move_by(7, 9)
            assert np.array_equal(pc.screenshot(), picture(167, 109))
            counts.add(pc.system.machine.qemu.instructions())
    assert len(counts) == 1
    assert Path("disk.img").read_bytes() == before
