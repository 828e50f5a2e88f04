"""The rules for the board, its processor, memory and firmware, and a kernel that QEMU loads."""

import os
import re
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

from wsbe.boot.qemu.flags.plan import Plan
from wsbe.boot.qemu.flags.syntax import ON, Flag, Unusable, escaped, only, read_properties
from wsbe.boot.qemu.process import find_program

EMULATED = "emulation in place of an accelerator"
BOARD = re.compile(r"pc|q35|pc-(i440fx|q35)-[\w.]+")
BOARD_PROPERTIES = (
    *("type", "acpi", "default-bus-bypass-iommu", "fd-bootchk", "graphics", "hmat", "i8042"),
    *("max-fw-size", "max-ram-below-4g", "memory-backend", "nvdimm", "pcspk-audiodev", "pflash0"),
    *("pflash1", "pic", "pit", "sata", "smbios-entry-point-type", "smbus", "smm", "vmport"),
    *("suppress-vmdesc", "x-oem-id", "x-oem-table-id"),
)
HOST_PROPERTIES = ("kernel-irqchip", "kvm-shadow-mem", "mem-merge", "dump-guest-core")
UNITS = {"b": 0, "k": 10, "": 20, "m": 20, "g": 30, "t": 40}
FIRMWARE_VOLUME = b"_FVH"
"""The mark of the parts that UEFI firmware is made of."""


def machine(plan: Plan, flag: Flag) -> None:
    properties = {key.replace("_", "-"): value for key, value in flag.properties("type").items()}
    plan.board = properties.get("type", plan.board)
    if not BOARD.fullmatch(plan.board):
        raise Unusable("wsbe needs the board pc or q35")
    if properties.pop("accel", "tcg") != "tcg":
        plan.changes.append(EMULATED)
    if properties.pop("hpet", "on") not in ON:
        plan.changes.append("the HPET is on")
    if flag.source.is_whole and properties.pop("vmport", "off") != "off":
        plan.dropped.append("vmport")
    if "usb" in properties:
        plan.wants_usb = properties.pop("usb") in ON
    for key, rule in (("firmware", bios), ("kernel", kernel), ("initrd", initrd)):
        if key in properties:
            rule(plan, replace(flag, value=properties.pop(key)))
    if "append" in properties:
        plan.add("append", properties.pop("append"))
    if kept := only(properties, BOARD_PROPERTIES, HOST_PROPERTIES):
        plan.add("machine", kept)


def accelerator(plan: Plan, flag: Flag) -> None:
    if flag.properties("accel").get("accel") != "tcg":
        plan.changes.append(EMULATED)


def processor(plan: Plan, flag: Flag) -> None:
    model, *features = flag.value.split(",")
    if model in ("help", "?"):
        raise Unusable("it boots nothing")
    if model == "host":
        model = "max"
        plan.changes.append("-cpu max in place of host")
    # The emulator lacks some features, and `enforce` would make that an error.
    features = [feature for feature in features if not feature.startswith("enforce")]
    plan.add("cpu", ",".join([model, *features]))


def processors(plan: Plan, flag: Flag) -> None:
    """With several processors, frames differ from run to run."""
    if not flag.source.is_whole:
        plan.add("smp", flag.value)
    elif set(flag.properties("cpus").values()) != {"1"}:
        plan.changes.append("one processor")


def memory(plan: Plan, flag: Flag) -> None:
    properties = flag.properties("size")
    if "size" in properties:
        size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?)([bkmgt]?)", properties["size"].lower())
        if not size:
            raise Unusable("a size is a number, with M or G after it")
        plan.memory = int(float(size[1]) * (1 << UNITS[size[2]])) or 128 << 20
    plan.add("m", properties)


def instruction_count(plan: Plan, flag: Flag) -> None:
    """Its other properties record to a file, or replay from one."""
    plan.add("icount", only(flag.properties("shift"), ("shift", "sleep", "align")))


def backend(plan: Plan, flag: Flag) -> None:
    """`-object`. Memory and random numbers are kept, without their ties to the host."""
    properties = flag.properties("qom-type")
    kind, name = properties.get("qom-type", ""), properties.get("id", "")
    if kind.startswith("filter-") or kind == "iothread":
        plan.dropped.append(kind)
    elif kind in ("rng-builtin", "rng-random"):
        plan.add("object", {"qom-type": "rng-builtin", "id": name})
    elif kind in ("memory-backend-ram", "memory-backend-memfd", "memory-backend-file"):
        kept = {"qom-type": "memory-backend-ram", "id": name, "size": properties.get("size", "")}
        path = flag.source.folder / properties.get("mem-path", "")
        # QEMU would create a file that is missing, and extend one that is empty.
        if path.is_file() and path.stat().st_size:
            kept |= {"qom-type": "memory-backend-file", "mem-path": plan.read(path), "share": "off"}
        if kept["qom-type"] != kind or properties.get("share") in ON:
            plan.changes.append("memory is not shared with the host")
        plan.add("object", kept)
    else:
        raise Unusable("wsbe does not know this kind of object")


def rom_folder(plan: Plan, flag: Flag) -> None:
    """`-L`. QEMU takes the BIOS and each card's ROM from there, if it has one of that name."""
    folder = flag.source.folder / flag.value
    plan.rom_folders.append(folder)
    for path in sorted([*folder.glob("*.bin"), *folder.glob("*.rom")]):
        if path.is_file():
            plan.read(path)
    plan.add("L", str(folder))


def note_local_roms(plan: Plan) -> None:
    """QEMU prefers a BIOS or a video BIOS in its working folder to its own."""
    for path in sorted(filter(Path.is_file, plan.folder.glob("*bios*.bin"))):
        plan.read(path)


def find_rom(plan: Plan, flag: Flag, name: str) -> Path:
    """Firmware is looked for where QEMU was called, then in each `-L`, then among QEMU's own."""
    for folder in (flag.source.folder, *plan.rom_folders):
        if (folder / name).exists():
            return folder / name
    found = (folder / name for folder in own_rom_folders() if (folder / name).exists())
    return next(found, flag.source.folder / name)


@cache
def own_rom_folders() -> list[Path]:
    listing = subprocess.run([find_program(), "-L", "help"], capture_output=True).stdout
    return [Path(os.fsdecode(line)) for line in listing.splitlines()]


def note_firmware(plan: Plan, path: Path) -> None:
    plan.has_firmware = True
    with path.open("rb") as file:
        plan.is_uefi |= FIRMWARE_VOLUME in file.read(16 << 20)


def bios(plan: Plan, flag: Flag) -> None:
    path = find_rom(plan, flag, flag.value)
    name = plan.read(path)
    note_firmware(plan, path)
    if path.stat().st_size % (64 << 10) == 0:
        plan.add("bios", name)
    else:  # `-bios` takes only multiples of 64 KiB, which the usual OVMF_CODE_4M.fd is not.
        plan.add("drive", {"if": "pflash", "format": "raw", "readonly": "on", "file": name})
        plan.changes.append("-bios is a flash chip")


def option_rom(plan: Plan, flag: Flag) -> None:
    properties = only(flag.properties("romfile"), ("romfile", "bootindex"))
    path = find_rom(plan, flag, properties.get("romfile", ""))
    plan.add("option-rom", properties | {"romfile": plan.read(path)})


def kernel(plan: Plan, flag: Flag) -> None:
    plan.add("kernel", _as_typed(plan, flag, flag.value))
    plan.kernel = flag.source.folder / flag.value
    plan.images.insert(0, plan.kernel)


def initrd(plan: Plan, flag: Flag) -> None:
    """Linux takes one file. Multiboot takes a list of modules, each a file and its arguments."""
    if os.path.isfile(flag.source.folder / flag.value):  # noqa: PTH113 (a list may be too long)
        plan.add("initrd", _as_typed(plan, flag, flag.value))
        return
    modules = []
    for module in filter(None, flag.value.replace(",,", "\0").split(",")):
        name, space, arguments = module.replace("\0", ",").partition(" ")
        modules.append(escaped(_as_typed(plan, flag, name) + space + arguments))
    plan.add("initrd", ",".join(modules))


def _as_typed(plan: Plan, flag: Flag, name: str) -> str:
    absolute = plan.read(flag.source.folder / name)
    return name if flag.source.folder == plan.folder else absolute


def firmware_data(plan: Plan, flag: Flag) -> None:
    """`-boot`, `-fw_cfg`, `-smbios` and `-acpitable` hand the firmware settings, or files."""
    first = {"boot": "order", "fw_cfg": "name", "acpitable": "data"}.get(flag.name, "")
    properties, folder = read_properties(flag.value, first), flag.source.folder
    for key in properties.keys() & {"file", "data", "path"}:
        names = properties[key].split(":") if flag.name == "acpitable" else [properties[key]]
        properties[key] = ":".join(plan.read(folder / name) for name in names)
    if "splash" in properties:
        properties["splash"] = plan.read(find_rom(plan, flag, properties["splash"]))
    plan.add(flag.name, properties)
