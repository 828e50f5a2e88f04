"""A PC in QEMU that does exactly the same on every run, and stands still until told to run."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Self

from fakeos.clock import MILLISECOND, SECOND
from fakeos.errors import InputError
from fakeos.mouse_commands import Command
from wsbe.base.workspace import Workspace
from wsbe.boot.description import Description
from wsbe.boot.hardware import Oddity
from wsbe.boot.qemu import controller, loader, oddities, timer
from wsbe.boot.qemu.controller import Controller, Past
from wsbe.boot.qemu.display import Display
from wsbe.boot.qemu.drives import Drives
from wsbe.boot.qemu.memory import Blocks, SharedRam
from wsbe.boot.qemu.multiboot import Kernel
from wsbe.boot.qemu.process import INSTALL, Qemu, QemuFailed
from wsbe.boot.qemu.processor import Processor, busiest, read_processors
from wsbe.boot.qemu.snapshots import SnapshotStore, drive_arguments
from wsbe.boot.qemu.timer import LONGEST_RUN, OSStopped, Timer, TimerState
from wsbe.boot.qemu.transcripts import Transcripts
from wsbe.play.waiting import run_until
from wsbe.traces.formats.chunk import Chunk

BIOS_RESERVE = 1 << 20
"""The top of memory, which holds the firmware's tables."""
BIOS_TIMEOUT = 10 * SECOND

ARGUMENTS = (
    *("-accel", "tcg", "-machine", "pc,vmport=off", "-no-user-config"),
    *("-display", "none", "-nic", "none", "-seed", "1"),
    # An instruction takes 8 ns, a halt takes none of the host's time, and the date is fixed.
    *("-icount", "shift=3,sleep=off", "-rtc", "base=2020-01-01T12:00:00,clock=vm"),
    "-snapshot",  # Writes to any drive go to a temporary file.
    *timer.ARGUMENTS,
    *controller.ARGUMENTS,
)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All of a machine at one moment. QEMU keeps its own part under `name`."""

    name: str
    pci_commands: dict[int, int]
    ram: Blocks
    timer: TimerState
    controller: Past
    drives: tuple[int, ...]
    serial: bytes


class Export(NamedTuple):
    """What another machine of the same description needs to have the same snapshots."""

    file: bytes
    start: Snapshot
    """The one from which it is to start."""


class Machine:
    """Use it in a `with`. Times are microseconds of its own clock, since power-on.

    Once the OS has reset it or turned it off, running raises OSStopped; `restore` revives it.
    """

    def __init__(self, description: Description, export: Export | None = None) -> None:
        self._build(description, export)

    def rebuild(self, description: Description) -> None:
        """Become another machine, just turned on."""
        self.close()
        self._build(description, None)

    def _build(self, description: Description, export: Export | None) -> None:
        self.description = description
        self.origin: Snapshot
        self.inputs: list[Chunk] = []
        """All input since the snapshot `origin`. With those two, a failure can be played again."""
        self._serial = bytearray()
        self._is_aside = False
        self._processors: list[Processor] = []
        with ExitStack() as cleanup:
            try:
                self._start(cleanup, export)
            except (QemuFailed, OSStopped) as error:
                raise InputError(f"QEMU cannot boot {description.name}: {error.args[0]}") from None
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

    def processors(self) -> list[Processor]:
        self._processors = self._processors or read_processors(self.qemu)
        return self._processors

    def processor(self) -> Processor:
        return busiest(self.processors())

    def forget_state(self) -> None:
        """The machine has moved on, so QEMU must be asked again for what it has told before."""
        self._processors = []
        self.controller.forget_state()

    def run(self, duration: int) -> None:
        self.run_to(self.now + duration)

    def run_to(self, time: int) -> None:
        """Run until exactly this time, or later if the OS takes the HPET over meanwhile."""
        while self.now < time:
            self._run_by(self.timer.run, min(time, self.drives.next_pause or time) - self.now)

    def run_toward(self, time: int) -> None:
        """Run until this time or a little less, so that to look now changes nothing later.

        A drive finishes its work at every pause, so only the pauses that are due anyway are made.
        """
        if not self.drives.next_pause:
            self.run_to(time)
        while self.drives.next_pause and self.drives.next_pause <= time:
            self._run_by(self.timer.run, self.drives.next_pause - self.now)

    def leap(self, duration: int) -> None:
        """Run for a moment, and then let the clock leap to the next tick of the OS's timers."""
        self._run_by(self.timer.leap, duration)

    def save(self) -> Snapshot:
        name, commands = self._store.save()
        states = self.timer.save(), self.controller.past, self.drives.save(), bytes(self.serial)
        snapshot = Snapshot(name, commands, self._ram.save() if self._ram else {}, *states)
        weakref.finalize(snapshot, self._store.free_names.append, name)
        return snapshot

    def export(self, start: Snapshot) -> Export | None:
        """None if the OS has written to a drive, whose content only this QEMU has."""
        return None if self.drives.was_changed() else Export(self._snapshots.read_bytes(), start)

    def restore(self, snapshot: Snapshot) -> None:
        def restore_ram() -> None:
            if self._ram:
                self._ram.restore(snapshot.ram)

        self._store.restore(snapshot.name, snapshot.timer.now, snapshot.pci_commands, restore_ram)
        self.qemu.has_retry_due = False
        self.timer.restore(snapshot.timer)
        self.forget_state()
        self.controller.past = snapshot.controller
        self.drives.restore(snapshot.drives)
        self.serial[:] = snapshot.serial
        self.origin, self.inputs = snapshot, []

    @contextmanager
    def aside(self, present: Snapshot | None = None) -> Iterator[None]:
        """Undo all that happens in the block. `present` is a snapshot of now, if there is one.

        Of blocks within one another, only the outermost returns, which spares the trials in it.
        An exception leaves the machine where it is, as that ends the run anyway.
        """
        if self._is_aside:
            yield
            return
        present, history = present or self.save(), (self.origin, list(self.inputs))
        self._is_aside = True
        try:
            yield
        finally:
            self._is_aside = False
        self.restore(present)
        self.origin, self.inputs = history

    def stay_aside(self) -> None:
        """From now on the machine only runs trials, so it never has to return from one."""
        self._is_aside = True

    def close(self) -> None:
        self._cleanup.close()

    def _run_by(self, run: Callable[[int], None], duration: int) -> None:
        self.forget_state()
        self._transcripts.go_on(is_real=not self._is_aside)
        if self.qemu.has_retry_due:
            # That must happen before the OS runs, or the two may each start the same transfer.
            self.qemu.has_retry_due = False
            self.timer.run(0)
        run(min(duration, LONGEST_RUN))
        self.drives.note_pause(self.now)

    def _start(self, cleanup: ExitStack, export: Export | None) -> None:
        workspace, description = cleanup.enter_context(Workspace()), self.description
        serial, self._snapshots = workspace.folder / "serial", workspace.folder / "snapshots"
        self._transcripts = Transcripts(description, serial, workspace.folder / "log")
        arguments = [*ARGUMENTS, *drive_arguments(self._snapshots, export.file if export else None)]
        arguments += [*self._transcripts.arguments, *description.arguments]
        arguments += oddities.arguments(description, workspace.folder)
        inherited = []
        self._ram = SharedRam.suiting(description.arguments)
        if self._ram:
            cleanup.callback(self._ram.close)
            arguments += self._ram.arguments
            inherited.append(self._ram.descriptor)
        self.qemu = Qemu(workspace, arguments, description.folder, description.log_items, inherited)
        cleanup.callback(self.qemu.close)
        self._transcripts.open(cleanup)
        self._serial_file = cleanup.enter_context(serial.open("rb", buffering=0))
        self.controller = Controller(self.qemu)
        self.display = Display(self.qemu)
        self.drives = Drives(self.qemu)
        self.timer = Timer(self.qemu)
        self._store = SnapshotStore(self.qemu, has_shared_ram=bool(self._ram))
        if export:
            self.restore(export.start)
        else:
            self._power_on()

    def _power_on(self) -> None:
        if Oddity.DIRTY_RAM in self.description.oddities:
            oddities.soil_ram(self.qemu)
        # Exact stops rest on QEMU's internals, so one is tried before the OS starts.
        self.timer.run(MILLISECOND // 10)
        if self.timer.save().takeovers:
            cure = f"check --qemu-args, or use Debian's: {INSTALL}"
            raise QemuFailed(f"version {self.qemu.version} cannot be stopped by the HPET; {cure}")
        self.controller.tell_mouse(Command.SET_DEFAULTS)  # As a real one has at power-on.
        if self.description.kernel:
            self._load(self.description.kernel)
        self.origin = self.save()

    def _load(self, kernel: Kernel) -> None:
        name, entry = self.description.name, loader.stub_entry(kernel)
        if kernel.end + BIOS_RESERVE > self.qemu.ask("query-memory-size-summary")["base-memory"]:
            cure = f"--qemu-args '-m {(kernel.end >> 20) + 128}'"
            raise InputError(f"{name}: the kernel does not fit in the machine's memory; try {cure}")
        is_waiting = run_until(
            self, lambda: self.processor().address == entry, BIOS_TIMEOUT, lambda _: 5 * MILLISECOND
        )
        if not is_waiting:
            raise InputError(f"{name}: the firmware did not start it; check --qemu-args")
        information, description = self.processor().register("BX"), self.description
        loader.load(self.qemu, kernel, description.command_line, information, description.oddities)
