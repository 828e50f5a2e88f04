"""The PS/2 controller, with its mouse and keyboard: tells their state, and puts bytes into them.

QEMU is asked for the state in the form in which it would hand the machine to another QEMU. That
leaves the controller as it is, and each device's layout is the same in every version.

To ask takes as long as to play a packet. But QEMU logs each write to the controller, and the reset
that begins each return to a snapshot. So while the log does not grow, the OS can only have read.
"""

import struct
from dataclasses import dataclass, replace
from enum import Enum

from fakeos.mouse_commands import Command
from fakeos.scancodes import EXTENDED, PAUSE_PREFIX, SCANCODES, SET1_RELEASE, SET2_RELEASE, SYSRQ
from wsbe.boot.qemu.process import Qemu
from wsbe.traces.formats.chunk import Device

# With its extended state, QEMU's controller holds only one byte from us, and not a whole packet.
# Without it, a port that is off holds nothing back, so `State.obstacle` has to.
ARGUMENTS = ("-global", "i8042.extended-state=off")
QUEUE_BYTES = 16
"""How many bytes of each device can wait to be read."""

DATA, STATUS, COMMAND = 0x60, 0x64, 0x64
HAS_BYTE, FROM_MOUSE, NOBODY_THERE = 0x01, 0x20, 0xFF
"""Bits of the status, and what a port without a device reads as."""
CONFIGURE, AS_KEYBOARD, AS_MOUSE, TO_MOUSE = 0x60, 0xD2, 0xD3, 0xD4
KEYBOARD_IRQ, MOUSE_IRQ, KEYBOARD_OFF, MOUSE_OFF = 0x01, 0x02, 0x10, 0x20
"""Bits of the configuration."""
REPORTING, REMOTE = 0x20, 0x40
"""Bits of the mouse's own status."""

_SET_2 = {set1 & 0xFF: set2 & 0xFF for set1, set2 in (*SCANCODES.values(), SYSRQ)}


class Obstacle(Enum):
    """Why input does not reach the OS. Each value goes on from "the OS"."""

    NO_CONTROLLER = "runs on a machine with no PS/2 controller"
    NOT_REPORTING = "had the mouse's reporting off"
    NOT_SCANNING = "has turned the keyboard off (command F5)"
    MOUSE_PORT_OFF = "has the mouse's port off (command A7, or bit 5 of the configuration)"
    KEYBOARD_PORT_OFF = "has the keyboard's port off (command AD, or bit 4 of the configuration)"
    KEY_UNREAD = "has left a key unread, which blocks port 0x60 for the mouse too"


@dataclass(frozen=True)
class State:
    """How the OS has set up the controller and its devices. The defaults stand for none at all."""

    is_present: bool = False
    configuration: int = 0
    unfinished_command: int = 0
    """A command to the controller whose argument the OS has not written yet."""
    mouse_id: int = 0
    reporting: bool = False
    remote: bool = False
    """Whether the mouse sends a packet only when the OS asks for one."""
    mouse_bytes_read: int = 0
    """A count that starts again after 255."""
    mouse_bytes_waiting: int = 0
    scanning: bool = False
    sends_set_1: bool = False
    key_bytes_waiting: int = 0

    @classmethod
    def read(cls, devices: bytes) -> "State":
        """Each device's part of QEMU's state starts with its name, a number and a version."""

        def fields(name: bytes, version: int, layout: str) -> tuple[int, ...]:
            start = name + struct.pack(">II", 0, version)
            return struct.unpack_from(layout, devices, devices.index(start) + len(start))

        if b"pckbd" not in devices:
            return cls()
        command, _, configuration = fields(b"pckbd", 3, "3B")
        read, waiting, status, mouse_id = fields(b"ps2mouse", 2, ">4xi4xi256xB3xB")
        keys, scanning, translated, scancode_set = fields(b"ps2kbd", 3, ">12xi256x3i")
        mouse = mouse_id, bool(status & REPORTING), bool(status & REMOTE), read, waiting
        keyboard = bool(scanning), bool(translated or scancode_set == 1), keys
        return cls(True, configuration, command, *mouse, *keyboard)

    def once_read(self, more_mouse_bytes: int) -> "State":
        """The state when the OS has read all that is waiting, and so many more bytes."""
        read = (self.mouse_bytes_read + self.mouse_bytes_waiting + more_mouse_bytes) % 256
        return replace(self, mouse_bytes_read=read, mouse_bytes_waiting=0, key_bytes_waiting=0)

    def has_room(self, device: Device, size: int) -> bool:
        waiting = self.mouse_bytes_waiting if device is Device.MOUSE else self.key_bytes_waiting
        return waiting + size <= QUEUE_BYTES

    def obstacle(self, device: Device) -> Obstacle | None:
        """What in this set-up keeps a device's input from the OS."""
        if not self.is_present:
            return Obstacle.NO_CONTROLLER
        if device is Device.KEYBOARD:
            if not self.scanning:
                return Obstacle.NOT_SCANNING
            return Obstacle.KEYBOARD_PORT_OFF if self.configuration & KEYBOARD_OFF else None
        if not self.reporting:
            return Obstacle.NOT_REPORTING
        return Obstacle.MOUSE_PORT_OFF if self.configuration & MOUSE_OFF else None


@dataclass(frozen=True)
class Past:
    """What the devices do not remember themselves."""

    was_enabled: bool = False
    """Whether the mouse has ever been seen with its reporting on."""
    lasting: frozenset[Obstacle] = frozenset()
    """The obstacles that have been waited for in vain."""
    last_obstacle: Obstacle | None = None
    """What held up the latest input from the mouse."""


class Controller:
    def __init__(self, qemu: Qemu) -> None:
        self._qemu = qemu
        self._state: State | None = None
        self._once_read: dict[int, State] = {}
        """The state once the OS has read all input, by the size of the log for which that holds."""
        self.past = Past()
        self.read_timeout = 0
        """If not 0, an OS that leaves a mouse byte unread for so long already counts as hung."""

    @property
    def state(self) -> State:
        if not self._state:
            known = None if self.unread() else self._once_read.get(self._qemu.log_size)
            self._state = known or State.read(self._qemu.device_states())
            if self._state.reporting and not self.past.was_enabled:
                self.past = replace(self.past, was_enabled=True)
        return self._state

    @property
    def was_enabled(self) -> bool:
        return self.state.reporting or self.past.was_enabled

    def forget_state(self) -> None:
        """The OS has run, so the state must be asked for again."""
        self._state = None

    def unread(self) -> Device | None:
        """Whose byte is waiting for the OS to read it, if any."""
        (status,) = self._qemu.bus(f"inb {STATUS}")
        if status == NOBODY_THERE or not status & HAS_BYTE:
            return None
        return Device.MOUSE if status & FROM_MOUSE else Device.KEYBOARD

    def queue(self, device: Device, data: bytes) -> None:
        """Make bytes appear as if the device had sent them."""
        command = AS_MOUSE if device is Device.MOUSE else AS_KEYBOARD
        state, size_before = self.state, self._qemu.log_size
        self._write([access for byte in data for access in _command(command, byte)])
        # Some builds of QEMU cannot log the writes, and then ours have not shown either.
        if self._qemu.has_own_log and (size := self._qemu.log_size) > size_before:
            self._once_read = {size: state.once_read(len(data) if device is Device.MOUSE else 0)}

    def configure(self, configuration: int) -> None:
        self._write(_command(CONFIGURE, configuration))

    def tell_mouse(self, command: Command) -> None:
        """Give the mouse a command, and take its FA before the OS notices. No byte may be waiting.

        After RESET the mouse goes on to send AA 00, just as one does that is plugged in.
        """
        configuration = self.state.configuration
        self.configure(configuration & ~MOUSE_IRQ)
        self._write([*_command(TO_MOUSE, command), f"inb {DATA}"])
        self.configure(configuration)

    def _write(self, accesses: list[str]) -> None:
        # Our commands would cancel one that the OS has begun, so that is begun again.
        if unfinished := self.state.unfinished_command:
            accesses.append(f"outb {COMMAND} {unfinished}")
        self._qemu.bus(*accesses)
        self.forget_state()


def _command(command: int, argument: int) -> list[str]:
    return [f"outb {COMMAND} {command}", f"outb {DATA} {argument}"]


def in_set_2(scancodes: bytes) -> bytes:
    """Scancodes of set 1 as an OS reads them that has turned the controller's translation off."""
    data = bytearray()
    for byte in scancodes:
        if byte & SET1_RELEASE and byte not in (EXTENDED, PAUSE_PREFIX):
            data.append(SET2_RELEASE)
            byte -= SET1_RELEASE
        data.append(_SET_2.get(byte, byte))
    return bytes(data)
