"""Follows a PC's keyboard controller, the i8042, through a log of its two I/O ports.

The host writes commands to port 0x64, and everything else to port 0x60. The command before a byte
decides where the byte goes: to the mouse after 0xd4, and to the keyboard if there is none.
"""

from fakeos.mouse_commands import ACK, NAK, SELF_TEST_PASSED
from fakeos.scancodes import SET2_RELEASE, translate

KEYBOARD, MOUSE = 0, 1
"""Linux numbers the ports in this way. Behind a multiplexer, 2 to 5 are mouse ports."""

IS_FULL, FROM_MOUSE = 0x01, 0x20
"""These bits of the controller's status say that a byte waits, and that it is the mouse's."""
WRITE_CONFIGURATION, TRANSLATES = 0x60, 0x40
MOUSE_INTERRUPTS, KEYBOARD_IS_OFF, MOUSE_IS_OFF = 0x02, 0x10, 0x20
"""The configuration byte has these three bits, and TRANSLATES."""
_DISABLES = {0xA7: MOUSE_IS_OFF, 0xAD: KEYBOARD_IS_OFF}
_ENABLES = {0xA8: MOUSE_IS_OFF, 0xAE: KEYBOARD_IS_OFF}
_PORTS = {0xD4: MOUSE, 0x90: 2, 0x91: 3, 0x92: 4, 0x93: 5}
_ECHOES = (0xD2, 0xD3)
_WITH_PARAMETER = {WRITE_CONFIGURATION, 0xD1, *_ECHOES, *_PORTS}
_WITH_REPLY = {0x20, 0xA9, 0xAA, 0xAB, 0xC0, 0xD0, 0xE0}

_SELECT_SET, _IDENTIFY, _RESET = 0xF0, 0xF2, 0xFF
_KEYBOARD_ID = 0xAB
_NEVER_KEYS = (ACK, NAK, 0xEE, 0xFC, 0x00, 0xFF)


class ControllerState:
    def __init__(self) -> None:
        self.owes_reply = False
        """True if the next byte is the controller's own, even if marked as the mouse's."""
        self.configuration: int | None = None
        """The configuration byte is None until the host writes it."""
        self._command: int | None = None
        self._translates = self._uses_set_2 = True
        self._to_keyboard: int | None = None
        self._keyboard_replies: list[int | None] = []
        """The replies that are due besides acknowledgements. None stands for any byte."""
        self._prefix = b""

    def command(self, value: int) -> None:
        """Take a byte that the host wrote to port 0x64."""
        self._command = value if value in _WITH_PARAMETER else None
        self.owes_reply |= value in _WITH_REPLY
        if self.configuration is not None:
            self.configuration |= _DISABLES.get(value, 0)
            self.configuration &= ~_ENABLES.get(value, 0)

    def why_unread(self, has_key: bool, has_read_some: bool) -> str:
        """Return the likeliest reason why the host did not fetch the mouse's last packets.

        `has_key` says that an unread key came before them.
        """
        configuration = MOUSE_INTERRUPTS if self.configuration is None else self.configuration
        byte = f"the controller's configuration byte is {configuration:02x}"
        if configuration & MOUSE_IS_OFF:
            return f"{byte}, whose bit 5 turns the mouse's port off"
        if has_key and not configuration & KEYBOARD_IS_OFF:
            return "a key before that was never read either, and it blocks port 0x60 for the mouse"
        if has_read_some:
            return "it had read some before, so it may have hung, or sent no EOI to a PIC"
        if not configuration & MOUSE_INTERRUPTS:
            return f"{byte}, which lacks bit 1 for IRQ 12"
        return "is IRQ 12 or IRQ 2 masked?"

    def write(self, value: int) -> int | None:
        """Take a byte written to port 0x60. Return the mouse port that it went to, if any."""
        command, self._command = self._command, None
        if command is None:
            self._tell_keyboard(value)
        elif command == WRITE_CONFIGURATION:
            self.configuration = value
            self._translates = bool(value & TRANSLATES)
        self.owes_reply |= command in _ECHOES
        return _PORTS.get(command or 0)

    def keys(self, value: int) -> bytes:
        """Return the scancodes of set 1 for a byte from the keyboard. A reply gives none."""
        if value in _NEVER_KEYS:
            return b""
        if self._keyboard_replies and self._keyboard_replies[0] in (value, None):
            del self._keyboard_replies[0]
            return b""
        data, self._prefix = self._prefix + bytes((value,)), b""
        if self._translates or not self._uses_set_2:
            return data
        self._prefix = data if value == SET2_RELEASE else b""
        return translate(data)

    def _tell_keyboard(self, value: int) -> None:
        before, self._to_keyboard = self._to_keyboard, value
        self._keyboard_replies = []
        if before == _SELECT_SET and value:
            self._uses_set_2 = value != 1
        elif before == _SELECT_SET:
            self._keyboard_replies = [None]
        elif value == _IDENTIFY:
            self._keyboard_replies = [_KEYBOARD_ID, None]
        elif value == _RESET:
            self._keyboard_replies, self._uses_set_2 = [SELF_TEST_PASSED], True
