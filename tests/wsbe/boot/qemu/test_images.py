"""Each kind of image boots, and stays as it was; and what is none gets one line."""

import os
import struct

import numpy as np
import pytest

import wsbe
from tests.support.kernels import (
    FETCHED,
    boot_disk,
    build_os,
    grub_disk,
    grub_iso,
    need_qemu,
    picture,
)
from tests.support.toolchains import inspect, run
from tests.support.tools import assert_refused, need, need_file, run_wsbe
from wsbe.boot.qemu.image import open_image

full = pytest.mark.full

# It writes sector 2 of its own drive by the BIOS, prints "!" on the serial port, and halts.
BOOT_CODE = "b80103 b90200 b600 bb007c cd13 baf803 b021 ee fa f4"


def assert_runs_the_test_os(image, **options):
    before = image.read_bytes()
    with wsbe.BootedOS(image, **options) as pc:
        pc.mouse.move_by(7, 9)
        assert np.array_equal(pc.screenshot(), picture(167, 109))
    assert image.read_bytes() == before


@pytest.mark.parametrize("size", [1 << 20, 1440 << 10], ids=["disk", "floppy"])
def test_a_drive_boots_and_is_never_written(size, tmp_path):
    need_qemu()
    image = tmp_path / "-my,file=os.img"
    image.write_bytes(content := boot_disk(BOOT_CODE, size))
    with wsbe.BootedOS(image) as pc:
        assert pc.serial == "!"
    assert image.read_bytes() == content


def test_a_64_bit_elf_file_boots(tmp_path):
    inspect("objcopy", "-O", "elf64-x86-64", build_os(), tmp_path / "os.elf")
    assert_runs_the_test_os(tmp_path / "os.elf")


def test_a_flat_multiboot_kernel_boots(tmp_path):
    inspect("objcopy", "-O", "binary", build_os(), tmp_path / "os.bin")
    (entry,) = struct.unpack_from("<I", build_os().read_bytes(), 24)
    start, flags = 1 << 20, 1 << 16
    fields = 0x1BADB002, flags, -(0x1BADB002 + flags) % (1 << 32), start, start, 0, 2 << 20, entry
    rest = (tmp_path / "os.bin").read_bytes()[32:]
    (tmp_path / "os.bin").write_bytes(struct.pack("<8I", *fields) + rest)
    assert_runs_the_test_os(tmp_path / "os.bin")


@full
def test_grub_boots_from_a_disk(tmp_path):
    assert_runs_the_test_os(grub_disk(tmp_path, build_os()))


@full
@pytest.mark.parametrize("timeout", [60, -1])
def test_grubs_menu_is_passed_by_its_default_entry(timeout, tmp_path):
    assert_runs_the_test_os(grub_iso(tmp_path, build_os(), timeout=timeout))


@full
@pytest.mark.parametrize("keys", ["1c 9c", "e0 50 e0 d0 1c 9c"])
def test_keys_before_get_past_a_menu(keys, tmp_path):
    (tmp_path / "keys").write_text(f"wsbe-trace 1\nkeyboard {keys}\n")
    assert_runs_the_test_os(grub_iso(tmp_path, build_os(), timeout=-1), before=tmp_path / "keys")


@full
def test_other_keys_are_kept_from_grubs_menu(tmp_path):
    (tmp_path / "keys").write_text("wsbe-trace 1\nkeyboard 2e ae\n")  # C opens GRUB's own shell.
    assert_runs_the_test_os(grub_iso(tmp_path, build_os(), timeout=-1), before=tmp_path / "keys")


@full
def test_debians_installer_boots_and_follows_the_mouse():
    need_qemu()
    folder = FETCHED / "usr/lib/debian-installer/images/12/i386/gtk/debian-installer/i386"
    need_file(folder / "linux", package="debian-installer-12-netboot-i386, by .ci/fetch-i386")
    qemu_args = ["-initrd", folder / "initrd.gz", "-m", "768", "-icount", "shift=1"]
    with wsbe.BootedOS(folder / "linux", append="vga=788", qemu_args=qemu_args) as pc:
        pc.wait(5)
        pc.snapshot()
        pictures = [pc.screenshot()]
        for _ in range(2):
            pc.mouse.move_by(-60, 90, steps=10)
            pc.mouse.click()
            pc.wait(1)
            pictures.append(pc.screenshot())
            pc.start_over()
    first, clicked, clicked_again = pictures
    assert np.array_equal(clicked, clicked_again)
    # The highlight has moved to another row of the list of languages.
    assert (first != clicked).any(axis=2).sum() > 20_000


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not empty"),
        (b"hello" * 200, "55 AA"),
        (b"\x7fELF" + bytes(100), "no Multiboot header"),
        (struct.pack("<3i", 0x1BADB002, 0, -0x1BADB002) + bytes(20), "damaged"),
        (b"<<< Oracle VM VirtualBox Disk Image >>>" + bytes(1000), "qemu-img convert"),
        (bytes(0x8001) + b"CD001" + bytes(5000), "not bootable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_image_is_refused(content, words, tmp_path):
    (tmp_path / "image").write_bytes(content)
    with pytest.raises(wsbe.InputError, match=words):
        wsbe.BootedOS(tmp_path / "image")


@pytest.mark.parametrize(
    ("qemu_args", "words"),
    [
        ("-bogus", "does not know the flag -bogus"),
        ("'-m", "quotation"),
        ("-m 1", "does not fit"),
        ("-global hpet.timers=3", "HPET"),
        ("-drive file={},if=none,id=a -device nvme,drive=a,serial=1", "NVMe"),
    ],
)
def test_unsuitable_options_for_qemu_are_refused(qemu_args, words, tmp_path):
    (tmp_path / "data").write_bytes(bytes(4096))
    with pytest.raises(wsbe.InputError, match=words):
        wsbe.BootedOS(build_os(), qemu_args=qemu_args.format(tmp_path / "data"))


@pytest.mark.parametrize(
    ("program", "boot_code", "is_uefi"),
    [
        ("startup.nsh", None, True),
        ("kernel.bin", None, False),
        ("startup.nsh", boot_disk(BOOT_CODE), False),
    ],
    ids=["shell script", "data", "own boot sector"],
)
def test_a_uefi_disk_is_known_without_the_usual_name(program, boot_code, is_uefi, tmp_path):
    need("mformat", package="mtools")
    (tmp_path / program).write_text("main.efi")
    run("mformat", "-C", "-f", "1440", "-i", "disk", "::", cwd=tmp_path)
    run("mcopy", "-i", "disk", program, "::", cwd=tmp_path)
    with (tmp_path / "disk").open("r+b") as disk:
        disk.seek(62)
        disk.write((boot_code or b"")[:448])
    assert open_image(tmp_path / "disk", tmp_path, "", False).needs_uefi == is_uefi


def test_a_missing_qemu_names_its_package(tmp_path):
    result = run_wsbe("boot", build_os(), "--json", env={"PATH": str(tmp_path)})
    assert_refused(result, "apt-get install qemu-system-x86")


@full
def test_a_cd_for_uefi_boots(tmp_path):
    need_qemu()
    for program, package in (("lld-link", "lld"), ("mformat", "mtools"), ("xorriso", "xorriso")):
        need(program, package=package)
    need_file("/usr/share/ovmf/OVMF.fd", package="ovmf")
    # The padding makes the firmware read many sectors at once.
    (tmp_path / "os.c").write_text(r"""
        char padding[300000] = {1};
        void enter(void) {
            for (const char *text = "hello from the CD"; *text; text++)
                __asm__ volatile("outb %0, %1" : : "a"(*text), "d"((short)0x3F8));
            __asm__ volatile("cli; hlt" : : "r"(padding));
        }""")
    (tmp_path / "cd").mkdir()
    for command in (
        "clang --target=x86_64-unknown-windows -nostdlib -fuse-ld=lld-link os.c -o BOOTX64.EFI"
        " -Wl,-subsystem:efi_application,-entry:enter",
        "mformat -C -f 1440 -i cd/efi.img ::",
        "mmd -i cd/efi.img ::EFI ::EFI/BOOT",
        "mcopy -i cd/efi.img BOOTX64.EFI ::EFI/BOOT",
        "xorriso -as mkisofs -e efi.img -no-emul-boot cd -o os.iso",
    ):
        run(*command.split(), cwd=tmp_path)
    flash = "-drive if=pflash,format=raw,file=/usr/share/OVMF/OVMF_{}_4M.fd".format
    command = f"qemu-system-x86_64 -M q35 {flash('CODE')} {flash('VARS')} -cdrom {tmp_path}/os.iso"
    for options in (
        {"image": tmp_path / "os.iso"},
        {"image": tmp_path / "os.iso", "qemu_args": "-bios /usr/share/OVMF/OVMF_CODE_4M.fd"},
        {"command": command},
    ):
        with wsbe.BootedOS(**options) as pc:
            assert pc.serial.endswith("hello from the CD")


@full
def test_a_large_cd_of_a_command_boots_from_the_quicker_drive(tmp_path, capsys):
    image = grub_iso(tmp_path, build_os(), timeout=0)
    os.truncate(image, 32 << 20)
    with wsbe.BootedOS(command=["qemu-system-i386", "-cdrom", image, "-boot", "d"]) as pc:
        pc.mouse.move_by(7, 9)
        assert np.array_equal(pc.screenshot(), picture(167, 109))
    assert "a second, faster drive" in capsys.readouterr().err
