"""The rules for drives.

Each becomes a `-drive` with a local file and a stated format. The machine's `-snapshot` then sends
all writes to a temporary file.
"""

import re
import shlex
import struct
from pathlib import Path

from wsbe.boot.qemu.flags.board import note_firmware
from wsbe.boot.qemu.flags.plan import Plan
from wsbe.boot.qemu.flags.syntax import ON, Flag, Properties, Unusable, only

SHORT_FORMS = {
    **{f"hd{letter}": {"index": str(index)} for index, letter in enumerate("abcd")},
    **{f"fd{letter}": {"if": "floppy", "index": str(index)} for index, letter in enumerate("ab")},
    "cdrom": {"index": "2", "media": "cdrom"},
    "pflash": {"if": "pflash"},
}
SYNONYMS = {"driver": "format", "read-only": "readonly", "file.filename": "file"}
PROPERTIES = ("file", "format", "if", "index", "bus", "unit", "media", "id", "readonly")
HOST_PROPERTIES = re.compile(
    r"(file\.)?(aio|auto-read-only|cache.*|copy-on-read|detect-zeroes|discard|force-share|locking"
    r"|node-name|[rw]error|snapshot|(throttling|bps|iops).*)|file\.driver"
)
"""How the host is to reach the file, which the OS cannot tell."""
FOLDER = re.compile(r"fat:((?:(?:floppy|12|16|32|rw|ro):)*)(.*)", re.DOTALL)
PROTOCOL = re.compile(r"[^/]*:")
"""QEMU takes a name such as nbd:host or json:{} for something other than a file."""

QCOW2 = b"QFI\xfb"
FOREIGN_DISKS = (b"KDMV", b"# Disk D", b"<<< ", b"conectix", b"vhdxfile", b"QED\0")
"""How VMDK, VDI, VHD, VHDX and QED files start. QEMU takes no snapshot of most of them."""
BACKING_FORMAT, DATA_FILE = 0xE2792ACA, 0x44415441
"""Extensions of qcow2's header."""
SCSI = {"driver": "virtio-scsi-pci", "ioeventfd": "off"}


def short_form(plan: Plan, flag: Flag) -> None:
    _attach(plan, flag, {"file": flag.value, **SHORT_FORMS[flag.name]})


def drive(plan: Plan, flag: Flag) -> None:
    _attach(plan, flag, flag.properties())


def node(plan: Plan, flag: Flag) -> None:
    """`-blockdev` escapes `-snapshot`. So a stack of nodes becomes one drive, named as its top."""
    properties = flag.properties("driver")
    name = properties.pop("node-name", "")
    if properties.get("driver") == "file":
        properties |= {"driver": "raw", "file.filename": properties.pop("filename", "")}
    elif "file" in properties:
        if properties["file"] not in plan.nodes:
            raise Unusable(f"no earlier -blockdev is named {properties['file']}")
        _, below = plan.nodes.pop(properties.pop("file"))
        properties = below | properties
    plan.nodes[name] = flag, properties


def attach_node(plan: Plan, flag: Flag, name: str) -> None:
    _attach(plan, flag, plan.nodes[name][1] | {"if": "none", "id": name})
    plan.changes.append("-drive in place of -blockdev")


def _attach(plan: Plan, flag: Flag, given: Properties) -> None:
    given = {SYNONYMS.get(key, key): value for key, value in given.items()}
    if given.get("file.driver", "file") != "file":
        raise Unusable("a drive must be a file on this computer")
    if given.get("snapshot", "on") not in ON:
        plan.changes.append("no drive is written to")
    if given.get("format") == "null-co":  # It has no file, and reads as zeros.
        kept = only(given, (*PROPERTIES[1:], "size"), ["read-zeroes"])
        plan.add("drive", kept | {"read-zeroes": "on"})
        return
    kept = only(given, PROPERTIES, [key for key in given if HOST_PROPERTIES.fullmatch(key)])
    if "node-name" in given:
        kept.setdefault("id", given["node-name"])
    name, stated = kept.pop("file", ""), kept.pop("format", None)
    if folder := FOLDER.fullmatch(name):
        kept |= {"file": _folder(plan, flag.source.folder / folder[2], folder[1]), "format": "raw"}
    elif name:
        path = _local(flag.source.folder, name)
        kept |= {"file": plan.read(path), "format": read_disk(plan, path, stated)}
        flash = [board.get(f"pflash{unit}") for board in plan.all("machine") for unit in (0, 1)]
        if kept.get("if") == "pflash" or kept.get("id", "") in flash:
            note_firmware(plan, path)
            # QEMU 7.2 crashes if it restores a writable flash chip twice in a row.
            if kept.get("readonly") not in ON:
                plan.changes.append("the flash is read-only")
            kept["readonly"] = "on"
        else:
            plan.images.insert(0 if kept.get("media") == "cdrom" else len(plan.images), path)
    if kept.get("if") == "virtio":  # Without this, a thread of the host would take the requests.
        plan.add("global", {"driver": "virtio-blk-pci", "property": "ioeventfd", "value": "off"})
    plan.add("drive", kept)


def _local(folder: Path, name: str) -> Path:
    if PROTOCOL.match(name.removeprefix("file:")):
        raise Unusable(f"{name} is not a file on this computer")
    return folder / name.removeprefix("file:")


def _folder(plan: Plan, path: Path, options: str) -> str:
    """A folder that QEMU shows as a FAT disk. The OS can still write, to the temporary file."""
    if not path.is_dir():
        raise Unusable(f"{path} is not a folder")
    if ":" in str(path):
        raise Unusable(f"QEMU would take the colon in {path} for the end of an option")
    if "rw:" in options:
        plan.changes.append("fat: in place of fat:rw:")
    plan.reads.append(path)
    plan.images.append(path)
    return f"fat:{re.sub('r[wo]:', '', options)}{path}"


def read_disk(plan: Plan, path: Path, stated: str | None, above: tuple[Path, ...] = ()) -> str:
    """Return the disk's format, and note the files that a qcow2 disk is built on."""
    with path.open("rb") as file:
        start = file.read(1 << 21)  # The header lies in the first cluster, which is no larger.
    if stated == "raw" or not (stated or start.startswith((QCOW2, *FOREIGN_DISKS))):
        return "raw"
    convert = f"run qemu-img convert {shlex.quote(str(above[0] if above else path))} disk.img"
    if stated not in (None, "qcow2") or not start.startswith(QCOW2):
        raise Unusable(f"only raw and qcow2 disks allow snapshots; {convert}")
    try:
        backing, extensions = _read_qcow2(start)
    except struct.error:
        raise Unusable(f"the qcow2 header of {path} is damaged") from None
    if DATA_FILE in extensions or (backing and BACKING_FORMAT not in extensions):
        raise Unusable(f"wsbe cannot tell which other files {path} needs; {convert}")
    if backing:
        below = _local(path.parent, backing)
        if len(above) > 64:
            raise Unusable(f"the backing files of {above[0]} form a loop")
        plan.read(below)
        read_disk(plan, below, extensions[BACKING_FORMAT].decode("latin-1"), (*above, path))
    return "qcow2"


def _read_qcow2(header: bytes) -> tuple[str, dict[int, bytes]]:
    """The name of its backing file, and its extensions by kind."""
    version, name_at, name_size = struct.unpack_from(">IQI", header, 4)
    name = header[name_at : name_at + name_size].partition(b"\0")[0] if name_at else b""
    at = struct.unpack_from(">I", header, 100)[0] if version >= 3 else 72
    extensions = {}
    while not name_at or at < name_at:
        kind, size = struct.unpack_from(">II", header, at)
        if not kind:
            break
        extensions[kind] = header[at + 8 : at + 8 + size]
        at += 8 + size + -size % 8
    return name.decode(errors="surrogateescape"), extensions


def move_cds_to_scsi(plan: Plan) -> None:
    """UEFI reads an IDE or AHCI CD in a way that makes QEMU wait, which hangs a throttled drive."""
    cds = [device for device in plan.all("device") if device["driver"] == "ide-cd"]
    cds = [device for device in cds if "drive" in device]
    plan.flags = [flag for flag in plan.flags if not any(flag[1] is device for device in cds)]
    for number, drive in enumerate(plan.all("drive")):
        if drive.get("media") == "cdrom" and drive.get("if", "ide") == "ide" and "file" in drive:
            for place in ("index", "bus", "unit"):
                drive.pop(place, None)
            drive["if"] = "none"
            cds.append({"drive": drive.setdefault("id", f"wsbe-cd{number}")})
    if cds:
        plan.changes.append("the CD is on SCSI, as UEFI hangs on an IDE one here")
        plan.add("device", SCSI | {"id": "wsbe-scsi"})
    for cd in cds:
        kept = {key: value for key, value in cd.items() if key in ("drive", "bootindex")}
        plan.add("device", {"driver": "scsi-cd", "bus": "wsbe-scsi.0", **kept})
