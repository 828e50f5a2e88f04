"""Tells what kind of image a file is, and gives the options by which QEMU boots it."""

import mmap
import shlex
import stat
import struct
from pathlib import Path
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.loader import write_stub
from wsbe.boot.qemu.multiboot import SEARCHED_BYTES, Kernel, find_header, read_kernel
from wsbe.boot.qemu.process import escaped

SECTOR, CD_SECTOR = 512, 2048
FLOPPY_SIZES = {kib * 1024 for kib in (160, 180, 320, 360, 720, 1200, 1440, 1680, 2880)}
QCOW2 = b"QFI\xfb"
FOREIGN_DISKS = (b"KDMV", b"<<< ", b"conectix", b"vhdxfile")
"""How VMDK, VDI, VHD and VHDX files start. QEMU takes no snapshot of a machine that has one."""
SCSI_CD = ("-device", "virtio-scsi-pci,ioeventfd=off", "-device", "scsi-cd,drive=cd,bootindex=0")
"""UEFI reads an IDE CD in a way that makes QEMU wait for the drive, which a throttled one hangs."""
UEFI_PLATFORM = 0xEF
UEFI_FIRMWARE = (
    "/usr/share/ovmf/OVMF.fd",
    "/usr/share/qemu/OVMF.fd",
    "/usr/share/edk2/x64/OVMF.4m.fd",
    "/usr/share/edk2/ovmf/OVMF_CODE.fd",
)


class Image(NamedTuple):
    arguments: list[str]
    """QEMU's options for the image and its firmware."""
    kernel: Kernel | None = None
    """A Multiboot kernel, for which QEMU only starts the loader's stub."""


def open_image(options: BootOptions, folder: Path) -> Image:
    """Files that QEMU needs for it go in `folder`."""
    path = options.image
    if not stat.S_ISREG(path.stat().st_mode) or not path.stat().st_size:
        raise InputError(f"{path}: an image must be a file that is not empty")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:8].startswith(FOREIGN_DISKS):
            cure = f"qemu-img convert {shlex.quote(str(path))} disk.img"
            raise InputError(f"{path}: QEMU cannot take snapshots of this kind of disk; run {cure}")
        if data[0x202:0x206] == b"HdrS" and not _is_cd(data):  # Linux's bzImage
            arguments = ["-kernel", str(path), "-append", options.append]
            needs_uefi = False
        elif data[:4] == b"\x7fELF" or not (_has_boot_sector(data) or _is_other_image(data)):
            return _multiboot_kernel(options, data, folder)
        elif options.append:
            raise InputError(f"{path}: --append needs a kernel; a boot loader has its own settings")
        else:
            arguments, needs_uefi = _drive(path, data, folder, options.uefi)
    if options.uefi or needs_uefi:
        arguments += _uefi_firmware(options.qemu_args)
    return Image(arguments)


def _multiboot_kernel(options: BootOptions, data: mmap.mmap, folder: Path) -> Image:
    path = options.image
    header = find_header(data[: SEARCHED_BYTES[2]])
    if not header and data[:4] == b"\x7fELF":
        cure = "boot the ISO or disk that holds it and its loader"
        raise InputError(f"{path}: this ELF file has no Multiboot header near its start; {cure}")
    if not header:
        raise InputError(
            f"{path}: not a Multiboot kernel, an ISO or a UEFI program, "
            "nor a disk whose first sector ends in 55 AA"
        )
    if options.uefi:
        raise InputError(
            f"{path}: under --uefi, a Multiboot kernel needs a loader on an ISO or disk"
        )
    try:
        kernel = read_kernel(data[:], *header)
    except (ValueError, OverflowError, struct.error):
        raise InputError(f"{path}: the kernel's ELF or Multiboot header is damaged") from None
    if kernel.end >> 31 or min(segment.address for segment in kernel.segments) < 1 << 20:
        cause = (
            "its physical addresses must lie between 1 MiB and 2 GiB; see AT() in linker scripts"
        )
        raise InputError(f"{path}: {cause}")
    write_stub(kernel, folder / "stub")
    return Image(["-kernel", str(folder / "stub")], kernel)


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
    """Whether it has no boot code for a BIOS, or is one FAT volume with a UEFI loader on it."""
    if not any(data[:440]):
        return True
    return _is_fat(data[:SECTOR]) and data.find(b"BOOTX64 EFI", 0, 64 << 20) >= 0


def _uefi_firmware(qemu_args: tuple[str, ...]) -> list[str]:
    if any(word == "-bios" or "pflash" in word for word in qemu_args):
        return []
    for path in UEFI_FIRMWARE:
        if Path(path).exists():
            return ["-bios", path, "-m", "256"]
    raise InputError("UEFI needs its firmware: apt-get install ovmf, or --qemu-args '-bios FILE'")
