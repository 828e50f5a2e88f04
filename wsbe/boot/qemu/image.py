"""Tells what kind of image a file is, and gives the options by which QEMU boots it."""

import mmap
import shlex
import stat
import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.boot.qemu.flags import escaped
from wsbe.boot.qemu.flags.board import own_rom_folders
from wsbe.boot.qemu.flags.disks import FOREIGN_DISKS, QCOW2
from wsbe.boot.qemu.loader import write_stub
from wsbe.boot.qemu.multiboot import DAMAGE, SEARCHED_BYTES, Kernel, find_header, read_kernel

SECTOR, CD_SECTOR = 512, 2048
FLOPPY_SIZES = {kib * 1024 for kib in (160, 180, 320, 360, 720, 1200, 1440, 1680, 2880)}
SCSI_CD = ("-device", "virtio-scsi-pci,ioeventfd=off", "-device", "scsi-cd,drive=cd,bootindex=0")
"""UEFI reads an IDE CD in a way that makes QEMU wait for the drive, which a throttled one hangs."""
UEFI_PLATFORM = 0xEF
UEFI_FIRMWARE = (
    "/usr/share/ovmf/OVMF.fd",
    "/usr/share/qemu/OVMF.fd",
    "/usr/share/edk2/x64/OVMF.4m.fd",
    "/usr/share/edk2/ovmf/OVMF_CODE.fd",
    "/usr/share/OVMF/OVMF_CODE_4M.fd",
)
QEMUS_UEFI_FIRMWARE = "edk2-x86_64-code.fd"
"""It comes with QEMU from Homebrew, Nix and QEMU's own source."""
PLACEHOLDERS = (b"This is not a bootable disk", bytes.fromhex("b90001 be007c bf0080 f3a5 ea"))
"""Parts of the boot sectors that mkfs.fat and mformat write, which boot nothing."""
CHAIN_LOADER = bytes.fromhex("fa b80010 8ed0 bc00b0")
"""How parted's boot sector starts. It only runs that of the active partition."""
PROGRAM_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")
"""How programs for Linux and for macOS start."""
SEARCHED_FOR_NAMES = 64 << 20


class Image(NamedTuple):
    arguments: list[str]
    """QEMU's options for the image."""
    needs_uefi: bool
    kernel: Kernel | None = None
    """A Multiboot kernel, for which QEMU only starts the loader's stub."""


def open_image(path: Path, folder: Path, append: str, uefi: bool) -> Image:
    """Files that QEMU needs for it go in `folder`. With `uefi`, no BIOS is to boot it."""
    if not stat.S_ISREG(path.stat().st_mode) or not path.stat().st_size:
        raise InputError(f"{path}: an image must be a file that is not empty")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:8].startswith(FOREIGN_DISKS):
            cure = f"qemu-img convert {shlex.quote(str(path))} disk.img"
            raise InputError(f"{path}: QEMU cannot take snapshots of this kind of disk; run {cure}")
        if data[0x202:0x206] == b"HdrS" and not _is_cd(data):  # Linux's bzImage
            return Image(["-kernel", str(path), "-append", append], uefi)
        if data[:4] == b"\x7fELF" or not (_has_boot_sector(data) or _is_other_image(data)):
            return _multiboot_kernel(path, data, folder, uefi)
        if append:
            raise InputError(f"{path}: --append needs a kernel; a boot loader has its own settings")
        arguments, needs_uefi = _drive(path, data, folder, uefi)
    return Image(arguments, uefi or needs_uefi)


def is_program(path: Path) -> bool:
    """Whether a file is for the host to run. Its mode does not tell: kernels are executable too."""
    with path.open("rb") as file:
        start = file.read(SEARCHED_BYTES[2])
    is_script = b"\0" not in start
    return is_script or (start.startswith(PROGRAM_MARKS) and not find_header(start))


def asks_for_a_video_mode(kernel: Path) -> bool:
    data = kernel.read_bytes()
    header = find_header(data)
    with suppress(*DAMAGE):  # QEMU will say what is wrong with the file.
        return bool(header and read_kernel(data, *header).mode)
    return False


def has_grubs_video_driver(path: Path) -> bool:
    """Whether a drive holds GRUB's driver for the standard card, which `insmod all_video` loads."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"Bochs PCI Video Driver" in file.read(SEARCHED_FOR_NAMES)


def find_uefi_firmware() -> Path:
    for path in map(Path, UEFI_FIRMWARE):
        if path.exists():
            return path
    for folder in own_rom_folders():
        if (folder / QEMUS_UEFI_FIRMWARE).exists():
            return folder / QEMUS_UEFI_FIRMWARE
    raise InputError("UEFI needs its firmware: apt-get install ovmf, or --qemu-args '-bios FILE'")


def _multiboot_kernel(path: Path, data: mmap.mmap, folder: Path, uefi: bool) -> Image:
    header = find_header(data[: SEARCHED_BYTES[2]])
    if not header and data[:4] == b"\x7fELF":
        cure = "boot the ISO or disk that holds it and its loader"
        raise InputError(f"{path}: this ELF file has no Multiboot header near its start; {cure}")
    if not header:
        raise InputError(
            f"{path}: not a Multiboot kernel, an ISO or a UEFI program, "
            "nor a disk whose first sector ends in 55 AA"
        )
    if uefi:
        raise InputError(f"{path}: under UEFI, a Multiboot kernel needs a loader on an ISO or disk")
    try:
        kernel = read_kernel(data[:], *header)
    except DAMAGE:
        raise InputError(f"{path}: the kernel's ELF or Multiboot header is damaged") from None
    if kernel.end >> 31 or min(segment.address for segment in kernel.segments) < 1 << 20:
        cause = (
            "its physical addresses must lie between 1 MiB and 2 GiB; see AT() in linker scripts"
        )
        raise InputError(f"{path}: {cause}")
    write_stub(kernel, folder / "stub")
    return Image(["-kernel", str(folder / "stub")], False, kernel)


def _is_other_image(data: mmap.mmap) -> bool:
    return _is_cd(data) or data[:4] == QCOW2 or _is_uefi_program(data)


def _drive(path: Path, data: mmap.mmap, folder: Path, uefi: bool) -> tuple[list[str], bool]:
    """The options that attach the image as a drive, and whether only UEFI can boot it."""
    drive = f"file={escaped(path.absolute())}"
    if _is_cd(data):
        drive += ",format=raw,media=cdrom"
        if _is_uefi_cd(path, data) or uefi:
            return ["-drive", f"{drive},if=none,id=cd", *SCSI_CD], True
        return ["-drive", f"{drive},index=2", "-boot", "d"], False  # The place of QEMU's -cdrom.
    if data[:4] == QCOW2:
        return ["-drive", drive], False
    if _is_uefi_program(data):
        program = folder / "disk" / "EFI" / "BOOT" / "BOOTX64.EFI"
        program.parent.mkdir(parents=True)
        program.write_bytes(data)
        return ["-drive", f"file=fat:{escaped(folder / 'disk')},format=raw"], True
    needs_uefi = _is_uefi_disk(data)
    if len(data) in FLOPPY_SIZES and not (uefi or needs_uefi):
        return ["-drive", f"{drive},format=raw,if=floppy", "-boot", "a"], False
    return ["-drive", f"{drive},format=raw"], needs_uefi


def _has_boot_sector(data: mmap.mmap) -> bool:
    return data[SECTOR - 2 : SECTOR] == b"\x55\xaa"


def _is_cd(data: mmap.mmap) -> bool:
    return data[16 * CD_SECTOR + 1 : 16 * CD_SECTOR + 6] == b"CD001"


def _is_uefi_program(data: mmap.mmap) -> bool:
    header = int.from_bytes(data[0x3C:0x40], "little")
    return data[:2] == b"MZ" and data[header : header + 4] == b"PE\0\0"


def _is_uefi_cd(path: Path, data: mmap.mmap) -> bool:
    """El Torito's catalog starts with the platform of the default entry."""
    record = data[17 * CD_SECTOR : 18 * CD_SECTOR]
    if not record.startswith(b"\0CD001\1EL TORITO"):
        raise InputError(f"{path}: this ISO is not bootable, as it has no El Torito boot record")
    catalog = int.from_bytes(record[0x47:0x4B], "little") * CD_SECTOR
    # Some tools leave the platform at 0, but only a UEFI entry loads a whole FAT volume.
    first = int.from_bytes(data[catalog + 40 : catalog + 44], "little") * CD_SECTOR
    is_fat = data[catalog + 33 : catalog + 34] == b"\0" and _is_fat(data[first : first + SECTOR])
    return data[catalog + 1 : catalog + 2] == bytes([UEFI_PLATFORM]) or is_fat


def _is_fat(sector: bytes) -> bool:
    return b"FAT" in (sector[0x36:0x39], sector[0x52:0x55])


def _is_uefi_disk(data: mmap.mmap) -> bool:
    """Whether it has no boot code for a BIOS, or is a FAT volume that is meant for UEFI."""

    def lists(name: bytes) -> bool:
        return data.find(name, 0, SEARCHED_FOR_NAMES) >= 0

    sector = data[:SECTOR]
    if not any(sector[:440]) or (_is_fat(sector) and lists(b"BOOTX64 EFI")):
        return True
    if sector.startswith(CHAIN_LOADER):
        partitions = struct.iter_unpack("<B7xI4x", sector[446:510])
        _, start = max(partitions, key=lambda partition: partition[0])  # The active one, if any.
        sector = data[start * SECTOR : (start + 1) * SECTOR]
    boots_nothing = any(mark in sector for mark in PLACEHOLDERS)
    # UEFI's shell runs startup.nsh, which may start a program of any name.
    return boots_nothing and (lists(b"STARTUP NSH") or lists(b"BOOTX64 EFI"))
