"""The one judge of whether an OS is alive. It is asked at the end of every trial and run.

An OS has *crashed* if it has ended the machine, which running it shows, has halted all its
processors for good, or keeps returning to a fault. It has *hung* if it no longer reads the mouse's
bytes. It is *deaf* if it runs, but has shut the mouse's input out.
"""

from dataclasses import dataclass

from fakeos.clock import SECOND
from wsbe.boot.qemu.controller import Obstacle
from wsbe.boot.qemu.exceptions import ends_in_a_loop, read_exceptions
from wsbe.boot.qemu.machine import Machine, Snapshot
from wsbe.boot.qemu.timer import FAULT_LOOP, POWER_OFF, RESET, OSStopped
from wsbe.play.waiting import run_until
from wsbe.traces.formats.chunk import Chunk, Device

READ_TIMEOUT = 5 * SECOND
SMALL_LOOP = 256
GLANCES = (20, 1_000, 50_000)
"""Microseconds. The short ones come first, as a quick handler would flood the log of a long one."""
HALTED = "halted with interrupts off"
SPINS = "went round a loop with interrupts off"
HUNG = f"has left a mouse byte unread for {READ_TIMEOUT // SECOND} s"
FROZEN = "no longer moves its cursor"
SHUTDOWNS = (POWER_OFF, RESET, HALTED)
"""After a click or a key, and with no exception before, these may be the OS's own "Shut down"."""
NEVER_ENABLED = "never enabled the mouse (command F4)"


class Deaf(OSStopped):
    """The mouse's input no longer reaches an OS that otherwise runs."""


@dataclass(frozen=True)
class Failure:
    """How an OS has failed."""

    cause: str
    """Words that go on from "the OS"."""
    address: int | None
    """Where the processor was, if that says anything of the failure."""
    is_deaf: bool
    origin: Snapshot
    trace: tuple[Chunk, ...]
    """The input that leads from that snapshot to the failure."""

    @property
    def is_frozen(self) -> bool:
        return self.cause == FROZEN

    def is_like(self, other: "Failure | None") -> bool:
        """Whether both may be one fault. A loop that hangs is met at any of its instructions."""
        if not other or other.cause != self.cause:
            return False
        return abs((self.address or 0) - (other.address or 0)) < SMALL_LOOP

    @classmethod
    def of(cls, machine: Machine, stop: OSStopped) -> "Failure":
        processor, start = machine.processor(), machine.origin.timer.now
        end = Chunk(Device.MOUSE, b"", machine.now)
        trace = [chunk._replace(time=(chunk.time or 0) - start) for chunk in (*machine.inputs, end)]
        address = processor.address - processor.halted  # A halted one is past its instruction.
        return cls(str(stop), address, isinstance(stop, Deaf), machine.origin, tuple(trace))


def judge(machine: Machine) -> None:
    """Raise OSStopped unless the OS is alive and hears the mouse. The machine may run meanwhile."""
    wait_for_the_driver(machine)
    refuse_halted(machine)
    refuse_deaf(machine)


def refuse_halted(machine: Machine) -> None:
    if machine.processor().is_dead:
        raise OSStopped(HALTED)


def refuse_fault_loop(machine: Machine) -> None:
    """A handler may return to its fault for ever, while interrupts keep the cursor moving."""
    for duration in GLANCES:
        with machine.qemu.logging_interrupts() as log:
            machine.run(duration)
        if ends_in_a_loop(read_exceptions(log)):
            raise OSStopped(FAULT_LOOP)


def wait_for_the_driver(machine: Machine) -> None:
    """Run until no byte of the mouse waits in the controller."""

    def is_read() -> bool:
        if machine.controller.unread() is not Device.MOUSE:
            return True
        refuse_halted(machine)
        return False

    if not run_until(machine, is_read, machine.controller.read_timeout or READ_TIMEOUT):
        refuse_fault_loop(machine)
        raise OSStopped(HUNG)


def refuse_deaf(machine: Machine) -> None:
    """It is a failure if the mouse's latest input was held up, by something that still holds.

    An OS may turn the mouse's reporting off on purpose, once it has had it on.
    """
    controller = machine.controller
    obstacle = controller.past.last_obstacle
    if obstacle is Obstacle.NOT_REPORTING:
        if not controller.was_enabled:
            raise Deaf(NEVER_ENABLED)
    elif obstacle is Obstacle.KEY_UNREAD:
        if controller.unread() is Device.KEYBOARD:
            raise Deaf(obstacle.value)
    elif obstacle and obstacle is controller.state.obstacle(Device.MOUSE):
        raise Deaf(obstacle.value)
