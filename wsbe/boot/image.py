"""Tells what kind of image a file is, and gives the options by which QEMU boots it."""

import mmap
import struct
from pathlib import Path

from fakeos.errors import InputError
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu import escaped

SECTOR, CD_SECTOR = 512, 2048
FLOPPY_SIZES = {kib * 1024 for kib in (160, 180, 320, 360, 720, 1200, 1440, 1680, 2880)}
VIRTUAL_DISKS = (b"QFI\xfb", b"KDMV", b"<<< ", b"conectix", b"vhdxfile")
"""How files in the formats qcow2, VMDK, VDI, VHD and VHDX start."""
MULTIBOOT = 0x1BADB002
MULTIBOOT_SEARCH = 8192
UEFI_PLATFORM = 0xEF
UEFI_FIRMWARE = (
    "/usr/share/ovmf/OVMF.fd",
    "/usr/share/qemu/OVMF.fd",
    "/usr/share/edk2/x64/OVMF.4m.fd",
    "/usr/share/edk2/ovmf/OVMF_CODE.fd",
)


def image_arguments(options: BootOptions, folder: Path) -> list[str]:
    """QEMU's options for the image and its firmware. Files that they need go in `folder`."""
    path = options.image
    with path.open("rb") as file:
        if not path.is_file() or not file.read(1):
            raise InputError(f"{path}: an image must be a file that is not empty")
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            is_kernel = _is_kernel(data) and not (options.uefi and data[:2] == b"MZ")
            if is_kernel:
                arguments, needs_uefi = _kernel(options, data, folder), False
            else:
                arguments, needs_uefi = _drive(path, data, folder, options.uefi)
    if options.append and not is_kernel:
        raise InputError(f"{path}: --append needs a kernel; this image's boot loader has its own")
    if options.uefi or needs_uefi:
        arguments += _uefi_firmware(options.qemu_args)
    return arguments


def _is_kernel(data: mmap.mmap) -> bool:
    """Whether it is an ELF file, Linux's bzImage, or a flat Multiboot kernel."""
    if data[:4] == b"\x7fELF" or (data[0x202:0x206] == b"HdrS" and not _is_cd(data)):
        return True
    return not _has_boot_sector(data) and _has_multiboot_header(data)


def _has_multiboot_header(data: mmap.mmap) -> bool:
    for start in range(0, min(MULTIBOOT_SEARCH, len(data) - 11), 4):
        magic, flags, checksum = struct.unpack_from("<3I", data, start)
        if magic == MULTIBOOT and (magic + flags + checksum) % (1 << 32) == 0:
            return True
    return False


def _kernel(options: BootOptions, data: mmap.mmap, folder: Path) -> list[str]:
    return ["-kernel", str(options.image), "-append", options.append]


def _drive(path: Path, data: mmap.mmap, folder: Path, uefi: bool) -> tuple[list[str], bool]:
    """The options that attach the image as a drive, and whether only UEFI can boot it."""
    drive = f"file={escaped(path.absolute())}"
    if _is_cd(data):
        return ["-drive", f"{drive},format=raw,media=cdrom", "-boot", "d"], _is_uefi_cd(path, data)
    if data[:8].startswith(VIRTUAL_DISKS):
        return ["-drive", drive], False
    if _is_uefi_program(data):
        program = folder / "disk" / "EFI" / "BOOT" / "BOOTX64.EFI"
        program.parent.mkdir(parents=True)
        program.write_bytes(data)
        return ["-drive", f"file=fat:{escaped(folder / 'disk')},format=raw"], True
    if not _has_boot_sector(data):
        raise InputError(
            f"{path}: not a Multiboot kernel, an ISO or a UEFI program, "
            "nor a disk whose first sector ends in 55 AA"
        )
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
