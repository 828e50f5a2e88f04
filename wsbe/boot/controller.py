"""The PS/2 controller: puts bytes into it, and follows what the OS tells it and the mouse.

The controller has commands that make a byte appear as if a device had sent it. Nothing lets one ask
how the mouse is set up, so that is read from QEMU's log of what was written to the ports.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from fakeos.mouse_commands import ARGUMENTS as COMMANDS_WITH_ARGUMENT
from fakeos.mouse_commands import KNOCKS, Command
from fakeos.scancodes import EXTENDED, PAUSE_PREFIX, SCANCODES, SET1_RELEASE, SET2_RELEASE, SYSRQ
from wsbe.boot.qemu import Qemu
from wsbe.traces.formats.chunk import Device

ARGUMENTS = (
    *("-global", "i8042.extended-state=off"),  # With it on, only one byte could wait.
    *("-trace", "ps2_write_mouse", "-trace", "ps2_write_keyboard"),
    *("-trace", "pckbd_kbd_write_command", "-trace", "pckbd_kbd_write_data"),
)
QUEUE_BYTES = 16
"""QEMU drops what does not fit in a device's queue."""

DATA, STATUS, COMMAND = 0x60, 0x64, 0x64
HAS_BYTE, FROM_MOUSE = 0x01, 0x20
SET_OPTIONS, SET_OUTPUTS, AS_KEYBOARD, AS_MOUSE, TO_MOUSE = 0x60, 0xD1, 0xD2, 0xD3, 0xD4
TRANSLATE = 0x40
SELECT_SCANCODES, RESET_KEYBOARD = 0xF0, 0xFF

_SET_2 = {set1 & 0xFF: set2 & 0xFF for set1, set2 in (*SCANCODES.values(), SYSRQ)}
_WRITE = re.compile(rb"(write_mouse|write_keyboard|write_command|write_data) .*?(\w+)$", re.M)


@dataclass
class Setup:
    """How the OS has set up the controller and its devices, as QEMU's own understand it."""

    mouse_id: int = 0
    reporting: bool = False
    ever_enabled: bool = False
    remote: bool = False
    """Whether the OS asks the mouse for each packet."""
    mouse_commands: bytes = b""
    """The latest bytes that the mouse was sent, arguments included."""
    translated: bool = False
    scancode_set: int = 2
    rates: tuple[int, ...] = ()
    controller_awaits: int | None = None
    mouse_awaits: int | None = None
    keyboard_awaits: int | None = None
    """Each is a command whose argument has not been written yet."""

    def keys(self, scancodes: bytes) -> bytes:
        """Scancodes of set 1 as the OS would read them: in set 2 if it turned translation off."""
        return scancodes if self.translated or self.scancode_set == 1 else _in_set_2(scancodes)

    def write_command(self, byte: int) -> None:
        if byte in (SET_OPTIONS, SET_OUTPUTS, AS_KEYBOARD, AS_MOUSE, TO_MOUSE):
            self.controller_awaits = byte

    def write_data(self, byte: int) -> None:
        if self.controller_awaits == SET_OPTIONS:
            self.translated = bool(byte & TRANSLATE)
        self.controller_awaits = None

    def write_keyboard(self, byte: int) -> None:
        if self.keyboard_awaits and byte in (1, 2, 3):
            self.scancode_set = byte
        elif byte == RESET_KEYBOARD:
            self.scancode_set = 2
        self.keyboard_awaits = byte if byte == SELECT_SCANCODES else None

    def write_mouse(self, byte: int) -> None:
        self.mouse_commands = self.mouse_commands[-255:] + bytes([byte])
        awaited, self.mouse_awaits = self.mouse_awaits, None
        if awaited == Command.SET_SAMPLE_RATE:
            self.rates = (*self.rates[-2:], byte)
            self.mouse_id = next((id for id in KNOCKS if KNOCKS[id] == self.rates), self.mouse_id)
        elif not awaited:
            self._obey(byte)

    def _obey(self, command: int) -> None:
        if command in COMMANDS_WITH_ARGUMENT:
            self.mouse_awaits = command
        elif command in (Command.ENABLE_REPORTING, Command.DISABLE_REPORTING):
            self.reporting = command == Command.ENABLE_REPORTING
            self.ever_enabled |= self.reporting
        elif command in (Command.SET_REMOTE_MODE, Command.SET_STREAM_MODE):
            self.remote = command == Command.SET_REMOTE_MODE
        elif command in (Command.SET_DEFAULTS, Command.RESET):
            self.reporting = self.remote = False
            if command == Command.RESET:
                self.mouse_id, self.rates = 0, ()


def _in_set_2(scancodes: bytes) -> bytes:
    data = bytearray()
    for byte in scancodes:
        if byte & SET1_RELEASE and byte not in (EXTENDED, PAUSE_PREFIX):
            data.append(SET2_RELEASE)
            byte -= SET1_RELEASE
        data.append(_SET_2.get(byte, byte))
    return bytes(data)


class Controller:
    def __init__(self, qemu: Qemu, log: Path) -> None:
        self._qemu = qemu
        self._log = log.open("rb", buffering=0)
        self._setup = Setup()

    @property
    def setup(self) -> Setup:
        """The state as of now. It goes on changing; `save` makes a copy."""
        for write, value in _WRITE.findall(self._log.readall()):
            getattr(self._setup, write.decode())(int(value, 0))
        return self._setup

    def save(self) -> Setup:
        return replace(self.setup)

    def restore(self, setup: Setup) -> None:
        self._log.readall()
        self._setup = replace(setup)

    def unread(self) -> Device | None:
        """Whose byte is waiting for the OS to read it, if any."""
        (status,) = self._qemu.bus(f"inb {STATUS}")
        if not status & HAS_BYTE:
            return None
        return Device.MOUSE if status & FROM_MOUSE else Device.KEYBOARD

    def send(self, device: Device, data: bytes) -> None:
        """Queue bytes as if the device had sent them. Up to QUEUE_BYTES of each can wait."""
        command = AS_MOUSE if device is Device.MOUSE else AS_KEYBOARD
        self._write([(command, byte) for byte in data])

    def drop_byte(self) -> None:
        """Read the waiting byte in place of the OS."""
        self._qemu.bus(f"inb {DATA}")

    def replug_mouse(self) -> None:
        """The mouse forgets its set-up and sends AA 00. No byte may be waiting."""
        self._write([(TO_MOUSE, Command.RESET)])
        self.drop_byte()  # A mouse that was plugged in has no command to acknowledge.

    def close(self) -> None:
        self._log.close()

    def _write(self, commands: list[tuple[int, int]]) -> None:
        accesses = []
        for command, byte in commands:
            accesses += [f"outb {COMMAND} {command}", f"outb {DATA} {byte}"]
        # The OS may have written a command but not yet its argument, and ours would cancel it.
        if interrupted := self.setup.controller_awaits:
            accesses.append(f"outb {COMMAND} {interrupted}")
        if accesses:
            self._qemu.bus(*accesses)
