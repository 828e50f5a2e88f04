"""A PC in QEMU that does exactly the same on every run, and stands still until told to run."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fakeos.clock import MILLISECOND, SECOND
from fakeos.errors import InputError
from wsbe.base import memfd
from wsbe.base.workspace import Workspace
from wsbe.boot import controller, loader, timer
from wsbe.boot.controller import Controller, Setup
from wsbe.boot.display import Display
from wsbe.boot.drives import Drives
from wsbe.boot.image import open_image
from wsbe.boot.multiboot import Kernel
from wsbe.boot.options import BootOptions
from wsbe.boot.processor import Processor, read_processor
from wsbe.boot.qemu import INSTALL, PATIENCE_S, Qemu, QemuGone, Refused, escaped
from wsbe.boot.timer import LONGEST_RUN, MachineEnded, Timer, TimerState

Picture = NDArray[np.uint8]

BIOS_RESERVE = 1 << 20
"""The top of memory, which holds the firmware's tables."""
LONGEST_BIOS = 10 * SECOND

ARGUMENTS = (
    *("-accel", "tcg", "-machine", "pc,vmport=off", "-nodefaults", "-no-user-config"),
    *("-vga", "std", "-display", "none", "-nic", "none", "-seed", "1", "-d", "cpu_reset"),
    # An instruction takes 8 ns, a halt takes none of the host's time, and the date is fixed.
    *("-icount", "shift=3,sleep=off", "-rtc", "base=2020-01-01T12:00:00,clock=vm"),
    # Writes to any drive go to a temporary file. Snapshots need one such drive to be kept in.
    *("-snapshot", "-drive", "if=none,id=snapshots,driver=null-co,read-zeroes=on,size=1M"),
)


@dataclass(frozen=True)
class Snapshot:
    """All of a machine at one moment, for `Machine.restore`."""

    name: str
    timer: TimerState
    setup: Setup
    drives: tuple[int, int]
    serial: bytes


class Machine:
    """Use it in a `with`. Times are microseconds of its own clock, since power-on.

    Once the OS has reset it or turned it off, running raises MachineEnded; `restore` revives it.
    """

    def __init__(self, options: BootOptions) -> None:
        self.options = options
        self._serial = bytearray()
        with ExitStack() as cleanup:
            try:
                self._start(cleanup)
            except (QemuGone, Refused, MachineEnded) as error:
                raise InputError(f"QEMU cannot boot {options.image}: {error}") from None
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def now(self) -> int:
        return self.timer.now

    @property
    def serial(self) -> bytearray:
        """All that the OS has written to the first serial port."""
        self._serial += self._serial_file.readall()
        return self._serial

    def run(self, duration: int) -> None:
        self.run_until(self.now + duration)

    def run_until(self, time: int) -> None:
        """Run until exactly this time, or later if the OS takes the HPET over meanwhile."""
        while self.now < time:
            self._run_to(min(time, self.drives.next_pause or time))

    def run_toward(self, time: int) -> None:
        """Run until this time or a little less, so that to look now changes nothing later.

        A drive finishes its work at every pause, so only the pauses that are due anyway are made.
        """
        if not self.drives.next_pause:
            self.run_until(time)
        while self.drives.next_pause and self.drives.next_pause <= time:
            self._run_to(self.drives.next_pause)

    def screenshot(self) -> Picture:
        """The screen as a new (height, width, 3) RGB array."""
        return self.display.capture().pixels.copy()

    def processor(self) -> Processor:
        return read_processor(self.qemu)

    def has_triple_faulted(self) -> bool:
        """Whether that is why it has ended. QEMU announces it like any other reset."""
        return (self.folder / "log").read_bytes().endswith(b"Triple fault\n")

    def save(self, name: str) -> Snapshot:
        """Take a snapshot. It replaces any earlier one of this name, which must be one word."""
        if error := self.qemu.monitor(f"savevm {name}").strip():
            raise InputError(f"QEMU cannot take a snapshot of this machine: {error}")
        states = self.timer.save(), self.controller.save(), self.drives.save()
        return Snapshot(name, *states, bytes(self.serial))

    def restore(self, snapshot: Snapshot) -> None:
        if self.qemu.ask("query-status")["status"] == "shutdown":
            self._reset()
        if error := self.qemu.monitor(f"loadvm {snapshot.name}").strip():
            raise QemuGone(error)
        self.qemu.events.clear()
        self.timer.restore(snapshot.timer)
        self.controller.restore(snapshot.setup)
        self.drives.restore(snapshot.drives)
        self.serial[:] = snapshot.serial

    def close(self) -> None:
        self._cleanup.close()

    def _reset(self) -> None:
        """QEMU lets a machine that has ended run again only after a reset, which is turned off."""
        self.qemu.ask("set-action", {"reboot": "reset"})
        self.qemu.ask("system_reset")
        while (event := self.qemu.next_event(PATIENCE_S)) and event["event"] != "RESET":
            pass
        self.qemu.ask("set-action", {"reboot": "shutdown"})

    def _run_to(self, time: int) -> None:
        self.timer.run(min(time - self.now, LONGEST_RUN))
        self.drives.note_pause(self.now)

    def _start(self, cleanup: ExitStack) -> None:
        workspace = cleanup.enter_context(Workspace())
        self.folder = folder = workspace.folder
        image = open_image(self.options, folder)
        dump = memfd.create("screen")
        cleanup.callback(os.close, dump)
        arguments = [*ARGUMENTS, *timer.ARGUMENTS, *controller.ARGUMENTS, "-D", f"{folder}/log"]
        arguments += ["-chardev", f"file,id=serial,path={escaped(folder / 'serial')}"]
        arguments += ["-serial", "chardev:serial", *image.arguments]
        self.qemu = Qemu(workspace, [*arguments, *self.options.qemu_args], [dump])
        cleanup.callback(self.qemu.close)
        self._serial_file = cleanup.enter_context((folder / "serial").open("rb", buffering=0))
        self.controller = Controller(self.qemu, folder / "log")
        cleanup.callback(self.controller.close)
        self.display = Display(self.qemu, dump)
        self.drives = Drives(self.qemu, folder)
        self.timer = Timer(self.qemu)
        self._check_qemu()
        if image.kernel:
            self._load(image.kernel)

    def _load(self, kernel: Kernel) -> None:
        image = self.options.image
        if kernel.end + BIOS_RESERVE > self.qemu.ask("query-memory-size-summary")["base-memory"]:
            cure = f"--qemu-args '-m {(kernel.end >> 20) + 128}'"
            raise InputError(
                f"{image}: the kernel does not fit in the machine's memory; try {cure}"
            )
        while (processor := self.processor()).address != loader.stub_entry(kernel):
            if self.now > LONGEST_BIOS:
                raise InputError(f"{image}: the firmware did not start it; check --qemu-args")
            self.run(5 * MILLISECOND)
        command_line = os.fsencode(f"{image.name} {self.options.append}".rstrip())
        loader.load(self.qemu, kernel, command_line, processor.register("EBX"))

    def _check_qemu(self) -> None:
        """Exact stops and the log rest on QEMU's internals, so try both before the OS starts."""
        self.timer.run(MILLISECOND // 10)
        self.controller.replug_mouse()
        while self.controller.unread():
            self.controller.drop_byte()
        if self.timer.save().takeovers:
            lack = "cannot be stopped by the HPET's timers"
        elif not self.controller.setup.mouse_commands:
            lack = "writes no trace of the PS/2 ports to its log"
        else:
            self.controller.restore(Setup())
            return
        cure = "check --qemu-args" if self.options.qemu_args else f"use Debian's: {INSTALL}"
        raise InputError(f"this QEMU, {self.qemu.version}, {lack}; {cure}")
