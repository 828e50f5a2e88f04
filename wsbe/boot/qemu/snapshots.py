"""QEMU's own part of a snapshot: the devices' state and the drives' content.

QEMU keeps that in a drive of ours which the OS does not see. So while the OS has written to no
drive, a copy of that one file gives another QEMU all the snapshots.
"""

import os
import struct
from collections.abc import Callable
from pathlib import Path

from wsbe.boot.qemu.flags import escaped
from wsbe.boot.qemu.process import ANSWER_TIMEOUT_S, Qemu, QemuFailed

DRIVE = "snapshots"
CLUSTER_BITS = 16
AHCI_CLASS, PCI_COMMAND, BUS_MASTER = 0x0106, 0x04, 0x04


def drive_arguments(path: Path, content: bytes | None) -> list[str]:
    """Make the drive's file, from another machine's or else empty. It must be the first drive."""
    path.write_bytes(content or _empty_qcow2())
    return [
        "-drive",
        f"if=none,id={DRIVE},format=qcow2,snapshot=off,cache=unsafe,file={escaped(path)}",
    ]


def _empty_qcow2() -> bytes:
    """Four clusters: the header, the table of reference counts, the counts, and an empty map."""
    cluster = 1 << CLUSTER_BITS
    sizes = CLUSTER_BITS, cluster, 1, 3 * cluster, cluster, 1
    header = struct.pack(">4sI12xIQ4xIQQI36xII", b"QFI\xfb", 3, *sizes, 4, 104)
    parts = header, struct.pack(">Q", 2 * cluster), struct.pack(">4H", 1, 1, 1, 1), b""
    return b"".join(part.ljust(cluster, b"\0") for part in parts)


class SnapshotStore:
    def __init__(self, qemu: Qemu, has_shared_ram: bool) -> None:
        self._qemu = qemu
        self.free_names: list[str] = []
        """The names of snapshots that nobody can return to. Later ones take their places."""
        self._time_loaded = 0
        if has_shared_ram:
            capability = {"capability": "x-ignore-shared", "state": True}
            qemu.ask("migrate-set-capabilities", {"capabilities": [capability]})
        self._reloads_a_kernel = "mem=ram" in qemu.monitor("info roms")
        """Loading a snapshot begins with a reset, at which QEMU copies any kernel to RAM again."""
        self._keeps_translations = qemu.release >= (10, 1)
        self._ahci = [
            device["slot"] << 3 | device["function"]
            for device in qemu.ask("query-pci")[0]["devices"]
            if device["class_info"]["class"] == AHCI_CLASS
        ]
        # QEMU loads a snapshot only if every drive has one of that name.
        writable = {d["device"]: d["inserted"] for d in qemu.ask("query-block") if "inserted" in d}
        for snapshot in writable.pop(DRIVE)["image"].get("snapshots", ()):
            for drive in (name for name, medium in writable.items() if not medium["ro"]):
                arguments = {"device": drive, "name": snapshot["name"]}
                qemu.ask("blockdev-snapshot-internal-sync", arguments)

    def save(self) -> tuple[str, dict[int, int]]:
        """Returns the snapshot's name, and what `restore` must put back after it.

        QEMU cannot load an AHCI controller that is still running but may not use the bus, which is
        how UEFI leaves it. So that is allowed in the snapshot, and forbidden again afterwards.
        """
        qemu = self._qemu
        name = self.free_names.pop() if self.free_names else f"s{os.urandom(8).hex()}"
        commands = {device: qemu.read_pci(device, PCI_COMMAND) for device in self._ahci}
        self._set_commands({device: old | BUS_MASTER for device, old in commands.items()})
        if error := qemu.monitor(f"savevm {name}").strip():
            raise QemuFailed(f"it cannot take a snapshot of this machine: {error}")
        self._set_commands(commands)
        qemu.device_states()  # It notes any retry that saving has caused.
        return name, commands

    def restore(
        self, name: str, time: int, commands: dict[int, int], restore_ram: Callable[[], None]
    ) -> None:
        """`time` is the machine's, at which the snapshot was taken."""
        qemu = self._qemu
        if self._keeps_translations:
            self._discard_translations()
        elif qemu.ask("query-status")["status"] == "shutdown":
            self._reset()
        qemu.empty_own_log()
        restore_ram()  # Some devices look at the RAM as they are loaded.
        if time > self._time_loaded:
            # A clock that jumps ahead may set a timer off in the midst of loading, and the OS would
            # get a spurious IRQ 7. So a first load only sets the clock.
            self._load(name)
        self._load(name)
        self._time_loaded = time
        self._set_commands(commands)
        qemu.events.clear()
        if self._reloads_a_kernel:
            restore_ram()

    def _load(self, name: str) -> None:
        if error := self._qemu.monitor(f"loadvm {name}").strip():
            # That device serves only KVM, and its ROM is in memory that an OS may have taken.
            cure = "; try --qemu-args '-global apic.vapic=off'" if "kvm-tpr-opt" in error else ""
            raise QemuFailed(f"it cannot return to a snapshot: {error}{cure}")

    def _set_commands(self, commands: dict[int, int]) -> None:
        for device, command in commands.items():
            self._qemu.write_pci(device, PCI_COMMAND, "w", command)

    def _discard_translations(self) -> None:
        """A new QEMU keeps the code that it has translated, unless loading stops the machine.

        So the firmware runs for a moment, until the loading of a snapshot that does not exist.
        """
        self._reset()
        self._qemu.ask("cont")
        self._qemu.monitor("loadvm none")

    def _reset(self) -> None:
        """QEMU lets a machine that has ended run again only after a reset, which is turned off."""
        self._qemu.ask("set-action", {"reboot": "reset"})
        self._qemu.ask("system_reset")
        while (event := self._qemu.next_event(ANSWER_TIMEOUT_S)) and event["event"] != "RESET":
            pass
        self._qemu.ask("set-action", {"reboot": "shutdown"})
