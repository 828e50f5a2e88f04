"""Hands the machine to gdb, for `--break-at`."""

import platform
import shlex
import time

from wsbe.base.terminal import warn
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.qemu.timer import raise_if_ended

LOOK_EVERY_S = 0.1


def hold_for_gdb(machine: Machine, packet: int) -> None:
    """Return when gdb has come and detached. Its socket is in a folder that only we can enter."""
    qemu, socket = machine.qemu, machine.qemu.folder / "gdb"
    machine.timer.release()
    qemu.monitor(f'gdbserver "unix:{socket},server=on,wait=off"')
    program = machine.description.symbols
    with program.open("rb") as file:
        symbols = [str(program)] if file.read(4) == b"\x7fELF" else []
    # Without this, gdb would expect the registers of a 32-bit kernel's file and refuse QEMU's.
    setup = ["-ex", "set architecture i386:x86-64"] if qemu.is_64_bit else []
    gdb = "gdb" if platform.machine() == "x86_64" else "gdb-multiarch"
    command = shlex.join([gdb, *symbols, *setup, "-ex", f"target remote {socket}"])
    warn(f"packet {packet} waits in the controller; `detach` resumes the replay. Run: {command}")

    def is_attached() -> bool:
        (channel,) = (c for c in qemu.ask("query-chardev") if c["label"] == "gdb")
        return not channel["filename"].startswith("disconnected")

    while not (is_attached() or qemu.events):
        time.sleep(LOOK_EVERY_S)
    while is_attached():
        time.sleep(LOOK_EVERY_S)
    qemu.monitor("gdbserver none")
    machine.forget_state()
    for event in qemu.events:
        raise_if_ended(qemu, event)
    machine.timer.reclaim()
